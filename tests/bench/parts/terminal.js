import assert from "node:assert/strict";
import { ready } from "../../support/computer.js";
import { call, finish, say, stream, text } from "../../support/model-server.js";
import { END, longAnswer } from "../answers.js";
import { Chat, SDK } from "../chat.js";
import { atLeast, faster } from "../report.js";
import { medians } from "../sampling.js";

export const title = "The terminal";

const TOOL_CALLS = 50;
const MAX_TURNS = ["--max-turns", String(TOOL_CALLS + 1)];

async function startToFirstToken(chat) {
  const { answeredAt } = await chat.turn();
  await chat.leave();
  return answeredAt - chat.startedAt;
}

async function deltasASecond(chat) {
  const deltas = longAnswer("mixed", 1000).flat();
  const { calls, answeredAt, printed } = await chat.turn([stream(deltas.map(text).join(""), finish())]);
  assert.equal(printed.trim(), deltas.join(""));
  return deltas.length / ((answeredAt - calls[0].at) / 1000);
}

async function toolRoundTrip(chat) {
  const asks = Array.from({ length: TOOL_CALLS }, (_, n) =>
    stream(call(0, `call_${n}`, "current_time") + finish("tool_calls")),
  );
  const { calls } = await chat.turn([...asks, say(END)]);
  const results = calls.at(-1).body.messages.filter(({ role }) => role === "tool");
  assert.equal(results.filter(({ content }) => /\d\d:\d\d/.test(content)).length, TOOL_CALLS);
  return (calls.at(-1).at - calls[0].at) / TOOL_CALLS;
}

/** The SDK's chat keeps no history here, so Bobbin's starts a new thread each time, after one short answer. */
async function inNewThread(setting, work) {
  const chat = Chat.ofBobbin(setting);
  await chat.turn();
  return work(chat).finally(() => chat.leave());
}

/** The first of `others` is the baseline. The figures of the rest follow the row. */
async function compare(setting, work, ...others) {
  for (const chat of others) await chat.turn();
  const works = [() => inNewThread(setting, work), ...others.map((chat) => () => work(chat))];
  const [figure, base, ...rest] = await medians({ repeats: 7, warmUps: 1 }, works);
  return [{ figure, baseline: [`${SDK}, unsaved`, base] }, ...rest];
}

export async function measure(part) {
  const plain = await ready(part);
  const [figure, base] = await medians({ repeats: 5, warmUps: 1 }, [
    () => startToFirstToken(Chat.ofBobbin(plain)),
    () => startToFirstToken(Chat.ofSdk(plain)),
  ]);
  const [deltas] = await compare(plain, deltasASecond, Chat.ofSdk(plain));
  const withTool = await ready(part, { agent: ["--tool", "current_time=allow", ...MAX_TURNS] });
  const others = [Chat.ofSdk(withTool, ...MAX_TURNS), Chat.ofLeastLoop(withTool)];
  const [tools, least] = await compare(withTool, toolRoundTrip, ...others);
  return [
    { work: "Process start to first token", unit: "ms", figure, baseline: [SDK, base], target: faster(25) },
    { work: "Deltas, saved", unit: "a second", ...deltas, target: atLeast(25) },
    { work: "Tool round trip, saved, mean of 50", unit: "ms", ...tools, target: faster(4) },
    { work: "… against the least that saves anything", unit: "ms", ...tools, baseline: ["least loop", least] },
  ];
}
