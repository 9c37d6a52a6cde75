import assert from "node:assert/strict";
import { test } from "node:test";

import { say } from "../support/model-server.js";
import { eventually } from "../support/wait.js";
import { Key, readyWindow } from "../support/window.js";

const shows = (window, ...texts) =>
  eventually(async () => assert.deepEqual(await window.texts("article :is(.plain, .markdown)"), texts));

test("messages are edited, regenerated, stepped between, forked and deleted", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  model.will(say("A1"), say("A2"), say("B1"), say("quokkasecret"));
  await window.send("Q1");
  await window.click("Regenerate");
  await shows(window, "Q1", "A2");
  await window.sees("2 / 2");

  await window.click("Edit message");
  await window.fill("Edit the message", "Q2");
  await window.press(Key.ENTER);
  await shows(window, "Q2", "B1");
  await window.click("Previous branch");
  await shows(window, "Q1", "A2");
  await window.click("Previous branch");
  await shows(window, "Q1", "A1");

  await window.click("Message actions");
  await window.click("Answer with another model…");
  await window.click("other-model");
  await shows(window, "Q1", "quokkasecret");
  await window.sees("3 / 3");
  assert.deepEqual([model.calls.at(-1).body.model, model.prompt()], ["other-model", ["user: Q1"]]);

  await window.find("button", "Regenerate");
  await window.click("Message actions");
  await window.click("Delete message…");
  await window.click("Delete forever");
  await window.sees("This message was deleted.");
  await eventually(() => assert.deepEqual(computer.filesHolding("quokkasecret"), []));

  await window.chord(Key.CONTROL, "k");
  await window.type("Search", "B1", Key.ENTER);
  await shows(window, "Q2", "B1");
  await window.click("Message actions");
  await window.click("Fork into a new thread");
  await window.sees("Fork of Q1", "h1");
  await shows(window, "Q2", "B1");
});
