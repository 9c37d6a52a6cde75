import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { addEmptyThreads, addThread } from "../support/history.js";
import { forever, say, stream, text } from "../support/model-server.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow } from "../support/window.js";

const DAY = 24 * 60 * 60 * 1000;

/** The sidebar's headings and titles, from the top. */
function lines(window) {
  return window.script(() =>
    [...document.querySelectorAll("[aria-label=Threads] :is(h2, [data-thread])")]
      .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
      .map((line) => line.textContent.trim()),
  );
}

test("threads are grouped by date, and can be renamed and pinned", async (t) => {
  const before = (computer) => {
    const ages = { Fresh: 0, Stale: 1, Week: 4, Month: 20 };
    for (const [title, days] of Object.entries(ages))
      addThread(computer, { title, messages: 2, updatedAt: Date.now() - days * DAY });
    addThread(computer, { title: "Ancient", messages: 2, updatedAt: Date.UTC(2020, 2, 15) });
  };
  const { computer, window } = await readyWindow(t, { before });
  const older = ["Previous 7 days", "Week", "Previous 30 days", "Month", "March 2020", "Ancient"];
  await eventually(async () =>
    assert.deepEqual(await lines(window), ["Today", "Fresh", "Yesterday", "Stale", ...older]),
  );

  await window.click("Actions for Stale");
  await window.click("Pin");
  await window.sees("Pinned");
  await window.click("Actions for Fresh");
  await window.click("Rename");
  await window.field("Title");
  await window.press("Renamed", Key.ENTER);
  await eventually(async () =>
    assert.deepEqual(await lines(window), ["Pinned", "Stale", "Today", "Renamed", ...older]),
  );
  assert.equal((await computer.json("thread", "list"))[0].title, "Renamed");
});

test("a sidebar of 20,000 threads draws a screenful, and loads more as it scrolls", async (t) => {
  const { window } = await readyWindow(t, { before: (computer) => addEmptyThreads(computer, 20_000, 1000) });
  await window.sees("Old 1", "nav");
  await until(async () => {
    await window.script(() => document.querySelector("[aria-label=Threads]").scrollBy(0, 3000));
    return (await lines(window)).some((line) => Number(line.slice(4)) > 400);
  });
  assert.ok((await lines(window)).length < 150);
});

test("a thread is titled from its first message at once, and by the model only if the setting is on", async (t) => {
  const { model, window } = await readyWindow(t);
  model.will(say("No title."), say("An answer."), say('"Trip to Lisbon"'));
  await window.send("## Plan three days");
  await window.sees("No title.");
  assert.deepEqual(await window.texts("h1"), ["Plan three days"]);

  await window.click("Settings");
  await window.click("Let the model title new threads one small extra call");
  await window.click("New thread");
  await window.send("Plan four days");
  await window.sees("Trip to Lisbon", "h1");
  assert.deepEqual(await lines(window), ["Today", "Trip to Lisbon", "Plan three days"]);
  assert.equal(model.calls.length, 3);
});

test("a thread is exported as Markdown to the file that the user names", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  model.will(say("A **spool** for thread."));
  await window.send("What is a bobbin?");
  await window.sees("A spool for thread.");
  await until(async () => !(await window.has("Stop")));
  await window.click("Export");
  await window.click("Save as…");
  await window.answerDialog("Export", () => window.shows("Exported"));
  const exported = readFileSync(join(computer.userHome, "What is a bobbin.md"), "utf8");
  assert.match(exported, /^# What is a bobbin\?\n[^]*## You\n[^]*## Helper\n[^]*A \*\*spool\*\* for thread\./);
});

test("deleting stops the run and can be undone, and deleting forever leaves no byte", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  model.will(stream(text("The quokkasecret is out. "), forever));
  await window.send("Tell the wombatsecret");
  await window.sees("The quokkasecret is out.");
  const remove = async () => {
    await window.click("Thread actions");
    await window.click("Delete");
    await window.sees("Moved to the trash");
    await eventually(async () => assert.deepEqual(await lines(window), []));
  };
  await remove();
  await until(() => model.calls[0].closed);
  await window.click("Undo");
  await window.sees("The quokkasecret is out.");

  await remove();
  assert.notDeepEqual(computer.filesHolding("quokkasecret"), []);
  await window.click("History");
  await window.click("Trash");
  await window.click("Select Tell the wombatsecret");
  await window.click("Delete forever…");
  await window.sees("Tell the wombatsecret", "dialog");
  await window.click("Delete forever");
  await until(async () => (await window.texts("dialog")).length === 0);
  await window.sees("Empty.", "main");
  assert.deepEqual([...computer.filesHolding("quokkasecret"), ...computer.filesHolding("wombatsecret")], []);
});
