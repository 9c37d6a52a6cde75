import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../support/wait.js";
import { addVariedThread } from "../prose.js";
import { atMost } from "../report.js";
import { medians, percentile } from "../sampling.js";
import { scroll } from "../scrolling.js";
import { BARE, desktop, inPage } from "../windows.js";
import { streamInBare, streamInBobbin } from "./streaming.js";

export const title = "A busy window";

const MESSAGES = 100_000;
const FOUR = Array(4).fill("mixed");
/** Typing it lasts almost as long as the paced end of the answer. */
const TYPED = "and the warp, or 12 threads";
/** xdotool takes half of this for a key, so these are ten a second. */
const KEY_DELAY = 200;
const LATEST_KEY = 5000;
const NONE = { text: "none", holds: (figure) => figure === 0 };

const times = (count, step) => Array(count).fill(step);
/** Each begins at the end of the thread. */
const SCROLLS = {
  "Scrolling a quarter of a screen a frame": [...times(150, -0.25), ...times(100, 0.25)],
  "Scrolling a screen a frame": [...times(100, -1), ...times(20, 1)],
  "Jumps between the ends": times(4, ["Home", ...times(14, 0), "End", ...times(14, 0)]).flat(),
};

/** Leaves in `window.echoes` how long each key took from its event to the end of the frame after it. */
function recordEchoes({ frame, painted }) {
  window.echoes = [];
  addEventListener("keydown", async ({ timeStamp }) => {
    await frame();
    await painted();
    window.echoes.push(performance.now() - timeStamp);
  });
}

/** The keys come from the X server at their own pace. WebDriver would wait for the page to take each. */
async function typeWhileStreaming(window, model) {
  const { scope, env } = window.computer;
  window.xdotool("windowfocus", "--sync", window.id);
  async function type() {
    const typist = scope.spawn("xdotool", ["type", "--delay", `${KEY_DELAY}`, TYPED], { env });
    assert.deepEqual(await once(typist, "exit"), [0, null]);
  }
  await inPage(window, recordEchoes);
  const frames = await streamInBobbin(window, model, FOUR, type);
  // A key that is only late is not lost.
  await until(async () => (await window.value("Message")) === TYPED, "the last key", LATEST_KEY).catch(() => {});
  const echoes = await window.script((count) => globalThis.echoes.slice(-count), TYPED.length);
  const arrived = await window.value("Message");
  await window.fill("Message", "");
  const lost = TYPED.length - arrived.length;
  if (lost === 0) assert.equal(arrived, TYPED);
  return { ...frames, lost, echo: percentile(echoes, 95) };
}

async function scrollings(window) {
  await window.sees(`Message ${MESSAGES - 1}.`);
  const results = {};
  for (const [name, steps] of Object.entries(SCROLLS)) {
    await sleep(300);
    results[name] = await scroll(window, steps);
    await scroll(window, ["End", ...times(10, 0)]);
  }
  return results;
}

export async function measure(part) {
  const { computer, model, inBobbin, inBare } = await desktop(part);
  const [bare, four, typing] = await medians({ repeats: 3 }, [
    () => inBare(streamInBare),
    () => inBobbin([], (window) => streamInBobbin(window, model, FOUR)),
    () => inBobbin([], (window) => typeWhileStreaming(window, model)),
  ]);
  const thread = addVariedThread(computer, { title: "Long", messages: MESSAGES });
  const scrolled = await inBobbin(["--thread", thread], scrollings);

  const gapRows = (name, { p95, longest }) => [
    { work: `${name}: p95 frame gap`, unit: "ms", figure: p95, baseline: [BARE, bare.p95], target: atMost(2) },
    { work: "… longest frame gap", unit: "ms", figure: longest, baseline: [BARE, bare.longest] },
  ];
  return [
    ...gapRows("The long answer in four threads", four),
    { work: "… last delta to screen", unit: "ms", figure: four.lag, baseline: ["a bare frame", bare.frame] },
    ...gapRows("The same, while typing", typing),
    { work: "… p95 key to screen", unit: "ms", figure: typing.echo, baseline: ["a bare frame", bare.frame] },
    { work: "… lost", unit: "keys", figure: typing.lost, target: NONE },
    ...Object.entries(scrolled).flatMap(([name, result]) => [
      ...gapRows(name, result),
      { work: "… with a blank stretch", unit: "frames", figure: result.blank, target: NONE },
      { work: "… moved other than as scrolled", unit: "frames", figure: result.jumped, target: NONE },
      ...(SCROLLS[name].includes("End")
        ? []
        : [{ work: "… waiting for messages", unit: "frames", figure: result.held }]),
    ]),
  ];
}
