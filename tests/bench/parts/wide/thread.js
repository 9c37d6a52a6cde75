// One long thread: moving about in it, finding, copying and erasing.

import { statSync } from "node:fs";
import { join } from "node:path";
import { Key } from "../../../support/window.js";
import { addVariedThread } from "../../prose.js";
import { growing, inRounds, timed, timedClick, timedEntry } from "../../stopwatch.js";
import { desktop } from "../../windows.js";

export const unit = "messages";
export const sizes = [10_000, 100_000];

const OTHER = "Another answer altogether.";
const message = (depth) => [`article[data-depth="${depth}"]`, `Message ${depth}.`];

/** Gives the first answer a second version, so that nearly all of the thread is on one of two branches. */
async function addForkedThread(computer, messages) {
  const id = addVariedThread(computer, { title: "Long", messages, searchable: true });
  await computer.bobbin("message", "edit", `${id}_1`, OTHER);
  // The index catches up before a search, and that is an import's cost.
  await computer.bobbin("thread", "search", "message");
  return id;
}

function switching(window) {
  return inRounds({
    "Switch to the long branch": () => timedClick(window, "Previous branch", ...message(2)),
    "Switch away from it": () => timedClick(window, "Next branch", "article", OTHER),
  });
}

async function finding(window, messages) {
  const find = (text, ...shown) => growing(timedEntry(window, "Find in this thread", text, ...shown));
  const status = '[role="search"] [role="status"]';
  // Another each time, since the last is still on show.
  let depth = messages / 2;
  await window.chord(Key.CONTROL, "f");
  const times = await inRounds({
    "Ctrl-F for a miss": () => find("quixotry", status, "No match"),
    "Ctrl-F for a letter": () => find("e", status, " of "),
    "Ctrl-F for one message": () => find(`message ${(depth += 100)}.`, ...message(depth)),
  });
  await window.press(Key.ESCAPE);
  return times;
}

async function searching(window, messages) {
  const search = (text) => timedEntry(window, "Search", text, "#choices .snippet mark", text);
  await window.chord(Key.CONTROL, "k");
  const times = await inRounds({
    "Ctrl-K for a common word": () => search("thread"),
    "Ctrl-K for a rare word": () => search(`${messages - 1234}`),
  });
  times["Open the hit"] = await timed(window, () => window.press(Key.ENTER), ...message(messages - 1234));
  return times;
}

/** The wait begins when the system's dialog has been answered, which is when the file is made. */
async function exporting(window) {
  const file = join(window.computer.userHome, "long.md");
  await window.click("Export");
  async function save() {
    await window.click("Save as…");
    await window.answerDialog("Export", () => statSync(file), file);
    return statSync(file).birthtimeMs;
  }
  return timed(window, save, ".toast", "Exported");
}

async function forking(window, messages) {
  await window.click("Go to the end");
  await window.sees(...message(messages - 1).reverse());
  await window.click("Message actions");
  return timedClick(window, "Fork into a new thread", "h1", "Fork of");
}

async function erasing(window) {
  for (const name of ["Thread actions", "Delete", "History", "Trash", "Empty the trash…"]) await window.click(name);
  return timedClick(window, "Delete forever", "body:not(:has(dialog[open]))");
}

export async function measure(part, messages) {
  const { computer, inBobbin } = await desktop(part);
  const thread = await addForkedThread(computer, messages);
  return inBobbin(["--thread", thread], async (window) => {
    const switches = await switching(window);
    await window.click("Previous branch");
    return {
      ...switches,
      ...(await searching(window, messages)),
      ...(await finding(window, messages)),
      "Export as Markdown": await growing(exporting(window)),
      "Fork into a new thread": await growing(forking(window, messages)),
      "Erase the fork": await growing(erasing(window)),
    };
  });
}
