import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { finish, reasoning, stream, text } from "../support/model-server.js";
import { calls, giving } from "../support/tools.js";
import { until } from "../support/wait.js";
import { Key, readyWindow } from "../support/window.js";
import { assertNothingIsStuck } from "./support/aftermath.js";
import { assertSound } from "./support/integrity.js";
import { IS_LONG, SOAK_SECONDS, times } from "./support/plan.js";

const TURNS_PER_THREAD = 3;
/** How far the last quarter may lie above the second. In the first, caches fill; in a short run, all along. */
const ALLOWED = { megabytes: IS_LONG ? 6 : 30, files: 8, threads: 12 };

const ANSWER = `## Findings

Some **bold** words, some \`code\`, a [link](https://example.com) and $x^2 + y^2$.

| Part | Count |
| --- | --- |
${times(8, (n) => `| Part ${n} | ${n * n} |`).join("\n")}

\`\`\`rust
${times(8, (n) => `let value_${n} = compute(${n}).unwrap_or_default();`).join("\n")}
\`\`\`

`;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Only memory of its own: its share of the libraries changes whenever another test opens a window. */
function usageOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const field = (name) => Number(status.match(new RegExp(`^${name}:\\s+(\\d+)`, "m"))[1]);
  const megabytes = ((field("RssAnon") + field("VmSwap")) * 1024) / 1e6;
  return { megabytes, files: readdirSync(`/proc/${pid}/fd`).length, threads: field("Threads") };
}

test("under steady use, the window's memory, files and threads stay flat", async (t) => {
  const { computer, model, window } = await readyWindow(t, { agent: giving("run_command=allow") });
  const processes = window.processes;
  const samples = [];
  let turns = 0;

  async function turn() {
    const end = `End of answer ${++turns}.`;
    const pieces = ANSWER.match(/[^]{1,16}/g).flatMap((piece) => [text(piece), () => sleep(3)]);
    model.will(
      calls(["run_command", { command: "seq 100" }]),
      stream(reasoning("Hmm."), ...pieces, text(end), finish()),
    );
    await window.send(`Question ${turns}`);
    await window.sees(end);
    await until(async () => !(await window.has("Stop")));
    model.calls.length = 0;
    samples.push(processes.map(usageOf));
  }

  for (const end = Date.now() + SOAK_SECONDS * 1000; Date.now() < end || turns < 4 * TURNS_PER_THREAD;) {
    for (let count = 0; count < TURNS_PER_THREAD; count++) await turn();
    await window.chord(Key.CONTROL, "n");
    await window.sees("Write a message to start");
  }

  assert.equal(computer.sql("SELECT status, count(*) FROM runs GROUP BY 1"), `completed|${turns}`);
  assertNothingIsStuck(computer);
  assertSound(computer);
  const quarters = times(4, (n) => samples.slice((n * turns) / 4, ((n + 1) * turns) / 4));
  const course = (measure) => quarters.map((quarter) => Math.round(median(quarter.map(measure))));
  t.diagnostic(`${turns} turns in ${turns / TURNS_PER_THREAD} threads. The medians of each quarter:`);
  for (const [index, pid] of processes.entries()) {
    const name = readFileSync(`/proc/${pid}/comm`, "utf8").trim();
    t.diagnostic(`megabytes of ${name}: ${course((sample) => sample[index].megabytes).join(", ")}`);
  }
  const totals = Object.keys(ALLOWED).map((what) => [
    what,
    course((sample) => sum(sample.map((usage) => usage[what]))),
  ]);
  for (const [what, values] of totals) t.diagnostic(`${what} in all: ${values.join(", ")}`);
  for (const [what, values] of totals)
    assert.ok(values[3] - values[1] <= ALLOWED[what], `${what}: ${values.join(", ")}`);
  await until(() => window.processes.length === processes.length, "the end of every command");
});
