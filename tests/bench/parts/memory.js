import { setTimeout as sleep } from "node:timers/promises";
import { addThread } from "../../support/history.js";
import { atMost } from "../report.js";
import { medians } from "../sampling.js";
import { cpuOf, memoryOf } from "../usage.js";
import { BARE, desktop, inPage } from "../windows.js";

export const title = "Memory and idling";

const MESSAGES = 100_000;
const SCROLLED = 5000;
/** WebDriver gives up on a script after half a minute. */
const SCROLLED_AT_ONCE = 500;
/** Until the threads that started the window have ended. */
const SETTLING = 13_000;
const IDLE_SECONDS = 10;

/** Goes up a screen each frame, until the message at that depth has been reached. */
async function scrollUpTo({ frame }, depth) {
  const scroller = document.querySelector('[aria-label="Messages"]');
  while (Number(scroller.querySelector("article").dataset.depth) > depth) {
    scroller.scrollTop -= scroller.clientHeight;
    await frame();
  }
}

async function atRest(window) {
  await sleep(SETTLING);
  return { cpu: await cpuOf(window, IDLE_SECONDS), memory: memoryOf(window) };
}

async function openAndScroll(window) {
  await window.sees(`Message ${MESSAGES - 1}.`);
  const open = await atRest(window);
  for (let scrolled = SCROLLED_AT_ONCE; scrolled <= SCROLLED; scrolled += SCROLLED_AT_ONCE) {
    await inPage(window, scrollUpTo, MESSAGES - scrolled);
  }
  return { ...open, scrolled: memoryOf(window) };
}

export async function measure(part) {
  const { computer, inBobbin, inBare } = await desktop(part);
  const thread = addThread(computer, { title: "Long", messages: MESSAGES });
  const [bobbin, bare] = await medians({ repeats: 3 }, [
    () => inBobbin(["--thread", thread], openAndScroll),
    () => inBare(atRest),
  ]);
  const memory = { unit: "MB", baseline: [BARE, bare.memory], target: atMost(1.4) };
  return [
    { work: "Memory, a thread of 100,000 open", figure: bobbin.memory, ...memory },
    { work: "Memory, after scrolling through 5,000", figure: bobbin.scrolled, ...memory },
    { work: "CPU while idle", unit: "ms/s", figure: bobbin.cpu, baseline: [BARE, bare.cpu], target: atMost(1) },
  ];
}
