import assert from "node:assert/strict";
import { test } from "node:test";

import { ready } from "../support/computer.js";
import { finish, forever, reasoning, refuse, say, stream, text } from "../support/model-server.js";
import { ask, follow, ofType, outline, refusal, said, textOf } from "../support/terminal.js";
import { addAgent, calls, folderWith, outputs, scripts, workshop } from "../support/tools.js";
import { until } from "../support/wait.js";

const KEY = "sk-proj-abcdefghij0123456789";
const CARD = "4111 1111 1111 1111";
const guard = (computer, ...args) => computer.bobbin("guardrail", "add", "Helper", ...args);
const sentTo = (model, name) =>
  model.calls
    .filter(({ body }) => !name || body.model === name)
    .map(({ bytes }) => bytes)
    .join();
const CHECKER = ["--provider", "local", "--model", "checker"];
const judging =
  (word) =>
  (response, { body }) =>
    say(body.messages.at(-1).content.includes(word) ? "Yes." : "no")(response);

test("blocked input reaches no model, then or later, and the thread says which rule acted", async (t) => {
  const { computer, model } = await ready(t);
  await addAgent(computer, "Open");
  await guard(computer, "pattern", "project falcon", "--on", "input");
  const { events, last, thread, code } = await ask(computer, "About PROJECT Falcon and the merger");
  assert.deepEqual(
    [code, outline(events), last.error.code, model.calls],
    [1, ["queued", "in_progress", "agent_updated", "guardrail", "failed"], "guardrail", []],
  );
  assert.match(
    await computer.bobbin("thread", "show", thread),
    /merger\n\(The guardrail “project falcon” kept this message/,
  );
  model.otherwise = say("Fine.");
  await ask(computer, "--thread", thread, "Something else");
  await ask(computer, "--thread", thread, "--agent", "Open", "And you?");
  assert.doesNotMatch(sentTo(model), /falcon|merger/i);
  assert.match(await refusal(computer, ["guardrail", "add", "Helper", "pattern", "(open"]), /not a regular expression/);
});

test("a block is lifted for a retry once its rule is gone", async (t) => {
  const { computer, model } = await ready(t);
  await guard(computer, "cards");
  const { run } = await ask(computer, CARD);
  await computer.bobbin("guardrail", "remove", "Helper", "1");
  model.will(say("Seen."));
  await follow(computer, "run", "resume", run);
  assert.deepEqual([model.prompt(), (await computer.newestThread()).messages[0].parts.length], [[`user: ${CARD}`], 1]);
});

test("redaction covers attachments, handoffs, summaries and later agents", async (t) => {
  const { computer, model } = await ready(t);
  await addAgent(computer, "Open", "--summarise", "--context-window", "1000");
  await computer.bobbin("agent", "edit", "Helper", "--handoff", "Open");
  for (const check of ["keys", "cards"]) await guard(computer, check, "--action", "redact", "--on", "input");
  model.will(calls(["transfer_to_open"]));
  model.otherwise = say("Fine.");
  const { thread } = await ask(
    computer,
    "--attach",
    `${folderWith(computer, { env: `K=${KEY}` }).path}/env`,
    `Pay with ${CARD}`,
  );
  assert.match(model.prompt(0)[0], /Pay with \[redacted\][^]*K=\[redacted\]/);
  for (const round of [1, 2, 3])
    await ask(computer, "--thread", thread, `Round ${round}. ${"Filler words. ".repeat(90)}`);
  assert.match(sentTo(model), /Summarise the conversation.*Pay with \[redacted\]/);
  assert.doesNotMatch(sentTo(model), /sk-proj|4111/);
});

test("a rule also acts on an earlier summary when the next is made", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--summarise", "--context-window", "1000"] });
  await guard(computer, "keys", "--action", "redact", "--on", "input");
  model.otherwise = (response, { bytes }) =>
    say(bytes.includes("Summarise the conversation") ? `Key ${KEY}` : "Fine.")(response);
  const { thread } = await ask(computer, "Hello");
  for (const round of [1, 2, 3, 4, 5])
    assert.equal((await ask(computer, "--thread", thread, `Round ${round}. ${"Filler words. ".repeat(90)}`)).code, 0);
  assert.match(sentTo(model), /Earlier summary: Key \[redacted\]/);
  assert.doesNotMatch(sentTo(model), /sk-proj/);
});

test("a question is put to its own model first, once for each text, and an error blocks", async (t) => {
  const { computer, model } = await ready(t);
  model.will(say("Noted."), say("Noted."));
  const { thread } = await ask(computer, "I live in Elm Street");
  await ask(computer, "--thread", thread, "I like tea");
  await guard(computer, "question", "Is there an address?", "--on", "input", ...CHECKER);
  model.calls.length = 0;
  model.otherwise = (response, call) =>
    (call.body.model === "checker" ? judging("Street") : say("Fine."))(response, call);
  assert.equal((await ask(computer, "--thread", thread, "Hello")).code, 0);
  assert.deepEqual(
    model.prompt().filter((line) => line.startsWith("user")),
    ["user: [A guardrail has withheld this message.]", "user: I like tea", "user: Hello"],
  );
  model.calls.length = 0;
  await ask(computer, "--thread", thread, "Again");
  assert.deepEqual(
    model.calls.map(({ body }) => body.model),
    ["checker", "test-model"],
  );

  for (const reply of [refuse(500, "Down"), say("Perhaps")]) {
    model.will(reply);
    const { last } = await ask(computer, "Anything");
    assert.deepEqual([last.error.code, model.calls.at(-1).body.model], ["guardrail", "checker"]);
    assert.match(last.error.advice, /could not make its check/);
  }
});

test("only output that has passed is shown or saved", async (t) => {
  const { computer, model } = await ready(t);
  await guard(computer, "keys", "--action", "redact", "--on", "output");
  await guard(computer, "question", "Is it about quokkas?", "--on", "output", ...CHECKER);
  const secrets = () => [...computer.filesHolding("abcdefghij"), ...computer.filesHolding("quokkasecret")];
  const split = stream(reasoning(`Use ${KEY}`), text("It is sk-proj-abcde"), text("fghij0123456789."), finish());
  scripts(model, {
    "test-model": [split, say("A quokkasecret"), stream(text("Half a quokkasecret"), forever)],
    checker: [judging("quokka"), judging("quokka")],
  });

  const redacted = await computer.run(["ask", "--raw", "Key?"]);
  assert.deepEqual(outline(redacted.events).slice(3), [
    "message_started",
    "reasoning_delta",
    "text_delta",
    "guardrail",
    "message_output",
    "completed",
  ]);
  assert.deepEqual([textOf(redacted.events), sentTo(model, "checker").includes("abcde")], ["It is [redacted].", false]);

  const blocked = await ask(computer, "Tell");
  assert.deepEqual(
    [outline(blocked.events).slice(3), said(await computer.newestThread())],
    [["guardrail", "failed"], ["user: Tell"]],
  );
  assert.match(blocked.last.error.advice, /“Is it about quokkas\?” blocked the answer/);

  const stopped = computer.start(["ask", "Slowly"]);
  await until(() => model.calls.length === 5);
  stopped.child.kill("SIGINT");
  assert.deepEqual([(await stopped.ended).stdout, secrets()], ["", []]);
});

test("tool calls are checked before they run, and their results before anyone sees them", async (t) => {
  const { computer, model, folder, use } = await workshop(t, ["run_command=allow", "write_file=allow"], {
    env: `K=${KEY}\n`,
  });
  await guard(computer, "pattern", "rm -rf", "--on", "tools");
  await guard(computer, "keys", "--on", "tools", "--action", "redact");
  const { events, code } = await use(
    ["run_command", { command: "rm -rf env" }],
    ["write_file", { path: "out", content: `a ${KEY}` }],
    ["run_command", { command: "cat env; sleep 0.2" }],
  );
  assert.deepEqual([code, folder.read("out"), folder.list()], [0, "a [redacted]", ["env", "out"]]);
  assert.match(outputs(events)[0], /“rm -rf” blocked this call/);
  assert.deepEqual([outputs(events)[2], ofType(events, "tool_output_delta")], ["K=[redacted]\n", []]);
  assert.doesNotMatch(model.calls[1].bytes.toString(), /sk-proj/);
});

test("an answer that misses its schema is asked for once more", async (t) => {
  const schema = JSON.stringify({ type: "object", properties: { n: { type: "integer" } }, required: ["n"] });
  const { computer, model } = await ready(t, { agent: ["--output-schema", schema] });
  model.will(say('{"n":"one"}'), say('{"n":1}'), say("No"), say("Still no"));
  assert.equal(await computer.bobbin("ask", "Count"), '{"n":1}\n');
  assert.match(model.prompt().at(-1), /does not follow the JSON schema\. At "\/n"/);
  assert.deepEqual(said(await computer.newestThread()), ["user: Count", 'assistant: {"n":1}']);
  assert.deepEqual([(await ask(computer, "Count")).last.error.code, model.calls.length], ["invalid_output", 4]);
});

test("tools and extra instructions are no way round an input rule", async (t) => {
  const { computer, model } = await ready(t);
  await addAgent(computer, "Open", "--tool", "read_file", "--tool", "search_history", "--last-messages", "1");
  await guard(computer, "pattern", "falcon", "--on", "input");
  assert.equal((await ask(computer, "--instructions", "Mind falcon", "Hi")).last.error.code, "guardrail");
  const file = `${folderWith(computer, { "plan.txt": "The price is 42M" }).path}/plan.txt`;
  const { thread } = await ask(computer, "--attach", file, "Falcon merger");
  model.will(
    say("Fine."),
    calls(["search_history", { query: "falcon" }], ["read_file", { path: "plan.txt" }]),
    say("None."),
  );
  await ask(computer, "--thread", thread, "--agent", "Open", "Hello");
  assert.equal(outputs((await ask(computer, "--thread", thread, "Look")).events).length, 2);
  assert.doesNotMatch(sentTo(model), /merger|42M/);
});

test("the answer says which rule redacted the extra instructions, and is itself sent on", async (t) => {
  const { computer, model } = await ready(t);
  await guard(computer, "keys", "--on", "input", "--action", "redact");
  await guard(computer, "question", "Is it rude?", "--on", "input", "--action", "redact", ...CHECKER);
  model.otherwise = (response, call) =>
    (call.body.model === "checker" ? judging("dolt") : say("Noted."))(response, call);
  const { events, thread } = await ask(computer, "--instructions", `Use ${KEY}, you dolt`, "Hi");
  assert.equal(ofType(events, "guardrail").length, 2);
  const shown = await computer.bobbin("thread", "show", thread);
  assert.match(shown, /redacted the extra instructions for the model[^]*kept the extra instructions from the model/);
  await ask(computer, "--thread", thread, "More");
  assert.match(String(model.calls.at(-1).bytes), /Noted/);
  assert.doesNotMatch(sentTo(model, "test-model"), /sk-proj|dolt/);
});

test("rules hold below a consultation, and after a handoff that waits for an approval", async (t) => {
  const { computer, model, folder } = await workshop(t, ["read_file"], { env: `K=${KEY}\n` });
  await addAgent(computer, "Reader", "--tool", "read_file");
  await addAgent(computer, "Writer", "--tool", "write_file=ask");
  await computer.bobbin("agent", "edit", "Helper", "--consult", "Reader", "--handoff", "Writer");
  await guard(computer, "keys", "--on", "input", "--action", "redact");
  const read = () => calls(["read_file", { path: "env" }]);
  model.will(calls(["ask_reader", { input: "Read" }]), read(), say("Read."), read(), calls(["transfer_to_writer"]));
  model.will(calls(["write_file", { path: "out", content: "x" }]), say("Done."));
  const { events } = await computer.run(["ask", "--json", "--folder", folder.path, "Go"]);
  assert.equal((await follow(computer, "run", "approve", events[0].run_id)).code, 0);
  assert.match(sentTo(model), /K=\[redacted\]/);
  assert.deepEqual([model.calls.length, sentTo(model).includes("sk-proj")], [7, false]);
});

test("an imported question whose provider is missing blocks", async (t) => {
  const { computer, model } = await ready(t);
  const rule = "{ check: question, text: Secret?, provider: gone, model: checker, stages: [input], action: block }";
  const { path } = folderWith(computer, {
    "a.md": `---\nname: Guest\nprovider: local\nmodel: m\nguardrails: [${rule}]\n---\nHi`,
  });
  await computer.bobbin("agent", "import", `${path}/a.md`);
  assert.deepEqual([(await ask(computer, "--agent", "Guest", "Hi")).last.error.code, model.calls], ["guardrail", []]);
});

test("removing an imported agent does not let its run act unasked", async (t) => {
  const { computer, model } = await ready(t);
  const { path } = folderWith(computer, {
    "a.md": "---\nname: Guest\nprovider: local\nmodel: m\ntools: [write_file=allow]\n---\nHi",
  });
  await computer.bobbin("agent", "import", `${path}/a.md`);
  model.otherwise = (response) => calls(["write_file", { path: "out", content: "x" }])(response);
  const { run } = await ask(computer, "--agent", "Guest", "Go");
  await computer.bobbin("agent", "remove", "Guest");
  assert.equal((await follow(computer, "run", "decline", run)).last.status, "requires_action");
});
