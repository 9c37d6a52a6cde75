import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { fresh, ready } from "../support/computer.js";
import { ModelServer, say } from "../support/model-server.js";
import { ask, refusal } from "../support/terminal.js";

const KEY = "sk-test-3f9a1c77d2e84b60";
const addProvider = (model) => ["provider", "add", "local", "--protocol", "chat", "--url", model.url, "--key-stdin"];

async function setUp(computer, model, key, env) {
  assert.equal((await computer.run(addProvider(model), { input: ` ${key}\r\n`, env })).code, 0);
  await computer.run(["agent", "add", "Helper", "--provider", "local", "--model", "test-model"], { env });
}

async function withKey(t) {
  const { computer, model } = await fresh(t);
  await computer.startKeyring();
  await setUp(computer, model, KEY);
  return { computer, model: Object.assign(model, { key: KEY, otherwise: say("Yes.") }) };
}

test("a key is in the keyring and in no file or output, even when the service quotes it", async (t) => {
  const { computer, model } = await withKey(t);
  assert.deepEqual(computer.keyringSecrets(), [KEY]);
  assert.equal((await ask(computer, "Hi")).code, 0);
  model.key = "another";
  const { last, run, thread } = await ask(computer, "Hi");
  assert.match(last.error.message, /refused the API key.*Incorrect API key provided/);

  for (const command of [
    ...["ask Hi", "ask --raw Hi", "provider test local", "provider show local", "provider list --json"],
    ...[`run show ${run} --json --requests`, `thread show ${thread} --json`, "thread export --all --out all.md"],
  ]) {
    const { stdout, stderr } = await computer.run(command.split(" "));
    assert.ok(!(stdout + stderr).includes(KEY.slice(-12)), command);
  }
  assert.deepEqual(computer.filesHolding(KEY), []);
});

test("the keyring holds only keys that a provider uses", async (t) => {
  const { computer, model } = await withKey(t);
  assert.match(await refusal(computer, addProvider(model), { input: "sk-duplicate" }), /already is a provider/);
  await computer.run(["provider", "edit", "local", "--key-stdin"], { input: "sk-new" });
  assert.deepEqual(computer.keyringSecrets(), ["sk-new"]);
  await computer.bobbin("provider", "remove", "local");
  assert.deepEqual(computer.keyringSecrets(), []);
});

test("a key does not follow its provider to another address", async (t) => {
  const { computer } = await withKey(t);
  const other = await ModelServer.start(computer.scope);
  const move = ["provider", "edit", "local", "--url", other.url];
  assert.match(await refusal(computer, move), /never sent to .*Enter it again/);
  await computer.bobbin(...move, "--no-key");
  other.will(say("Yes."));
  await ask(computer, "Hi");
  assert.deepEqual([other.calls[0].headers.authorization, computer.keyringSecrets()], [undefined, []]);
});

test("two homes keep their keys apart", async (t) => {
  const { computer, model } = await withKey(t);
  const env = { BOBBIN_HOME: join(computer.folder, "second") };
  await setUp(computer, model, "sk-second", env);
  await computer.run(["ask", "Hi"], { env });
  assert.equal(model.calls[0].headers.authorization, "Bearer sk-second");
  await computer.run(["provider", "remove", "local"], { env });
  assert.equal((await ask(computer, "Hi")).code, 0);
});

test("without a keyring nothing is saved, and --key-env is offered", async (t) => {
  const { computer, model } = await fresh(t);
  assert.match(await refusal(computer, addProvider(model), { input: KEY }), /keyring.*--key-env/);
  assert.deepEqual([await computer.json("provider", "list"), computer.filesHolding(KEY)], [[], []]);
});

test("a locked keyring fails the run with advice, and the message is kept", async (t) => {
  const { computer, model } = await withKey(t);
  computer.lockKeyring();
  const { code, last } = await ask(computer, "Hi");
  assert.deepEqual([code, last.error.code, model.calls], [1, "keyring_unavailable", []]);
  assert.match(last.error.message, /Unlock/);
  assert.equal((await computer.newestThread()).messages[0].text, "Hi");
});

test("a locked keyring takes no key, and no file does instead", async (t) => {
  const { computer, model } = await fresh(t);
  await computer.startKeyring();
  computer.lockKeyring();
  assert.match(await refusal(computer, addProvider(model), { input: KEY }), /Unlock[^]*--key-env/);
  assert.deepEqual([await computer.json("provider", "list"), computer.filesHolding(KEY)], [[], []]);
});

test("a token of 4 KB comes back from the keyring whole", async (t) => {
  const { computer, model } = await fresh(t);
  await computer.startKeyring();
  Object.assign(model, { key: randomBytes(2048).toString("hex"), otherwise: say("Yes.") });
  await setUp(computer, model, model.key);
  assert.equal(await computer.bobbin("ask", "Hi"), "Yes.\n");
});

test("--key-env reads the variable at each run, needs no keyring and stores nothing", async (t) => {
  const { computer, model } = await ready(t, { provider: ["--key-env", "MY_KEY"] });
  assert.match(await refusal(computer, ["ask", "Hi"]), /MY_KEY is not set/);
  Object.assign(model, { key: KEY, otherwise: say("Yes.") });
  assert.equal((await computer.run(["ask", "Hi"], { env: { MY_KEY: ` ${KEY}\n` } })).stdout, "Yes.\n");
  assert.match(await refusal(computer, ["provider", "edit", "local", "--key-env", KEY]), /variable's name/);
  assert.deepEqual(computer.filesHolding(KEY), []);
});
