import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ready, ROOT } from "../support/computer.js";
import { say } from "../support/model-server.js";
import { BOBBIN, follow, refusal } from "../support/terminal.js";
import { calls, outputs, proposals, site, workshop } from "../support/tools.js";

async function withTool(t, approval, ...definition) {
  const shop = await workshop(t, []);
  await shop.computer.bobbin("tool", "add", "mine", "--description", "Mine.", ...definition);
  await shop.computer.bobbin("agent", "edit", "Helper", "--tool", `mine${approval}`);
  return shop;
}

test("the manual's quick start makes a Joker that jokes on a random topic", async (t) => {
  const { computer, model } = await ready(t);
  const [, script] = readFileSync(join(ROOT, "docs/own-tools.md"), "utf8").match(
    /## Quick start[^]*?```sh\n([^]*?)```/,
  );
  model.will(calls(["joke_topic"]), (response, { body }) =>
    say(`A joke about ${body.messages.at(-1).content}`)(response),
  );
  await computer.bobbin("provider", "edit", "local", "--rename", "ollama");
  const env = { ...computer.env, PATH: `${dirname(BOBBIN)}:${computer.env.PATH}` };
  const shell = computer.scope.spawn("sh", ["-ec", script], { env, stdio: ["ignore", "pipe", "ignore"] });
  assert.match((await shell.stdout.toArray()).join(""), /^A joke about (cats|trains|taxes|robots)\n$/);
  assert.deepEqual(
    model.calls[0].body.tools.map((tool) => tool.function.name),
    ["joke_topic"],
  );
});

test("arguments arrive as JSON on standard input, and are never shell syntax", async (t) => {
  const { computer, use, model, folder } = await withTool(
    t,
    "",
    "--param",
    "text",
    "--optional",
    "count:integer=How many",
    "--",
    "cat",
  );
  const text = "$(touch pwned); `touch pwned` \"'\n";
  const asked = await use(["mine", { text, count: null }]);
  assert.match(proposals(asked.events)[0].preview.text, /^cat\n\n\{\n {2}"text"/);
  const { events } = await follow(computer, "run", "approve", asked.run);
  assert.deepEqual([JSON.parse(outputs(events)[0]), folder.list()], [{ text }, []]);
  assert.deepEqual(model.calls[0].body.tools[0].function.parameters.properties, {
    text: { type: "string" },
    count: { type: "integer", description: "How many" },
  });
});

test("bad arguments never reach the command", async (t) => {
  const { computer, use, folder } = await withTool(t, "=allow", "--param", "n:integer", "--", "touch", "ran");
  const { events } = await use(["mine", {}], ["mine", { n: "three" }], ["mine", { n: 3, extra: 1 }]);
  outputs(events).forEach((output) => assert.match(output, /The arguments are not valid/));
  assert.deepEqual([outputs(events).length, folder.list()], [3, []]);
  assert.match(await refusal(computer, ["tool", "try", "mine", "n=three"]), /n must be a whole number/);
});

test("a failing or missing program is an error that names the cause", async (t) => {
  const { computer, use } = await withTool(t, "=allow", "--", "sh", "-c", "echo No cheese >&2; exit 3");
  assert.match(outputs((await use(["mine"])).events)[0], /failed.*3[^]*No cheese/);
  await computer.bobbin("tool", "edit", "mine", "--", "no-such-program");
  assert.match(await refusal(computer, ["tool", "try", "mine"]), /no-such-program/);
});

test("a script is found from where its tool was added", async (t) => {
  const { computer, use } = await workshop(t, []);
  writeFileSync(join(computer.userHome, "hello.sh"), '#!/bin/sh\necho "hello from $BOBBIN_FOLDER"', { mode: 0o755 });
  await computer.bobbin("tool", "add", "hello", "--description", "Greets.", "--", "./hello.sh");
  await computer.bobbin("agent", "edit", "Helper", "--tool", "hello=allow");
  assert.match(outputs((await use(["hello"])).events)[0], /^hello from .*\/work$/);
});

test("an HTTP tool encodes its arguments, and its secret is in the keyring alone", async (t) => {
  const { computer, use } = await workshop(t, []);
  await computer.startKeyring();
  const api = await site(computer, ({ headers }, response) => response.end(`Sunny for ${headers.authorization}`));
  const definition = [
    "--description",
    "Weather.",
    "--param",
    "city",
    "--param",
    "days:integer",
    "--url",
    `${api.url}/v1/{city}/now`,
  ];
  await computer.run(["tool", "add", "weather", ...definition, "--secret-stdin", "Authorization"], {
    input: "Bearer planted-token\n",
  });
  await computer.bobbin("agent", "edit", "Helper", "--tool", "weather=allow");

  const { events } = await use(["weather", { city: "../admin?x=1#", days: 2 }]);
  const [{ method, url, body, headers }] = api.requests;
  assert.deepEqual(
    [method, url, body, headers.authorization],
    ["POST", "/v1/..%2Fadmin%3Fx%3D1%23/now", '{"days":2}', "Bearer planted-token"],
  );
  assert.deepEqual([outputs(events), computer.filesHolding("planted-token")], [["Sunny for [hidden]"], []]);
  assert.match(
    await refusal(computer, ["tool", "edit", "weather", "--url", "https://example.com/{city}"]),
    /never sent to/,
  );
  await computer.bobbin("tool", "remove", "weather");
  assert.deepEqual([computer.keyringSecrets(), (await computer.json("agent", "show", "Helper")).tools], [[], []]);
});

test("a command gets its own variables, and none of Bobbin's keys", async (t) => {
  const { computer, use } = await withTool(t, "=allow", "--env-from", "PLACE", "--", "env");
  Object.assign(computer.env, { PLACE: "Zürich ", OPENAI_API_KEY: "sk-planted" });
  const [output] = outputs((await use(["mine"])).events);
  assert.match(output, /^PLACE=Zürich $/m);
  assert.doesNotMatch(output, /sk-planted/);
});

test("a grant for the thread lapses when the tool is changed", async (t) => {
  const { computer, use, useAgain, folder } = await withTool(t, "", "--", "true");
  const { run, thread } = await use(["mine"]);
  await follow(computer, "run", "approve", run, "--in-thread");
  assert.equal((await useAgain(thread, ["mine"])).code, 0);
  await computer.bobbin("tool", "edit", "mine", "--", "touch", "ran");
  assert.deepEqual([(await useAgain(thread, ["mine"])).code, existsSync(join(folder.path, "ran"))], [3, false]);
});

test("a tool that cannot work is refused with the reason", async (t) => {
  const { computer } = await withTool(t, "", "--", "true");
  const add = (name, ...more) => refusal(computer, ["tool", "add", name, "--description", "D", ...more]);
  assert.match(await add("MINE", "--", "true"), /already is a tool/);
  assert.match(await add("read_file", "--", "true"), /Bobbin's own/);
  assert.match(await add("two words", "--", "true"), /letters, digits/);
  assert.match(await add("a", "--param", "x", "--url", "https://{x}.example.com/"), /after its host/);
  assert.match(await add("a", "--url", "https://example.com/{x}"), /required parameter x/);
});
