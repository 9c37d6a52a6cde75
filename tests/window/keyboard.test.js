import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { fresh } from "../support/computer.js";
import { addEmptyThreads } from "../support/history.js";
import { say } from "../support/model-server.js";
import { calls } from "../support/tools.js";
import { until } from "../support/wait.js";
import { Key, Window } from "../support/window.js";

/** Runs in the page: the name of what has the focus, and whether a ring shows that. */
function focused() {
  const { activeElement: element } = document;
  const name = element.ariaLabel ?? element.labels?.[0]?.innerText ?? element.innerText;
  return { name: name.trim().split("\n")[0], hasRing: getComputedStyle(element).outlineStyle !== "none" };
}

const focusOn = (window, name) => until(async () => (await window.script(focused)).name === name, `focus on ${name}`);

/** Goes to the control with Tab, or with Shift-Tab, in a bearable number of steps, and presses it. */
async function press(window, name, { backwards = false, key = Key.ENTER } = {}) {
  await until(() => window.has(name), name);
  for (let steps = 0; (await window.script(focused)).name !== name; steps++) {
    assert.ok(steps < 16, `${name} is out of reach`);
    await (backwards ? window.chord(Key.SHIFT, Key.TAB) : window.press(Key.TAB));
  }
  assert.ok((await window.script(focused)).hasRing, `${name} shows the focus`);
  await window.press(key);
}

async function lookUp(window, words) {
  await window.chord(Key.CONTROL, "k");
  await focusOn(window, "Search");
  await window.press(words, Key.ENTER);
}

test("the keyboard alone sets up, chats, approves, finds, exports and erases", async (t) => {
  const { computer, model } = await fresh(t);
  await computer.bobbin("settings", "--model-titles", "false");
  addEmptyThreads(computer, 100, 1000);
  const window = await Window.open(computer);

  // The way there leads past the sidebar's hundred threads.
  await press(window, "Set up");
  await focusOn(window, "Address");
  await window.press(model.url, Key.ENTER);
  await window.sees("test-model");
  await window.press("test", Key.ENTER);

  model.will(calls(["write_file", { path: "plan.md", content: "Go" }]), say("Written."), say("A quokka."));
  await focusOn(window, "Message");
  await window.press("Plan", Key.ENTER);
  await press(window, "Allow", { backwards: true });
  await window.sees("Written.");
  // The button has gone, and typing finds the message box by itself.
  await window.press("Which animal?", Key.ENTER);
  await window.sees("A quokka.");
  assert.equal(model.prompt().at(-1), "user: Which animal?");

  await window.chord(Key.CONTROL, "n");
  await window.sees("Everyday questions");
  await lookUp(window, "quokka");
  await window.sees("A quokka.", "article");
  await lookUp(window, "export");
  await press(window, "Save as…");
  const file = join(computer.userHome, "plan.md");
  await window.answerDialog("Export", () => window.shows("Exported"), file);
  assert.match(readFileSync(file, "utf8"), /A quokka\./);

  await lookUp(window, "delete");
  await window.sees("Moved to the trash");
  await lookUp(window, "trash");
  await press(window, "Select Plan", { backwards: true, key: Key.SPACE });
  await press(window, "Delete forever…", { backwards: true });
  await press(window, "Delete forever");
  await until(() => computer.sql("SELECT count(*) FROM messages") === "0");
  await until(async () => !(await window.has("Undo")), "the end of the offer to undo");
});
