import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { say } from "../support/model-server.js";
import { ask, halfway } from "../support/terminal.js";
import { readyWindow } from "../support/window.js";
import { assertGoesOn } from "./support/aftermath.js";

const BROKEN = `'{"ty'`;

/** Two threads, of which the newer is to be damaged. */
async function twoThreads(computer, model) {
  model.will(say("Sound answer."), say("First answer."), say("Second answer."));
  const sound = (await ask(computer, "Sound question")).thread;
  const damaged = (await ask(computer, "First question")).thread;
  await ask(computer, "--thread", damaged, "Second question");
  return { sound, damaged };
}

const inFirstAnswer = (column) => `UPDATE messages SET ${column} = ${BROKEN} WHERE parts LIKE '%First answer%'`;
const inSecondRun = (column) => `UPDATE runs SET ${column} = ${BROKEN} WHERE key = 2`;

for (const [what, damage] of [
  ["a message's text", inFirstAnswer("parts")],
  ["a message's author", inFirstAnswer("author")],
  ["a run's history", inSecondRun("history")],
  ["a thread's totals", `UPDATE threads SET spend = ${BROKEN} WHERE title = 'First question'`],
]) {
  test(`damage to ${what} leaves the rest to be listed, read, found, exported and continued`, async (t) => {
    const { computer, model } = await ready(t);
    const { sound, damaged } = await twoThreads(computer, model);
    assert.equal(computer.sql(`${damage}; SELECT changes()`), "1");

    assert.deepEqual(
      (await computer.json("thread", "list")).map(({ id }) => id),
      [damaged, sound],
    );
    assert.match(await computer.bobbin("thread", "show", damaged), /First question[^]*Second answer/);
    assert.equal((await computer.json("thread", "search", "Second answer")).length, 1);
    await computer.bobbin("thread", "export", "--all", "--format", "bobbin", "--out", join(computer.userHome, "all"));
    await assertGoesOn(computer, model, damaged);
    await computer.bobbin("thread", "delete", damaged, "--forever", "--yes");
    await assertGoesOn(computer, model, sound);
  });
}

test("damage to what a killed run had streamed does not hold up its thread", async (t) => {
  const { computer, model } = await ready(t);
  const { program, thread } = await halfway(computer, model);
  program.child.kill("SIGKILL");
  await program.ended;
  assert.equal(computer.sql(`UPDATE deltas SET batch = ${BROKEN}; SELECT changes()`), "1");
  assert.equal((await computer.newestThread()).runs[0].status, "incomplete");
  await assertGoesOn(computer, model, thread);
});

test("the window flags a damaged message, and shows those around it", async (t) => {
  async function before(computer, model) {
    const { damaged } = await twoThreads(computer, model);
    computer.sql(inFirstAnswer("parts"));
    return ["--thread", damaged];
  }
  const { window } = await readyWindow(t, { before });
  await window.sees("Second answer.");
  assert.match((await window.texts("main")).join(), /First question[^]*damaged[^]*Second question/i);
});
