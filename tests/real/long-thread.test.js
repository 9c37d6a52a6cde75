// Threads that outgrow a real server's context window.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Computer } from "../support/computer.js";
import { addThread } from "../support/history.js";
import { Scope } from "../support/scope.js";
import { MODEL, Ollama, startLlamaServer } from "./servers.js";

const WINDOW = 512;
const WIDE_WINDOW = 4096;
const COUNTRIES = "France Italy Japan Spain Germany Egypt Russia Greece Peru Norway Kenya Poland".split(" ");
const AGENT = ["--model", MODEL, "--temperature", "0", "--instructions", "Answer in one short sentence."];

const question = (country) =>
  "Geography quiz. Earlier rounds covered the rivers, mountains, lakes, forests, islands and deserts of the world, " +
  `and this round covers cities.\n\nWhat is the capital of ${country}?`;

const servers = new Scope();
const urls = {};
let ollama;

before(async () => {
  ollama = await Ollama.start(servers, WINDOW);
  urls.ollama = ollama.url;
  urls.llamacpp = await startLlamaServer(servers, ollama.gguf, WINDOW);
});
after(() => servers.close());

/** Asks, and returns the run, which has to complete with an answer. */
async function ask(computer, text, thread) {
  const { events, stderr } = await computer.run(["ask", "--json", ...(thread ? ["--thread", thread] : []), text]);
  assert.equal(events.at(-1)?.status, "completed", stderr + JSON.stringify(events.slice(-2)));
  assert.match(events.findLast(({ type }) => type === "message_output").text, /\w/);
  return computer.json("run", "show", events[0].run_id, "--requests");
}

/** The model calls of these runs that were answered. */
function answeredCalls(runs) {
  const steps = runs.flatMap((run) => run.steps).filter((step) => step.request && step.status === "completed");
  return steps.map(({ kind, request, spend }) => ({ kind, messages: JSON.parse(request).messages, ...spend.usage }));
}

async function assertOllamaReadAll(calls) {
  for (const { messages, input } of calls) assert.equal(input, await ollama.tokensRead(messages, WIDE_WINDOW));
}

async function computerWith(test, provider, agent = []) {
  const computer = new Computer(Scope.of(test));
  await computer.bobbin("provider", "add", "real", ...provider);
  await computer.bobbin("agent", "add", "Quiz", "--provider", "real", ...AGENT, ...agent);
  return computer;
}

test("left to itself, Ollama drops messages without a word, and counting tokens shows it", async () => {
  const messages = COUNTRIES.flatMap((country) => [
    { role: "assistant", content: "Ask me." },
    { role: "user", content: question(country) },
  ]);
  assert.ok((await ollama.tokensRead(messages)) <= WINDOW);
  assert.ok((await ollama.tokensRead(messages, WIDE_WINDOW)) > WINDOW);
});

// A list of models tells Bobbin the window. Without one, it has only what the server's answers say.
const PROVIDERS = [
  { name: "Ollama, listed", server: "ollama", flags: ["--preset", "ollama"], isListed: true },
  { name: "Ollama as a plain server", server: "ollama", flags: ["--protocol", "chat"] },
  { name: "llama-server, listed", server: "llamacpp", flags: ["--preset", "llamacpp"], isListed: true },
  { name: "llama-server as a plain server", server: "llamacpp", flags: ["--protocol", "chat"] },
];

for (const { name, server, flags, isListed } of PROVIDERS) {
  for (const summarises of [false, true]) {
    test(`${name}, ${summarises ? "summarise" : "auto"}: every turn of a long thread completes`, async (t) => {
      const computer = await computerWith(t, [...flags, "--url", urls[server]], summarises ? ["--summarise"] : []);
      if (isListed) await computer.bobbin("provider", "models", "real");
      const runs = [];
      for (const country of COUNTRIES) runs.push(await ask(computer, question(country), runs[0]?.thread_id));

      const calls = answeredCalls(runs);
      const { messages } = await computer.newestThread();
      const sent = calls.at(-1).messages.map(({ content }) => content);
      assert.equal(messages.length, 2 * COUNTRIES.length);
      assert.ok(sent.at(-1).endsWith(question(COUNTRIES.at(-1))));
      assert.ok(sent.length < messages.length - 1, "the thread outgrew the window");
      assert.equal(sent.join().includes("[A summary of"), summarises);
      if (server === "ollama") await assertOllamaReadAll(calls);
      t.diagnostic(`prompt tokens: ${calls.map(({ kind, input }) => (kind === "summary" ? `(${input})` : input))}`);
    });
  }
}

test("Ollama as a plain server reads all that it is sent, even if the first request is too long", async (t) => {
  const computer = await computerWith(t, ["--protocol", "chat", "--url", ollama.url]);
  const thread = addThread(computer, { title: "Imported", messages: 20 });
  const calls = answeredCalls([await ask(computer, question("France"), thread)]);
  assert.equal(calls.length, 1);
  await assertOllamaReadAll(calls);
});
