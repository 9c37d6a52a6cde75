import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { fresh, ready } from "../support/computer.js";
import { chat, conversation, writeExport } from "../support/exports.js";
import { addThread } from "../support/history.js";
import { say } from "../support/model-server.js";
import { ask, halfway, refusal, said } from "../support/terminal.js";
import { workshop } from "../support/tools.js";

const DAY = 24 * 60 * 60 * 1000;

test("retention is off, shows what would go, and spares pinned and freshly imported threads", async (t) => {
  const { computer } = await ready(t);
  const [, pinned] = ["Stale", "Pinned"].map((title) =>
    addThread(computer, { title, messages: 2, updatedAt: Date.now() - 40 * DAY }),
  );
  await computer.bobbin("thread", "edit", pinned, "--pinned", "true");
  await computer.bobbin("thread", "import", writeExport(computer, [chat("Imported", ["From 2023"])]));
  const trash = async () => (await computer.json("thread", "list", "--trash")).map(({ title }) => title);
  assert.match(await refusal(computer, ["settings", "--retention-days", "30"]), /^[\d-]+ {2}Stale\n.*1 in all/);
  assert.deepEqual(await trash(), []);
  await computer.bobbin("settings", "--retention-days", "30", "--yes");
  assert.deepEqual(await trash(), ["Stale"]);

  await computer.bobbin("thread", "restore", "thread_Stale");
  assert.deepEqual(await trash(), []);
  computer.sql(`UPDATE threads SET kept_at = kept_at - ${31 * DAY}`);
  await computer.bobbin("settings");
  assert.deepEqual(await trash(), ["Stale", "Imported"]);
});

test("a temporary thread is in no list, and is erased at its end, also after a crash", async (t) => {
  const { computer, model } = await ready(t);
  model.will(say("The quokkasecret"));
  assert.equal(await computer.bobbin("ask", "--temporary", "Tell"), "The quokkasecret\n");
  assert.deepEqual(computer.filesHolding("quokkasecret"), []);

  const { program } = await halfway(computer, model, { args: ["--temporary", "wombatsecret"] });
  assert.deepEqual(
    [await computer.json("thread", "list"), await computer.json("thread", "search", "wombatsecret")],
    [[], []],
  );
  assert.notDeepEqual(computer.filesHolding("wombatsecret"), []);
  program.child.kill("SIGKILL");
  await program.ended;
  await computer.bobbin("thread", "list");
  assert.deepEqual(computer.filesHolding("wombatsecret"), []);
});

test("storage tells what takes the space, and gives it back without losing a message", async (t) => {
  const { computer, folder, use } = await workshop(t, ["write_file=allow"], { "a.txt": "old\n".repeat(50_000) });
  const { thread, run } = await use(["write_file", { path: "a.txt", content: "new" }]);
  const share = ({ shares }, kind) => shares.find(({ clutter }) => clutter?.[0] === kind).bytes;
  const before = await computer.json("storage");
  assert.ok(share(before, "undo") > 0 && share(before, "requests") > 0 && before.largest[0][0].id === thread);
  const after = await computer.json("storage", "--clear", "undo", "--clear", "requests");
  assert.deepEqual(
    [share(after, "undo"), computer.sql("SELECT count(*) FROM request_pieces"), folder.read("a.txt")],
    [0, "0", "new"],
  );
  assert.match(await refusal(computer, ["run", "undo", run]), /no files that undo covers/);
  assert.equal((await computer.newestThread()).messages.length, 3);
});

async function importing(computer, conversations) {
  const report = await computer.json("thread", "import", writeExport(computer, conversations));
  return [report.imported, report.updated, report.skipped, report.failed, report.messages];
}

const inLine = (turns) => turns.map(([id, role], n) => [id, n ? turns[n - 1][0] : "root", role, id]);

test("a later export that leaves out the tool calls adds only what is new", async (t) => {
  const { computer } = await fresh(t);
  const turns = [
    ["q1", "user"],
    ["call", "assistant"],
    ["output", "tool"],
    ["a1", "assistant"],
    ["q2", "user"],
  ];
  const older = conversation("Tools", inLine(turns));
  older.mapping.call.message.recipient = "python";
  assert.deepEqual(await importing(computer, [older]), [1, 0, 0, 0, 3]);

  const later = conversation("Tools", inLine([turns[0], ...turns.slice(3), ["a2", "assistant"]]), 1_800_000_000);
  assert.deepEqual(await importing(computer, [later]), [0, 1, 0, 0, 1]);
  const thread = await computer.newestThread();
  assert.deepEqual([said(thread), thread.forks], [["user: q1", "assistant: a1", "user: q2", "assistant: a2"], []]);
});

test("a message that only the later export has between two known ones becomes a branch", async (t) => {
  const { computer } = await fresh(t);
  const turns = [
    ["q1", "user"],
    ["a1", "assistant"],
    ["q2", "user"],
    ["a2", "assistant"],
  ];
  await importing(computer, [conversation("Gap", inLine([turns[0], turns[2]]))]);
  assert.deepEqual(await importing(computer, [conversation("Gap", inLine(turns))]), [0, 1, 0, 0, 2]);
  assert.deepEqual(await importing(computer, [conversation("Gap", inLine(turns))]), [0, 0, 1, 0, 0]);
  assert.equal(said(await computer.newestThread()).at(-1), "assistant: a2");
});

test("the whole export brings the files that its JSON only named, but not to a deleted message", async (t) => {
  const { computer, model } = await ready(t);
  const one = chat("Files", ["Read this", "Done", "And this"]);
  const folder = join(computer.userHome, "export");
  mkdirSync(folder);
  for (const [node, name] of [
    ["m0", "otters"],
    ["m2", "wombats"],
  ]) {
    one.mapping[node].message.metadata = { attachments: [{ id: `file-${node}`, name: `${name}.txt` }] };
    writeFileSync(join(folder, `file-${node}.dat`), `All about ${name}`);
  }
  writeFileSync(join(folder, "conversations.json"), JSON.stringify([one]));
  await importing(computer, [one]);
  const { id, messages } = await computer.newestThread();
  await computer.bobbin("message", "delete", messages[2].id, "--yes");

  assert.equal((await computer.json("thread", "import", folder)).updated, 1);
  assert.deepEqual(await importing(computer, [one]), [0, 0, 1, 0, 0]);
  model.will(say("Read."));
  await ask(computer, "--thread", id, "Again");
  assert.match(model.prompt()[0], /All about otters/);
  assert.deepEqual(computer.filesHolding("All about wombats"), [join(folder, "file-m2.dat")]);
});

test("an import that was cut short in a thread ends, the next time, on the export's branch", async (t) => {
  const { computer } = await fresh(t);
  const turns = [
    ["q", "root", "user", "Q"],
    ["a", "q", "assistant", "First"],
    ["b", "q", "assistant", "Second"],
  ];
  const whole = conversation("Cut", turns);
  await importing(computer, [{ ...conversation("Cut", turns.slice(0, 2)), update_time: whole.update_time }]);
  await importing(computer, [whole]);
  assert.deepEqual(said(await computer.newestThread()), ["user: Q", "assistant: Second"]);
});

test("the report says so when a thread is here already, but in the trash", async (t) => {
  const { computer } = await fresh(t);
  const file = writeExport(computer, [chat("Binned", ["Hello"])]);
  await computer.bobbin("thread", "import", file);
  await computer.bobbin("thread", "delete", (await computer.newestThread()).id);
  assert.match(await computer.bobbin("thread", "import", file), /in the trash, and stay there: 1\./);
});

test("an erase takes all of a thread's files, also more than one step of it does", async (t) => {
  const { computer } = await fresh(t);
  const one = chat("Heavy", ["Look"]);
  const folder = join(computer.userHome, "export");
  mkdirSync(folder);
  one.mapping.m0.message.metadata = { attachments: [1, 2, 3].map((n) => ({ id: `file-${n}`, name: `${n}.bin` })) };
  for (const n of [1, 2, 3]) writeFileSync(join(folder, `file-${n}.dat`), Buffer.alloc(9e6, `quokkasecret${n}`));
  writeFileSync(join(folder, "conversations.json"), JSON.stringify([one]));
  await computer.bobbin("thread", "import", folder);
  assert.equal(computer.sql("SELECT count(*) FROM files"), "3");
  await computer.bobbin("thread", "delete", (await computer.newestThread()).id, "--forever", "--yes");
  assert.deepEqual(
    computer.filesHolding("quokkasecret").filter((file) => !file.startsWith(folder)),
    [],
  );
});
