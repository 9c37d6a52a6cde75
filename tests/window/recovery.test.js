import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { damage } from "../support/damage.js";
import { finish, gate, say, stream, text } from "../support/model-server.js";
import { ask } from "../support/terminal.js";
import { until } from "../support/wait.js";
import { readyWindow } from "../support/window.js";

async function backedUp(computer, model) {
  model.otherwise = say("Noted.");
  await ask(computer, "Monday");
  await ask(computer, "After the backup");
}

test("a damaged history offers its backup, and the window goes on from that", async (t) => {
  const before = (computer, model) => backedUp(computer, model).then(() => damage(computer, "agents"));
  const { window } = await readyWindow(t, { before });
  await window.sees("Its database is damaged");
  await window.click("Go back to this…");
  await window.click("Go back");
  await window.sees("Monday");
  await window.send("Tuesday");
  await window.sees("Noted.");
});

test("Storage goes back to a backup while the history is open", async (t) => {
  const { window } = await readyWindow(t, { before: backedUp });
  await window.click("History");
  await window.click("Storage");
  await window.click("Go back to this…");
  await window.click("Go back");
  await until(async () => (await window.shows("Monday")) && !(await window.shows("After the backup")));
});

test("a run outlives a crash of the page, which comes back by itself", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  const crash = gate();
  model.will(stream(text("Before "), crash, text("and after."), finish()));
  await window.send("Go");
  await window.sees("Before");
  const pages = () =>
    window.processes.filter((pid) => readFileSync(`/proc/${pid}/comm`, "utf8").startsWith("WebKitWebProc"));
  const [page] = pages();
  process.kill(page, "SIGKILL");
  crash.open();
  // WebDriver's session ends with the page. Only a page that shows the thread marks it as read.
  await until(async () => (await computer.newestThread()).runs[0].status === "completed");
  await until(() => computer.sql("SELECT unread FROM threads") === "0", "the answer being read");
  assert.notDeepEqual(pages(), [page]);
  assert.match(await computer.bobbin("thread", "show", (await computer.newestThread()).id), /Before and after\./);
});
