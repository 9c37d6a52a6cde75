/** By nearest rank, so it is always a value that was measured. */
export function percentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

export const median = (values) => percentile(values, 50);

/** The median of numbers, or of each field of objects. */
function medianOf(samples) {
  if (typeof samples[0] !== "object") return median(samples);
  return Object.fromEntries(
    Object.keys(samples[0]).map((key) => [key, medianOf(samples.map((sample) => sample[key]))]),
  );
}

/**
 * Repeats each measurement, and returns their medians in the same order.
 * They take turns, so that a slow moment of the machine falls on all alike.
 */
export async function medians({ repeats, warmUps = 0 }, measurements) {
  const samples = measurements.map(() => []);
  for (let round = 0; round < warmUps + repeats; round++) {
    for (const [index, measure] of measurements.entries()) samples[index].push(await measure());
  }
  return samples.map((taken) => medianOf(taken.slice(warmUps)));
}
