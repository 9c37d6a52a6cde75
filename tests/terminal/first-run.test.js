import assert from "node:assert/strict";
import { test } from "node:test";

import { fresh } from "../support/computer.js";
import { chat, writeExport } from "../support/exports.js";
import { say } from "../support/model-server.js";
import { CTRL_D, inTerminal, refusal } from "../support/terminal.js";
import { folderWith } from "../support/tools.js";

test("chat in an empty home offers what the window does, and ends in a conversation", async (t) => {
  const { computer, model } = await fresh(t);
  computer.env.BOBBIN_DISCOVER = `lmstudio=${model.url}`;
  model.will(say("Hello there."));
  const terminal = inTerminal(computer, "chat");
  const dialogue = [
    ["LM Studio is running here", "5"],
    ["The file:", writeExport(computer, [chat("Old", ["Hi"])])],
    ["1 imported"],
    ["Which way?", ""],
    ["Which model?", "test-model"],
    ["Talking to Assistant", "Hi"],
    ["Hello there."],
  ];
  for (const [words, reply] of dialogue) {
    await terminal.sees(words);
    if (reply !== undefined) terminal.type(`${reply}\n`);
  }
  terminal.type(CTRL_D);
  assert.equal(await terminal.ended, 0);
});

test("the built-in provider has no settings, and says what is missing or wrong", async (t) => {
  const { computer, model } = await fresh(t);
  assert.match(await refusal(computer, ["provider", "add", "Builtin", "--url", model.url]), /Bobbin's own/);
  await computer.bobbin("agent", "add", "Local", "--provider", "builtin", "--model", "some/model");
  assert.match(await refusal(computer, ["ask", "Hi"]), /some\/model/);
  assert.match(
    await refusal(computer, ["model", "pull", `${folderWith(computer, { "a.gguf": "not one" }).path}/a.gguf`]),
    /GGUF/,
  );
  assert.match(await refusal(computer, ["model", "pull", "missing.gguf"]), /no file missing\.gguf/);
  assert.equal((await computer.json("model", "list")).suggestions.filter(({ recommended }) => recommended).length, 1);
});
