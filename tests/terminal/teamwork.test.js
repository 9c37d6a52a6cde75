import assert from "node:assert/strict";
import { test } from "node:test";

import { ready } from "../support/computer.js";
import { event, finish, forever, gate, say, stream, text } from "../support/model-server.js";
import {
  ask,
  assertCallsAnswered,
  assertWellFormed,
  follow,
  ofType,
  outline,
  refusal,
  said,
  textOf,
} from "../support/terminal.js";
import { addAgent, calls, folderWith, giving, outputs, scripts } from "../support/tools.js";
import { until } from "../support/wait.js";

const anthropicSays = (words) =>
  stream(
    event({ type: "message_start", message: { usage: { input_tokens: 20, output_tokens: 0 } } }),
    event({ type: "content_block_start", index: 0, content_block: { type: "text", text: "" } }),
    event({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text: words } }),
    event({ type: "content_block_stop", index: 0 }),
    event({ type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 5 } }),
    event({ type: "message_stop" }),
  );

/** Runs a command, and parts the outermost run's events from its consultations'. */
async function tree(computer, ...args) {
  const { code, events, stderr } = await computer.run([...args, "--json"]);
  assert.ok(events.length > 0, stderr);
  const [outer, inner] = [events.filter((one) => !one.consulted_by), events.filter((one) => one.consulted_by)];
  assertWellFormed(outer);
  assert.deepEqual([events[0], events.at(-1)], [outer[0], outer.at(-1)]);
  return { code, outer, inner, run: outer[0].run_id, thread: outer[0].thread_id, last: outer.at(-1) };
}

async function consulting(t, { outer = [], inner = [] } = {}) {
  const { computer, model } = await ready(t);
  await addAgent(computer, "Expert", "--instructions", "Know things.", ...inner);
  await addAgent(computer, "Lead", "--consult", "Expert", ...outer);
  await computer.bobbin("agent", "default", "Lead");
  return { computer, model, consult: (...inputs) => calls(...inputs.map((input) => ["ask_expert", { input }])) };
}

test("a handoff goes on in the same run, on another protocol, and the thread stays with the receiver", async (t) => {
  const { computer, model } = await ready(t);
  await computer.bobbin("provider", "add", "other", "--protocol", "anthropic", "--url", model.url);
  await computer.bobbin(
    "agent",
    "add",
    "Copy Editor",
    "--provider",
    "other",
    "--model",
    "claude",
    "--instructions",
    "Edit.",
    "--tool",
    "current_time",
  );
  await computer.bobbin("agent", "edit", "Helper", "--handoff", "Copy Editor");
  model.will(
    calls(["transfer_to_copy_editor"], ["transfer_to_copy_editor"]),
    anthropicSays("Edited."),
    anthropicSays("Again."),
    say("Back."),
  );
  const { events, thread, last, run } = await ask(computer, "Fix this");
  assert.deepEqual(outline(events), [
    "queued",
    "in_progress",
    "agent_updated",
    "message_started",
    "tool_call_started",
    "tool_call_started",
    "message_output",
    "tool_call",
    "tool_call",
    "tool_output",
    "tool_output",
    "agent_updated",
    "message_started",
    "text_delta",
    "message_output",
    "completed",
  ]);
  assert.deepEqual(
    ofType(events, "agent_updated").map(({ agent }) => agent),
    ["Helper", "Copy Editor"],
  );
  assert.deepEqual(outputs(events), ['{"assistant":"Copy Editor"}', "Ignored: another agent takes over already."]);
  assert.deepEqual(last.usage, { input: 31, output: 12 });

  const { path, body } = model.calls[1];
  assert.deepEqual([path, body.tools.map(({ name }) => name)], ["/v1/messages", ["current_time"]]);
  assert.match(JSON.stringify(body.system), /Edit\..*You are Copy Editor/);
  assert.match(JSON.stringify(body.messages), /Fix this.*\[Helper\]:.*tool_use.*tool_result/);
  const { timeline } = await computer.json("run", "show", run);
  assert.deepEqual(
    timeline.map(({ kind }) => kind),
    ["model", "handoff", "tool", "model"],
  );

  assert.equal(textOf((await ask(computer, "--thread", thread, "More")).events), "Again.");
  await ask(computer, "--thread", thread, "--agent", "Helper", "And you?");
  assertCallsAnswered(model.calls.at(-1).body);
  assert.deepEqual(
    model.prompt().filter((line) => line.startsWith("assistant")),
    ["assistant: ", "assistant: [Copy Editor]: Edited.", "assistant: [Copy Editor]: Again."],
  );
});

test("agents that hand over to each other end at the turn limit", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--max-turns", "4"] });
  await addAgent(computer, "Other", "--handoff", "Helper");
  await computer.bobbin("agent", "edit", "Helper", "--handoff", "Other");
  model.otherwise = (response, { body }) => calls([body.tools[0].function.name])(response);
  assert.deepEqual([(await ask(computer, "Go")).last.incomplete_reason, model.calls.length], ["max_turns", 4]);
});

test("consultations see only their input, run side by side, and count towards the run", async (t) => {
  const { computer, model, consult } = await consulting(t);
  const both = gate();
  const answer = (response, { body }) => {
    if (model.calls.length === 3) both.open();
    return stream(both, text(`On ${body.messages.at(-1).content}`), finish())(response);
  };
  scripts(model, { lead: [consult("tides", "winds"), say("Both.")], expert: [answer, answer] });
  const { inner, last, thread, run } = await tree(computer, "ask", "A private question");
  assert.deepEqual(
    [model.prompt(1), model.prompt(2)].sort(),
    ["tides", "winds"].map((input) => ["system: Know things.", `user: ${input}`]),
  );
  assert.deepEqual(model.prompt().slice(-2), ["tool: On tides", "tool: On winds"]);
  assert.deepEqual(outline(inner.filter(({ run_id }) => run_id === inner[0].run_id)), [
    "queued",
    "in_progress",
    "agent_updated",
    "message_started",
    "text_delta",
    "message_output",
    "completed",
  ]);
  assert.deepEqual(last.usage, { input: 44, output: 28 });

  const shown = await computer.json("thread", "show", thread);
  assert.deepEqual(
    [said(shown), shown.forks, shown.runs.length, shown.spend.usage],
    [["user: A private question", "assistant: ", "assistant: Both."], [], 1, last.usage],
  );
  assert.deepEqual(
    (await computer.json("run", "show", run)).timeline.map(({ level }) => level),
    [0, 0, 1, 0, 1, 0],
  );
  await computer.bobbin("message", "delete", shown.messages[1].id, "--yes");
  assert.deepEqual(computer.filesHolding("winds"), []);
});

test("an approval inside a consulted agent outlasts a restart, and undo covers what it did", async (t) => {
  const { computer, model, consult } = await consulting(t, {
    inner: giving("write_file"),
    outer: giving("write_file=allow"),
  });
  const folder = folderWith(computer);
  scripts(model, {
    lead: [consult("write it"), say("Done.")],
    expert: [calls(["write_file", { path: "a.txt", content: "x" }]), say("Written.")],
  });
  const first = await tree(computer, "ask", "--folder", folder.path, "Go");
  assert.deepEqual(
    [first.code, outline(first.inner).slice(-2), folder.list()],
    [3, ["approval_required", "requires_action"], []],
  );
  assert.match(await computer.bobbin("run", "show", first.run), /Expert wants to create a\.txt/);

  const second = await tree(computer, "run", "approve", first.run);
  assert.deepEqual(outline(second.outer), [
    "queued",
    "in_progress",
    "agent_updated",
    "tool_output",
    "message_started",
    "text_delta",
    "message_output",
    "completed",
  ]);
  assert.deepEqual(
    [second.inner[0].seq, outputs(second.outer), second.last.usage.input],
    [first.inner.at(-1).seq + 1, ["Written."], 44],
  );
  await computer.bobbin("run", "undo", first.run);
  assert.deepEqual(folder.list(), []);
});

test("no agent gains a permission by going through another", async (t) => {
  const { computer, model, consult } = await consulting(t, { inner: giving("run_command=allow", "current_time") });
  const work = () => calls(["current_time"], ["run_command", { command: "echo ran" }]);
  scripts(model, {
    lead: [consult("run"), say("No."), consult("run"), say("Yes.")],
    expert: [work(), say("Declined."), work(), say("Ran.")],
  });
  const asking = await tree(computer, "ask", "Go");
  assert.deepEqual(
    ofType(asking.inner, "approval_required").map(({ name }) => name),
    ["run_command"],
  );
  assert.match(outputs((await tree(computer, "run", "decline", asking.run)).inner)[0], /declined/);
  await computer.bobbin("agent", "edit", "Lead", "--tool", "run_command=allow");
  assert.equal((await tree(computer, "ask", "Go")).code, 0);
});

test("a consulted agent asks before it reads what its caller could not", async (t) => {
  const { computer, model, consult } = await consulting(t, { inner: giving("read_file") });
  model.will(consult("read"), calls(["read_file", { path: "a" }]));
  const { inner } = await tree(computer, "ask", "--folder", folderWith(computer, { a: "Mine" }).path, "Go");
  assert.deepEqual([ofType(inner, "approval_required").length, outputs(inner)], [1, []]);
});

test("a consulted agent asks before a search that its caller could not make, and may read the clock", async (t) => {
  const { computer, model, consult } = await consulting(t, { inner: giving("web_search", "current_time") });
  await computer.bobbin("search", "set", "searxng", "--url", model.url);
  model.will(consult("find"), calls(["current_time"], ["web_search", { query: "a secret" }]));
  const { inner } = await tree(computer, "ask", "Go");
  assert.deepEqual(
    [ofType(inner, "approval_required").map(({ name }) => name), outputs(inner).length],
    [["web_search"], 1],
  );
});

test("a model and an effort for one message hold until a handoff, and stay in the record", async (t) => {
  const { computer, model } = await ready(t);
  await addAgent(computer, "Second");
  await computer.bobbin("agent", "edit", "Helper", "--handoff", "Second");
  model.will(calls(["transfer_to_second"]), say("Mine."));
  const { run } = await ask(computer, "--once", "--provider", "local", "--model", "other", "--effort", "high", "Go");
  assert.deepEqual(
    model.calls.map(({ body }) => [body.model, body.reasoning_effort]),
    [
      ["other", "high"],
      ["second", undefined],
    ],
  );
  assert.match(await computer.bobbin("run", "show", run), /other, until the handoff\n.*high, until the handoff/);
});

test("Stop, a crash and a budget each end the whole tree, and a cycle ends at its depth", async (t) => {
  const { computer, model, consult } = await consulting(t);
  const statuses = () => computer.sql("SELECT status FROM runs ORDER BY key DESC LIMIT 2").split("\n");
  for (const [signal, status] of [
    ["SIGINT", "cancelled"],
    ["SIGKILL", "incomplete"],
  ]) {
    model.will(consult("wait"), stream(text("Half"), forever));
    const program = computer.start(["ask", "--json", "Go"]);
    await until(() => textOf(program.events) === "Half");
    program.child.kill(signal);
    await program.ended;
    const { id } = await computer.newestThread();
    assert.deepEqual(statuses(), [status, status]);
    model.will(say("Fine."));
    await ask(computer, "--thread", id, "Next");
    assertCallsAnswered(model.calls.at(-1).body);
  }
  await computer.bobbin("agent", "edit", "Expert", "--consult", "Expert");
  model.otherwise = (response, { body }) =>
    (body.messages.at(-1).role === "tool" ? say("Up") : consult("deeper"))(response);
  const cycle = await tree(computer, "ask", "Go");
  assert.deepEqual([cycle.code, new Set(cycle.inner.map(({ run_id }) => run_id)).size], [0, 3]);
  assert.match(outputs(cycle.inner)[0], /at most 3 deep/);

  await computer.bobbin("agent", "edit", "Lead", "--max-completion-tokens", "14");
  const before = model.calls.length;
  assert.equal((await tree(computer, "ask", "Go")).last.incomplete_reason, "max_completion_tokens");
  assert.deepEqual(
    model.calls.slice(before).map(({ body }) => body.max_tokens ?? body.max_completion_tokens),
    [14, 7],
  );
});

test("@name asks one agent once, and several side by side until one is picked", async (t) => {
  const { computer, model } = await ready(t);
  for (const name of ["Ann", "Bob"]) await addAgent(computer, name);
  const both = gate();
  const together = (words) => (response) => (
    model.calls.length === 4 && both.open(),
    stream(both, text(words), finish())(response)
  );
  scripts(model, {
    "test-model": [say("Helper here")],
    ann: [say("Ann here"), together("A")],
    bob: [together("B"), say("Bob again")],
  });
  const { thread } = await ask(computer, "@ann hello");
  await ask(computer, "--thread", thread, "mail me@bob.com");
  assert.equal(await computer.bobbin("ask", "--thread", thread, "@Ann @Bob which?"), "── Ann\nA\n── Bob\nB\n");
  const own = model.calls.findLastIndex(({ body }) => body.model === "ann");
  assert.deepEqual(
    model.prompt(own).filter((line) => line.startsWith("assistant")),
    ["assistant: Ann here", "assistant: [Helper]: Helper here"],
  );

  const { runs, forks } = await computer.json("thread", "show", thread);
  assert.deepEqual(forks, [{ depth: 5, index: 0, count: 2 }]);
  await computer.bobbin("run", "pick", runs.at(-1).id);
  await ask(computer, "--thread", thread, "Go on");
  assert.deepEqual(model.prompt().slice(-2), ["assistant: B", "user: Go on"]);
  assert.match(await refusal(computer, ["run", "pick", runs.at(-2).id]), /beside others/);
});

test("overrides hold for one message, and its run records them, its events and its request", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--instructions", "Be kind.", "--last-messages", "1"] });
  await computer.bobbin("settings", "--about-me", "I sail.");
  await computer.bobbin("prompt", "add", "brief", "In one line:");
  model.otherwise = say("One ", "line");
  const { thread } = await ask(computer, "First");
  const once = [
    "--once",
    "--provider",
    "local",
    "--model",
    "other-model",
    "--effort",
    "high",
    "--instructions",
    "In French.",
  ];
  const { run, events } = await ask(computer, "--thread", thread, ...once, "--prompt", "brief", "Knots");
  const { body, bytes } = model.calls[1];
  const today = new Date().toISOString().slice(0, 10);
  assert.deepEqual(
    [body.model, body.reasoning_effort, body.messages[1].content],
    ["other-model", "high", "In one line:\n\nKnots"],
  );
  assert.match(
    body.messages[0].content,
    new RegExp(`^Be kind\\.\n\n.*\nI sail\\.\n\nToday is \\w+, ${today}\\.\n\nIn French\\.$`),
  );

  const shown = await computer.json("run", "show", run, "--requests", "--events");
  assert.deepEqual(
    [shown.overrides.effort, shown.overrides.instructions, shown.model.model],
    ["high", "In French.", "other-model"],
  );
  assert.equal(shown.steps[0].request, bytes.toString());
  assert.deepEqual(
    shown.events.flatMap(({ kind, count, seq }) => Array.from({ length: count }, (_, n) => [seq + n, kind])),
    events.map(({ seq, type }) => [seq, type]),
  );
  assert.match(
    await computer.bobbin("run", "show", run),
    /queued, .*completed[^]*2 earlier left out[^]*Helper · model .* first token \d+ ms/,
  );

  await follow(computer, "ask", "--thread", thread, "Plain");
  assert.deepEqual([model.calls[2].body.model, model.calls[2].body.reasoning_effort], ["test-model", undefined]);
  const { days, models } = await computer.json("usage", "--days", "7");
  assert.deepEqual(
    [days.length, days.at(-1)[1].usage.input, models.map(([name]) => name)],
    [7, 33, ["test-model at local", "other-model at local"]],
  );
});
