import assert from "node:assert/strict";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { call, finish, forever, gate, refuse, say, stream, text } from "../support/model-server.js";
import { ask, asksTime, CTRL_C, CTRL_D, inTerminal, said } from "../support/terminal.js";
import { until } from "../support/wait.js";

const careful = { agent: ["--tool", "current_time=ask"] };
const runStatuses = async (computer) => (await computer.newestThread()).runs.map(({ status }) => status);

async function chatting(computer, firstLine) {
  const terminal = inTerminal(computer, "chat");
  await terminal.sees("> ");
  terminal.type(`${firstLine}\r`);
  return terminal;
}

test("piped lines are one conversation, and only answers are printed", async (t) => {
  const { computer, model } = await ready(t);
  model.will(say("One."), say("Two."));
  const { code, stdout, stderr } = await computer.run(["chat", "--agent", "Helper"], { input: "A\r\n\nB" });
  assert.deepEqual([code, stdout, stderr], [0, "One.\nTwo.\n", ""]);
  assert.deepEqual([model.calls.length, model.prompt()], [2, ["user: A", "assistant: One.", "user: B"]]);
});

test("a piped chat exits as its last run did, and stops at an approval", async (t) => {
  const { computer, model } = await ready(t, careful);
  model.will(refuse(500, "Down."), asksTime("a"));
  assert.equal((await computer.run(["chat"], { input: "A\n" })).code, 1);
  assert.equal((await computer.run(["chat"], { input: "A\ny\n" })).code, 3);
  assert.deepEqual(await runStatuses(computer), ["requires_action"]);
});

test("in a terminal Ctrl-C stops the run, the chat goes on, and Ctrl-D leaves", async (t) => {
  const { computer, model } = await ready(t);
  model.will(stream(text("Half"), forever), stream(text("Again"), forever), say("Whole."));
  const terminal = await chatting(computer, "A");
  for (const [shown, next] of [
    ["Half", "B"],
    ["Again", "C"],
  ]) {
    await terminal.sees(shown);
    terminal.type(CTRL_C);
    await terminal.sees("> ");
    await until(() => model.calls.at(-1).closed);
    terminal.type(`${next}\r`);
  }
  await terminal.sees("Whole.");
  await terminal.sees("> ");
  terminal.type(CTRL_D);
  assert.equal(await terminal.ended, 0);
  assert.deepEqual(await runStatuses(computer), ["cancelled", "cancelled", "completed"]);
  assert.equal(said(await computer.newestThread())[1], "assistant: Half");
});

test("lines and a Ctrl-D that are typed during an answer all count", async (t) => {
  const { computer, model } = await ready(t);
  const rest = gate();
  model.will(stream(text("One."), rest, finish()), say("Two."), say("Three."));
  const terminal = await chatting(computer, "A");
  await terminal.sees("One.");
  terminal.type(`Bee\rCee\r${CTRL_D}`);
  await terminal.sees("Cee");
  rest.open();
  await terminal.sees("Come back with");
  assert.deepEqual(model.prompt(), ["user: A", "assistant: One.", "user: Bee", "assistant: Two.", "user: Cee"]);
});

test("a yes that was typed before the question is a message, and approves nothing", async (t) => {
  const { computer, model } = await ready(t, careful);
  const rest = gate();
  model.will(
    stream(text("One."), rest, call(0, "a", "current_time"), finish("tool_calls")),
    say("Two."),
    say("Three."),
  );
  const terminal = await chatting(computer, "A");
  await terminal.sees("One.");
  terminal.type("yes\rhalf a line");
  await terminal.sees("half a line");
  rest.open();
  await terminal.sees("Allow? ");
  terminal.type("no, later\r");
  await terminal.sees("Three.");
  assert.match(model.prompt(1).at(-1), /^tool: .*later/s);
  assert.equal(model.prompt(2).at(-1), "user: yes");
});

test("each call is put to the person, until they say yes or no", async (t) => {
  const { computer, model } = await ready(t, careful);
  model.will(asksTime("a", "b"), say("Done."));
  const terminal = inTerminal(computer, "ask Time?");
  for (const answer of ["what?", "y", "no, once is enough"]) {
    await terminal.sees("Allow? ");
    terminal.type(`${answer}\r`);
    await terminal.sees(answer === "y" ? "\n" : answer);
  }
  assert.equal(await terminal.ended, 0);
  assert.match(model.prompt().slice(-2).join("\n"), /UTC.*\ntool: The user declined this call. once is enough$/);
});

test("at an approval Ctrl-C stops the run, and Ctrl-D leaves it waiting", async (t) => {
  const { computer, model } = await ready(t, careful);
  model.will(asksTime("a"), asksTime("b"));
  const terminal = await chatting(computer, "A");
  await terminal.sees("Allow? ");
  terminal.type(CTRL_C);
  await terminal.sees("> ");
  terminal.type("B\r");
  await terminal.sees("Allow? ");
  terminal.type(CTRL_D);
  assert.equal(await terminal.ended, 3);
  assert.deepEqual(await runStatuses(computer), ["cancelled", "requires_action"]);
});

test("a model's control characters never reach a terminal", async (t) => {
  const { computer, model } = await ready(t);
  model.otherwise = say("A\x1b]0;title\x07B");
  const { thread } = await ask(computer, "Hi");
  for (const command of ["ask Hi", `thread show ${thread}`, `thread export ${thread} --out -`]) {
    const terminal = inTerminal(computer, command);
    assert.equal(await terminal.ended, 0);
    assert.ok(terminal.raw.includes("A\ufffd]0;title\ufffdB"), command);
  }
});
