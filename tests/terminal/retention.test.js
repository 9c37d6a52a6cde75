import assert from "node:assert/strict";
import { test } from "node:test";

import { ready } from "../support/computer.js";
import { chat, writeExport } from "../support/exports.js";
import { addThread } from "../support/history.js";
import { say } from "../support/model-server.js";
import { halfway, refusal } from "../support/terminal.js";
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
