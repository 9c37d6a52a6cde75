import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Computer } from "../support/computer.js";
import { chat, writeExport } from "../support/exports.js";
import { addEmptyThreads, addThread } from "../support/history.js";
import { say } from "../support/model-server.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow, Window } from "../support/window.js";

const DAY = 24 * 60 * 60 * 1000;
const lists = (window, ...titles) =>
  eventually(async () => assert.deepEqual((await window.texts("[data-thread]")).sort(), titles));

test("threads are selected together, and moved, exported, archived and deleted", async (t) => {
  const before = (computer) => ["Ant", "Bee", "Cat"].forEach((title) => addThread(computer, { title, messages: 2 }));
  const { computer, model, window } = await readyWindow(t, { before });
  const withTwo = async (action) => {
    for (const name of ["Select Ant", "Select Bee", action]) await window.click(name);
  };
  await window.click("History");
  await withTwo("Move to a project…");
  await window.type("A new project", "Insects", Key.ENTER);
  await window.sees("Insects", "main .chip");
  await withTwo("Export…");
  await window.click("Cancel");
  await window.sees("2 selected");
  await window.click("Export…");
  await window.click("Web page");
  await window.click("Save as…");
  const file = join(computer.userHome, "two.html");
  await window.answerDialog("Export", () => window.shows("Exported"), file);
  assert.deepEqual(
    readFileSync(file, "utf8")
      .match(/(?<=>)(Ant|Bee|Cat)(?=<\/h1>)/g)
      .sort(),
    ["Ant", "Bee"],
  );

  await window.click("Archive");
  await lists(window, "Cat");
  await window.click("Insects");
  await window.type("Instructions", "Count legs.");
  await eventually(async () =>
    assert.equal((await computer.json("project", "show", "Insects")).instructions, "Count legs."),
  );
  await withTwo("Delete");
  await window.sees("None yet.");
  await window.click("Start a thread");
  model.will(say("Six."));
  await window.send("How many?");
  await window.sees("Six.");
  assert.match(model.prompt()[0], /^system: Count legs\./);
});

test("select all takes the threads that are not loaded too", async (t) => {
  const { computer, window } = await readyWindow(t, { before: (computer) => addEmptyThreads(computer, 500, 1000) });
  await window.click("History");
  await window.click("Select all");
  await window.sees("500 selected");
  await window.click("Delete");
  await lists(window);
  await window.click("Trash");
  await window.click("Empty the trash…");
  await window.click("Delete forever");
  await until(() => computer.sql("SELECT count(*) FROM threads") === "0");
});

test("an import shows its progress, can be cancelled, and ends with a report", async (t) => {
  const { computer, window } = await readyWindow(t);
  const texts = Array.from({ length: 50 }, (_, n) => `Message ${n}`);
  const large = writeExport(
    computer,
    Array.from({ length: 3000 }, (_, n) => chat(`Chat ${n}`, texts)),
    "large.json",
  );
  await window.click("History");
  await window.click("Import…");
  await window.answerDialog("Import", () => window.has("Cancel: Importing"), large);
  await window.click("Cancel: Importing");
  await window.sees("What was saved stays", "dialog");
  await window.click("Done");

  const small = writeExport(computer, [chat("Fresh", ["Hello"], 1_800_000_000), { title: "<b>Bad</b>", mapping: 7 }]);
  await window.click("Import…");
  await window.answerDialog("Import", () => window.shows("Imported from ChatGPT"), small);
  assert.deepEqual(await window.texts("dd"), ["1", "0", "0", "1"]);
  await window.sees("<b>Bad</b>", "dialog");
  await window.sees("Fresh", "[data-thread]");
});

test("a backup moves everything to a new computer, preferences too", async (t) => {
  const before = (computer) => void addThread(computer, { title: "Kept", messages: 2 });
  const { computer, window } = await readyWindow(t, { before, provider: ["--key-env", "MY_KEY"] });
  await window.click("Settings");
  await window.choose("Theme", "Dark");
  await window.click("History");
  await window.click("Storage");
  await window.click("Back up everything…");
  const file = join(computer.userHome, "all.bobbin");
  await window.answerDialog("Back up everything", () => window.shows("Backed up"), file);
  await window.kill();

  const other = await Window.open(new Computer(computer.scope));
  await other.click("restore a backup");
  await other.answerDialog("Restore a backup", () => other.shows("Provider local"), file);
  await other.click("Restore");
  await other.sees("$MY_KEY", "[aria-label='To reconnect']");
  await other.click("Done");
  await lists(other, "Kept");
  await other.find("button", "Agent: Helper");
  assert.equal(await other.script(() => document.documentElement.dataset.theme), "dark");
});

test("retention shows what would go first, and the storage page gives space back", async (t) => {
  const before = (computer) =>
    [0, 50].forEach((age) =>
      addThread(computer, { title: `Age${age}`, messages: 200, updatedAt: Date.now() - age * DAY }),
    );
  const { computer, window } = await readyWindow(t, { before });
  await window.click("History");
  await window.click("Storage");
  await window.sees("Age50", "[aria-label='Largest threads']");
  await window.choose("Move untouched threads to the trash", "After 30 days");
  await window.sees("Age50", "dialog");
  await lists(window, "Age0", "Age50");
  await window.click("Move to the trash");
  await lists(window, "Age0");
  await window.click("Clear: Exact requests");
  await window.click("Clear");
  await window.click("Empty the trash…");
  await window.click("Delete forever");
  await until(() => computer.sql("SELECT count(*) FROM messages") === "200");
});

test("leaving a temporary thread asks whether to stay, keep it or erase it", async (t) => {
  const before = (computer) => void addThread(computer, { title: "Other", messages: 2 });
  const { computer, model, window } = await readyWindow(t, { before });
  async function begin(text) {
    await window.click("New thread");
    await window.sees("Write a message to start a thread.");
    await window.click("Temporary");
    model.will(say(`About ${text}`));
    await window.send(text);
    await window.sees(`About ${text}`);
  }
  const click = async (...names) => {
    for (const name of names) await window.click(name);
  };

  await begin("wombatsecret");
  await click("Settings", "Stay");
  await window.sees("About wombatsecret");
  await lists(window, "Other");
  await click("Other", "Erase and leave");
  await window.sees("Message 1.");

  await begin("quokkasecret");
  await click("Thread actions", "Close and erase");
  await begin("Kept");
  await click("Settings", "Keep and leave");
  await window.sees("Providers");
  await begin("Kept too");
  await click("Thread actions", "Keep this thread");
  await lists(window, "Kept", "Kept too", "Other");
  await eventually(() =>
    assert.deepEqual([...computer.filesHolding("quokkasecret"), ...computer.filesHolding("wombatsecret")], []),
  );
});
