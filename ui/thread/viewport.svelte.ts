import { tick } from "svelte";
import { painted } from "../kit/pace.svelte";
import { stir } from "./lull";
import type { OpenThread, Target } from "./open.svelte";
import type { Direction } from "./reserve";

/** In heights of the view: how far ahead messages are loaded, and how far behind they are let go. */
const LOAD_AHEAD = 2;
const KEEP_BEHIND = 4;
/** Fewer are only let go along with a load. */
const SPARE_MESSAGES = 8;
const NEAR_BOTTOM = 24;

/**
 * Slides a window of messages under the reader, and holds their place while it does: WebKit has no scroll anchoring.
 * It follows a growing answer only while they are at the bottom.
 */
export class Viewport {
  /** Whether there is more below what is in view. */
  isAway = $state(false);

  readonly #thread: OpenThread;
  readonly #scroller: HTMLElement;
  readonly #content: HTMLElement;
  readonly #closing = new AbortController();
  readonly #resizes = new ResizeObserver(() => this.settle());
  #following = true;
  /** The message at the top of the view, and where it was when last seen. */
  #anchor?: { row: HTMLElement; top: number };
  #scrollTop = 0;
  #sliding = false;
  #shownTarget?: Target;

  constructor(thread: OpenThread, scroller: HTMLElement, content: HTMLElement) {
    this.#thread = thread;
    this.#scroller = scroller;
    this.#content = content;
    this.#resizes.observe(scroller);
    this.#resizes.observe(content);
    const options = { signal: this.#closing.signal, passive: true };
    scroller.addEventListener("scroll", () => this.settle(), options);
    // Before the scroll that it causes, which a growing answer would otherwise undo.
    scroller.addEventListener("wheel", ({ deltaY }) => this.#hold(deltaY < 0 && scroller.scrollTop > 0), options);
    // What the reader unfolds has to stay where they clicked.
    scroller.addEventListener("click", ({ target }) => this.#hold(isFold(target) && !thread.liveRun), options);
    document.addEventListener("selectionchange", () => this.#selectionChanged(), options);
  }

  close(): void {
    this.#closing.abort();
    this.#resizes.disconnect();
  }

  async toEnd(): Promise<void> {
    await this.#thread.showEnd();
    await tick();
    this.#scrollTop = this.#scroller.scrollTop;
    this.#following = true;
    this.settle();
  }

  async toStart(): Promise<void> {
    this.#following = false;
    await this.#thread.showStart();
    await tick();
    this.#anchor = undefined;
    this.#scroller.scrollTop = this.#scrollTop = 0;
    this.settle();
  }

  /** Puts a match, or a message, a third of the way down the view. */
  show(what: Range | Element): void {
    const scroller = this.#scroller;
    const [{ top, bottom }, view] = [what.getBoundingClientRect(), scroller.getBoundingClientRect()];
    [this.#following, this.#anchor, this.#shownTarget] = [false, undefined, this.#thread.target];
    if (top < view.top + 48 || bottom > view.bottom - 48) scroller.scrollTop += top - view.top - view.height / 3;
    this.#scrollTop = scroller.scrollTop;
    this.settle();
  }

  /** Call after anything has moved or changed size. */
  settle(): void {
    const scroller = this.#scroller;
    const bottom = scroller.scrollHeight - scroller.clientHeight;
    // Content that shrinks moves the position too, and that is not the reader's doing.
    const before = Math.min(this.#scrollTop, bottom);
    const moved = scroller.scrollTop - before;
    const isAtEnd = (top: number) => this.#thread.hasEnd && bottom - top < NEAR_BOTTOM;
    if (Math.abs(moved) > 1) stir();
    // The bottom of what is loaded moves on with each load, so following it would run through the whole thread.
    if (moved < -1 || !this.#thread.hasEnd) this.#following = false;
    else if (moved > 1 && isAtEnd(scroller.scrollTop) && !this.#selection()) this.#following = true;

    const shift = this.#anchor?.row.isConnected ? this.#anchor.row.offsetTop - this.#anchor.top : 0;
    const wanted = this.#following ? bottom : shift === 0 ? scroller.scrollTop : this.#scrollTop + moved + shift;
    if (Math.abs(wanted - scroller.scrollTop) >= 1) scroller.scrollTop = wanted;

    this.#scrollTop = scroller.scrollTop;
    const rows = this.#rows();
    const row = rows.find((row) => row.offsetTop + row.offsetHeight > this.#scrollTop);
    this.#anchor = row && { row, top: row.offsetTop };
    this.isAway = !isAtEnd(this.#scrollTop);
    void this.#slide(rows);
  }

  async #slide(rows: HTMLElement[]): Promise<void> {
    const thread = this.#thread;
    if (this.#sliding || thread.failure || !this.#nextStep(rows)) return;
    this.#sliding = true;
    // After the frame, so that what is already here is painted first, unless that would leave the view part blank.
    if (this.#scroller.scrollHeight > this.#scroller.clientHeight) await painted();
    // The reader may have moved on meanwhile.
    if (!this.#closing.signal.aborted) await this.#nextStep(this.#rows())?.();
    await tick();
    this.#sliding = false;
    if (!this.#closing.signal.aborted) this.settle();
  }

  #nextStep(rows: HTMLElement[]): (() => Promise<void>) | undefined {
    const thread = this.#thread;
    const { scrollTop, scrollHeight, clientHeight: view } = this.#scroller;
    let direction: Direction | undefined;
    if (!thread.hasStart && scrollTop < LOAD_AHEAD * view) direction = -1;
    else if (!thread.hasEnd && scrollHeight - scrollTop - view < LOAD_AHEAD * view) direction = 1;

    const selection = this.#selection();
    const isNeeded = (row: HTMLElement) =>
      (row.offsetTop + row.offsetHeight > scrollTop - KEEP_BEHIND * view &&
        row.offsetTop < scrollTop + (KEEP_BEHIND + 1) * view) ||
      selection?.intersectsNode(row) ||
      // A match that has yet to be shown.
      (thread.target !== this.#shownTarget && Number(row.dataset.depth) === thread.target?.depth);
    const [first, last] = [rows.findIndex(isNeeded), rows.findLastIndex(isNeeded)];
    if (!direction && (first < 0 || rows.length - (last - first + 1) < SPARE_MESSAGES)) return;
    const depthOf = (index: number) => Number(rows[index]?.dataset.depth);
    // Messages may be added meanwhile, and the end is only let go if it was found to be far away.
    return () => thread.slide(direction, depthOf(first), last === rows.length - 1 ? Infinity : depthOf(last));
  }

  #rows(): HTMLElement[] {
    return [...this.#content.children].filter((row) => row.hasAttribute("data-depth")) as HTMLElement[];
  }

  #selection(): Range | undefined {
    const selection = getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
    return range && !range.collapsed && range.intersectsNode(this.#content) ? range : undefined;
  }

  #selectionChanged(): void {
    if (this.#selection()) this.#following = false;
    else if (!this.isAway) this.#following = true;
  }

  #hold(shouldHold: boolean): void {
    if (shouldHold) this.#following = false;
  }
}

function isFold(target: EventTarget | null): boolean {
  return (
    target instanceof Element &&
    target.closest("summary, [data-stepper], [aria-expanded]:not([aria-haspopup])") !== null
  );
}
