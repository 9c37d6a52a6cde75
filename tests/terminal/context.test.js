import assert from "node:assert/strict";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { addThread } from "../support/history.js";
import { call, finish, refuse, say, stream, text } from "../support/model-server.js";
import { ask, assertCallsAnswered, follow, ofType } from "../support/terminal.js";

const WINDOW = 2000;
const small = ["--context-window", String(WINDOW)];
const filler = (tokens) => "word".repeat(tokens);
/** As the scripted service counts: four characters a token. */
const tokensOf = ({ messages }) =>
  Math.ceil(messages.reduce((sum, { content }) => sum + (content?.length ?? 0), 0) / 4);
const isSummary = ({ body }) => body.messages[0].content.startsWith("Summarise");
const longThread = (computer, messages = 100) => addThread(computer, { title: "Long", messages });

/** A service with a window of its own, which refuses longer prompts with `complaint(tokens)`. */
function limited(window, complaint) {
  return (response, { body }) =>
    (tokensOf(body) > window ? refuse(400, complaint(tokensOf(body))) : say("Yes."))(response);
}

test("auto keeps the instructions, the opening and the newest turns, and seldom moves the cut", async (t) => {
  const { computer, model } = await ready(t, { agent: [...small, "--instructions", "Rules."] });
  model.otherwise = say(filler(20));
  const lines = Array.from({ length: 60 }, (_, turn) => `Turn ${turn}. ${filler(turn ? 40 : 400)}`);
  assert.equal((await computer.run(["chat"], { input: lines.join("\n") })).code, 0);

  let moves = 0;
  for (const [turn, line] of lines.entries()) {
    const [prompt, before] = [model.prompt(turn), turn ? model.prompt(turn - 1) : []];
    assert.deepEqual([prompt[0], prompt[1], prompt.at(-1)], ["system: Rules.", `user: ${lines[0]}`, `user: ${line}`]);
    assert.ok(tokensOf(model.calls[turn].body) < WINDOW);
    if (before.some((message, index) => message !== prompt[index])) moves++;
  }
  assert.ok(moves >= 2 && moves <= 10, `the cut moved ${moves} times`);
  assert.equal((await computer.newestThread()).messages.length, 120);
});

test("--last-messages sends at most that many, starting with a question", async (t) => {
  const { computer, model } = await ready(t);
  model.otherwise = say("Yes.");
  for (const count of ["3", "4"]) {
    await computer.bobbin("agent", "edit", "Helper", "--last-messages", count);
    await computer.run(["chat"], { input: "A\nB\nC\nD" });
    assert.deepEqual(model.prompt(), ["user: C", "assistant: Yes.", "user: D"]);
  }
});

test("a long run is fitted before every call, keeps its question, and never parts a call from its result", async (t) => {
  const { computer, model } = await ready(t, { agent: [...small, "--tool", "current_time"] });
  const calls = (turn) => [0, 1].map((index) => call(index, `call${turn}_${index}`, "current_time"));
  model.will(
    ...Array.from({ length: 20 }, (_, turn) => stream(text(filler(200)), ...calls(turn), finish())),
    say("End."),
  );
  assert.equal((await ask(computer, "The task")).code, 0);
  assert.equal(model.calls.length, 21);
  for (const { body } of model.calls) {
    assertCallsAnswered(body);
    assert.ok(tokensOf(body) < WINDOW);
    assert.equal(body.messages[1].content, "The task");
  }
});

test("summaries roll, each request for one fits, and the last is stored for later runs", async (t) => {
  const { computer, model } = await ready(t, { agent: [...small, "--summarise", "--max-output-tokens", "50"] });
  const thread = longThread(computer, 60);
  model.otherwise = (response, call) => say(isSummary(call) ? `Gist ${model.calls.length}.` : "Yes.")(response);
  const { code, events } = await ask(computer, "--thread", thread, "Next");
  const summaries = model.calls.filter(isSummary);
  assert.deepEqual([code, ofType(events, "summarising").length], [0, summaries.length]);
  assert.match(model.prompt(1).join(), /Earlier summary: Gist 1\./);
  for (const { body } of model.calls)
    assert.ok(tokensOf(body) + (body.max_tokens ?? body.max_completion_tokens) <= WINDOW);
  const everything = model.calls.map(({ bytes }) => bytes).join();
  for (let depth = 0; depth < 60; depth++) assert.ok(everything.includes(`Message ${depth}.`), `message ${depth}`);

  await ask(computer, "--thread", thread, "Again");
  assert.equal(model.calls.length, summaries.length + 2);
  assert.ok(model.prompt()[1].endsWith(`Gist ${summaries.length}.`));
});

test("a summary written for a large window is cut to fit a small one", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--context-window", "16000", "--summarise"] });
  const thread = longThread(computer, 200);
  model.otherwise = (response, call) => say(isSummary(call) ? filler(3000) : "Yes.")(response);
  await ask(computer, "--thread", thread, "Next");
  await computer.bobbin("agent", "edit", "Helper", ...small);
  const before = model.calls.length;
  assert.equal((await ask(computer, "--thread", thread, "Again")).code, 0);
  for (const { body } of model.calls.slice(before)) assert.ok(tokensOf(body) < WINDOW * 0.75);
});

for (const [how, complaint, mostCalls] of [
  ["with", (tokens) => `This model's maximum context length is 2000 tokens. You requested ${tokens} tokens.`, 2],
  ["without", () => ({ code: "context_length_exceeded", message: "Too much." }), 4],
]) {
  test(`a "too long" ${how} figures is cut and sent again, and is remembered`, async (t) => {
    const { computer, model } = await ready(t);
    const thread = longThread(computer);
    model.otherwise = limited(WINDOW, complaint);
    assert.equal((await ask(computer, "--thread", thread, "Next")).code, 0);
    const calls = model.calls.length;
    assert.ok(calls > 1 && calls <= mostCalls, `${calls} calls`);
    assert.match(model.prompt().join("\n"), /^user: Message 0\.[^]*Message 99\.[^]*user: Next$/);
    assert.equal((await ask(computer, "--thread", thread, "Again")).code, 0);
    assert.equal(model.calls.length, calls + 1);
  });
}

test("one refusal with absurd figures does not starve the thread from then on", async (t) => {
  const { computer, model } = await ready(t);
  model.will(say("One."), refuse(400, "prompt is too long: 9000 tokens > 8000 maximum"));
  model.otherwise = say("Yes.");
  assert.equal((await computer.run(["chat"], { input: "A\nB\nC\nD\nE" })).code, 0);
  assert.match(model.prompt().join(), /user: C.*user: D.*user: E/);
});

for (const [who, agent, calls] of [
  ["Bobbin knows", small, 0],
  ["only the service knows", [], 1],
]) {
  test(`a message past a window that ${who} gets a clear error, and the thread still works`, async (t) => {
    const { computer, model } = await ready(t, { agent });
    model.otherwise = limited(WINDOW, () => ({ code: "context_length_exceeded", message: "Too much." }));
    const { code, last, thread } = await ask(computer, filler(5000));
    assert.deepEqual([code, last.error.code, model.calls.length], [1, "context_overflow", calls]);
    assert.match(last.error.message, /Send a shorter one/);
    assert.equal((await ask(computer, "--thread", thread, "Short")).code, 0);
    assert.deepEqual(model.prompt(), ["user: Short"]);
  });
}

test("instructions that fill the window are blamed, and not the message", async (t) => {
  const { computer } = await ready(t, { agent: [...small, "--instructions", filler(5000)] });
  assert.match((await ask(computer, "Hi")).last.error.message, /instructions and tools leave no room/);
});

test("each call gets what is left of the completion budget, and resume starts a new one", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time", "--max-completion-tokens", "100"] });
  const used = (completion_tokens) => ({ prompt_tokens: 10, completion_tokens });
  model.will(stream(call(0, "a", "current_time"), finish("tool_calls", used(60))));
  model.will(stream(text("Half"), finish("length", used(40))), say("Rest."));
  const { code, last, run } = await ask(computer, "Go");
  assert.deepEqual([code, last.incomplete_reason], [4, "max_completion_tokens"]);
  assert.equal((await follow(computer, "run", "resume", run)).code, 0);
  assert.deepEqual(
    model.calls.map(({ body }) => body.max_tokens ?? body.max_completion_tokens),
    [100, 40, 100],
  );
});

test("the prompt is cut to the prompt budget, whose end stops the run until it is resumed", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time", "--max-prompt-tokens", "1000"] });
  model.will(stream(call(0, "a", "current_time"), finish("tool_calls", { prompt_tokens: 950, completion_tokens: 5 })));
  model.will(say("Rest."));
  const { code, last, run } = await ask(computer, "--thread", longThread(computer), "Go");
  assert.deepEqual([code, last.incomplete_reason, model.calls.length], [4, "max_prompt_tokens", 1]);
  assert.ok(tokensOf(model.calls[0].body) < 1000);
  assert.equal((await follow(computer, "run", "resume", run)).code, 0);
  assertCallsAnswered(model.calls[1].body);
});

test("an answer that a full window cut off teaches the window, and is asked for again", async (t) => {
  const { computer, model } = await ready(t);
  const thread = addThread(computer, { title: "Long", messages: 16 });
  const cutOff = (prompt_tokens, completion_tokens) =>
    stream(text("Half"), finish("length", { prompt_tokens, completion_tokens }));
  model.will(cutOff(1792, 256), cutOff(2042, 7), say("Whole."));
  assert.equal((await ask(computer, "--thread", thread, "A limit on answers")).last.status, "incomplete");
  assert.equal((await ask(computer, "--thread", thread, "A full window")).last.status, "completed");
  assert.ok(model.prompt().length < model.prompt(-2).length);
});
