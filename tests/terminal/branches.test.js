import assert from "node:assert/strict";
import { test } from "node:test";

import { ready } from "../support/computer.js";
import { refuse, say } from "../support/model-server.js";
import { ask, follow, halfway, refusal, said } from "../support/terminal.js";
import { folderWith, outputs, workshop } from "../support/tools.js";

async function twoTurns(t) {
  const { computer, model } = await ready(t);
  model.will(say("A1"), say("A2"));
  const { thread } = await ask(computer, "Q1");
  await ask(computer, "--thread", thread, "Q2 quokkasecret");
  const show = (id = thread) => computer.json("thread", "show", id);
  return { computer, model, thread, show, ids: (await show()).messages.map(({ id }) => id) };
}

test("an edit and a regeneration each make a branch, and the model gets only that one", async (t) => {
  const { computer, model, show, ids } = await twoTurns(t);
  model.will(say("B2"), say("C1"));
  await follow(computer, "message", "edit", ids[2], "Other");
  assert.deepEqual(model.prompt(), ["user: Q1", "assistant: A1", "user: Other"]);
  await follow(computer, "message", "regenerate", ids[1], "--provider", "local", "--model", "other-model");
  assert.deepEqual([model.calls.at(-1).body.model, model.prompt()], ["other-model", ["user: Q1"]]);
  assert.deepEqual((await show()).forks, [{ depth: 1, index: 1, count: 2 }]);

  await computer.bobbin("message", "branch", (await show()).messages[1].id, "1");
  assert.deepEqual(said(await show()), ["user: Q1", "assistant: A1", "user: Other", "assistant: B2"]);
  await computer.bobbin("message", "branch", ids[3]);
  assert.deepEqual(
    (await show()).messages.map(({ id }) => id),
    ids,
  );
  assert.match(await refusal(computer, ["message", "branch", ids[1], "3"]), /no such branch/);

  await computer.bobbin("message", "edit", ids[3], "Better");
  assert.deepEqual([said(await show()).at(-1), model.calls.length], ["assistant: Better", 4]);
});

test("a regeneration that fails keeps the old answer, and can be retried", async (t) => {
  const { computer, model, show, ids } = await twoTurns(t);
  model.will(refuse(500, "Down"), say("Again"));
  const { run, code } = await follow(computer, "message", "regenerate", ids[3]);
  assert.deepEqual([code, (await show()).forks], [1, [{ depth: 3, index: 1, count: 2 }]]);
  await follow(computer, "run", "resume", run);
  assert.equal(said(await show()).at(-1), "assistant: Again");
  await computer.bobbin("message", "branch", ids[3]);
  assert.equal(said(await show()).at(-1), "assistant: A2");
});

test("branches stay as they are while a run is live", async (t) => {
  const { computer, model, thread, ids } = await twoTurns(t);
  await halfway(computer, model, { args: ["--thread", thread, "Q3"] });
  for (const args of [
    ["edit", ids[0], "x"],
    ["regenerate", ids[1]],
    ["delete", ids[1], "--yes"],
  ]) {
    assert.match(await refusal(computer, ["message", ...args]), /has not ended/);
  }
});

test("a deleted message leaves no byte and is not sent again, and later ones stay", async (t) => {
  const { computer, model, thread, show, ids } = await twoTurns(t);
  assert.equal((await computer.json("thread", "search", "quokkasecret")).length, 1);
  assert.match(await refusal(computer, ["message", "delete", ids[2]]), /--yes/);
  await computer.bobbin("message", "delete", ids[2], "--yes");
  assert.deepEqual(computer.filesHolding("quokkasecret"), []);
  assert.deepEqual(said(await show()), ["user: Q1", "assistant: A1", "assistant: A2"]);
  model.will(say("A3"));
  await ask(computer, "--thread", thread, "Q3");
  assert.doesNotMatch(model.prompt().join(), /Q2/);
});

test("a fork has the messages so far and the private files, and outlives its source", async (t) => {
  const { computer, useIn, useAgain } = await workshop(t, ["write_file=allow", "read_file"]);
  const { thread } = await useIn([], ["write_file", { path: "a/note.txt", content: "kept" }]);
  const { messages } = await computer.json("thread", "show", thread);
  await ask(computer, "--thread", thread, "Later");
  const fork = (await computer.bobbin("message", "fork", messages.at(-1).id)).trim();
  assert.match(await refusal(computer, ["thread", "delete", thread, "--forever"]), /private files go too: note\.txt/);
  await computer.bobbin("thread", "delete", thread, "--forever", "--yes");
  assert.deepEqual(said(await computer.json("thread", "show", fork)), said({ messages }));
  assert.match(outputs((await useAgain(fork, ["read_file", { path: "a/note.txt" }])).events)[0], /kept/);
});

test("a project gives its threads an agent, instructions, files and a folder", async (t) => {
  const { computer, model } = await ready(t);
  const folder = folderWith(computer, { "plan.txt": "The launch is in March." });
  await computer.bobbin(
    "agent",
    "add",
    "Critic",
    "--provider",
    "local",
    "--model",
    "other-model",
    "--instructions",
    "Be blunt.",
  );
  await computer.bobbin(
    "project",
    "add",
    "Launch",
    "--agent",
    "critic",
    "--instructions",
    "Use metres.",
    "--folder",
    folder.path,
    "--file",
    `${folder.path}/plan.txt`,
  );
  model.otherwise = say("Fine.");
  const { thread } = await ask(computer, "--project", "launch", "When?");
  assert.match(model.prompt()[0], /^system: Be blunt\.\n\nUse metres\.\n\n.*plan\.txt/);
  assert.deepEqual(
    model.calls[0].body.tools.map((tool) => tool.function.name),
    ["file_search"],
  );
  assert.equal((await computer.json("thread", "show", thread)).folder, folder.path);

  const other = (await ask(computer, "Other")).thread;
  const listed = async (...flags) => (await computer.json("thread", "list", ...flags)).map(({ id }) => id);
  await computer.bobbin("thread", "edit", other, thread, "--project", "Launch", "--archived", "true");
  assert.deepEqual(
    [await listed("--project", "Launch"), await listed("--archived")],
    [
      [other, thread],
      [other, thread],
    ],
  );
  await computer.bobbin("project", "remove", "Launch");
  assert.deepEqual([await listed(), folder.list()], [[other, thread], ["plan.txt"]]);
});
