import assert from "node:assert/strict";
import { test } from "node:test";

import { fresh, SMALLEST_MODEL } from "../support/computer.js";
import { say } from "../support/model-server.js";
import { freePort } from "../support/scope.js";
import { until } from "../support/wait.js";
import { Key, Window } from "../support/window.js";

const DOWNLOAD = 300_000;

test("from an empty home, through a download that is cancelled and resumed, to a streamed answer", async (t) => {
  const { computer } = await fresh(t);
  computer.reachHub();
  const window = await Window.open(computer);
  await window.click("Choose");
  await window.sees("Models this small are weak");
  await window.click(`Download ${SMALLEST_MODEL}`);
  await window.sees("Download 270 MB?", "dialog");
  await window.click("Download");
  await until(() => window.script(() => document.querySelector("main progress")?.value > 0), "progress", DOWNLOAD);
  await window.click("Cancel");
  await window.click(`Resume ${SMALLEST_MODEL}`);
  await window.click("Download");
  await until(() => window.has("Agent: Assistant"), "the model", DOWNLOAD);

  await window.send("Tell me a long story about a weaver.");
  const words = async () => (await window.texts("article[data-status=in_progress] .markdown")).join();
  const first = await until(words, "the first words", DOWNLOAD);
  await until(async () => (await words()).length > first.length);
  const child = window.processes.filter((pid) =>
    computer.exec("readlink", [`/proc/${pid}/exe`]).includes("bobbin-desktop"),
  )[1];
  process.kill(child, "SIGKILL");
  await until(
    async () => (await window.shows("An attempt that broke off")) && (await words()),
    "a second attempt",
    DOWNLOAD,
  );
  await window.click("Stop");
  await window.sees("You stopped this answer.");
  assert.deepEqual((await computer.json("agent", "show", "Assistant")).tools, []);

  await computer.bobbin("agent", "edit", "Assistant", "--temperature", "0", "--max-output-tokens", "12");
  const { events } = await computer.run(["ask", "--json", "What is the capital of France?"]);
  assert.match(events.find(({ type }) => type === "message_output").text, /Paris/);
  assert.ok(events.at(-1).usage.input > 20 && events.at(-1).cost === 0);
  await computer.bobbin("model", "remove", SMALLEST_MODEL);
  assert.match((await computer.run(["ask", "Hi"])).stderr, /pull|download/i);
});

test("a running server and a key in the environment are offered, and two clicks end in a thread", async (t) => {
  const { computer, model } = await fresh(t);
  const BOBBIN_DISCOVER = `openai=${model.url}/hosted,groq=${model.url}/hosted,llamacpp=${model.url},ollama=http://127.0.0.1:${await freePort()}`;
  const window = await Window.open(computer, { env: { BOBBIN_DISCOVER, OPENAI_API_KEY: "sk-planted" } });
  await window.sees("2 models found");
  assert.deepEqual((await window.texts(".way strong")).slice(0, 3), [
    "llama.cpp is running here",
    "You have a key for OpenAI",
    "Use an API key",
  ]);
  assert.ok(!model.lookups.some((path) => path.includes("hosted")));
  await window.script(() => document.querySelector(".way .primary").click());
  await window.click("test-model");
  model.otherwise = say("Hello.");
  await window.send("Hi");
  await window.sees("Hello.");
  const tools = model.calls[0].body.tools.map((tool) => tool.function.name);
  assert.deepEqual(
    ["run_command", "fetch_url", "web_search"].map((name) => tools.includes(name)),
    [true, true, false],
  );
});

test("a pasted key is checked at once", async (t) => {
  const { computer, model } = await fresh(t);
  model.key = "sk-planted-0123456789";
  const window = await Window.open(computer);
  await window.click("Add a key");
  await window.fill("Address", model.url);
  computer.scope
    .spawn("xclip", ["-quiet", "-selection", "clipboard"], { env: computer.env, stdio: ["pipe", "ignore", "ignore"] })
    .stdin.end(model.key);
  await until(() => window.clipboard() === model.key);
  await window.type("Key", Key.chord(Key.CONTROL, "v"));
  await window.sees("It works");
});
