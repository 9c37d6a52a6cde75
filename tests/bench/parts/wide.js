// A topic has a `unit`, a usual and a tenfold size, and `measure`, which returns `{ ms, gap, grows }` for each work.

import { atMost, within } from "../report.js";
import { medians } from "../sampling.js";
import * as answers from "./wide/answers.js";
import * as documents from "./wide/documents.js";
import * as edits from "./wide/edits.js";
import * as mcp from "./wide/mcp.js";
import * as steps from "./wide/steps.js";
import * as thread from "./wide/thread.js";
import * as threads from "./wide/threads.js";
import * as usage from "./wide/usage.js";

export const title = "At ten times the size";

const TOPICS = [threads, thread, answers, documents, mcp, steps, edits, usage];
const GROWING = atMost(12);
/** Times in the window come in whole frames, so a ratio alone would fail by chance. */
const FLAT = { text: "at most 1.5 × and a frame", holds: (figure, base) => figure <= 1.5 * base + 17 };
const UNBLOCKED = within(100);

async function rowsOf(part, { unit, sizes, measure }) {
  const [usual, large] = await medians(
    { repeats: 3 },
    sizes.map((size) => () => measure(part, size)),
  );
  const [few, many] = sizes.map((size) => size.toLocaleString("en"));
  return Object.entries(large).flatMap(([name, { ms, gap, grows }]) => {
    const target = grows ? GROWING : FLAT;
    const time = { work: `${name}, ${many} ${unit}`, figure: ms, baseline: [few, usual[name].ms], target };
    const frames = { work: "… longest frame gap", figure: gap, baseline: [few, usual[name].gap], target: UNBLOCKED };
    return gap === undefined ? [time] : [time, frames];
  });
}

export async function measure(part) {
  const rows = [];
  for (const topic of TOPICS) rows.push(...(await rowsOf(part, topic)));
  return rows.map((row) => ({ ...row, unit: "ms" }));
}
