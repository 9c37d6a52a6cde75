import { watchHost } from "./conditions.js";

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

/** A round is disturbed if the host of a virtual machine took more than this share of the cores' time. */
const DISTURBED = 0.03;
/** For rounds that make up for disturbed ones, in the whole run. */
let spareMs = 6 * 60_000;

/**
 * Repeats each measurement, and returns their medians in the same order. They take turns, so that a slow moment of the
 * machine falls on all alike. Which rounds count depends on the host alone, and not on what was measured.
 */
export async function medians({ repeats, warmUps = 0 }, measurements) {
  async function round() {
    const [stolenSince, startedAt, samples] = [watchHost(), performance.now(), []];
    for (const measure of measurements) samples.push(await measure());
    return { samples, stolen: stolenSince(), ms: performance.now() - startedAt };
  }
  for (let count = 0; count < warmUps; count++) await round();
  const rounds = [];
  while (rounds.length < repeats) rounds.push(await round());
  const calm = () => rounds.filter(({ stolen }) => stolen <= DISTURBED).length;
  while (calm() < repeats && rounds.length < 3 * repeats && spareMs > rounds.at(-1).ms) {
    rounds.push(await round());
    spareMs -= rounds.at(-1).ms;
  }
  const counted = rounds.toSorted((one, other) => one.stolen - other.stolen).slice(0, repeats);
  return measurements.map((_, index) => medianOf(counted.map(({ samples }) => samples[index])));
}
