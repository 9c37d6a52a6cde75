// Runs the parts that scripts/bench was asked for, and prints a table for each.

import { parseArgs } from "node:util";
import { Scope } from "../support/scope.js";
import { conditions, watchHost } from "./conditions.js";
import * as busy from "./parts/busy.js";
import * as history from "./parts/history.js";
import * as memory from "./parts/memory.js";
import * as model from "./parts/model.js";
import * as opening from "./parts/opening.js";
import * as prompts from "./parts/prompts.js";
import * as start from "./parts/start.js";
import * as streaming from "./parts/streaming.js";
import * as terminal from "./parts/terminal.js";
import * as tools from "./parts/tools.js";
import * as wide from "./parts/wide.js";
import { table, writeResults } from "./report.js";

const PARTS = { start, memory, opening, streaming, busy, terminal, prompts, tools, history, wide, model };

const { values, positionals } = parseArgs({ strict: false });
const { write, ...unknown } = values;
const names = positionals.length > 0 ? positionals : Object.keys(PARTS);
const isKnown = Object.keys(unknown).length === 0 && names.every((name) => Object.hasOwn(PARTS, name));
// The results are rewritten as a whole.
if (!isKnown || (write && positionals.length > 0)) {
  console.error(`Usage: scripts/bench [--write | PART...]\nThe parts: ${Object.keys(PARTS).join(" ")}`);
  process.exit(2);
}

const scope = new Scope();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => scope.close().finally(() => process.exit(1)));

const sections = [];
function show(section) {
  sections.push(section);
  console.log(`${section}\n`);
}

show(conditions());
for (const name of names) {
  // What the tests' helpers ask of a test: somewhere to leave their endings.
  const part = { after: (ending) => scope.atClose(ending) };
  try {
    const stolenSince = watchHost();
    const rows = table(await PARTS[name].measure(part));
    const stolen = Math.round(100 * stolenSince());
    show(`### ${PARTS[name].title}\n\n${rows}${stolen > 1 ? `\n\nThe host took ${stolen}% of the cores' time.` : ""}`);
  } finally {
    await scope.close();
  }
}
if (write) writeResults(sections.join("\n\n"));
