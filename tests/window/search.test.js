import assert from "node:assert/strict";
import { test } from "node:test";

import { chat, writeExport } from "../support/exports.js";
import { addThread } from "../support/history.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow } from "../support/window.js";

/** The current match's text and its message's depth, if it is in view. */
function currentMatch() {
  const [range] = CSS.highlights.get("current-match") ?? [];
  const { top, bottom } = range.getBoundingClientRect();
  return (
    top > 50 &&
    bottom < innerHeight - 100 && [`${range}`, range.startContainer.parentElement.closest("article").dataset.depth]
  );
}

const showsMatch = (window, ...expected) =>
  eventually(async () => assert.deepEqual(await window.script(currentMatch), expected));

test("a hit opens its thread at that message, highlighted, and Ctrl-F finds in all of it", async (t) => {
  const before = (computer) => {
    addThread(computer, { title: "Long", messages: 100_000 });
    computer.sql(`UPDATE messages SET parts = replace(parts, 'Message', 'A **Ёлка** <i>by</i> ёлками') WHERE depth IN (31001, 70001);
      INSERT INTO unindexed SELECT key FROM messages WHERE depth = 31001`);
  };
  const { window } = await readyWindow(t, { before });
  await window.chord(Key.CONTROL, "k");
  await window.type("Search", "елка");
  await window.sees("<i>by</i>", "[role=option]");
  assert.deepEqual(await window.texts("mark"), ["Ёлка", "ёлками"]);
  await window.press(Key.ENTER);
  await showsMatch(window, "Ёлка", "31001");

  await window.chord(Key.CONTROL, "f");
  await window.type("Find in this thread", "лками");
  await window.sees("1 of 2");
  await window.press(Key.ENTER);
  await showsMatch(window, "лками", "70001");
  await window.press(Key.ESCAPE);
  await until(() => window.script(() => CSS.highlights.size === 0));
});

test("the palette runs commands, finds titles, and filters by date", async (t) => {
  const before = (computer) =>
    void addThread(computer, { title: "Lisbon trip", messages: 2, updatedAt: Date.UTC(2020, 0, 1) });
  const { window } = await readyWindow(t, { before });
  await window.click("Search");
  await window.type("Search", "lisb");
  await window.sees("Lisbon trip", "[role=option]");
  await window.choose("Date", "Past year");
  await window.sees("Nothing has all these words");
  await window.fill("Search", "dark th");
  await window.press(Key.ENTER);
  await until(() => window.script(() => document.documentElement.dataset.theme === "dark"));
});

test("words at the edges of items and cells are highlighted, and Ctrl-F finds across emphasis", async (t) => {
  const answer = "A red **fox**\n\n- fox\n- hen\n\n| a | b |\n|-|-|\n|fox|[owl](https://example.com/fox)|";
  const before = async (computer) =>
    void (await computer.bobbin("thread", "import", writeExport(computer, [chat("Zoo", ["Q", answer])])));
  const { window } = await readyWindow(t, { before });
  const marks = (...all) =>
    eventually(async () =>
      assert.deepEqual(await window.script(() => [...CSS.highlights.get("match")].map(String)), all),
    );
  await window.chord(Key.CONTROL, "k");
  await window.type("Search", "fox", Key.ENTER);
  await marks("fox", "fox", "fox");
  await window.chord(Key.CONTROL, "f");
  await window.type("Find in this thread", "red fox");
  await window.sees("1 of 1");
  await marks("red fox");
});
