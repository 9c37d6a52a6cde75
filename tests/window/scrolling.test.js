import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { addThread } from "../support/history.js";
import { finish, gate, say, stream, text } from "../support/model-server.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow } from "../support/window.js";

const paragraphs = (from, to) =>
  Array.from({ length: to - from }, (_, index) =>
    text(`Paragraph ${from + index} says **something** at length.\n\n`),
  ).join("");

/** Runs in the page. */
function position() {
  const scroller = document.querySelector("[aria-label=Messages]");
  const depths = [...scroller.querySelectorAll("article")].map((row) => Number(row.dataset.depth));
  return { top: scroller.scrollTop, below: scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight, depths };
}

/** Runs in the page: scrolls a step at a time, and returns by how much any step moved the text more or less than asked. */
async function scrollAndWatch(step, steps) {
  const scroller = document.querySelector("[aria-label=Messages]");
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  let worst = 0;
  for (let done = 0; done < steps;) {
    const room = step < 0 ? scroller.scrollTop : scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
    const asked = room > Math.abs(step) ? step : 0;
    const row = [...scroller.querySelectorAll("article")].find((row) => row.getBoundingClientRect().top > 200);
    const before = row.getBoundingClientRect().top;
    scroller.scrollTop += asked;
    await frame();
    await frame();
    worst = Math.max(worst, Math.abs(row.getBoundingClientRect().top - before + asked));
    if (asked) done++;
  }
  // Rows are not whole pixels high, but the scroll position is.
  return worst > 1.5 ? worst : 0;
}

test("a thread of 100,000 messages opens at its end, and slides a few dozen under the reader without a jump", async (t) => {
  const before = (computer) => ["--thread", addThread(computer, { title: "Huge", messages: 100_000 })];
  const { model, window } = await readyWindow(t, { before, agent: ["--last-messages", "4"] });
  await window.sees("Message 99999.");
  assert.ok((await window.script(position)).below < 2);

  assert.equal(await window.script(scrollAndWatch, -500, 50), 0);
  const { depths } = await window.script(position);
  assert.ok(depths.length < 100 && depths.at(-1) < 99_950, `${depths.length} messages, up to ${depths.at(-1)}`);
  assert.deepEqual(
    depths,
    depths.map((_, index) => depths[0] + index),
  );
  assert.equal(await window.script(scrollAndWatch, 500, 25), 0);

  await window.script(() => document.querySelector("[aria-label=Messages]").focus());
  await window.press(Key.HOME);
  await window.sees("Message 0.");
  assert.equal((await window.script(position)).top, 0);

  model.will(say("Still quick."));
  await window.send("One more");
  await window.sees("Still quick.");
  await eventually(async () => assert.ok((await window.script(position)).below < 2));
  await window.sees("The model sees only what follows", "[data-depth='99998']");
});

test("selected messages stay while the reader scrolls far from them", async (t) => {
  const before = (computer) => ["--thread", addThread(computer, { title: "Long", messages: 1000 })];
  const { window } = await readyWindow(t, { before });
  await window.sees("Message 999.");
  await window.script(() => getSelection().selectAllChildren(document.querySelector("[data-depth='999'] strong")));
  await window.script(scrollAndWatch, -700, 25);
  assert.equal(await window.script(() => String(getSelection())), "matter");
});

/** On the screen, after any scrolling. `scrollTop` itself changes if the question above loads late. */
function placeOfAnswer(scrollTop) {
  if (scrollTop) document.querySelector("[aria-label=Messages]").scrollTop = scrollTop;
  return document.querySelector(".markdown p").getBoundingClientRect().top;
}

test("an answer is followed only from the bottom, and position and selection hold through its end", async (t) => {
  const { model, window } = await readyWindow(t);
  const [second, third, last] = [gate(), gate(), gate()];
  model.will(stream(paragraphs(0, 60), second, paragraphs(60, 90), third, paragraphs(90, 120), last, finish()));
  await window.send("Write a lot");
  await window.sees("Paragraph 59");
  await eventually(async () => assert.ok((await window.script(position)).below < 2));

  const place = await window.script(placeOfAnswer, 300);
  await window.find("button", "Go to the end");
  second.open();
  await window.sees("Paragraph 89");
  assert.ok(Math.abs((await window.script(placeOfAnswer)) - place) <= 1);

  await window.click("Go to the end");
  await eventually(async () => assert.ok((await window.script(position)).below < 2));
  await window.script(async () => {
    getSelection().selectAllChildren([...document.querySelectorAll(".markdown p")].at(-1));
    await new Promise((resolve) => document.addEventListener("selectionchange", resolve, { once: true }));
  });
  const { top } = await window.script(position);
  third.open();
  await window.sees("Paragraph 119");
  last.open();
  await until(async () => !(await window.has("Stop")));
  assert.equal((await window.script(position)).top, top);
  assert.equal(await window.script(() => String(getSelection()).trim()), "Paragraph 89 says something at length.");
});

test("a reader who has scrolled up, and selected nothing, stays there when the answer ends", async (t) => {
  const { model, window } = await readyWindow(t);
  const ending = gate();
  model.will(stream(paragraphs(0, 60), ending, paragraphs(60, 70), finish()));
  await window.send("Write a lot");
  await window.sees("Paragraph 59");
  await eventually(async () => assert.ok((await window.script(position)).below < 2));
  const place = await window.script(placeOfAnswer, 300);
  await window.find("button", "Go to the end");
  ending.open();
  await window.sees("Paragraph 69", "[data-status=completed]");
  await until(async () => !(await window.has("Stop")));
  assert.ok(Math.abs((await window.script(placeOfAnswer)) - place) <= 1);
});

test("20,000 deltas without a pause leave the window able to type and to stop", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  const flood = Array.from({ length: 20_000 }, (_, index) => text(index % 40 === 39 ? ".\n\n" : "abc ")).join("");
  // It never lets up, so a window that answers only once the deltas pause does not pass.
  const more = async (response) => {
    while (!response.destroyed) await sleep(10, response.write(text("abc ").repeat(20) + text(".\n\n")));
  };
  model.will(stream(flood, text("Twenty thousand. "), more));
  await window.send("Flood me");
  await window.sees("abc abc");
  await window.type("Message", "still typing");
  await window.sees("Twenty thousand.");
  await window.click("Stop");
  await until(() => model.calls[0].closed);
  await window.sees("You stopped this answer.");
  assert.equal(await window.value("Message"), "still typing");
  const words = (text) => text.split(/\s+/).filter(Boolean);
  assert.deepEqual(
    words((await window.texts(".markdown"))[0]),
    words((await computer.newestThread()).messages[1].text),
  );
});
