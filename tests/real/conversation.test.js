// A new user's first conversation, in the real window, with a real model.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Computer } from "../support/computer.js";
import { Scope } from "../support/scope.js";
import { until } from "../support/wait.js";
import { Window } from "../support/window.js";
import { MODEL, Ollama } from "./servers.js";

const ANSWERS = 'article[data-role="assistant"][data-status="completed"] .markdown';
const SLOW_MODEL = 180_000;

/** Sends the question, and returns the answer with the number of times that it was seen to grow. */
async function ask(window, question) {
  const earlier = (await window.texts(ANSWERS)).length;
  const drafts = new Set();
  await window.send(question);
  const finished = async () => {
    for (const draft of await window.texts('article[data-status="in_progress"] .markdown')) drafts.add(draft);
    return (await window.texts(ANSWERS))[earlier];
  };
  return { answer: await until(finished, `an answer to "${question}"`, SLOW_MODEL), growths: drafts.size };
}

async function connect(window, url) {
  await window.sees("Choose a model to talk to");
  await window.click("Choose");
  await window.fill("Address", url);
  assert.equal(await window.value("Address"), url);
  await window.click("Connect");
  await window.sees("Pick a model");
  await window.click(MODEL);
  await window.field("Message");
}

async function createAgent(window, name, instructions) {
  await window.click("Agents");
  await window.click("New agent");
  await until(async () => (await window.value("Name")) !== "Assistant", "the new agent's page");
  await window.fill("Name", name);
  await window.fill("Instructions", instructions);
  await window.click("Reasoning and sampling");
  await window.fill("Temperature", "0");
  await window.sees("temperature 0");
  await window.sees("Saved", '[role="status"]');
  await window.click("Start a thread");
}

test("from an empty home to a conversation that outlasts a restart", async (t) => {
  const scope = Scope.of(t);
  const ollama = await Ollama.start(scope, 4096);
  const computer = new Computer(scope);
  let window = await Window.open(computer);
  await connect(window, ollama.url);
  await createAgent(window, "Tutor", "You are a helpful tutor. Keep your answers short.");

  const capital = await ask(window, "What is the capital of France?");
  assert.match(capital.answer, /Paris/);
  assert.ok(capital.growths > 1, "the answer streams");
  await window.sees("Tutor", "article");

  await window.kill();
  window = await Window.open(computer);
  await window.sees(capital.answer, ANSWERS);

  // Only the history says what "it" is.
  const river = await ask(window, "What river runs through it?");
  assert.match(river.answer, /Seine/);
  await ask(window, "Write a Python function that returns the square of a number.");
  await window.sees("def ", ".markdown pre");

  const { messages, runs } = await computer.newestThread();
  assert.deepEqual(
    runs.map(({ status }) => status),
    ["completed", "completed", "completed"],
  );
  for (const { role, text } of messages) t.diagnostic(`${role}: ${text}`);
  if (process.env.BOBBIN_SCREENSHOT) {
    await until(async () => !(await window.has("Stop")), "the run's end");
    await window.script(() => new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))));
    window.screenshot(process.env.BOBBIN_SCREENSHOT);
  }
});
