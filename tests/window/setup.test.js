import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fresh } from "../support/computer.js";
import { ModelServer, say } from "../support/model-server.js";
import { freePort } from "../support/scope.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow, Window } from "../support/window.js";

const KEY = "sk-planted-0123456789abcdef";

async function enterProvider(window, url, key) {
  await window.click("Set up");
  await window.fill("Name", "Local");
  await window.fill("Address", url);
  await window.fill("Key", key);
  await window.click("Connect");
}

test("from an empty home to a conversation that is there after a restart", async (t) => {
  const { computer, model } = await fresh(t);
  await computer.startKeyring();
  model.key = KEY;
  let window = await Window.open(computer);
  await window.sees("Choose a model to talk to");

  await enterProvider(window, `http://127.0.0.1:${await freePort()}`, "sk-wrong-0123456789");
  await window.sees("Start the server", "[role=alert]");
  await window.fill("Address", `${model.url}/chat/completions`);
  await window.click("Connect");
  await window.sees("refused the API key", "[role=alert]");
  assert.deepEqual(computer.keyringSecrets(), []);
  await window.fill("Key", ` ${KEY} `);
  await window.click("Connect");
  await window.click("test-model");

  model.will(say("Wound ", "and ready."), say("Bobbin talk"));
  await window.send("What is a bobbin, and what is it for?");
  await window.sees("Wound and ready.");
  await window.sees("Bobbin talk", "nav");
  assert.match(model.prompt(1)[1], /What is a bobbin/);

  await window.kill();
  window = await Window.open(computer);
  await window.sees("Wound and ready.");
  model.will(say("Still here."));
  await window.send("Again");
  await window.sees("Still here.");
  assert.equal(model.calls.length, 3, "only a new thread gets a title");
  assert.deepEqual(computer.keyringSecrets(), [KEY]);
  assert.deepEqual(computer.filesHolding(KEY), []);
  const told = await window.script(() => window.__TAURI_INTERNALS__.invoke("setup"));
  assert.doesNotMatch(JSON.stringify(told), /sk-planted/);
});

test("without a keyring, a key can be kept until the window quits, and is written nowhere", async (t) => {
  const { computer, model } = await fresh(t);
  model.key = KEY;
  model.otherwise = say("Hello.");
  let window = await Window.open(computer);
  await enterProvider(window, model.url, KEY);
  await window.sees("keyring", "[role=alert]");
  assert.ok(await window.has("Use a variable"));
  await window.click("Keep it until I quit");
  await window.click("test-model");
  await window.send("Hi");
  await window.sees("Hello.", "article");
  assert.deepEqual(computer.filesHolding(KEY), []);

  await window.kill();
  window = await Window.open(computer);
  await window.send("Are you there?");
  await window.click("Provider settings");
  await window.click("Local");
  await window.fill("Key", KEY);
  await window.click("Save");
  await window.sees("Saved Local");
  await window.script(() => document.querySelector("[data-thread]").click());
  await window.click("Retry");
  await eventually(async () => assert.deepEqual(await window.texts(".markdown"), ["Hello.", "Hello."]));
});

test("a locked keyring is explained, with the same ways on as a missing one", async (t) => {
  const { computer, model } = await fresh(t);
  await computer.startKeyring();
  computer.lockKeyring();
  const window = await Window.open(computer);
  await enterProvider(window, model.url, KEY);
  await window.sees("Unlock", "[role=alert]");
  assert.deepEqual([await window.has("Use a variable"), await window.has("Keep it until I quit")], [true, true]);
  assert.deepEqual(computer.filesHolding(KEY), []);
});

test("a saved key is tested, never follows an edited address, and goes with its provider", async (t) => {
  const { computer, model } = await fresh(t);
  const elsewhere = await ModelServer.start(computer.scope);
  await computer.startKeyring();
  model.key = KEY;
  await computer.run(["provider", "add", "Work", "--url", model.url, "--key-stdin"], { input: KEY });
  await computer.bobbin("agent", "add", "Helper", "--provider", "Work", "--model", "test-model");
  const window = await Window.open(computer);
  await window.click("Settings");
  await window.click("Work");
  await window.click("Test connection");
  await window.sees("It works: 2 models");

  await window.fill("Address", elsewhere.url);
  await window.click("Test connection");
  await window.sees("is never sent to", "[role=alert]");
  assert.deepEqual(elsewhere.lookups, []);

  await window.click("Remove…");
  await window.sees("Helper will need another model", "dialog");
  await window.click("Remove");
  await eventually(() => assert.deepEqual(computer.keyringSecrets(), []));
  await window.click("New thread");
  await window.sees("Choose a model to talk to");
  await computer.bobbin("provider", "add", "Other", "--url", elsewhere.url);
  await computer.bobbin("agent", "add", "Second", "--provider", "Other", "--model", "test-model");
  await window.reload();
  await window.send("Anyone?");
  await window.sees("Choose another model", "[role=alert]");
  assert.equal(await window.value("Message"), "Anyone?");
});

test("the theme and the zoom are kept, and a damaged preferences file is set aside", async (t) => {
  let { computer, window } = await readyWindow(t);
  const look = () => window.script(() => [getComputedStyle(document.body).backgroundColor, innerWidth]);
  await window.click("Settings");
  await window.choose("Theme", "Dark");
  await window.choose("Zoom", "200%");
  const file = join(computer.home, "window", "preferences.json");
  await until(() => JSON.parse(readFileSync(file, "utf8")).zoom === 2);

  await window.kill();
  window = await Window.open(computer);
  await eventually(async () => assert.deepEqual(await look(), ["rgb(26, 25, 24)", 600]));
  assert.deepEqual([await window.has("Show the sidebar"), await window.has("Agents")], [true, false]);
  await window.chord(Key.CONTROL, "0");
  await eventually(async () => assert.equal((await look())[1], 1200));

  await window.kill();
  writeFileSync(file, '{"theme": "da');
  window = await Window.open(computer);
  assert.deepEqual(await look(), ["rgb(253, 252, 250)", 1200]);
  assert.equal(readFileSync(join(computer.home, "window", "preferences.damaged.json"), "utf8"), '{"theme": "da');
});

test("a history from a newer version is explained, not opened", async (t) => {
  const { window } = await readyWindow(t, { before: (computer) => void computer.sql("PRAGMA user_version = 99") });
  await window.sees("saved by a newer Bobbin", "[role=alert]");
});
