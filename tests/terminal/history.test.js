import assert from "node:assert/strict";
import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { addThread } from "../support/history.js";
import { finish, say, stream, text } from "../support/model-server.js";
import { ask, asksTime, halfway, inTerminal, onSmallDisk, refusal } from "../support/terminal.js";
import { until } from "../support/wait.js";

const SECRET = "xyzzyplugh";
const titles = async (computer, ...flags) =>
  (await computer.json("thread", "list", ...flags)).map(({ title }) => title);

test("an export holds the whole thread, and loads nothing when it is viewed", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time"] });
  model.will(asksTime("a"), say('**Noon** ![x](https://example.com/a) <img src="https://example.com/b"> `<b>`'));
  const { thread } = await ask(computer, "Time in <b>北京</b>?");
  assert.equal(await computer.bobbin("thread", "export", thread, "--format", "md", "--out", "out.md"), "");
  const markdown = readFileSync(join(computer.userHome, "out.md"), "utf8");
  assert.match(markdown, /^# Time in[^]*## You[^]*北京[^]*## Helper[^]*current\\_time[^]*UTC[^]*\*\*Noon\*\*.*`<b>`/);
  assert.doesNotMatch(markdown, /!\[|<img/);
});

test("--all exports every thread outside the trash, however long", async (t) => {
  const { computer } = await ready(t);
  const all = ["thread", "export", "--all", "--format", "md", "--out", "-"];
  assert.match(await refusal(computer, all), /no threads to export/);
  addThread(computer, { title: "Long", messages: 2500 });
  addThread(computer, { title: "Short", messages: 2 });
  await computer.bobbin("thread", "delete", addThread(computer, { title: "Trashed", messages: 2 }));
  const markdown = await computer.bobbin(...all);
  assert.deepEqual(markdown.match(/^# .*/gm), ["# Short", "# Long"]);
  assert.equal(markdown.match(/^Message \d+\./gm).length, 2502);
});

test("an export that fails leaves the old file as it was, and nothing beside it", async (t) => {
  const { computer } = await ready(t);
  const thread = addThread(computer, { title: "Long", messages: 2000 });
  const file = join(computer.userHome, "out.md");
  writeFileSync(file, "Old");
  const { code, stderr } = await onSmallDisk(computer, 100_000, ["thread", "export", thread, "--out", file]);
  assert.ok(code === 1 && stderr.includes("The export cannot be written"), stderr);
  assert.match(await refusal(computer, ["thread", "export", thread, "--out", "no/such.md"]), /Check the folder/);
  assert.deepEqual([readFileSync(file, "utf8"), readdirSync(computer.userHome)], ["Old", ["out.md"]]);
});

test("an export writes through a link or a named pipe, instead of replacing it", async (t) => {
  const { computer } = await ready(t);
  const thread = addThread(computer, { title: "Short", messages: 2 });
  const [file, link, pipe] = ["file", "link", "pipe"].map((name) => join(computer.userHome, name));
  writeFileSync(file, "Old");
  symlinkSync(file, link);
  await computer.bobbin("thread", "export", thread, "--out", link);
  assert.ok(lstatSync(link).isSymbolicLink() && readFileSync(file, "utf8").startsWith("# Short"));

  computer.exec("mkfifo", [pipe]);
  const exporting = computer.run(["thread", "export", thread, "--out", pipe]);
  assert.match(computer.exec("timeout", ["30", "cat", pipe]), /^# Short/);
  assert.ok((await exporting).code === 0 && lstatSync(pipe).isFIFO());
});

test("a deleted thread waits in the trash, can be restored, and is erased after 30 days", async (t) => {
  const { computer } = await ready(t);
  const thread = addThread(computer, { title: SECRET, messages: 2 });
  await computer.bobbin("thread", "delete", thread);
  assert.deepEqual([await titles(computer), await titles(computer, "--trash")], [[], [SECRET]]);
  assert.match(await refusal(computer, ["ask", "--thread", thread, "Hi"]), /Restore it first/);
  await computer.bobbin("thread", "restore", thread);
  await computer.bobbin("thread", "edit", thread, "--title", `${SECRET} again`);
  assert.deepEqual(await titles(computer), [`${SECRET} again`]);

  await computer.bobbin("thread", "delete", thread);
  computer.sql("PRAGMA secure_delete = ON; UPDATE threads SET trashed_at = trashed_at - 31 * 86400000");
  await titles(computer);
  assert.deepEqual(computer.filesHolding(SECRET), []);
});

test("erasing needs --yes or a yes in a terminal", async (t) => {
  const { computer } = await ready(t);
  const thread = addThread(computer, { title: "Short", messages: 2 });
  assert.match(await refusal(computer, ["thread", "delete", thread, "--forever"], { input: "y\n" }), /Add --yes/);
  for (const [answer, code, left] of [
    ["", 1, ["Short"]],
    ["y", 0, []],
  ]) {
    const terminal = inTerminal(computer, `thread delete ${thread} --forever`);
    await terminal.sees("[y/N]");
    terminal.type(`${answer}\r`);
    assert.deepEqual([await terminal.ended, await titles(computer)], [code, left]);
  }
});

test("erasing leaves no byte of many streamed deltas, while another process has the database open", async (t) => {
  const { computer, model } = await ready(t);
  const { program: bystander } = await halfway(computer, model);
  const writer = computer.start(["ask", "--json", `${SECRET}?`]);
  const piece = (count) => [
    text(`${SECRET}${count} `.repeat(count)),
    () => until(() => writer.stdout.includes(`${SECRET}${count} `)),
  ];
  model.will(stream(...Array.from({ length: 40 }, (_, count) => piece(count + 1)).flat(), finish()), say(SECRET));
  const { thread_id } = (await writer.ended).events[0];
  await ask(computer, "--thread", thread_id, "Again");
  assert.notDeepEqual(computer.filesHolding(SECRET), []);

  await computer.bobbin("thread", "delete", thread_id, "--forever", "--yes");
  assert.deepEqual([computer.filesHolding(SECRET), bystander.child.exitCode], [[], null]);
  assert.deepEqual(await titles(computer), ["Question"]);
});

test("erasing a thread stops its run in another process", async (t) => {
  const { computer, model } = await ready(t);
  const { program, thread } = await halfway(computer, model, { args: [SECRET] });
  await computer.bobbin("thread", "delete", thread, "--forever", "--yes");
  assert.deepEqual([(await program.ended).code, computer.filesHolding(SECRET)], [4, []]);
});

test("erasing leaves no byte of threads whose messages shared pages with others", async (t) => {
  const { computer } = await ready(t);
  const threads = [1, 2, 3, 4, 5, 6].map((branch) => addThread(computer, { title: `T${branch}`, messages: 0 }));
  // Each erase moves the other threads' rows between pages, which can leave copies of them behind.
  computer.sql(`PRAGMA secure_delete = ON;
    INSERT INTO messages (id, branch, depth, role, status, created_at, parts)
      SELECT value, branch, value, 'user', 'completed', 0,
             replace(hex(zeroblob(value * value % 97 + 1)), '00', '${SECRET}' || branch)
      FROM (SELECT value, value * value % 1009 % 6 + 1 AS branch FROM generate_series(1, 3000))`);
  for (const [index, thread] of threads.entries()) {
    assert.notDeepEqual(computer.filesHolding(`${SECRET}${index + 1}`), []);
    await computer.bobbin("thread", "delete", thread, "--forever", "--yes");
    assert.deepEqual(computer.filesHolding(`${SECRET}${index + 1}`), [], thread);
  }
});
