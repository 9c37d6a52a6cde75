import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Computer } from "../support/computer.js";
import { chat } from "../support/exports.js";
import { Scope } from "../support/scope.js";
import { until } from "../support/wait.js";
import { IS_LONG } from "./support/plan.js";

const [FEW, MANY] = [10, IS_LONG ? 600 : 50];
const THREADS_PER_MB = 4;
/** Half of what holding the quick version's extra megabytes would take. */
const LEEWAY_MB = 20;

/** Runs `bobbin`, and returns the most memory that it held, in MB. */
async function peakOf(computer, ...args) {
  const program = computer.start(args);
  let peak = 0;
  // The kernel keeps the peak only while the process lives.
  const hasEnded = () => {
    if (program.code !== undefined) return true;
    peak = Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${program.child.pid}/status`, "utf8"))[1]);
  };
  await until(hasEnded, args.join(" "), 600_000);
  assert.equal(program.code, 0, program.stderr);
  return Math.round(peak / 1000);
}

/** A thread at a time, since no string holds 600 MB. */
function writeLargeExport(file, threads) {
  writeFileSync(file, "[");
  for (let n = 0; n < threads; n++) {
    appendFileSync(file, JSON.stringify(chat(`Chat ${n}`, [`${n}${".".repeat(1e6 / THREADS_PER_MB)}`])));
    appendFileSync(file, n + 1 < threads ? "," : "]");
  }
}

async function peaksWith(scope, megabytes) {
  const [computer, other] = [new Computer(scope), new Computer(scope)];
  const file = join(computer.userHome, "file");
  const threads = megabytes * THREADS_PER_MB;
  writeLargeExport(file, threads);
  const peaks = { "import of JSON": await peakOf(computer, "thread", "import", file) };
  for (const format of ["md", "html", "bobbin"]) {
    rmSync(file);
    peaks[`export as ${format}`] = await peakOf(
      computer,
      "thread",
      "export",
      "--all",
      "--format",
      format,
      "--out",
      file,
    );
    if (format !== "bobbin") assert.ok(statSync(file).size > megabytes * 1e6, format);
  }
  peaks["import of an archive"] = await peakOf(other, "thread", "import", file);
  assert.equal(other.sql(`SELECT count(*), sum(length(parts)) > ${megabytes}e6 FROM messages`), `${threads}|1`);
  return peaks;
}

test(`${MANY} MB pass through imports and exports without being held in memory`, async (t) => {
  const scope = Scope.of(t);
  const [few, many] = [await peaksWith(scope, FEW), await peaksWith(scope, MANY)];
  const steps = Object.keys(few);
  for (const step of steps) t.diagnostic(`${step}: ${few[step]} MB for ${FEW}, ${many[step]} MB for ${MANY}`);
  assert.deepEqual(
    steps.filter((step) => many[step] - few[step] >= LEEWAY_MB),
    [],
  );
});
