// What a window's processes take of the machine, as the kernel counts it.

import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The proportional set size, in MB: a shared page is divided among those that share it. */
export function memoryOf(window) {
  const kibibytes = (pid) => Number(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(/^Pss:\s+(\d+)/m)[1]);
  return (sum(window.processes.map(kibibytes)) * 1024) / 1e6;
}

/** Each thread's nanoseconds on a core. A process's own total is in ticks, too coarse for an idle window. */
function runTimes(window) {
  const tasks = window.processes.flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => `${pid}/task/${id}`));
  return new Map(
    tasks.flatMap((task) => {
      try {
        return [[task, parseInt(readFileSync(`/proc/${task}/schedstat`, "utf8"))]];
      } catch {
        // The thread has ended since it was listed.
        return [];
      }
    }),
  );
}

/** The milliseconds of CPU that it uses in a second, over the next `seconds`. */
export async function cpuOf(window, seconds) {
  const before = runTimes(window);
  await sleep(seconds * 1000);
  return sum([...runTimes(window)].map(([task, time]) => time - (before.get(task) ?? 0))) / 1e6 / seconds;
}
