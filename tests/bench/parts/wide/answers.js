// A thread of long answers, which the list cannot load a screenful at a time.

import { addVariedThread } from "../../prose.js";
import { growing, inRounds, timedClick } from "../../stopwatch.js";
import { desktop } from "../../windows.js";

export const unit = "characters each";
export const sizes = [4000, 40_000];

const MESSAGES = 60;

export async function measure(part, length) {
  const { computer, inBobbin } = await desktop(part);
  addVariedThread(computer, { title: "Essays", messages: MESSAGES, length });
  return inBobbin([], (window) =>
    inRounds({
      "Open a thread of long answers": () => growing(timedClick(window, "Essays", `[data-depth="${MESSAGES - 1}"]`)),
      "Leave it": () => timedClick(window, "New thread", "main:not(:has(article))"),
    }),
  );
}
