import assert from "node:assert/strict";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { call, callArguments, callStart, finish, gate, say, stream } from "../support/model-server.js";
import { ask, asksTime, assertCallsAnswered, follow, ofType, outline } from "../support/terminal.js";
import { until } from "../support/wait.js";

const agent = ["--tool", "current_time"];

test("a tool round trip has exactly these events, and the model gets the output", async (t) => {
  const { computer, model } = await ready(t, { agent });
  model.will(stream(call(0, "a", "current_time", '{"timezone":"Asia/Tokyo"}'), finish("tool_calls")), say("Noon."));
  const { code, events } = await ask(computer, "Time?");
  assert.equal(code, 0);
  assert.deepEqual(outline(events), [
    ...["queued", "in_progress", "agent_updated"],
    ...["message_started", "tool_call_started", "message_output", "tool_call", "tool_output"],
    ...["message_started", "text_delta", "message_output", "completed"],
  ]);
  const [asked, answered] = events.slice(6);
  assert.deepEqual([asked.call_id, asked.name, asked.arguments], ["a", "current_time", { timezone: "Asia/Tokyo" }]);
  assert.deepEqual([answered.call_id, answered.is_error], ["a", false]);
  assert.match(answered.output, /\+09:00/);
  assert.deepEqual(model.calls[1].body.messages.at(-1), { role: "tool", tool_call_id: "a", content: answered.output });
});

test("a call is shown from the moment the model starts writing it", async (t) => {
  const { computer, model } = await ready(t, { agent });
  const rest = gate();
  model.will(stream(callStart(0, "a", "current_time"), rest, finish("tool_calls")), say("Noon."));
  const program = computer.start(["ask", "--json", "Time?"]);
  await until(() => program.events.at(-1).type === "tool_call_started");
  rest.open();
  assert.equal((await program.ended).code, 0);
});

test("parallel calls each get their own arguments and result, in the order asked", async (t) => {
  const { computer, model } = await ready(t, { agent });
  const starts = [callStart(0, "a", "current_time"), callStart(1, "b", "current_time")];
  const pieces = [
    ...[callArguments(0, '{"timezone":'), callArguments(1, '{"timezone":"Asia/')],
    ...[callArguments(0, '"UTC"}'), callArguments(1, 'Kolkata"}')],
  ];
  model.will(stream(...starts, ...pieces, finish("tool_calls")), say("Done."));
  await ask(computer, "Time?");
  assertCallsAnswered(model.calls[1].body);
  assert.match(model.prompt().slice(-2).join("\n"), /^tool: .*\+00:00.*\ntool: .*\+05:30/);
});

for (const [what, name, args, problem] of [
  ["an unknown tool", "teleport", "{}", /no tool named teleport.*current_time/],
  ["arguments that are not JSON", "current_time", '{"timezone":', /not valid JSON/],
  ["arguments of the wrong type", "current_time", '{"timezone":7}', /not valid.*string/],
  ["a tool's own failure", "current_time", '{"timezone":"Mars/Olympus"}', /no time zone named Mars/],
]) {
  test(`${what} goes back to the model as an error, and the run goes on`, async (t) => {
    const { computer, model } = await ready(t, { agent });
    model.will(stream(call(0, "a", name, args), finish("tool_calls")), say("Sorry."));
    const { code, events } = await ask(computer, "Go");
    const [{ output, is_error }] = ofType(events, "tool_output");
    assert.deepEqual([code, ofType(events, "tool_call")[0].name, is_error], [0, name, true]);
    assert.match(output, problem);
    assert.equal(model.prompt().at(-1), `tool: ${output}`);
    assertCallsAnswered(model.calls[1].body);
  });
}

test("a tool that the agent was not given does not run", async (t) => {
  const { computer, model } = await ready(t);
  model.will(asksTime("a"), say("Sorry."));
  const { events } = await ask(computer, "Time?");
  assert.match(ofType(events, "tool_output")[0].output, /no tool named current_time/);
});

test("the turn limit allows that many model calls, and resume goes on in a linked run", async (t) => {
  const { computer, model } = await ready(t, { agent: [...agent, "--max-turns", "2", "--tool-choice", "required"] });
  model.will(asksTime("a"), asksTime("b"), say("Done."));
  const first = await ask(computer, "Loop");
  assert.deepEqual([first.code, first.last.incomplete_reason, model.calls.length], [4, "max_turns", 2]);

  const second = await follow(computer, "run", "resume", first.run);
  assert.deepEqual([second.code, second.thread, second.events[0].seq], [0, first.thread, 1]);
  assertCallsAnswered(model.calls[2].body);
  assert.deepEqual(
    model.calls.map(({ body }) => body.tool_choice === "required"),
    [true, false, false],
  );
  assert.deepEqual(
    (await computer.newestThread()).runs.map(({ status, resumes }) => [status, resumes]),
    [
      ["incomplete", null],
      ["completed", first.run],
    ],
  );
});
