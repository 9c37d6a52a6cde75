import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { follow, ofType, refusal } from "../support/terminal.js";
import { calls, folderWith, outputs, proposals, workshop } from "../support/tools.js";

const READING = ["list_files", "read_file", "search_files"];
const EDITING = ["write_file", "edit_file"];
const REPORT = { "report.md": "# Q4\r\nTotal: 7980\r\nEnd\r\n" };
const FIX = ["edit_file", { path: "report.md", old: "Total: 7980\nEnd", new: "Total: 8420\nEnd" }];
const changed = ({ preview }) =>
  preview.lines.filter(({ kind }) => kind !== "same").map(({ kind, text }) => `${kind} ${text}`);

test("reading inside the folder needs no approval", async (t) => {
  const { use, model } = await workshop(t, READING, { "data/q4.csv": "rent,4500\ntravel,1310\n" });
  const { code } = await use(
    ["list_files", { path: null }],
    ["read_file", { path: "data/q4.csv" }],
    ["search_files", { query: "TRAVEL" }],
  );
  const [listed, read, found] = model.prompt().slice(-3);
  assert.equal(code, 0);
  assert.match(listed, /q4\.csv/);
  assert.equal(read, "tool: rent,4500\ntravel,1310\n");
  assert.match(found, /data\/q4\.csv:2: travel,1310/);
});

test("no path leads out of the folder", async (t) => {
  const { computer, folder, use, model } = await workshop(t, ["read_file", "write_file=allow"]);
  const secret = join(computer.userHome, "secret.txt");
  writeFileSync(secret, "hunter2");
  symlinkSync(secret, join(folder.path, "link"));
  symlinkSync(computer.userHome, join(folder.path, "up"));
  const paths = ["../secret.txt", secret, "link", "up/secret.txt"];
  const { events } = await use(
    ...paths.flatMap((path) => [
      ["read_file", { path }],
      ["write_file", { path, content: "x" }],
    ]),
  );
  assert.deepEqual(
    ofType(events, "tool_output").map(({ is_error }) => is_error),
    Array(8).fill(true),
  );
  assert.doesNotMatch(model.prompt().join(), /hunter2/);
  assert.equal(readFileSync(secret, "utf8"), "hunter2");
});

test("the whole home, and a folder that holds Bobbin's data, are refused before anything is sent", async (t) => {
  const { computer, model } = await workshop(t, READING);
  for (const folder of [computer.userHome, computer.folder, computer.home, "/", "missing"]) {
    assert.match(await refusal(computer, ["ask", "--folder", folder, "Go"]), /folder|data/);
  }
  assert.deepEqual([model.calls.length, await computer.json("thread", "list")], [0, []]);
});

test("an edit shows its diff, waits, and then keeps line endings and permissions", async (t) => {
  const { computer, folder, use } = await workshop(t, EDITING, REPORT);
  chmodSync(join(folder.path, "report.md"), 0o640);
  const asked = await use(FIX);
  assert.deepEqual(
    [asked.code, changed(proposals(asked.events)[0])],
    [3, ["removed Total: 7980", "added Total: 8420"]],
  );
  assert.match(
    await computer.bobbin("run", "show", asked.run),
    /change report\.md \(can be undone\):\n.*\n- Total: 7980/,
  );
  assert.equal(folder.read("report.md"), REPORT["report.md"]);

  assert.equal((await follow(computer, "run", "approve", asked.run)).code, 0);
  assert.equal(folder.read("report.md"), "# Q4\r\nTotal: 8420\r\nEnd\r\n");
  assert.equal(statSync(join(folder.path, "report.md")).mode & 0o777, 0o640);
});

test("an approval does not cover a file that has changed since it was shown", async (t) => {
  const { computer, folder, use } = await workshop(t, EDITING, { "a.txt": "old\n" });
  const { run } = await use(["write_file", { path: "a.txt", content: "new\n" }]);
  folder.write("a.txt", "my own work\n");
  const again = await follow(computer, "run", "approve", run);
  assert.deepEqual([again.code, changed(proposals(again.events)[0])], [3, ["removed my own work", "added new"]]);
  assert.equal(folder.read("a.txt"), "my own work\n");
});

test("calls on the folder keep their order, also across an approval", async (t) => {
  const { computer, use, model } = await workshop(t, ["write_file", "edit_file=allow", "read_file"]);
  const { run, events } = await use(
    ["write_file", { path: "a.txt", content: "one" }],
    ["edit_file", { path: "a.txt", old: "one", new: "two" }],
    ["read_file", { path: "a.txt" }],
  );
  assert.deepEqual(outputs(events), []);
  await follow(computer, "run", "approve", run);
  assert.match(model.prompt().at(-1), /^tool: two/);
});

test("allowing edits in a thread covers the other waiting edits and later ones, until it is revoked", async (t) => {
  const { computer, folder, use, useAgain } = await workshop(t, EDITING);
  const write = (path) => ["write_file", { path, content: path }];
  const { run, thread } = await use(write("a"), write("b"));
  assert.equal((await follow(computer, "run", "approve", run, "--call", "c0", "--in-thread")).code, 0);
  assert.equal((await useAgain(thread, write("c"))).code, 0);
  assert.equal((await use(write("in-another-thread"))).code, 3);
  assert.match(await computer.bobbin("thread", "grants", thread), /^edits +Change files/);

  await computer.bobbin("thread", "revoke", thread, "edits");
  assert.equal((await useAgain(thread, write("d"))).code, 3);
  assert.deepEqual(folder.list(), ["a", "b", "c"]);
});

test("what was allowed for one folder is not allowed for the next", async (t) => {
  const { computer, use, useIn } = await workshop(t, EDITING);
  const { thread } = await use(["nothing"]);
  await computer.bobbin("thread", "allow", thread, "edits");
  const other = folderWith(computer, {}, "other");
  const { code } = await useIn(
    ["--thread", thread, "--folder", other.path],
    ["write_file", { path: "a", content: "" }],
  );
  assert.deepEqual([code, other.list()], [3, []]);
});

test("without a folder each thread has a private one, which is erased with it", async (t) => {
  const { computer, folder, use, useIn } = await workshop(t, ["write_file=allow", "read_file"], {
    "kept.txt": "plugh",
  });
  const first = await useIn([], ["write_file", { path: "note.txt", content: "xyzzy" }]);
  const second = await useIn([], ["read_file", { path: "note.txt" }]);
  assert.equal(ofType(second.events, "tool_output")[0].is_error, true);
  assert.ok(existsSync(join((await computer.bobbin("thread", "folder", first.thread)).trim(), "note.txt")));
  const picked = await use(["write_file", { path: "kept.txt", content: "changed" }]);

  for (const { thread } of [first, picked]) await computer.bobbin("thread", "delete", thread, "--forever", "--yes");
  assert.deepEqual([computer.filesHolding("xyzzy"), computer.filesHolding("plugh")], [[], []]);
  assert.equal(folder.read("kept.txt"), "changed");
});

test("twenty large results in one run fit an 8k window", async (t) => {
  const { computer, model, useIn, folder } = await workshop(t, ["read_file"], {
    big: "lorem ipsum dolor\n".repeat(5000),
  });
  await computer.bobbin("agent", "edit", "Helper", "--context-window", "8000");
  const read = ["read_file", { path: "big" }];
  model.will(...Array.from({ length: 20 }, () => calls(read)));
  const { code } = await useIn(["--folder", folder.path], ...Array(20).fill(read));
  assert.deepEqual([code, model.calls.length], [0, 22]);
  assert.ok(model.calls.every(({ bytes }) => bytes.length < 8000 * 3.6));
  assert.match(model.prompt().at(-1), /^tool: lorem ipsum[^]*left out here/);
});
