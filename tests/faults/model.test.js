import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ready } from "../support/computer.js";
import { call, callArguments, callStart, delta, finish, forever, reasoning } from "../support/model-server.js";
import { stream, text } from "../support/model-server.js";
import { ask, halfway, ofType, textOf } from "../support/terminal.js";
import { until } from "../support/wait.js";
import { assertGoesOn, assertNothingIsStuck, assertShownIsSaved } from "./support/aftermath.js";
import { capMemory, TIME_CAP } from "./support/confinement.js";
import { endlessly, pastTheCap } from "./support/floods.js";
import { times } from "./support/plan.js";

const BULK = "x".repeat(1 << 16);
const answering = (status, type, step) => (response) => step(response.writeHead(status, { "content-type": type }));

async function capped(t) {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time"] });
  capMemory(computer);
  return { computer, model };
}

async function assertRecovers({ computer, model }, events) {
  await until(() => model.calls[0].closed, "the request's end");
  const thread = await computer.newestThread();
  assertShownIsSaved(events, thread);
  assertNothingIsStuck(computer);
  await assertGoesOn(computer, model, thread.id);
}

test("an answer that drips a byte at a time arrives whole", TIME_CAP, async (t) => {
  const { computer, model } = await capped(t);
  const bytes = Buffer.from((text("Grüße, 北京 ") + text("🙂") + finish()).replaceAll("\n", "\r\n"));
  model.will(stream(...[...bytes].map((byte) => (response) => (response.write(Buffer.of(byte)), sleep(1)))));
  const { code, events } = await ask(computer, "Hi");
  assert.deepEqual([code, textOf(events)], [0, "Grüße, 北京 🙂"]);
  await assertRecovers({ computer, model }, events);
});

test("bad UTF-8 is marked, and the text around it is saved, found and sent on", TIME_CAP, async (t) => {
  const { computer, model } = await capped(t);
  const garbled = Buffer.from(text("before \xff \xe5\x8c \0 after"), "latin1");
  model.will(stream((response) => response.write(garbled), finish()));
  const { code, events } = await ask(computer, "Hi");
  assert.deepEqual([code, textOf(events)], [0, "before \ufffd \ufffd \0 after"]);
  assert.equal((await computer.json("thread", "search", "after")).length, 1);
  await assertRecovers({ computer, model }, events);
  assert.equal(model.prompt()[1], `assistant: ${textOf(events)}`);
});

test("a reset in mid-answer fails the run, and keeps what had come", TIME_CAP, async (t) => {
  const { computer, model } = await capped(t);
  let socket;
  const { program } = await halfway(computer, model, { rest: [(response) => (socket = response.socket), forever] });
  socket.resetAndDestroy();
  const { code, events } = await program.ended;
  assert.deepEqual([code, events.at(-1).status, textOf(events)], [1, "failed", "Half"]);
  assert.match(events.at(-1).error.message, /Try again/);
  await assertRecovers({ computer, model }, events);
});

const manyCalls = (batch) => times(100, (n) => call(batch * 100 + n, `c${batch}.${n}`, "current_time")).join("");

for (const [what, reply] of [
  ["a gateway's error page", answering(502, "text/html", (response) => response.end("<h1>Bad Gateway</h1>"))],
  ["an error page that never ends", answering(500, "text/html", endlessly(`<p>${BULK}</p>\n`))],
  ["a web page that never ends", answering(200, "text/html", endlessly(`<p>${BULK}</p>\n`))],
  ["a line that never ends", stream(text("Half"), "data: ", endlessly(BULK))],
  ["reasoning that never ends", stream(endlessly(reasoning(BULK)))],
  ["arguments that never end", stream(callStart(0, "c", "current_time"), endlessly(callArguments(0, BULK)))],
  ["calls that never end", stream(endlessly(manyCalls))],
  [
    "a signature that never ends",
    stream(endlessly(delta({ reasoning_details: [{ type: "reasoning.encrypted", data: BULK }] }))),
  ],
]) {
  test(`${what} fails the run in a few words, and the thread goes on`, TIME_CAP, async (t) => {
    const { computer, model } = await capped(t);
    model.will(reply);
    const { code, events, stderr } = await computer.run(["ask", "--json", "Hi"]);
    assert.deepEqual([code, events.at(-1)?.status], [1, "failed"], stderr);
    assert.match(events.at(-1).error.message, /^[^]{20,3000}$/);
    assert.deepEqual(
      ofType(events, "tool_output").filter(({ is_error }) => !is_error),
      [],
    );
    await assertRecovers({ computer, model }, events);
  });
}

// A model may think for many minutes, so these are for the user to end.
for (const [what, step] of [
  ["stalls inside an event", (response) => new Promise((written) => response.write('data: {"choi', written))],
  ["floods the line with comments", pastTheCap(`: ${BULK}\n\n`)],
]) {
  test(`a server that ${what} can be stopped`, TIME_CAP, async (t) => {
    const { computer, model } = await capped(t);
    let hasHappened = false;
    const { program, run } = await halfway(computer, model, { rest: [step, () => (hasHappened = true), forever] });
    await until(() => hasHappened || program.code !== undefined, "the fault", TIME_CAP.timeout);
    assert.equal((await computer.json("run", "cancel", run)).status, "cancelled", program.stderr);
    const { code, events } = await program.ended;
    assert.deepEqual([code, textOf(events)], [4, "Half"]);
    await assertRecovers({ computer, model }, events);
  });
}
