import assert from "node:assert/strict";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { say } from "../support/model-server.js";
import { ask, asksTime, assertCallsAnswered, assertWellFormed, follow } from "../support/terminal.js";
import { inTerminal, ofType, outline, refusal } from "../support/terminal.js";

async function waiting(t, ...ids) {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time=ask"] });
  model.will(asksTime(...ids), say("Done."));
  const asked = await ask(computer, "Time?");
  assert.deepEqual([asked.code, asked.last.status, ofType(asked.events, "tool_output")], [3, "requires_action", []]);
  return { computer, model, ...asked };
}

async function history(computer, run) {
  return (await computer.json("run", "show", run)).history.map(({ status }) => status);
}

test("an approval in another process runs the tool and streams the rest of the same run", async (t) => {
  const { computer, run, events } = await waiting(t, "a");
  const rest = await follow(computer, "run", "approve", run);
  assert.equal(rest.code, 0);
  assertWellFormed([...events, ...rest.events]);
  assert.deepEqual(outline([...events.slice(-3), ...rest.events]), [
    ...["tool_call", "approval_required", "requires_action", "queued", "in_progress", "agent_updated"],
    ...["tool_output", "message_started", "text_delta", "message_output", "completed"],
  ]);
  assert.deepEqual(rest.last.usage, { input: 22, output: 14 });
  assert.match(await refusal(computer, ["run", "approve", run]), /completed, and is not waiting/);
});

test("without a terminal nothing prompts, and the way on is named", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time=ask"] });
  model.will(asksTime("a"), say("Done."));
  const stderr = await refusal(computer, ["ask", "Time?"], { code: 3, input: "y\n" });
  assert.equal(await computer.bobbin(...stderr.match(/run approve \w+/)[0].split(" ")), "Done.\n");
});

test("a declined call does not run, and the model is told why", async (t) => {
  const { computer, model, run } = await waiting(t, "a");
  const { code, events } = await follow(computer, "run", "decline", run, "--reason", "Use your watch.");
  assert.deepEqual([code, ofType(events, "tool_output")[0].is_error], [0, true]);
  assert.equal(model.prompt().at(-1), "tool: The user declined this call. Use your watch.");
});

test("calls can be answered one by one, and the run waits for the last", async (t) => {
  const { computer, model, run, events } = await waiting(t, "a", "b", "c");
  assert.match(await refusal(computer, ["run", "approve", run, "--call", "z"]), /no waiting call with the id z/);
  const first = await follow(computer, "run", "decline", run, "--call", "b");
  const second = await follow(computer, "run", "approve", run, "--call", "c");
  assert.deepEqual([first.code, second.code, model.calls.length], [3, 3, 1]);
  const third = await follow(computer, "run", "approve", run, "--call", "a");

  assert.equal(third.code, 0);
  assertWellFormed([events, first.events, second.events, third.events].flat());
  assertCallsAnswered(model.calls[1].body);
  assert.match(model.prompt().slice(-3).join("\n"), /UTC.*\n.*declined.*\n.*UTC/);
});

test("of several approvals at once, exactly one gets the run", async (t) => {
  const { computer, model, run } = await waiting(t, "a");
  const ended = await Promise.all([1, 2, 3, 4].map(() => computer.run(["run", "approve", run])));
  assert.deepEqual(ended.map(({ code }) => code).sort(), [0, 1, 1, 1]);
  assert.equal(model.calls.length, 2);
});

test("a waiting run holds its thread until it is cancelled", async (t) => {
  const { computer, model, run, thread } = await waiting(t, "a");
  assert.match(await refusal(computer, ["ask", "--thread", thread, "More"]), /Approve, decline or cancel/);
  assert.match(await refusal(computer, ["thread", "add", thread, "More"]), /has not ended/);
  assert.equal((await computer.json("run", "cancel", run)).status, "cancelled");
  assert.deepEqual((await history(computer, run)).slice(2), ["requires_action", "cancelling", "cancelled"]);

  assert.equal((await ask(computer, "--thread", thread, "More")).code, 0);
  assertCallsAnswered(model.calls[1].body);
  assert.match(model.prompt().at(-2), /It did nothing/);
});

test("an approval expires after seven days, and the run can then be resumed", async (t) => {
  const { computer, model, run } = await waiting(t, "a");
  const askedDaysAgo = (days) =>
    computer.sql(`UPDATE runs SET history = json_set(history, '$[#-1].at', ${Date.now() - days * 86_400_000})`);
  askedDaysAgo(6);
  assert.equal((await history(computer, run)).at(-1), "requires_action");
  askedDaysAgo(8);
  assert.match(await refusal(computer, ["run", "approve", run]), /The run is expired/);
  assert.equal(await computer.bobbin("run", "resume", run), "Done.\n");
  assertCallsAnswered(model.calls[1].body);
});

test("a yes at a prompt never approves a later call that has the same id", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time=ask"] });
  model.will(asksTime("a"), asksTime("a"), say("Done."));
  const terminal = inTerminal(computer, "ask Time?");
  await terminal.sees("Allow? ");
  const [{ id }] = (await computer.newestThread()).runs;
  assert.equal((await follow(computer, "run", "approve", id)).code, 3);
  terminal.type("y\r");
  await terminal.sees("It may have been answered");
  assert.equal(model.calls.length, 2);
});

test("a tool that is taken away while its run waits is not used again", async (t) => {
  const { computer, run } = await waiting(t, "a");
  await computer.bobbin("agent", "edit", "Helper", "--no-tool", "current_time");
  const { events } = await follow(computer, "run", "approve", run);
  assert.match(ofType(events, "tool_output")[0].output, /There is no tool named current_time/);
});
