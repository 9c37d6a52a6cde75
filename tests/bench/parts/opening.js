import { setTimeout as sleep } from "node:timers/promises";
import { addThread } from "../../support/history.js";
import { atMost, within } from "../report.js";
import { medians } from "../sampling.js";
import { desktop, inPage } from "../windows.js";

export const title = "Opening a thread";

const LENGTHS = [100, 1000, 10_000, 100_000];

async function clickToPaint({ frame, painted }, row, last) {
  const isShown = () => {
    const message = document.querySelector(`article[data-depth="${last}"]`);
    return message?.textContent.includes(`Message ${last}.`) && message.getBoundingClientRect().top < innerHeight;
  };
  const clicked = Date.now();
  row.click();
  for (;;) {
    await frame();
    // The list moves to its end within the frame, after this callback.
    const wasThere = document.querySelector(`article[data-depth="${last}"]`);
    const time = await painted();
    if (wasThere && isShown()) return time - clicked;
  }
}

export async function measure(part) {
  const { computer, inBobbin } = await desktop(part);
  const titles = LENGTHS.map((messages) => `${messages.toLocaleString("en")} messages`);
  LENGTHS.forEach((messages, index) => addThread(computer, { title: titles[index], messages }));

  const times = await inBobbin([], (window) => {
    const open = (messages, index) => async () => {
      // Until the thread before has loaded what lies above its first screen.
      await sleep(150);
      return inPage(window, clickToPaint, await window.find("[data-thread]", titles[index]), messages - 1);
    };
    return medians({ repeats: 11, warmUps: 1 }, LENGTHS.map(open));
  });
  const rows = times.map((figure, index) => ({ work: `Click to paint, ${titles[index]}`, unit: "ms", figure }));
  return [
    ...rows.map((row) => ({ ...row, target: within(100) })),
    { ...rows.at(-1), baseline: [titles[0], times[0]], target: atMost(1.2) },
  ];
}
