// What earlier versions stored opens whole. tests/fixtures/write.js made the files.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { setupOf, threadsOf } from "../fixtures/views.js";
import { fresh, ready, ROOT } from "../support/computer.js";
import { say } from "../support/model-server.js";
import { ask, refusal } from "../support/terminal.js";
import { folderWith } from "../support/tools.js";

const FIXTURES = join(ROOT, "tests/fixtures");

/** `actual` without the fields that `expected` lacks, which a later version may have added. */
function like(actual, expected) {
  if (Array.isArray(actual)) return actual.map((item, index) => like(item, expected?.[index]));
  if (!(actual instanceof Object && expected instanceof Object)) return actual;
  return Object.fromEntries(Object.keys(expected).map((name) => [name, like(actual[name], expected[name])]));
}

const assertHolds = (actual, expected) => assert.deepEqual(like(actual, expected), expected);

async function assertHasHistory(computer, model, threads) {
  assert.match(await computer.bobbin("thread", "search", "елка"), /Branches/);
  const { id, messages } = threads["Branches in Ёлка"].thread;
  await computer.bobbin("message", "branch", messages[1].id, "1");
  assert.match(await computer.bobbin("thread", "show", id), /The first way/);

  model.will(say("Still here."));
  const withFile = Object.values(threads).find(({ thread }) => thread.title.startsWith("Teamwork")).thread;
  assert.equal((await ask(computer, "--thread", withFile.id, "--agent", "Helper", "Again")).code, 0);
  assert.match(model.prompt().join(), /Rent rose by a tenth/);
}

for (const version of readdirSync(FIXTURES).filter((name) => /^\d+$/.test(name))) {
  const file = (name) => join(FIXTURES, version, name);
  const { threads, setup } = JSON.parse(readFileSync(file("expected.json")));

  test(`the database of version ${version} opens whole, and its threads go on`, async (t) => {
    const { computer, model } = await fresh(t);
    mkdirSync(computer.home);
    copyFileSync(file("bobbin.db"), join(computer.home, "bobbin.db"));
    assertHolds({ threads: await threadsOf(computer), setup: await setupOf(computer) }, { threads, setup });
    await computer.bobbin("provider", "add", "today", "--url", model.url);
    await computer.bobbin("agent", "add", "Helper", "--provider", "today", "--model", "test-model");
    await assertHasHistory(computer, model, threads);
  });

  test(`the archive of version ${version} imports whole`, async (t) => {
    const { computer, model } = await ready(t);
    await computer.bobbin("thread", "import", file("threads.bobbin"));
    const imported = await threadsOf(computer);
    for (const [title, { thread }] of Object.entries(threads)) {
      assertHolds(imported[title].thread.messages, thread.messages);
      assertHolds(imported[title].thread.runs, thread.runs);
    }
    await assertHasHistory(computer, model, threads);
  });

  test(`the agent's file of version ${version} imports whole`, async (t) => {
    const { computer } = await ready(t);
    await computer.bobbin("agent", "add", "Editor", "--provider", "local", "--model", "test-model");
    const skill = "---\nname: budgeting\ndescription: Budgets\n---\nCount.";
    await computer.bobbin("skill", "add", folderWith(computer, { "SKILL.md": skill }, "budgeting").path);
    await computer.bobbin("agent", "import", file("agent.md"));
    const exported = (await computer.bobbin("agent", "export", "Analyst")).split("\n");
    const lines = readFileSync(file("agent.md"), "utf8").split("\n");
    assert.deepEqual(
      lines.filter((line) => !exported.includes(line)),
      [],
    );
  });
}

test("a migration that fails at its last step leaves the database as it was", async (t) => {
  const { computer } = await fresh(t);
  await computer.bobbin("thread", "list");
  const last = computer.sql("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid DESC LIMIT 1");
  rmSync(computer.home, { recursive: true });
  mkdirSync(computer.home);
  computer.sql(`CREATE TABLE ${last} (in_the_way)`);
  assert.match(await refusal(computer, ["thread", "list"]), /already exists/);
  assert.equal(computer.sql("SELECT name FROM sqlite_schema; PRAGMA user_version"), `${last}\n0`);
});
