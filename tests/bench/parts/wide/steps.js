// A run of many steps, and the run panel on it.

import { calls, folderWith, giving } from "../../../support/tools.js";
import { block } from "../../prose.js";
import { growing, inRounds, timedClick } from "../../stopwatch.js";
import { desktop } from "../../windows.js";
import { addThreadIn, timedAnswer } from "./turn.js";

export const unit = "tool turns";
export const sizes = [30, 300];

export async function measure(part, turns) {
  const { computer, model, inBobbin } = await desktop(part);
  await computer.bobbin("agent", "edit", "Helper", ...giving("read_file"), "--max-turns", `${turns + 1}`);
  const names = Array.from({ length: turns }, (_, n) => `notes/${n}.md`);
  const { path } = folderWith(computer, Object.fromEntries(names.map((name, n) => [name, block(n)])));
  const reads = names.map((path) => calls(["read_file", { path }]));

  async function inNewThread(title, work) {
    return inBobbin(["--thread", await addThreadIn(computer, path, title)], work);
  }
  const unwatched = await inNewThread("Unwatched", async (window) => ({
    "A run": await growing(timedAnswer(window, model, reads)),
    ...(await inRounds({
      "Open the run panel": () => timedClick(window, "Run panel", '[aria-label="Timeline"] button'),
      "Show the last request": () => growing(timedClick(window, "Show the request", "dialog .plain")),
      "Show the events": async () => {
        await window.click("Close");
        const time = await timedClick(window, "Events", 'ol[aria-label="Events"] li');
        await window.click("Close the run panel");
        return time;
      },
    })),
  }));
  const watched = await inNewThread("Watched", async (window) => {
    await window.click("Run panel");
    return growing(timedAnswer(window, model, reads));
  });
  return { ...unwatched, "A run with the panel open": watched };
}
