import type { ShownMessage } from "../api/types";
import { helping } from "./helping";

export type Direction = -1 | 1;

const HELPINGS_A_READ = 6;
const LONGEST_READ = 32;

/** Messages that have been read and are not on screen yet, so that scrolling seldom waits for them. */
export class Reserve {
  readonly #byDepth = new Map<number, ShownMessage>();
  readonly #page: (from: number, to: number) => Promise<ShownMessage[]>;
  readonly #length: number;
  #readingAhead?: Promise<unknown>;
  /** How many to ask for: few if they are long. */
  #stride = HELPINGS_A_READ;

  /** Of a branch with `length` messages. */
  constructor(length: number, page: (from: number, to: number) => Promise<ShownMessage[]>) {
    this.#length = length;
    this.#page = page;
  }

  /** One frame's helping from `depth` on in that direction, oldest first. */
  async take(depth: number, direction: Direction): Promise<ShownMessage[]> {
    if (!this.#byDepth.has(depth)) await this.#readingAhead;
    // The last may have grown since it was read.
    if (!this.#byDepth.has(depth) || depth === this.#length - 1) await this.#read(depth, direction);
    const ready = this.#readyFrom(depth, direction);
    const taken = helping(ready, 0);
    this.#stride = Math.min(LONGEST_READ, HELPINGS_A_READ * Math.max(1, taken.length));
    const beyond = depth + direction * ready.length;
    if (ready.length - taken.length < this.#stride / 2 && beyond >= 0 && beyond < this.#length) {
      // If it fails, the read that is waited for says why.
      this.#readingAhead ??= Promise.allSettled([this.#read(beyond, direction)]).then(
        () => (this.#readingAhead = undefined),
      );
    }
    return direction < 0 ? taken.reverse() : taken;
  }

  #readyFrom(depth: number, direction: Direction): ShownMessage[] {
    const ready = [];
    for (let next; (next = this.#byDepth.get(depth + direction * ready.length)); ready.push(next)) {
      if (next.depth === this.#length - 1 && ready.length > 0) break;
    }
    return ready;
  }

  async #read(depth: number, direction: Direction): Promise<void> {
    const from = direction < 0 ? Math.max(0, depth + 1 - this.#stride) : depth;
    const page = await this.#page(from, direction < 0 ? depth + 1 : depth + this.#stride);
    for (const held of this.#byDepth.keys()) if (Math.abs(held - depth) > LONGEST_READ) this.#byDepth.delete(held);
    for (const message of page) this.#byDepth.set(message.depth, message);
  }
}
