// Work that waits until the reader has stopped scrolling.

import { painted } from "../kit/pace.svelte";

const LULL = 120;
const CHORES_A_FRAME = 4;
const chores = new Set<() => void>();
let stirredAt = 0;

async function doChores(): Promise<void> {
  while (chores.size > 0) {
    await painted();
    if (performance.now() - stirredAt < LULL) continue;
    for (const chore of [...chores].slice(-CHORES_A_FRAME)) {
      chores.delete(chore);
      chore();
    }
  }
}

/** Puts off the chores, while the reader scrolls. */
export function stir(): void {
  stirredAt = performance.now();
}

/** For what nobody needs in passing. Returns the function that calls it off. */
export function inALull(chore: () => void): () => void {
  if (chores.add(chore).size === 1) void doChores();
  return () => void chores.delete(chore);
}
