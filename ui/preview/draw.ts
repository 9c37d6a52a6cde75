import { MAX_DIAGRAM, MAX_SVG } from "./limits";
import type { Subject } from "./previews";
import { type Picture, pictureOf } from "./svg";
import { watched } from "./watch";

let queue: Promise<unknown> = Promise.resolve();

async function make({ kind, source }: Subject): Promise<Picture> {
  const limit = kind === "svg" ? MAX_SVG : MAX_DIAGRAM;
  if (source.length > limit) throw new Error(`It is longer than ${limit.toLocaleString("en")} characters.`);
  return pictureOf(kind === "svg" ? source : await (await import("./mermaid")).drawDiagram(source));
}

/** Draws one block at a time, and skips those that are no longer wanted when their turn comes. */
export function draw(subject: Subject, wanted: AbortSignal, show: (picture: Picture) => void): Promise<void> {
  async function work(): Promise<void> {
    const picture = await make(subject);
    if (!wanted.aborted) show(picture);
    // Painting an image can take for ever too.
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  }
  const turn = queue.then(() => (wanted.aborted ? undefined : watched(subject.source, work)));
  queue = Promise.allSettled([turn]);
  return turn;
}
