// Scrolls a thread, and checks each painted frame for what a reader would notice.

import { percentile } from "./sampling.js";
import { inPage } from "./windows.js";

/** Runs in the page, a step each frame. A step is a share of the view's height to scroll by, or a key to press. */
async function takeSteps({ frame }, steps) {
  const scroller = document.querySelector('[aria-label="Messages"]');
  const view = scroller.getBoundingClientRect();
  /** The list's own padding, at the thread's ends, is less. */
  const SLACK = 32;

  /** The last moment before the paint. To wait until after it would also put off asking for the next frame. */
  function laidOut() {
    return new Promise((resolve) => {
      const observer = new ResizeObserver(() => resolve(observer.disconnect()));
      observer.observe(scroller);
    });
  }
  function rowsInView() {
    const rows = [...scroller.querySelectorAll("article")].map((row) => ({ row, box: row.getBoundingClientRect() }));
    return rows.filter(({ box }) => box.bottom > view.top && box.top < view.bottom);
  }
  function hasBlank(rows) {
    const filled = rows.filter(({ row }) => row.querySelector(".plain, .markdown")?.hasChildNodes());
    const ends = [view.top, ...filled.map(({ box }) => box.bottom)];
    return [...filled.map(({ box }) => box.top), view.bottom].some((start, index) => start - ends[index] > SLACK);
  }

  const [times, counts] = [[], { blank: 0, jumped: 0, held: 0 }];
  let seen = rowsInView();
  for (const step of steps) {
    await frame();
    times.push(performance.now());
    const [before, wanted] = [scroller.scrollTop, typeof step === "number" ? Math.round(step * view.height) : 0];
    if (typeof step === "string") scroller.dispatchEvent(new KeyboardEvent("keydown", { key: step, bubbles: true }));
    else if (wanted) scroller.scrollTop += wanted;
    const scrolled = scroller.scrollTop - before;
    await laidOut();

    // A jump by key replaces all rows, which is what it is for.
    const hasJumped = ({ row, box }) =>
      row.isConnected ? Math.abs(box.top - scrolled - row.getBoundingClientRect().top) > 1.5 : wanted !== 0;
    if (seen.some(hasJumped)) counts.jumped++;
    if (Math.abs(wanted - scrolled) > 1.5) counts.held++;
    seen = rowsInView();
    if (hasBlank(seen)) counts.blank++;
  }
  return { ...counts, gaps: times.slice(1).map((time, index) => time - times[index]) };
}

/** Counts the frames that were `blank` in part, that `jumped`, and that were `held` at the edge of what is loaded. */
export async function scroll(window, steps) {
  const { gaps, ...counts } = await inPage(window, takeSteps, steps);
  return { ...counts, p95: percentile(gaps, 95), longest: Math.max(...gaps) };
}
