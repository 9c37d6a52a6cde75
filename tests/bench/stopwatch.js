// Times what a user waits for in the window, by the page's own clock, so that WebDriver's delays are in no figure.

import { setTimeout as sleep } from "node:timers/promises";
import { medians } from "./sampling.js";
import { inPage } from "./windows.js";

/** Longer than WebDriver's own half minute, which work that blocks the page would overrun. */
const PATIENCE = 120_000;

/** Runs in the page. Notes the first input, and each frame until a little after `selector` is painted with `text`. */
function watch({ frame, painted }, selector, text) {
  const FRAMES_AFTER = 6;
  const isShown = () => [...document.querySelectorAll(selector)].some((one) => !text || one.textContent.includes(text));
  const [frames, inputs] = [[], new AbortController()];
  let inputAt, shownAt;
  for (const type of ["click", "keydown", "input", "change"])
    addEventListener(type, () => (inputAt ??= Date.now()), { capture: true, signal: inputs.signal });
  window.watching = (async () => {
    for (let left = FRAMES_AFTER; left > 0; left -= shownAt ? 1 : 0) {
      await frame();
      frames.push(Date.now());
      if (inputAt && !shownAt && isShown()) shownAt = await painted();
    }
    inputs.abort();
    return { inputAt, shownAt, frames };
  })();
}

/**
 * From the first input of `act` until a match of `selector` is painted with `text`: the `ms` that it took, and the
 * longest frame `gap` meanwhile. If the wait begins later than that input, `act` returns when.
 */
export async function timed(window, act, selector, text = "") {
  await window.driver.manage().setTimeouts({ script: PATIENCE });
  await inPage(window, watch, selector, text);
  const beganAt = await act();
  const { inputAt, shownAt, frames } = await window
    .script(() => globalThis.watching)
    .catch(async (cause) => {
      throw new Error(`No ${selector} came with "${text}". The window shows:\n${await window.texts("body")}`, {
        cause,
      });
    });
  const start = typeof beganAt === "number" ? beganAt : inputAt;
  const times = [start, ...frames.filter((time) => time > start)];
  return { ms: shownAt - start, gap: Math.max(...times.slice(1).map((time, index) => time - times[index])) };
}

export const timedClick = (window, name, ...shown) => timed(window, () => window.click(name), ...shown);

/** The field's whole text is replaced in one input, so that no half-typed word is what gets timed. */
export async function timedEntry(window, name, entry, ...shown) {
  const enter = (field, entry) => (field.focus(), field.select(), document.execCommand("insertText", false, entry));
  const field = await window.field(name);
  return timed(window, () => window.script(enter, field, entry), ...shown);
}

/** Takes the named measurements in order, three times over, and returns their medians by name. */
export async function inRounds(measurements) {
  // The pause is for what the one before has left to load.
  const rested = Object.values(measurements).map((measure) => () => sleep(100).then(measure));
  const results = await medians({ repeats: 3 }, rested);
  return Object.fromEntries(Object.keys(measurements).map((name, index) => [name, results[index]]));
}

/** Marks the time of work that has to grow with its input. */
export const growing = async (time) => ({ ...(await time), grows: true });
