import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ready } from "../support/computer.js";
import { ageBackups, backupsOf, damage } from "../support/damage.js";
import { addThread } from "../support/history.js";
import { forever, say, stream, text } from "../support/model-server.js";
import { ask, refusal } from "../support/terminal.js";
import { until } from "../support/wait.js";

const titles = async (computer) => (await computer.json("thread", "list")).map(({ title }) => title);

async function withDays(t, ...days) {
  const { computer, model } = await ready(t);
  model.otherwise = say("Noted.");
  const threads = [];
  for (const day of days) {
    ageBackups(computer);
    threads.push((await ask(computer, day)).thread);
  }
  return { computer, model, threads, database: join(computer.home, "bobbin.db") };
}

test("a backup is made once a day, three are kept, and any can be gone back to", async (t) => {
  const { computer } = await withDays(t, "Monday", "Tuesday", "Wednesday", "Thursday");
  const backups = backupsOf(computer);
  await ask(computer, "Later on Thursday");
  assert.deepEqual([backups.length, backupsOf(computer)], [3, backups]);
  assert.match(await computer.bobbin("recover", "--list"), /^1 .*\n2 .*\n3 .*\n$/);
  assert.match(await refusal(computer, ["recover", "4", "--yes"]), /no automatic backup 4/);

  await computer.bobbin("recover", "3", "--yes");
  assert.deepEqual(await titles(computer), ["Tuesday", "Monday"]);
  assert.equal(computer.sql("PRAGMA journal_mode"), "wal");
  assert.match(await computer.bobbin("thread", "search", "tuesday"), /Tuesday/);
});

for (const [what, harm] of Object.entries({
  "a wrecked header": (file) => writeFileSync(file, Buffer.alloc(5000, 7), { flag: "r+" }),
  "wrecked threads": (_, computer) => damage(computer, "threads"),
  "an emptied file": (file) => writeFileSync(file, ""),
})) {
  test(`after ${what} nothing is replaced until the user agrees, and the damaged file is kept`, async (t) => {
    const { computer, database } = await withDays(t, "Monday");
    harm(database, computer);
    const damaged = readFileSync(database);
    assert.match(await refusal(computer, ["thread", "list"]), /damaged, and was left as it is.*bobbin recover/);
    assert.match(await refusal(computer, ["recover"]), /Go back to the history as it was on .* Nothing was changed/);
    assert.ok(readFileSync(database).equals(damaged));

    await computer.bobbin("recover", "--yes");
    const [aside] = readdirSync(join(computer.home, "set-aside"));
    assert.ok(readFileSync(join(computer.home, "set-aside", aside, "bobbin.db")).equals(damaged));
    assert.equal((await ask(computer, "Tuesday")).code, 0);
    assert.deepEqual(await titles(computer), ["Tuesday", "Monday"]);
  });
}

test("damage that no command has met is found by the day's backup, which pushes out no good one", async (t) => {
  const { computer } = await withDays(t, "Monday", "Tuesday", "Wednesday");
  damage(computer, "skills");
  ageBackups(computer);
  const good = backupsOf(computer);
  assert.match((await computer.run(["ask", "Thursday"])).stderr, /warning: .*damaged/);
  assert.deepEqual(backupsOf(computer), good);
});

test("a missing database is not taken for a first run, and a damaged backup is refused", async (t) => {
  const { computer, database } = await withDays(t, "Monday");
  rmSync(database);
  assert.match(await refusal(computer, ["thread", "list"]), /missing or empty/);
  writeFileSync(join(computer.home, "backups", backupsOf(computer)[0], "bobbin.db"), "junk".repeat(2000));
  assert.match(await refusal(computer, ["recover", "--yes"]), /That backup is damaged too/);
  await computer.bobbin("recover", "--empty", "--yes");
  assert.deepEqual(await titles(computer), []);
});

test("a history is not replaced under a Bobbin that has it open", async (t) => {
  const { computer, model } = await withDays(t, "Monday");
  model.will(stream(text("Once"), forever));
  const asking = computer.start(["ask", "Go on"]);
  await until(() => asking.stdout);
  assert.match(await refusal(computer, ["recover", "--yes"]), /Another Bobbin has this history open/);
});

test("an erase spares the backups' other notes, also after starting empty, and takes a removed file out", async (t) => {
  const { computer } = await withDays(t);
  await computer.bobbin("memory", "add", "Helper", "Zeppelin");
  writeFileSync(join(computer.userHome, "plan.txt"), "Quagmire");
  await computer.bobbin("agent", "edit", "Helper", "--file", "plan.txt");
  rmSync(join(computer.userHome, "plan.txt"));
  await ask(computer, "Monday");
  assert.equal(computer.filesHolding("Quagmire").length, 2);
  await computer.bobbin("agent", "edit", "Helper", "--no-file", "plan.txt");
  assert.deepEqual(computer.filesHolding("Quagmire"), []);

  await computer.bobbin("recover", "--empty", "--yes");
  await computer.bobbin(
    "thread",
    "delete",
    "--forever",
    "--yes",
    addThread(computer, { title: "Passing", messages: 2 }),
  );
  await computer.bobbin("recover", "--yes");
  assert.match(await computer.bobbin("memory", "list", "Helper"), /Zeppelin/);
});

test("erasing a thread, a message or a note reaches every backup, and spares the rest of them", async (t) => {
  const { computer, threads } = await withDays(t, "Xylophone", "Quagmire");
  await computer.bobbin("memory", "add", "Helper", "Zeppelin");
  ageBackups(computer);
  await ask(computer, "--thread", threads[1], "Harmless");
  const backups = backupsOf(computer);
  assert.equal(computer.filesHolding("Xylophone").length, 4);

  await computer.bobbin("thread", "delete", "--forever", "--yes", threads[0]);
  const { messages } = await computer.json("thread", "show", threads[1]);
  await computer.bobbin("message", "delete", "--yes", messages[0].id);
  await computer.bobbin("memory", "remove", "Helper", "--all");
  const words = ["Xylophone", "xylophone", "Quagmire", "quagmire", "Zeppelin"];
  assert.deepEqual(
    words.flatMap((word) => computer.filesHolding(word)),
    [],
  );

  assert.deepEqual(backupsOf(computer), backups);
  await computer.bobbin("recover", "--yes");
  assert.match(await computer.bobbin("thread", "show", threads[1]), /Harmless/);
});

test("a backup that fails says so, and not that the history could not be saved", async (t) => {
  const { computer, model } = await ready(t);
  writeFileSync(join(computer.home, "backups"), "A file where the folder belongs");
  model.will(say("Noted."));
  assert.match((await computer.run(["ask", "Hi"])).stderr, /day's backup could not be made/);
});
