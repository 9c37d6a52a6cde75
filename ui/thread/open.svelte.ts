import { call, coalesced, failureOf } from "../api/call";
import type {
  Failure,
  Marking,
  MessageId,
  Opened,
  RunId,
  ShownMessage,
  Snapshot,
  ThreadId,
  Update,
} from "../api/types";
import { onUpdate } from "../api/updates";
import { Draft } from "../composer/draft.svelte";
import { painted } from "../kit/pace.svelte";
import { outdates } from "./growth";
import { helping } from "./helping";
import { type Direction, Reserve } from "./reserve";

const PAGE = 16;
const BEYOND_THE_END = 2 ** 32 - 1;

/** A match to bring into view: the `nth` in the message at that depth. */
export interface Target {
  depth: number;
  marking: Marking;
  nth: number;
}

/** The thread on screen: its state, and one unbroken stretch of its messages. */
export class OpenThread {
  snapshot = $state.raw<Snapshot>();
  messages = $state.raw<ShownMessage[]>([]);
  failure = $state.raw<Failure>();
  target = $state.raw<Target>();
  editing = $state<MessageId>();
  /** The run that the panel shows, if it is open. */
  inspected = $state<RunId | "latest">();
  /** Counts the branches that the user has begun, each of which is followed to its end. */
  branchings = $state(0);
  /** Counts the times that the user has asked to find something. Zero hides the field. */
  finding = $state(0);

  readonly id: ThreadId;
  readonly draft: Draft;
  /** Resolves once there is a snapshot or a failure to show. */
  readonly loaded: Promise<unknown>;
  /** Stops keeping it up to date. */
  readonly close: () => void;
  readonly hasStart = $derived(this.#first === 0);
  readonly hasEnd = $derived(this.#end >= (this.snapshot?.length ?? 0));
  readonly isIdle = $derived(!this.snapshot?.thread.live && !this.snapshot?.thread.trashed_at);
  readonly liveRun = $derived(this.snapshot?.thread.live ? this.snapshot.last_run : null);

  /** Loads take turns, so that each builds on what the last one left. */
  #turn: Promise<void> = Promise.resolve();
  /** Whether a guardrail has acted, which it can on any message. */
  #hasMarked = false;
  #reserve?: Reserve;

  constructor(id: ThreadId, target?: Target, opened?: Opened | null) {
    this.id = id;
    this.close = onUpdate((update) => this.#concerns(update) && this.#keepUp());
    this.draft = new Draft(id, opened?.draft);
    if (opened) this.#showNewest(opened.snapshot);
    this.loaded = Promise.allSettled([this.showEnd(), target && this.aimAt(target), this.draft.loaded]);
  }

  async branchOff(command: Promise<unknown>): Promise<void> {
    await command;
    await this.refresh();
    [this.editing, this.target] = [undefined, undefined];
    this.branchings++;
  }

  async aimAt(target: Target): Promise<void> {
    // Showing the message may have taken another branch.
    await this.refresh();
    return this.#inTurn(async () => {
      const { depth } = target;
      if (depth < this.#first || depth >= this.#end) {
        const first = Math.max(0, depth - PAGE / 2);
        const around = await this.#page(first, depth + PAGE / 2);
        this.messages = helping(around, Math.min(depth - first, around.length), 2);
      }
      this.target = target;
    });
  }

  get #first(): number {
    return this.messages[0]?.depth ?? 0;
  }

  get #end(): number {
    return this.#first + this.messages.length;
  }

  /** A run only changes a thread's last message, so that one and what follows it are read again. */
  readonly refresh = coalesced(() =>
    this.#inTurn(async () => {
      const from = Math.max(0, this.#end - 1);
      const snapshot = await call("snapshot", { id: this.id, from: this.hasEnd ? from : BEYOND_THE_END });
      const newest = snapshot.newest.messages;
      const hasMarked = this.#hasMarked;
      this.#hasMarked = false;
      if (this.snapshot && (snapshot.branch !== this.snapshot.branch || hasMarked)) {
        const first = Math.min(this.#first, Math.max(0, snapshot.length - PAGE));
        const page = await this.#page(first, Math.min(this.#end + PAGE, snapshot.length));
        const isOnShow = ({ id, depth }: ShownMessage) => this.messages[depth - this.#first]?.id === id;
        const [kept, others] = [page.filter(isOnShow), page.filter((message) => !isOnShow(message))];
        const parts = kept.length > 0 && page[0] === kept[0] && snapshot.branch !== this.snapshot.branch;
        this.messages = parts ? [...kept, ...helping(others, 0, 2)] : page;
      } else if (newest[0])
        this.messages = newest[0].depth === from ? [...this.messages.slice(0, -1), ...newest] : newest;
      this.#restock(snapshot);
    }),
  );

  /** At most once a frame. An answer's last words are painted before the whole of it is read again. */
  readonly #keepUp = coalesced(async () => {
    if (this.messages.at(-1)?.status === "in_progress") await painted();
    await this.refresh();
    await painted();
  });

  showEnd(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.snapshot && this.hasEnd) return;
      this.#showNewest(await call("snapshot", { id: this.id, from: null }));
    });
  }

  #showNewest(snapshot: Snapshot): void {
    const { messages } = snapshot.newest;
    this.#restock(snapshot);
    this.messages = helping(messages, messages.length, 2);
  }

  /** For an undo or a deletion, which change earlier messages. */
  reload(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.snapshot) this.#restock(this.snapshot);
      this.messages = await this.#page(this.#first, this.#end);
    });
  }

  showStart(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#reserve && !this.hasStart) this.messages = await this.#reserve.take(0, 1);
    });
  }

  /** Adds a helping of messages in that direction, if one is given, and lets go of those outside these depths. */
  slide(direction: Direction | undefined, first: number, last: number): Promise<void> {
    return this.#inTurn(async () => {
      const more =
        (direction && (await this.#reserve?.take(direction < 0 ? this.#first - 1 : this.#end, direction))) ?? [];
      const kept = this.messages.filter(
        ({ depth }) => (direction === -1 || depth >= first) && (direction === 1 || depth <= last),
      );
      const stem = kept.length > 0 ? kept : this.messages;
      this.messages = direction === -1 ? [...more, ...stem] : [...stem, ...more];
    });
  }

  /** Whatever changed the thread may have changed the messages that were read ahead. */
  #restock(snapshot: Snapshot): void {
    this.snapshot = snapshot;
    this.#reserve = new Reserve(snapshot.length, (from, to) => this.#page(from, to));
  }

  async #page(from: number, to: number): Promise<ShownMessage[]> {
    return (await call("page", { id: this.id, from, to })).messages;
  }

  #concerns(update: Update): boolean {
    if (update.kind === "thread") return update.id === this.id;
    if (update.kind !== "run") return update.kind === "everything";
    const { event } = update;
    if (event.thread_id !== this.id) return false;
    this.#hasMarked ||= event.type === "guardrail";
    // Consultations, and answers that stand side by side, keep themselves up to date.
    if (event.consulted_by || this.snapshot?.comparing) return event.type === "run_status" || event.type === "question";
    return outdates(event, this.messages) && (this.hasEnd || !event.type.endsWith("_delta"));
  }

  #inTurn(load: () => Promise<void>): Promise<void> {
    this.#turn = this.#turn.then(load).then(
      () => void (this.failure = undefined),
      (error: unknown) => void (this.failure = failureOf(error)),
    );
    return this.#turn;
  }
}
