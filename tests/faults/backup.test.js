// The window makes the day's backup half a minute after it opens.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { backupsOf } from "../support/damage.js";
import { say } from "../support/model-server.js";
import { until } from "../support/wait.js";
import { readyWindow } from "../support/window.js";
import { LONG_ONLY } from "./support/plan.js";

const PATIENCE = 90_000;

async function usedWindow(t) {
  const { computer, model, window } = await readyWindow(t);
  model.otherwise = say("Noted.");
  await window.send("Monday");
  await window.sees("Noted.");
  return { computer, window };
}

test("the window makes the day's backup by itself, and it can be gone back to", LONG_ONLY, async (t) => {
  const { computer, window } = await usedWindow(t);
  assert.deepEqual(backupsOf(computer), []);
  await until(() => backupsOf(computer).some(Number), "the day's backup", PATIENCE);
  await window.click("New thread");
  await window.send("After the backup");
  await window.sees("After the backup", "nav");
  await window.kill();

  await computer.bobbin("recover", "1", "--yes");
  assert.deepEqual(
    (await computer.json("thread", "list")).map(({ title }) => title),
    ["Monday"],
  );
});

test("the window says when the day's backup cannot be made, and goes on", LONG_ONLY, async (t) => {
  const { computer, window } = await usedWindow(t);
  writeFileSync(join(computer.home, "backups"), "A file where the folder belongs");
  const told = await until(async () => (await window.texts(".toasts")).join(), "the warning", PATIENCE);
  assert.match(told, /day's backup could not be made/);
  await window.send("Tuesday");
  await until(async () => (await window.texts(".markdown")).length === 2);
});
