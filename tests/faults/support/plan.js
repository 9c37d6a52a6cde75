// How hard the suite tries. It is quick and always the same, unless scripts/faults asks for the long version.

import { createHash } from "node:crypto";

export const IS_LONG = process.env.BOBBIN_FAULTS === "long";
export const SEED = process.env.BOBBIN_SEED ?? "1";
export const SOAK_SECONDS = Number(process.env.BOBBIN_SOAK_SECONDS ?? (IS_LONG ? 20 * 60 : 5));

/** For a test's options. */
export const LONG_ONLY = { skip: !IS_LONG && "It is slow, so only scripts/faults runs it." };

const KILLS = Number(process.env.BOBBIN_KILLS ?? (IS_LONG ? 1000 : 22));
const PERCENT = { streaming: 22, tools: 22, approval: 18, import: 12, erase: 12, migration: 12, window: 2 };

export const killsDuring = (work) => Math.ceil((KILLS * PERCENT[work]) / 100);

/** Numbers from 0 up to 1. Each name has its own, so that a test gets the same ones when it runs alone. */
export function randomFor(name) {
  let count = 0;
  return () => createHash("sha256").update(`${SEED} ${name} ${count++}`).digest().readUInt32BE() / 2 ** 32;
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
