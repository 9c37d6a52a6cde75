import assert from "node:assert/strict";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { finish, gate, reasoning, say, stream, text } from "../support/model-server.js";
import { ask, asksTime, ofType, refusal, said, textOf } from "../support/terminal.js";
import { until } from "../support/wait.js";

test("only the answer goes to standard output, as it is written", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time"] });
  const rest = gate();
  model.will(asksTime("a"), stream(reasoning("Hm."), text("It is "), rest, text("noon in 北京."), finish()));
  const program = computer.start(["ask", "What time is it?"]);
  await until(() => program.stdout === "It is ");
  rest.open();
  const { code, stdout, stderr } = await program.ended;
  assert.deepEqual([code, stdout], [0, "It is noon in 北京.\n"]);
  assert.match(stderr, /current_time/);
  assert.equal(model.calls.length, 2);
});

test("a plain answer has exactly these events", async (t) => {
  const { computer, model } = await ready(t);
  model.will(stream(reasoning("Hm."), text("Hello."), finish()));
  const { code, events, run, thread } = await ask(computer, "Hi");
  const { message_id } = events[3];
  const status = (status, usage = null) => ({
    type: "run_status",
    status,
    usage,
    cost: null,
    error: null,
    incomplete_reason: null,
  });
  const expected = [
    status("queued"),
    status("in_progress"),
    { type: "agent_updated", agent: "Helper" },
    { type: "message_started", message_id },
    { type: "reasoning_delta", message_id, part: 0, text: "Hm." },
    { type: "text_delta", message_id, part: 1, text: "Hello." },
    { type: "message_output", message_id, status: "completed", text: "Hello." },
    status("completed", { input: 11, output: 7 }),
  ];
  assert.equal(code, 0);
  assert.deepEqual(
    events,
    expected.map((event, index) => ({ ...event, thread_id: thread, run_id: run, seq: index + 1 })),
  );
});

test("--raw adds the service's own payloads", async (t) => {
  const { computer, model } = await ready(t);
  model.will(say("Hello."));
  const { events } = await ask(computer, "--raw", "Hi");
  const payloads = ofType(events, "raw_response").map(({ data }) => data);
  assert.deepEqual(payloads[0], { choices: [{ index: 0, delta: { content: "Hello." } }] });
  assert.deepEqual([payloads.length, textOf(events)], [3, "Hello."]);
});

test("a thread goes on with all its messages, and the newest thread is listed first", async (t) => {
  const { computer, model } = await ready(t);
  model.will(say("One."), say("Elsewhere."), say("Two."));
  const first = await ask(computer, "## First\nquestion");
  const other = await ask(computer, "Other");
  await computer.bobbin("thread", "add", first.thread, "A note");
  const second = await ask(computer, "--thread", first.thread, "Second");

  const conversation = ["user: ## First\nquestion", "assistant: One.", "user: A note", "user: Second"];
  assert.deepEqual([model.calls.length, model.prompt()], [3, conversation]);
  const thread = await computer.json("thread", "show", first.thread);
  assert.deepEqual(said(thread), [...conversation, "assistant: Two."]);
  assert.deepEqual(
    thread.runs.map(({ id, status }) => [id, status]),
    [first, second].map(({ run }) => [run, "completed"]),
  );
  assert.deepEqual(
    (await computer.json("thread", "list")).map(({ id, title }) => ({ id, title })),
    [
      { id: first.thread, title: "First" },
      { id: other.thread, title: "Other" },
    ],
  );
  assert.match(await computer.bobbin("thread", "show", first.thread), /Helper \(test-model\).*\nTwo\./);
});

test("standard input is read as Unix and Windows programs write it", async (t) => {
  const { computer, model } = await ready(t);
  model.otherwise = say("Yes.");
  for (const input of [
    "Grüße\n北京\n \n",
    "Grüße\r北京\r",
    "\ufeffGrüße\r\n北京\r\n",
    Buffer.from("\ufeffGrüße\r\n北京", "utf16le"),
  ]) {
    assert.equal((await computer.run(["ask", "-"], { input })).code, 0);
    assert.deepEqual(model.prompt(), ["user: Grüße\n北京"]);
  }
});

test("input that is empty, not text or too long is refused before any request", async (t) => {
  const { computer, model } = await ready(t);
  for (const [input, advice] of [
    [" \n", /empty/],
    [Buffer.from("Grüße", "latin1"), /Save it as UTF-8/],
    ["x".repeat(1_500_001), /at most 1500000 characters/],
  ]) {
    assert.match(await refusal(computer, ["ask", "-"], { input }), advice);
  }
  assert.match(await refusal(computer, ["agent", "edit", "Helper", "--instructions", "-"]), /empty/);
  assert.deepEqual(model.calls, []);
});

test("run show --requests gives exactly the bytes that the service received", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time"] });
  model.will(asksTime("a"), say("Noon."));
  const { run } = await ask(computer, Array.from({ length: 5000 }, (_, index) => `北${index}"`).join(" "));
  const { id, status, usage, steps } = await computer.json("run", "show", run, "--requests");
  assert.deepEqual([id, status, usage], [run, "completed", { input: 22, output: 14 }]);
  assert.deepEqual(
    steps.map(({ kind, status, request }) => [kind, status, request]),
    [
      ["message_creation", "completed", String(model.calls[0].bytes)],
      ["tool_calls", "completed", null],
      ["message_creation", "completed", String(model.calls[1].bytes)],
    ],
  );
});

for (const [finishReason, reason] of [
  ["length", "max_tokens"],
  ["content_filter", "content_filter"],
]) {
  test(`an answer that ends with ${finishReason} is kept, and its run is incomplete`, async (t) => {
    const { computer, model } = await ready(t);
    model.will(stream(text("Half"), finish(finishReason)));
    const { code, last } = await ask(computer, "Hi");
    assert.deepEqual([code, last.status, last.incomplete_reason], [4, "incomplete", reason]);
    assert.deepEqual(said(await computer.newestThread()), ["user: Hi", "assistant: Half"]);
  });
}
