import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { fresh } from "../support/computer.js";
import { chat, writeExport } from "../support/exports.js";
import { addEmptyThreads } from "../support/history.js";
import { ModelServer, say } from "../support/model-server.js";
import { calls, SCRIPTED } from "../support/tools.js";
import { until } from "../support/wait.js";
import { Key, readyWindow, Window } from "../support/window.js";

/** Runs in the page: the name of what has the focus, and whether a ring shows that. */
function focused() {
  const { activeElement: element } = document;
  const name = element.ariaLabel ?? element.labels?.[0]?.innerText ?? element.innerText;
  return {
    name: name
      .replace(/[\u2068\u2069]/g, "")
      .trim()
      .split("\n")[0],
    hasRing: getComputedStyle(element).outlineStyle !== "none",
  };
}

const focusOn = (window, name) => until(async () => (await window.script(focused)).name === name, `focus on ${name}`);

/** Goes to the control with Tab, or with Shift-Tab, in a bearable number of steps. */
async function reach(window, name, { backwards = false } = {}) {
  for (let steps = 0; (await window.script(focused)).name !== name; steps++) {
    assert.ok(steps < 16, `${name} is out of reach`);
    await (backwards ? window.chord(Key.SHIFT, Key.TAB) : window.press(Key.TAB));
  }
  assert.ok((await window.script(focused)).hasRing, `${name} shows the focus`);
}

async function press(window, name, { key = Key.ENTER, ...way } = {}) {
  await until(() => window.has(name), name);
  await reach(window, name, way);
  await window.press(key);
}

async function write(window, name, text, way) {
  await reach(window, name, way);
  await window.chord(Key.CONTROL, "a");
  await window.press(text);
}

/** Without a window manager the focus follows the pointer, which a narrow window is not under. */
const activate = (window) => window.xdotool("windowfocus", "--sync", window.id);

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
  // Typing finds the message box by itself.
  await window.chord(Key.SHIFT, Key.TAB);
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
  await press(window, "Select Plan", { key: Key.SPACE });
  await press(window, "Delete forever…", { backwards: true });
  await press(window, "Delete forever");
  await until(() => computer.sql("SELECT count(*) FROM messages") === "0");
  await until(async () => !(await window.has("Undo")), "the end of the offer to undo");
});

test("in a narrow window and in Hebrew, the keyboard adds providers, agents and a server, and imports", async (t) => {
  const { computer, model } = await fresh(t);
  const office = await ModelServer.start(computer.scope);
  office.models = [{ id: "office-model" }];
  await computer.bobbin("settings", "--model-titles", "false");
  const window = await Window.open(computer);
  await window.resize(720, 640);
  activate(window);
  const backwards = true;

  await lookUp(window, "dark");
  await press(window, "Set up");
  await focusOn(window, "Address");
  await window.press(model.url);
  await write(window, "Name", `בית${Key.ENTER}`, { backwards });
  await window.sees("test-model");
  await window.press(Key.ENTER);
  await focusOn(window, "Message");

  await window.chord(Key.CONTROL, ",");
  await focusOn(window, "Settings");
  await press(window, "Add a provider");
  await reach(window, "Service", { backwards });
  await window.press(Key.END);
  await write(window, "Name", "משרד!");
  await write(window, "Address", office.url + Key.ENTER);
  await window.sees("Saved \u2068משרד!\u2069");
  await focusOn(window, "Providers");

  await lookUp(window, "tools");
  await press(window, "Add an MCP server");
  await focusOn(window, "Name");
  await window.press("פתקים");
  await write(window, "Command", `${SCRIPTED.join(" ")} --motto שלום`);
  await press(window, "Add and start");
  await focusOn(window, "פתקים");
  await window.sees("connected", "header");

  await lookUp(window, "agents");
  for (const [name, keys] of [
    ["עורך לשוני בכיר לענייני ניסוח וסגנון", [Key.DOWN]],
    ["חוקרת", []],
  ]) {
    await press(window, "New agent", { backwards });
    await focusOn(window, "A blank agent");
    await window.press(...keys, Key.ENTER);
    await focusOn(window, "Name");
    await write(window, "Name", name);
    await window.sees(name, "h1");
    const showsStart = () => {
      const heading = document.querySelector("h1");
      const range = new Range();
      range.selectNodeContents(heading.firstElementChild.firstChild);
      range.setEnd(range.startContainer, 1);
      return range.getBoundingClientRect().right <= heading.getBoundingClientRect().right + 1;
    };
    assert.ok(await window.script(showsStart), "a long name is cut at its end");
  }
  await window.press(Key.TAB, Key.ENTER);
  await window.sees("office-model");
  await window.press("office", Key.ENTER);
  await press(window, "פתקים", { key: Key.SPACE });
  await window.sees("Saved", "header");

  const poll = (response, { body }) =>
    calls([body.tools.find((tool) => tool.function.name.includes("poll")).function.name])(response);
  office.will(poll, say("תודה."));
  await lookUp(window, "with חוקרת");
  await focusOn(window, "Message");
  await window.press("מה נשמע?", Key.ENTER);
  await press(window, "Allow", { backwards });
  await window.sees("פתקים: poll has a question");
  await focusOn(window, "Message");
  await write(window, "שלום (optional)", `טוב${Key.ENTER}`, { backwards });
  await window.sees("תודה.");
  await focusOn(window, "Message");

  await lookUp(window, "history");
  await press(window, "Import…");
  const history = writeExport(computer, [chat("טיול", ["איפה אוכלים?", "בשוק מחנה יהודה."])]);
  await window.answerDialog("Import", () => window.shows("Imported from"), history);
  activate(window);
  await press(window, "Done");
  await focusOn(window, "Import…");
  await lookUp(window, "יהודה");
  await window.sees("בשוק", "article");

  await lookUp(window, "export");
  await press(window, "Save as…");
  const file = join(computer.userHome, "trip.md");
  await window.answerDialog("Export", () => window.shows("Exported"), file);
  activate(window);
  assert.match(readFileSync(file, "utf8"), /מחנה יהודה/);

  await lookUp(window, "delete");
  await window.sees("Moved to the trash");
  await lookUp(window, "trash");
  await press(window, "Empty the trash…");
  await press(window, "Delete forever");
  await focusOn(window, "History");
  assert.equal(computer.sql("SELECT count(*) FROM threads"), "1");
});

test("in a narrow window the run panel takes the focus, and gives it back", async (t) => {
  const { model, window } = await readyWindow(t);
  model.will(say("Hello."));
  await window.send("Hi");
  await window.sees("Hello.");
  await window.resize(720, 640);
  activate(window);

  await press(window, "Run panel", { backwards: true });
  await focusOn(window, "Close the run panel");
  await press(window, "Show the request");
  await until(async () => (await window.texts("dialog[open]")).length === 2);
  await window.press(Key.ESCAPE);
  await focusOn(window, "Show the request");
  await window.press(Key.ESCAPE);
  await focusOn(window, "Run panel");

  await window.press(Key.ENTER);
  await focusOn(window, "Close the run panel");
  await window.driver.actions().move({ x: 250, y: 300, duration: 0 }).click().perform();
  await focusOn(window, "Run panel");

  await window.press(Key.ENTER);
  await focusOn(window, "Close the run panel");
  await window.chord(Key.CONTROL, "f");
  await focusOn(window, "Find in this thread");

  // With room for both, the thread stays in use.
  await window.click("Run panel");
  await window.resize(1200, 640);
  await until(async () => (await window.has("Close the run panel")) && window.has("Export"));
});
