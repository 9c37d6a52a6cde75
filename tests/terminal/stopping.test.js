import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { callStart, forever, reasoning, say, stream, text } from "../support/model-server.js";
import { ask, assertCallsAnswered, assertWellFormed, BOBBIN, follow, halfway } from "../support/terminal.js";
import { ofType, outline, refusal, said, textOf } from "../support/terminal.js";
import { until } from "../support/wait.js";

/** A step of `stream` that writes the piece as fast as it is read, until the request ends. */
const endlessly = (piece) => async (response) => {
  while (!response.destroyed) await new Promise((written) => response.write(piece, written));
};

for (const [how, stop] of [
  ["Ctrl-C", ({ program }) => program.child.kill("SIGINT")],
  ["run cancel in another process", ({ run }, computer) => computer.bobbin("run", "cancel", run)],
]) {
  test(`${how} ends the request and keeps the partial answer`, async (t) => {
    const { computer, model } = await ready(t);
    const started = await halfway(computer, model);
    await stop(started, computer);
    const { code, events } = await started.program.ended;
    assert.equal(code, 4);
    assertWellFormed(events);
    assert.deepEqual(outline(events).slice(-4), ["text_delta", "message_output", "cancelling", "cancelled"]);
    await until(() => model.calls[0].closed);
    assert.deepEqual(said(await computer.newestThread()), ["user: Question", "assistant: Half"]);
    assert.match(await refusal(computer, ["run", "cancel", started.run]), /already ended as cancelled/);
  });
}

test("Ctrl-C ends a request that the service has not answered at all", async (t) => {
  const { computer, model } = await ready(t);
  model.will(() => forever);
  const program = computer.start(["ask", "Hi"]);
  await until(() => model.calls.length === 1);
  program.child.kill("SIGINT");
  assert.equal((await program.ended).code, 4);
  assert.deepEqual(said(await computer.newestThread()), ["user: Hi"]);
});

test("after a stop in the middle of a call, the next request is valid", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time"] });
  const { program, thread } = await halfway(computer, model, { rest: [callStart(0, "a", "current_time"), forever] });
  await until(() => ofType(program.events, "tool_call_started").length);
  program.child.kill("SIGINT");
  await program.ended;
  model.will(say("Fine."));
  assert.equal((await ask(computer, "--thread", thread, "Never mind")).code, 0);
  assertCallsAnswered(model.calls[1].body);
});

test("a run that was stopped while it reasoned is resumed with the question alone", async (t) => {
  const { computer, model } = await ready(t);
  model.will(stream(reasoning("Hm"), forever), say("Yes."));
  const program = computer.start(["ask", "--json", "Hi"]);
  const { run_id } = await until(() => ofType(program.events, "reasoning_delta")[0]);
  await computer.bobbin("run", "cancel", run_id);
  await follow(computer, "run", "resume", run_id);
  assert.deepEqual(model.prompt(), ["user: Hi"]);
});

test("a flood of deltas can be stopped, and all that was shown is saved", async (t) => {
  const { computer, model } = await ready(t);
  const { program } = await halfway(computer, model, { rest: [endlessly(text("x").repeat(500))] });
  await until(() => program.stdout.includes("xxx"));
  program.child.kill("SIGINT");
  const { code, events } = await program.ended;
  assert.equal(code, 4);
  assert.equal((await computer.newestThread()).messages[1].text, textOf(events));
});

test("a stream that never ends is cut off, and says what to do", async (t) => {
  const { computer, model } = await ready(t);
  model.will(stream(endlessly(text("x".repeat(1 << 16)))));
  const { code, stderr } = await computer.run(["ask", "Go"]);
  assert.equal(code, 1);
  assert.match(stderr, /passed 16 MB.*Set a limit/);
});

test("a closed standard output ends the run as incomplete, without a crash", async (t) => {
  const { computer, model } = await ready(t);
  const { program, run } = await halfway(computer, model, { rest: [endlessly(text("x"))] });
  program.child.stdout.destroy();
  const { code, stderr } = await program.ended;
  assert.deepEqual([code, stderr], [1, "error: The program that was reading the output has closed it.\n"]);
  assert.equal((await computer.json("run", "show", run)).status, "incomplete");
});

test("a reader that stops reading holds up neither other processes nor a stop", async (t) => {
  const { computer, model } = await ready(t);
  const flood = text("x".repeat(1 << 16)).repeat(32);
  model.will(stream(flood, text("End"), forever));
  const child = computer.scope.spawn(BOBBIN, ["ask", "Go"], { env: computer.env });
  const saved = async () => (await computer.newestThread()).messages[1].text.endsWith("End");
  await until(saved, "the whole flood to be saved");
  const [{ id }] = (await computer.newestThread()).runs;
  assert.equal((await computer.json("run", "cancel", id)).status, "cancelled");
  child.stdout.resume();
  assert.deepEqual(await once(child, "exit"), [4, null]);
});
