import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ask, refusal } from "../support/terminal.js";
import { workshop } from "../support/tools.js";
import { until } from "../support/wait.js";

const TOOLS = ["edit_file=allow", "write_file=allow", "run_command=allow"];
const FILES = { "a.txt": "one\n", "b.txt": "two\n", "old/c.txt": "three\n" };
const WORK = [
  ["edit_file", { path: "a.txt", old: "one", new: "1" }],
  ["run_command", { command: "echo more >> b.txt; rm -r old; mkdir new; echo made > new/d.txt" }],
];

test("undo shows the diff, and restores what file tools and commands changed", async (t) => {
  const { computer, model, folder, use } = await workshop(t, TOOLS, FILES);
  const { run, thread } = await use(...WORK);
  const preview = await computer.bobbin("run", "undo", run, "--dry-run");
  assert.match(preview, /Restore a\.txt\n- 1\n\+ one\n[^]*Remove new\/d\.txt[^]*Bring back old\/c\.txt/);
  assert.deepEqual(folder.list(), ["a.txt", "b.txt", "new"]);

  const { restored, left } = await computer.json("run", "undo", run);
  assert.deepEqual([restored.length, left, folder.list()], [4, [], ["a.txt", "b.txt", "old"]]);
  assert.deepEqual(Object.keys(FILES).map(folder.read), Object.values(FILES));
  assert.match(await refusal(computer, ["run", "undo", run]), /already been undone/);
  await ask(computer, "--thread", thread, "And now?");
  assert.equal(model.prompt().filter((message) => message.includes("has since undone")).length, 2);
});

test("undo never overwrites a later edit unless it is told to", async (t) => {
  const { computer, folder, use } = await workshop(t, TOOLS, FILES);
  const { run } = await use(...WORK);
  folder.write("a.txt", "mine\n");
  assert.match(
    await refusal(computer, ["run", "undo", run, "--json"]),
    /Nothing was undone\. Edited after the run: a\.txt/,
  );
  assert.equal(folder.read("b.txt"), "two\nmore\n");

  assert.deepEqual((await computer.json("run", "undo", run, "--keep-edited")).left, ["a.txt"]);
  assert.deepEqual([folder.read("a.txt"), folder.read("b.txt")], ["mine\n", "two\n"]);
  await computer.bobbin("run", "undo", run, "--force");
  assert.equal(folder.read("a.txt"), "one\n");
});

test("each run is undone by itself, and one that changed nothing says so", async (t) => {
  const { computer, folder, use, useAgain } = await workshop(t, TOOLS, FILES);
  const first = await use(["write_file", { path: "a.txt", content: "first\n" }]);
  const second = await useAgain(first.thread, ["run_command", { command: "echo second > a.txt" }]);
  const idle = await useAgain(first.thread, ["run_command", { command: "cat a.txt" }]);
  assert.match(await refusal(computer, ["run", "undo", idle.run]), /changed no files/);
  await computer.bobbin("run", "undo", second.run);
  assert.equal(folder.read("a.txt"), "first\n");
  await computer.bobbin("run", "undo", first.run);
  assert.equal(folder.read("a.txt"), "one\n");
});

test("what the user saves while a command runs is kept aside by undo", async (t) => {
  const { computer, folder, use } = await workshop(t, TOOLS, FILES);
  const running = use(["run_command", { command: "touch begun; until [ -e mine.txt ]; do sleep 0.05; done" }]);
  await until(() => folder.list().includes("begun"));
  folder.write("mine.txt", "My own work");
  const { replaced } = await computer.json("run", "undo", (await running).run);
  assert.equal(readFileSync(join(replaced, "mine.txt"), "utf8"), "My own work");
});
