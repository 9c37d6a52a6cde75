// Spreads work over frames, so that none of them is late.

/** A window that is hidden has no frames. */
const LONGEST_FRAME = 100;

/** Resolves once what is in the page now has been painted. */
export function painted(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, LONGEST_FRAME);
  });
}

/** The start of a long list, which grows by `step` a frame until it is whole. Call it while a component starts. */
export function gradually<T>(all: () => T[], step: number): () => T[] {
  let count = $state(step);
  $effect(() => {
    const reached = count;
    if (reached < all().length) void painted().then(() => (count = Math.max(count, reached + step)));
  });
  return () => all().slice(0, count);
}
