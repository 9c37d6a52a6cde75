import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { finish, gate, stream, text } from "../../support/model-server.js";
import { until } from "../../support/wait.js";
import { END, longAnswer, MIDWAY } from "../answers.js";
import { atMost } from "../report.js";
import { median, medians, percentile } from "../sampling.js";
import { BARE, desktop, inPage } from "../windows.js";

export const title = "The long answer at 500 deltas a second";

const DELTAS_A_MS = 0.5;
/** The end of the answer, where the page is largest, is paced and measured. What comes before is sent at once. */
const PACED = 1500;
const SETTLING = 500;
const SHAPES = [
  { shape: "mixed", name: "Headings, lists, code and tables", target: atMost(1.25) },
  { shape: "code", name: "One code block of 5,000 lines", target: atMost(2) },
  { shape: "table", name: "One table of 1,000 rows", target: atMost(2) },
  { shape: "paragraph", name: "One paragraph", target: atMost(2) },
];

/** Notes each frame until `mark` is painted, and leaves the promise of that in `window.recording`. */
function recordUntil({ frame, painted }, selector, mark) {
  // Only the last few nodes are read: reading the whole text would slow the frames that are being measured.
  function hasArrived(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    let node = walker.lastChild();
    for (let read = 0; node && read < 8; read++, node = walker.previousNode())
      if (node.data.includes(mark)) return true;
    return false;
  }
  window.recording = (async () => {
    const frames = [];
    do {
      await frame();
      frames.push(performance.now());
    } while (!hasArrived(document.querySelector(selector)));
    return { shownAt: await painted(), gaps: frames.slice(1).map((time, index) => time - frames[index]) };
  })();
}

/** The bare window's stream: on each frame it appends the deltas that are due as plain text, a block for each line. */
async function appendPlainText({ frame }, deltas, deltasAMs) {
  const started = performance.now();
  for (let sent = 0; sent < deltas.length;) {
    await frame();
    const due = Math.ceil((performance.now() - started) * deltasAMs);
    const [first, ...lines] = deltas.slice(sent, due).join("").split("\n");
    document.body.lastElementChild.append(first);
    for (const line of lines) document.body.appendChild(document.createElement("div")).append(line);
    scrollTo(0, document.body.scrollHeight);
    sent = due;
  }
}

export async function streamInBare(window) {
  const [head, tail] = longAnswer("mixed", PACED);
  await inPage(window, appendPlainText, head, head.length);
  await sleep(SETTLING);
  await inPage(window, recordUntil, "body", END);
  await inPage(window, appendPlainText, tail, DELTAS_A_MS);
  const { gaps } = await window.script(() => globalThis.recording);
  return { p95: percentile(gaps, 95), longest: Math.max(...gaps), frame: median(gaps) };
}

/** Writes each delta when it is due, however far behind the reader is. Returns the time of the last. */
async function pace(response, deltas) {
  const started = performance.now();
  for (const [index, delta] of deltas.entries()) {
    const wait = started + index / DELTAS_A_MS - performance.now();
    if (wait > 0) await sleep(wait);
    response.write(text(delta));
  }
  return Date.now();
}

/** Shows a new thread's answer up to its paced end, which waits for `recording` and then sets `sentAt`. */
async function beginAnswer(window, model, shape, recording) {
  const [head, tail] = longAnswer(shape, PACED);
  const answer = {};
  const paced = async (response) => (answer.sentAt = await pace(response, tail));
  model.will(stream(head.map(text).join(""), recording, paced, finish()));
  await window.click("New thread");
  await window.sees("Write a message to start a thread.");
  await window.send("Tell me all about weaving.");
  const hasHead = (mark) => document.querySelector(".markdown")?.textContent.includes(mark);
  await until(() => window.script(hasHead, MIDWAY), "the start of the answer");
  return answer;
}

/** Streams each shape in a thread of its own, all at once. The last is on show. `meanwhile` starts with the pacing. */
export async function streamInBobbin(window, model, shapes, meanwhile) {
  const recording = gate();
  let shown;
  for (const shape of shapes) shown = await beginAnswer(window, model, shape, recording);
  await sleep(SETTLING);

  await inPage(window, recordUntil, ".markdown", END);
  recording.open();
  const [{ gaps, shownAt }] = await Promise.all([window.script(() => globalThis.recording), meanwhile?.()]);
  await window.sees("Helper", 'article[data-status="completed"]');
  assert.ok(!(await window.has("Go to the end")), "the view followed the answer");
  return { p95: percentile(gaps, 95), longest: Math.max(...gaps), lag: shownAt - shown.sentAt };
}

export async function measure(part) {
  const { model, inBobbin, inBare } = await desktop(part);
  const [bare, ...shapes] = await medians({ repeats: 3 }, [
    () => inBare(streamInBare),
    ...SHAPES.map(
      ({ shape }) =>
        () =>
          inBobbin([], (window) => streamInBobbin(window, model, [shape])),
    ),
  ]);
  return SHAPES.flatMap(({ name, target }, index) => {
    const { p95, longest, lag } = shapes[index];
    return [
      { work: `${name}: p95 frame gap`, figure: p95, baseline: [BARE, bare.p95], target },
      { work: "… longest frame gap", figure: longest, baseline: [BARE, bare.longest] },
      { work: "… last delta to screen", figure: lag, baseline: ["a bare frame", bare.frame], target: atMost(3) },
    ].map((row) => ({ ...row, unit: "ms" }));
  });
}
