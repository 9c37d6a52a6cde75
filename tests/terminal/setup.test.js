import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { fresh, ready } from "../support/computer.js";
import { say } from "../support/model-server.js";
import { ask, refusal } from "../support/terminal.js";

test("a provider is added without a request, then listed, edited, tested and removed", async (t) => {
  const { computer, model } = await fresh(t);
  const flags = ["--protocol", "chat", "--url", `${model.url}/chat/completions/`, "--retries", "5"];
  assert.equal(await computer.bobbin("provider", "add", "local", ...flags), "");
  assert.deepEqual([model.calls, model.lookups], [[], []]);
  const [{ name, protocol, url, retries }] = await computer.json("provider", "list");
  assert.deepEqual([name, protocol, url, retries], ["local", "chat", model.url, 5]);

  await computer.bobbin("provider", "edit", "LOCAL", "--rename", "mine");
  assert.match(await computer.bobbin("provider", "show", "mine"), /Retries: +5/);
  assert.match(await computer.bobbin("provider", "test", "mine"), /Models listed: 2/);
  assert.equal(await computer.bobbin("provider", "models", "mine"), "other-model\ntest-model\n");
  await computer.bobbin("provider", "remove", "mine");
  assert.deepEqual(await computer.json("provider", "list"), []);
  assert.deepEqual(readdirSync(computer.userHome), []);
});

test("an agent's settings reach the request, and only those that are set", async (t) => {
  const agent = ["--instructions", "Be brief.", "--tool", "current_time=allow", "--temperature", "0.5"];
  const { computer, model } = await ready(t, { agent });
  model.otherwise = say("Yes.");
  await ask(computer, "Hello");
  const { body, path } = model.calls[0];
  assert.deepEqual(
    [path, body.model, body.stream, body.temperature],
    ["/v1/chat/completions", "test-model", true, 0.5],
  );
  assert.deepEqual(model.prompt(), ["system: Be brief.", "user: Hello"]);
  assert.equal(body.tools[0].function.name, "current_time");

  await computer.bobbin("agent", "edit", "Helper", "--unset", "temperature", "--no-tool", "current_time");
  await ask(computer, "Hello");
  assert.deepEqual(Object.keys(model.calls[1].body).sort(), ["messages", "model", "stream", "stream_options"]);
  assert.deepEqual(model.lookups, []);
});

test("the first agent is the default, and a thread keeps the agent that it was given", async (t) => {
  const { computer, model } = await ready(t);
  await computer.bobbin("agent", "add", "Other", "--provider", "local", "--model", "other-model");
  model.otherwise = say("Yes.");
  const { thread } = await ask(computer, "One");
  await ask(computer, "--thread", thread, "--agent", "Other", "Two");
  await ask(computer, "--thread", thread, "Three");
  await ask(computer, "Four");
  await computer.bobbin("agent", "default", "Other");
  await ask(computer, "Five");
  assert.deepEqual(
    model.calls.map(({ body }) => body.model),
    ["test-model", "other-model", "other-model", "test-model", "other-model"],
  );
});

test("editing or removing an agent never changes what old threads show", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--instructions", "Old rules."] });
  model.will(say("Yes."));
  const { thread, run } = await ask(computer, "Hello");
  const shown = async () => [
    await computer.json("thread", "show", thread),
    await computer.json("run", "show", run, "--requests"),
    await computer.bobbin("thread", "export", thread, "--out", "-"),
  ];
  const before = await shown();
  await computer.bobbin("agent", "edit", "Helper", "--rename", "New", "--model", "other", "--instructions", "New.");
  assert.deepEqual(await shown(), before);
  await computer.bobbin("agent", "remove", "New");
  await computer.bobbin("provider", "remove", "local");
  assert.deepEqual(await shown(), before);
});

test("wrong usage exits with 2", async (t) => {
  const { computer, model } = await fresh(t);
  for (const command of [
    "ask",
    "ask --loud Hello",
    "frobnicate",
    "provider add x --protocol chat",
    `provider add x --protocol smoke --url ${model.url}`,
    `provider add x --url ${model.url} --key-stdin --key-env KEY`,
    "agent add x --provider local",
    "agent add x --provider local --model m --tool current_time=maybe",
    "agent add x --provider local --model m --max-turns many",
    "thread export --out x.md",
    "run approve",
  ]) {
    assert.match(await refusal(computer, command.split(" "), { code: 2 }), /--help/);
  }
});

test("what is unknown, taken or out of range exits with 1 and says so", async (t) => {
  const { computer, model } = await ready(t);
  for (const [command, advice] of [
    [`provider add Local --url ${model.url}`, /already is a provider named Local/],
    ["provider add x --url ftp://127.0.0.1/v1", /http/],
    ["agent add helper --provider local --model m", /already is an agent/],
    ["agent add x --provider nowhere --model m", /Choose one of: local/],
    ["agent add x --provider local --model m --tool teleport", /no tool named teleport.*current_time/],
    ["agent add x --provider local --model m --max-turns 0", /must be from 1/],
    ["ask --agent Nobody Hello", /Choose one of: Helper/],
    ["ask --thread nothing Hello", /no thread with the id nothing/],
    ...["show", "cancel", "resume", "approve", "decline"].map((verb) => [`run ${verb} nothing`, /no run with the id/]),
    ...["show", "delete", "restore"].map((verb) => [`thread ${verb} nothing`, /no thread with the id/]),
  ]) {
    assert.match(await refusal(computer, command.split(" ")), advice);
  }
  assert.deepEqual(model.calls, []);
});

test("asking before there is an agent says what to add, and leaves no thread", async (t) => {
  const { computer } = await fresh(t);
  assert.match(await refusal(computer, ["ask", "Hello"]), /Set one up in the window/);
  assert.deepEqual(await computer.json("thread", "list"), []);
});

test("help has examples, and completions know the commands", async (t) => {
  const { computer } = await fresh(t);
  assert.match(await computer.bobbin("--help"), /Examples:[^]*Exit status/);
  assert.match(await computer.bobbin("completions", "bash"), /--key-stdin/);
});
