// `kill -9` at seeded random instants. The seed fixes how far into its work a program is killed; what it is doing just
// then is up to the scheduler.

import assert from "node:assert/strict";
import { killsDuring, randomFor, SEED } from "./plan.js";

/** How often a command is left alone and timed afresh, since the history grows and the machine's load changes. */
const TIMED_EVERY = 25;

/**
 * Repeats `round` until this work has had its share of the kills, and prints how often each outcome came.
 * A round gets `doomed(computer, ...args)`, which runs `bobbin` and may kill it, and returns its outcome in words.
 */
export async function killRepeatedly(test, work, round) {
  const random = randomFor(work);
  const commands = new Map();
  const outcomes = new Map();
  let kills = 0;
  let instant;

  async function doomed(computer, ...args) {
    if (!commands.has(args[0])) commands.set(args[0], { starts: 0 });
    const command = commands.get(args[0]);
    const isSpared = command.starts++ % TIMED_EVERY === 0;
    // A little beyond the usual end, so that the last steps of a slow start get their kills too.
    const delay = isSpared ? undefined : random() * command.takes * 1.1;
    instant = isSpared ? "not killed" : `kill at ${delay.toFixed(1)} of about ${command.takes.toFixed()} ms`;
    const startedAt = performance.now();
    const program = computer.start(args);
    const timer = isSpared ? undefined : setTimeout(() => program.child.kill("SIGKILL"), delay);
    await program.ended;
    clearTimeout(timer);
    if (program.child.signalCode === "SIGKILL") {
      kills++;
    } else {
      assert.ok([0, 3].includes(program.code), `bobbin ${args.join(" ")}: ${program.stderr}`);
      command.takes = performance.now() - startedAt;
    }
    return program;
  }

  for (let number = 1; kills < killsDuring(work); number++) {
    const before = kills;
    const outcome = await round({ doomed, random, number }).catch((error) => {
      test.diagnostic(`Seed ${SEED}, round ${number}: ${instant}.`);
      throw error;
    });
    if (kills > before) outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
  }
  const counts = [...outcomes].sort().map(([outcome, count]) => `${outcome}: ${count}`);
  test.diagnostic(`${kills} kills during ${work}. ${counts.join("; ")}`);
}
