import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ready } from "../support/computer.js";
import { chat, writeExport } from "../support/exports.js";
import { finish, gate, stream, text } from "../support/model-server.js";
import { ask, said, textOf } from "../support/terminal.js";
import { until } from "../support/wait.js";
import { Key, readyWindow } from "../support/window.js";
import { assertNothingIsStuck } from "./support/aftermath.js";
import { assertSound } from "./support/integrity.js";
import { IS_LONG, LONG_ONLY, times } from "./support/plan.js";

const ROUNDS = IS_LONG ? 25 : 1;
const RUNS = 32;
/** The window's message waits behind three others, while nine programs share the machine. */
const TURN_PATIENCE = 120_000;

const piecesFor = (question) => times(20, (n) => `${question}/${n};`);
const answerTo = (question) => piecesFor(question).join("");
const exchange = (question) => [`user: ${question}`, `assistant: ${answerTo(question)}`];

/** Every piece of an answer names its question, so that one in the wrong place shows. */
function echoing(start) {
  return (response, { body }) => {
    const steps = piecesFor(body.messages.at(-1).content).flatMap((piece) => [text(piece), () => sleep(5)]);
    return stream(start, ...steps, finish())(response);
  };
}

/** No answer begins until all the requests are open. */
function echoTogether(model) {
  const allAsked = gate();
  model.otherwise = (response, call) => {
    if (model.calls.length === RUNS) allAsked.open();
    return echoing(allAsked)(response, call);
  };
}

async function assertEachAnswered(computer, questions) {
  const threads = await computer.json("thread", "list");
  assert.deepEqual(threads.map(({ title }) => title).sort(), questions.toSorted());
  for (const { id, title } of threads)
    assert.deepEqual(said(await computer.json("thread", "show", id)), exchange(title));
  assert.equal(computer.sql("SELECT status, count(*) FROM runs GROUP BY 1"), `completed|${RUNS}`);
  assertSound(computer);
}

test("the window and eight terminal processes write at once, and nothing is lost, doubled or refused", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  model.otherwise = echoing();
  await window.send("first");
  await window.sees(answerTo("first"));
  const shared = (await computer.newestThread()).id;
  const show = async (id) => said(await computer.json("thread", "show", id));
  const asked = ["first"];

  async function inWindow(name) {
    asked.push(name);
    await window.send(name);
    const isAnswered = () => computer.sql(`SELECT 1 FROM messages WHERE parts LIKE '%${name}/19;%'`);
    await until(isAnswered, name, TURN_PATIENCE).catch(async () => {
      const queue = computer.sql("SELECT text, owner FROM queued_messages");
      assert.fail(`${name} got no answer. In the box: ${await window.value("Message")}\nQueued: ${queue}`);
    });
  }
  async function inSharedThread(name) {
    asked.push(name);
    assert.equal(await computer.bobbin("ask", "--thread", shared, name), `${answerTo(name)}\n`);
  }
  async function inOwnThread(name) {
    const { code, thread } = await ask(computer, name);
    assert.deepEqual([code, await show(thread)], [0, exchange(name)]);
    return thread;
  }
  async function importing(name) {
    const file = writeExport(computer, [
      chat(
        name,
        times(600, (n) => `${name} line${n}`),
      ),
    ]);
    await computer.bobbin("thread", "import", file);
    const [found, ...more] = await computer.json("thread", "search", `${name} line599`);
    assert.deepEqual([(await show(found.thread_id)).length, more], [600, []]);
  }
  async function erasing(name) {
    const thread = await inOwnThread(name);
    await computer.bobbin("thread", "delete", thread, "--forever", "--yes");
    assert.equal(computer.sql(`SELECT count(*) FROM messages WHERE parts LIKE '%${name}%'`), "0");
  }

  const writers = [inWindow, ...times(3, () => inSharedThread), ...times(3, () => inOwnThread), importing, erasing];
  await Promise.all(
    writers.map(async (write, writer) => {
      for (let round = 0; round < ROUNDS; round++) await write(`w${writer}r${round}q`);
    }),
  );

  const saved = await show(shared);
  const order = saved.filter((_, index) => index % 2 === 0).map((line) => line.replace("user: ", ""));
  assert.deepEqual([order.toSorted(), saved], [asked.toSorted(), order.flatMap(exchange)]);
  await window.sees(answerTo(order.at(-1)));
  assertNothingIsStuck(computer);
  assertSound(computer);
  t.diagnostic(
    `${model.calls.length} runs, ${ROUNDS} imports and ${ROUNDS} erases by ${writers.length} writers at once`,
  );
});

test("32 runs at once, each in a process of its own", LONG_ONLY, async (t) => {
  const { computer, model } = await ready(t);
  echoTogether(model);
  const questions = times(RUNS, (n) => `q${n}`);
  const runs = await Promise.all(questions.map((question) => ask(computer, question)));
  assert.deepEqual(
    runs.map(({ events }) => textOf(events)),
    questions.map(answerTo),
  );
  await assertEachAnswered(computer, questions);
});

test("32 runs at once, all in the window", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  echoTogether(model);
  const questions = times(RUNS, (n) => `q${n}`);
  for (const [index, question] of questions.entries()) {
    await window.chord(Key.CONTROL, "n");
    await window.sees("Write a message to start");
    await window.send(question);
    await until(() => model.calls.length > index);
    await window.sees(question, "main");
  }
  await window.sees(answerTo(questions.at(-1)));
  await until(async () => (await window.texts("[data-thread] [aria-label=Running]")).length === 0);
  await until(() => computer.sql("SELECT count(*) FROM runs WHERE live") === "0");
  await assertEachAnswered(computer, questions);
});
