import assert from "node:assert/strict";
import { test } from "node:test";
import { addThread } from "../support/history.js";
import { finish, forever, gate, say, stream, text } from "../support/model-server.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow } from "../support/window.js";

const QUEUE = "[aria-label='Queued messages']";

test("Enter sends, but not with Shift, and not when it confirms an input method's text", async (t) => {
  const { model, window } = await readyWindow(t);
  model.will(say("Got it."));
  const box = await window.field("Message");
  assert.ok(await window.script((box) => box === document.activeElement && box.spellcheck, box));
  await window.press(Key.ENTER, "first");
  await window.chord(Key.SHIFT, Key.ENTER);
  await window.press("second");
  const confirming = { key: "Enter", keyCode: 229, isComposing: false, bubbles: true };
  await window.script((box, key) => box.dispatchEvent(new KeyboardEvent("keydown", key)), box, confirming);
  await window.press(" line");
  assert.equal(await window.value("Message"), "first\nsecond line");

  await window.press(Key.ENTER);
  await window.sees("Got it.");
  assert.deepEqual(
    model.calls.map((_, index) => model.prompt(index)),
    [["user: first\nsecond line"]],
  );
  assert.equal(await window.value("Message"), "");
});

test("each thread keeps its own draft", async (t) => {
  const before = (computer) => ["Apples", "Pears"].forEach((title) => addThread(computer, { title, messages: 2 }));
  const { window } = await readyWindow(t, { before });
  for (const place of ["New thread", "Apples", "Pears"]) {
    await window.click(place);
    if (place !== "New thread") await window.sees(place, "h1");
    await window.type("Message", `About ${place}`);
  }
  await window.reload();
  for (const place of ["Apples", "New thread", "Pears"]) {
    await window.click(place);
    await eventually(async () => assert.equal(await window.value("Message"), `About ${place}`));
  }
});

test("what is sent during an answer is queued, can be edited or taken back, and follows in order", async (t) => {
  const { model, window } = await readyWindow(t);
  const first = gate();
  model.will(stream(text("One. "), first, finish()), say("Two."), say("Three."));
  await window.send("first");
  await window.sees("One.");
  for (const queued of ["second", "thrid", "regretted"]) {
    await window.send(queued);
    await window.sees(queued, QUEUE);
  }
  await window.click("Take back");
  await eventually(async () => assert.equal(await window.value("Message"), "regretted"));
  await until(async () => !(await window.shows("regretted", QUEUE)));
  await window.click("Edit");
  await window.fill("Queued message", "third");
  await window.press(Key.ENTER);
  await window.sees("third", QUEUE);
  assert.equal(model.calls.length, 1);

  first.open();
  await window.sees("Three.");
  assert.deepEqual(
    model.prompt().filter((line) => line.startsWith("user")),
    ["user: first", "user: second", "user: third"],
  );
  assert.deepEqual(await window.texts(QUEUE), []);
});

test("after Stop, the queue waits for the user", async (t) => {
  const { model, window } = await readyWindow(t);
  model.will(stream(text("Going. "), forever), say("Later."));
  await window.send("first");
  await window.sees("Going.");
  await window.send("second");
  await window.sees("second", QUEUE);
  await window.click("Stop");
  await window.sees("Not sent", QUEUE);
  assert.equal(model.calls.length, 1);
  await window.click("Send now");
  await window.sees("Later.");
});

test("the agent and the model stick to the thread, and models can be searched, starred or typed", async (t) => {
  const before = async (computer, model) => {
    model.models = Array.from({ length: 150 }, (_, index) => ({ id: `maker/model-${index}`, context_length: 32_000 }));
    await computer.bobbin(
      "agent",
      "add",
      "Poet",
      "--provider",
      "local",
      "--model",
      "verse",
      "--instructions",
      "Rhyme.",
    );
  };
  const { computer, model, window } = await readyWindow(t, { before });
  model.otherwise = say("Done.");
  await window.click("Agent: Helper");
  await window.click("Poet");
  await window.click("Model: verse");
  await window.sees("32k context", "[role=option]");
  assert.ok((await window.texts("[role=option]")).length < 40);
  await window.type("Search models", "MODEL 137");
  await window.sees("maker/model-137", "[role=option]");
  await window.chord(Key.CONTROL, "d");
  await until(async () => (await computer.json("settings")).favourite_models.length === 1);
  await window.fill("Search models", "");
  await eventually(async () => assert.match((await window.texts("[role=option]"))[0], /^maker\/model-137/));
  await window.press(Key.ENTER);
  await window.send("Write");
  await window.sees("Done.");
  assert.deepEqual([model.calls[0].body.model, model.prompt()[0]], ["maker/model-137", "system: Rhyme."]);

  await window.click("New thread");
  await window.find("button", "Agent: Helper");
  await window.click("Write");
  await window.click("Model: maker/model-137");
  await window.type("Search models", "my-own-name", Key.ENTER);
  await window.find("button", "Model: my-own-name");
  await window.send("More");
  await eventually(() =>
    assert.deepEqual([model.calls[1].body.model, model.prompt()[0]], ["my-own-name", "system: Rhyme."]),
  );
});

test("a paste of 20,000 lines becomes an attachment, and a shorter one is folded in the thread", async (t) => {
  const { computer, model, window } = await readyWindow(t, { agent: ["--context-window", "1000000"] });
  const lines = Array.from({ length: 20_000 }, (_, index) => `line ${index} of the log`).join("\n");
  const paste = async (text) => {
    const options = { env: computer.env, stdio: ["pipe", "ignore", "ignore"] };
    computer.scope.spawn("xclip", ["-quiet", "-selection", "clipboard"], options).stdin.end(text);
    await until(() => window.clipboard() === text);
    await window.chord(Key.CONTROL, "v");
  };
  model.will(say("A long log."));
  await window.type("Message", "Log: ");
  await paste(lines);
  await window.sees("Pasted text.txt");
  await paste(lines.slice(0, 9000));
  await until(async () => (await window.value("Message")).length === 9005);
  await window.press(Key.ENTER);

  await window.sees("A long log.");
  assert.ok(
    model
      .prompt()
      .at(-1)
      .startsWith(`user: Log: ${lines.slice(0, 9000)}\n\n<attachment name="Pasted text.txt">`),
  );
  assert.equal(computer.sql("SELECT size FROM files"), `${lines.length}`);
  await window.sees("Show more", "article");
  assert.ok(!(await window.shows("line 100 of")));
});

test("Ctrl-Z takes typing back, until the message is sent", async (t) => {
  const { model, window } = await readyWindow(t);
  model.will(say("One."), say("Two."));
  await window.send("First");
  await window.sees("One.");
  await window.type("Message", "Second");
  await window.chord(Key.CONTROL, "z");
  assert.equal(await window.value("Message"), "");
  await window.chord(Key.CONTROL, "y");
  assert.equal(await window.value("Message"), "Second");
  await window.press(Key.ENTER);
  await window.sees("Two.");
  await until(() => window.script(() => !document.queryCommandEnabled("undo")), "the typing to be forgotten");
});
