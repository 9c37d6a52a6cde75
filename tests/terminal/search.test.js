import assert from "node:assert/strict";
import { test } from "node:test";

import { fresh, ready } from "../support/computer.js";
import { chat, writeExport } from "../support/exports.js";
import { say } from "../support/model-server.js";
import { ask, follow, refusal } from "../support/terminal.js";
import { calls, giving, outputs, proposals } from "../support/tools.js";

async function searchable(t, conversations) {
  const { computer } = await fresh(t);
  await computer.bobbin("thread", "import", writeExport(computer, conversations));
  const found = async (...args) => (await computer.json("thread", "search", ...args)).map(({ snippet }) => snippet);
  return { computer, found };
}

test("prefixes, phrases, any case and any script match, and nothing typed is syntax", async (t) => {
  const texts = [
    "Новая Ёлка стоит",
    "שָׁלוֹם עולם",
    "我想去北京玩",
    "東京タワーに行きました",
    "The red FOX in a café",
    "A fox, red",
    "c++ AND x",
  ];
  const { found } = await searchable(t, [chat("Zebra notes", texts)]);
  const expected = {
    елк: [0],
    שלום: [1],
    北京: [2],
    京北: [],
    タワー: [3],
    '"red fox"': [4],
    "RED fo": [5, 4],
    cafe: [4],
    ox: [],
    and: [6],
  };
  for (const [typed, places] of Object.entries(expected))
    assert.deepEqual(
      await found(typed),
      places.map((place) => texts[place]),
      typed,
    );
  for (const typed of ['"', "*", "-", "NEAR(q w)", "q OR", "w:q", "^", "%", "'; --", "(("])
    assert.deepEqual(await found(typed), [], typed);
  assert.deepEqual(await found("zeb"), ["Zebra notes"]);
});

test("search filters by agent and date, is newest first, and leaves the trash out", async (t) => {
  const days = { old: Date.UTC(2021, 0, 5) / 1000, new: Date.UTC(2024, 5, 1) / 1000 };
  const { computer, found } = await searchable(t, [
    chat("B", ["plum new", "plum reply"], days.new),
    chat("A", ["plum old"], days.old),
  ]);
  assert.deepEqual(await found("plum"), ["plum reply", "plum new", "plum old"]);
  assert.deepEqual(await found("plum", "--until", "2021-01-05"), ["plum old"]);
  assert.deepEqual(await found("plum", "--since", "2021-01-06", "--agent", "ChatGPT"), ["plum reply"]);
  assert.match(await refusal(computer, ["thread", "search", "plum", "--since", "soon"]), /soon is not a date/);

  const [{ thread_id, message_id }] = await computer.json("thread", "search", "plum", "old");
  assert.equal((await computer.json("thread", "show", thread_id)).messages[0].id, message_id);
  await computer.bobbin("thread", "delete", thread_id);
  assert.deepEqual(await found("old"), []);
});

test("search_history recalls what was cut, and other threads only with leave", async (t) => {
  const { computer, model } = await ready(t, { agent: [...giving("search_history=allow"), "--last-messages", "2"] });
  model.otherwise = say("Noted.");
  await ask(computer, "The locker code is 9921");
  const { thread } = await ask(computer, "The gate code is 4417");
  await ask(computer, "--thread", thread, "Something else");

  model.will(calls(["search_history", { query: "what code" }]));
  const [own] = outputs((await ask(computer, "--thread", thread, "Recall")).events);
  assert.match(own, /4417/);
  assert.doesNotMatch(own, /9921/);

  model.will(calls(["search_history", { query: "locker code", other_threads: true }]));
  const asking = await ask(computer, "--thread", thread, "Look further");
  assert.deepEqual([asking.code, proposals(asking.events)[0].action], [3, "search your other threads"]);
  assert.match(outputs((await follow(computer, "run", "approve", asking.run)).events)[0], /9921/);
});

test("a begun word finds the same, newest first, whether it is common or rare", async (t) => {
  const word = (n) => (n === 3 ? "con" : n % 400 === 0 ? "cobalt" : n % 9 === 0 ? "contour" : "colour");
  const texts = Array.from({ length: 1300 }, (_, n) => `${word(n)} ${n % 2 ? "odd" : "even"} ${n}`);
  const { found } = await searchable(t, [chat("Many", texts, 1_699_920_000)]);
  const having = (pattern) => texts.filter((text) => pattern.test(text)).reverse();
  assert.deepEqual(await found("con"), [texts[3], ...having(/^contour/)]);
  assert.deepEqual(await found("cont", "--limit", "30"), having(/^contour/).slice(0, 30));
  assert.deepEqual(await found("cob"), having(/^cobalt/));
  assert.deepEqual(await found("eve conto"), having(/^contour even/));
  assert.deepEqual(await found('"cobalt eve'), having(/^cobalt even/));
  assert.deepEqual(await found("cox"), []);
});
