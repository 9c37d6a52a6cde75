import assert from "node:assert/strict";
import { addThread } from "../../support/history.js";
import { until } from "../../support/wait.js";
import { atMost } from "../report.js";
import { medians } from "../sampling.js";
import { BARE, desktop } from "../windows.js";

export const title = "Start";

/** From the page's own record, so that WebDriver's delay is in neither figure. */
function firstPaint() {
  const [paint] = performance.getEntriesByName("first-contentful-paint");
  return paint && Date.now() - performance.now() + paint.startTime;
}

/** Bobbin's page is empty until it has its thread and its composer, so its first paint shows both. */
async function untilComposer(window) {
  const ready = await untilPaint(window);
  await window.press("k");
  assert.match(await window.value("Message"), /k/);
  await window.fill("Message", "");
  return ready;
}

async function untilPaint(window) {
  return (await until(() => window.script(firstPaint), "the first paint")) - window.launchedAt;
}

export async function measure(part) {
  const { computer, inBobbin, inBare } = await desktop(part);
  const thread = addThread(computer, { title: "Long", messages: 100_000 });
  const [figure, bare] = await medians({ repeats: 7, warmUps: 1 }, [
    () => inBobbin(["--thread", thread], untilComposer),
    () => inBare(untilPaint),
  ]);
  const work = "Start until the composer takes keys, in a thread of 100,000";
  return [{ work, unit: "ms", figure, baseline: [BARE, bare], target: atMost(1.3) }];
}
