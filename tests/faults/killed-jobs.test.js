import assert from "node:assert/strict";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fresh, ready } from "../support/computer.js";
import { chat, conversation, writeExport } from "../support/exports.js";
import { say } from "../support/model-server.js";
import { ask } from "../support/terminal.js";
import { calls, folderWith, giving } from "../support/tools.js";
import { assertGoesOn, assertNoProcessLivesOn, assertNothingIsStuck } from "./support/aftermath.js";
import { assertSound } from "./support/integrity.js";
import { killRepeatedly } from "./support/killing.js";
import { times } from "./support/plan.js";

const SECRET = "quokkasecret";

/** Returns a function that puts the home back as it is now. The copy is off the computer, where no search finds it. */
function rememberHome(computer) {
  const copy = mkdtempSync(join(tmpdir(), "bobbin-copy-"));
  computer.scope.atClose(() => rmSync(copy, { recursive: true }));
  cpSync(computer.home, copy, { recursive: true });
  return () => {
    rmSync(computer.home, { recursive: true });
    cpSync(copy, computer.home, { recursive: true });
  };
}

/** Every message of every branch, and whether its branch is the one on show. */
const everyMessage = (computer) =>
  computer
    .sql(
      `SELECT title, depth, role, parts, threads.branch = branches.key FROM messages
    JOIN branches ON branches.key = messages.branch JOIN threads ON threads.id = thread_id ORDER BY 1, 2, 4`,
    )
    .split("\n");

test("kill -9 during an import", async (t) => {
  const { computer, model } = await ready(t);
  const reset = rememberHome(computer);
  const forked = (n) =>
    conversation(`Forked ${n}`, [
      ["question", "root", "user", "Which way?"],
      ["left", "question", "assistant", "Left."],
      ["right", "question", "assistant", "Right."],
    ]);
  const talk = (title, length) =>
    chat(
      title,
      times(length, (n) => `Message ${n} of ${title}`),
    );
  // The long one takes several transactions, so that a kill can fall inside a thread.
  const foreign = writeExport(computer, [
    ...times(150, forked),
    talk("Long", 2500),
    ...times(30, (n) => talk(`Short ${n}`, 30)),
  ]);
  await computer.bobbin("thread", "import", foreign);
  const whole = everyMessage(computer);
  const total = 150 * 3 + 2500 + 30 * 30;
  assert.equal(whole.length, total);
  const archive = join(computer.userHome, "all.bobbin");
  await computer.bobbin("thread", "export", "--all", "--format", "bobbin", "--out", archive);

  await killRepeatedly(t, "import", async ({ doomed, random }) => {
    reset();
    const file = random() < 0.5 ? foreign : archive;
    await doomed(computer, "thread", "import", file);
    await assertNoProcessLivesOn(computer);
    await computer.json("thread", "list");
    assertSound(computer);
    const saved = Number(computer.sql("SELECT count(*) FROM messages"));

    await computer.bobbin("thread", "import", file);
    assert.deepEqual(everyMessage(computer), whole);
    assert.equal(computer.sql("SELECT count(*) FROM threads"), "181");
    const found = await computer.json("thread", "search", "Message 2499");
    assert.equal(found.length, 1);
    assertNothingIsStuck(computer);
    await assertGoesOn(computer, model, found[0].thread_id);
    assertSound(computer);
    return saved === 0 ? "none imported" : saved < total ? "part imported" : "all imported";
  });
});

test("kill -9 during an erase", async (t) => {
  const { computer, model } = await ready(t, { agent: giving("write_file=allow") });
  // The text goes everywhere that a thread's can: title, messages, index, attachment, requests, folder and undo.
  const file = writeExport(computer, [
    chat(
      SECRET,
      times(2500, (n) => `${SECRET} ${n}`),
    ),
    chat(
      "Bystander",
      times(500, (n) => `Innocent ${n}`),
    ),
  ]);
  await computer.bobbin("thread", "import", file);
  const [[{ thread_id: thread }], [{ thread_id: bystander }]] = [
    await computer.json("thread", "search", SECRET),
    await computer.json("thread", "search", "Innocent"),
  ];
  const folder = folderWith(computer, { "notes.txt": `${SECRET} attached` });
  model.will(calls(["write_file", { path: "made.txt", content: SECRET }]), say(SECRET, " written."));
  assert.equal((await ask(computer, "--thread", thread, "--attach", join(folder.path, "notes.txt"), "Go")).code, 0);
  [file, folder.path].forEach((path) => rmSync(path, { recursive: true }));
  const made = join((await computer.bobbin("thread", "folder", thread)).trim(), "made.txt");
  const show = (id) => computer.json("thread", "show", id);
  const [whole, untouched] = [await show(thread), await show(bystander)];
  assert.ok(computer.filesHolding(SECRET).includes(join(computer.home, "bobbin.db")));
  const reset = rememberHome(computer);

  await killRepeatedly(t, "erase", async ({ doomed }) => {
    reset();
    const { code } = await doomed(computer, "thread", "delete", thread, "--forever", "--yes");
    await assertNoProcessLivesOn(computer);
    const wasLeft = computer.filesHolding(SECRET).length > 0;
    const isListed = (await computer.json("thread", "list")).some(({ id }) => id === thread);
    if (isListed) {
      assert.notEqual(code, 0);
      assert.deepEqual([await show(thread), readFileSync(made, "utf8")], [whole, SECRET]);
    } else {
      assert.deepEqual(computer.filesHolding(SECRET), []);
    }
    assertSound(computer);
    assert.deepEqual(await show(bystander), untouched);
    assert.equal((await computer.json("thread", "search", "Innocent 499")).length, 1);
    assertNothingIsStuck(computer);
    await assertGoesOn(computer, model, isListed ? thread : bystander);
    return isListed ? "still whole" : wasLeft ? "erased at the next start" : "erased already";
  });
});

test("kill -9 during the first start, which migrates an empty home", async (t) => {
  const { computer, model } = await fresh(t);
  const addProvider = ["provider", "add", "local", "--url", model.url];
  await killRepeatedly(t, "migration", async ({ doomed }) => {
    rmSync(computer.home, { recursive: true, force: true });
    const { code } = await doomed(computer, ...addProvider);
    await assertNoProcessLivesOn(computer);
    const hadBegun = existsSync(join(computer.home, "bobbin.db"));
    const isAdded = (await computer.json("provider", "list")).length > 0;
    assert.ok(isAdded || code !== 0);
    assertSound(computer);
    assert.equal(computer.sql("PRAGMA journal_mode"), "wal");
    if (!isAdded) await computer.bobbin(...addProvider);
    await computer.bobbin("agent", "add", "Helper", "--provider", "local", "--model", "test-model");
    await assertGoesOn(computer, model);
    return isAdded ? "all done" : hadBegun ? "database begun" : "no database yet";
  });
});
