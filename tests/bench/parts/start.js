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

function listsPainted() {
  const [mark] = performance.getEntriesByName("lists painted");
  return mark && Date.now() - performance.now() + mark.startTime;
}

/** Bobbin's first paint has the composer. The page marks the end of the next, which has the messages. */
async function untilUsable(window) {
  const composer = await untilPaint(window);
  const messages = (await until(() => window.script(listsPainted), "the messages")) - window.launchedAt;
  await window.sees("Message 99999.");
  await window.press("k");
  assert.match(await window.value("Message"), /k/);
  await window.fill("Message", "");
  return { composer, messages };
}

async function untilPaint(window) {
  return (await until(() => window.script(firstPaint), "the first paint")) - window.launchedAt;
}

export async function measure(part) {
  const { computer, inBobbin, inBare } = await desktop(part);
  const thread = addThread(computer, { title: "Long", messages: 100_000 });
  const [figure, bare] = await medians({ repeats: 21, warmUps: 1 }, [
    () => inBobbin(["--thread", thread], untilUsable),
    () => inBare(untilPaint),
  ]);
  const row = { unit: "ms", baseline: [BARE, bare] };
  return [
    {
      work: "Start until the composer takes keys, in a thread of 100,000",
      figure: figure.composer,
      ...row,
      target: atMost(1.3),
    },
    { work: "… until its messages show", figure: figure.messages, ...row },
  ];
}
