import assert from "node:assert/strict";
import { test } from "node:test";
import { say } from "../support/model-server.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow } from "../support/window.js";

test("an agent is created, saved as it is typed, and made the default", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  await window.click("Agents");
  await window.click("New agent");
  await window.click("A blank agent");
  await eventually(async () => assert.equal(await window.value("Name"), "New agent"));
  await window.fill("Name", "helper");
  await window.sees("There already is an agent named helper", "[role=alert]");
  await window.fill("Name", "Editor");
  await window.type("Description", "Tightens text");
  await window.type("Instructions", "Cut every needless word.");
  await window.click("Plum");
  await window.click("Check the time");
  await window.click("Model: test-model local");
  await window.click("other-model");
  await window.click("Reasoning and sampling");
  await window.type("Temperature", "7");
  await window.sees("Temperature must be from 0 to 2", "[role=alert]");
  await window.fill("Temperature", "0,25");
  await window.choose("Reasoning effort", "Low");
  await window.click("Context and limits");
  await window.fill("Turn limit", "3");
  await until(async () => (await computer.json("agent", "show", "Editor")).limits.max_turns === 3);
  await window.click("Agent actions");
  await window.click("Make it the default");
  await until(async () => (await computer.json("agent", "show", "Editor")).is_default);

  model.will(say("Shorter."));
  await window.click("New thread");
  await window.sees("Tightens text");
  await window.send("Fix this");
  await window.sees("Shorter.");
  const { body } = model.calls[0];
  assert.deepEqual(
    [model.prompt()[0], body.model, body.temperature, body.reasoning_effort, body.tools[0].function.name],
    ["system: Cut every needless word.", "other-model", 0.25, "low", "current_time"],
  );
  assert.equal((await computer.json("agent", "show", "Editor")).colour, "plum");
});

test("editing or deleting an agent does not change what its threads show", async (t) => {
  const before = async (computer) =>
    void (await computer.bobbin("agent", "add", "Other", "--provider", "local", "--model", "m"));
  const { computer, model, window } = await readyWindow(t, { before });
  model.will(say("From the old one."), say("From the other."));
  await window.send("Hello");
  await window.sees("From the old one.");
  const shown = await window.texts(".byline");

  await window.click("Agents");
  await window.fill("Name", "Renamed");
  await window.sees("Saved", "header");
  await until(async () => (await computer.json("agent", "list"))[0].name === "Renamed");
  await computer.bobbin("agent", "edit", "Renamed", "--instructions", "Set in the terminal.");
  await eventually(async () => assert.equal(await window.value("Instructions"), "Set in the terminal."));
  await window.click("Agent actions");
  await window.click("Delete…");
  await window.click("Delete");
  await window.sees("Other", "h1");

  await window.click("Hello");
  await window.sees("From the old one.");
  assert.deepEqual(await window.texts(".byline"), shown);
  await window.type("Message", "Who is there?", Key.ENTER);
  await window.sees("From the other.");
  assert.match((await window.texts(".byline"))[1], /^Other/);
});
