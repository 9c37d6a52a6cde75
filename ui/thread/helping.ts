import type { ShownMessage, ShownPart } from "../api/types";

/** What can be mounted and laid out beside a frame's painting, in characters of HTML. It is about a view. */
const HELPING = 2200;
const ROW = 300;

function weight(part: ShownPart): number {
  if (part.type === "markdown") return part.html.length;
  // A long one is folded.
  return part.type === "text" ? Math.min(part.text.length, 3000) : ROW;
}

/** As many of the messages as so many frames can take, from the one at index `from` outwards. Never none. */
export function helping(messages: ShownMessage[], from: number, frames = 1): ShownMessage[] {
  let [start, end, taken] = [from, from, 0];
  while (taken < frames * HELPING && end - start < messages.length) {
    const goesOn = end < messages.length && (start === 0 || end - from <= from - start);
    const message = messages[goesOn ? end++ : --start];
    taken += message?.parts.reduce((sum, part) => sum + weight(part), ROW) ?? 0;
  }
  return messages.slice(start, end);
}
