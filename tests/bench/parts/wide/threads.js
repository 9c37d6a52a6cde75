// Many threads: the sidebar, and the History page.

import { addEmptyThreads } from "../../../support/history.js";
import { tableOf, words } from "../../prose.js";
import { medians } from "../../sampling.js";
import { growing, inRounds, timed, timedClick, timedEntry } from "../../stopwatch.js";
import { desktop, inPage } from "../../windows.js";

export const unit = "threads";
export const sizes = [2000, 20_000];

const YEARS = 3 * 365 * 86_400_000;
const TITLES = 500;

function addTitledThreads(computer, count) {
  addEmptyThreads(computer, count, YEARS / count);
  computer.sql(`${tableOf(Array.from({ length: TITLES }, (_, n) => words(n, 2 + (n % 6))))}
    UPDATE threads SET title = (SELECT text FROM texts WHERE n = threads.rowid % ${TITLES}) || ' ' || title;
    UPDATE threads SET title_words = ' ' || lower(title);`);
}

async function firstRowPainted({ frame, painted }) {
  do await frame();
  while (!document.querySelector("[data-thread]"));
  return painted();
}

/** As if the scroll bar were held at the bottom. The key is what starts the stopwatch. */
async function dragDownTo({ frame }, selector) {
  const sidebar = document.querySelector('[aria-label="Threads"]');
  sidebar.dispatchEvent(new KeyboardEvent("keydown"));
  while (!sidebar.querySelector(selector)) {
    sidebar.scrollTop = sidebar.scrollHeight;
    await frame();
  }
}

async function inWindow(window, count) {
  const oldest = `[data-thread="thread_old${count}"]`;
  const times = await inRounds({
    "Open History": () => timedClick(window, "History", "main .card-row time"),
    "Open Storage": () => growing(timedClick(window, "Storage", '[aria-label="Space"] progress')),
  });
  await window.click("Search");
  const search = timedEntry(window, "Search", `old ${count}`, "#choices mark", `${count}`);
  times["Ctrl-K for the oldest title"] = await growing(search);
  await window.script(() => document.querySelector("dialog").close());

  await window.click("All threads");
  times["Select all"] = await growing(timedClick(window, "Select all", "main .bar", `${count} selected`));
  times["Move all to the trash"] = await growing(timedClick(window, "Delete", '[aria-label="Threads"] > p'));
  times["Bring all back"] = await growing(timedClick(window, "Undo", "[data-thread]"));
  times["Scroll the sidebar to its end"] = await growing(
    timed(window, () => inPage(window, dragDownTo, oldest), oldest),
  );
  return times;
}

export async function measure(part, count) {
  const { computer, inBobbin } = await desktop(part);
  addTitledThreads(computer, count);
  const start = async (window) => (await inPage(window, firstRowPainted)) - window.launchedAt;
  const [ms] = await medians({ repeats: 3 }, [() => inBobbin([], start)]);
  return { "Start until the sidebar shows": { ms }, ...(await inBobbin([], (window) => inWindow(window, count))) };
}
