import { call, coalesced, failureOf } from "../api/call";
import type { Failure, Marking, MessageId, RunId, ShownMessage, Snapshot, ThreadId, Update } from "../api/types";
import { onUpdate } from "../api/updates";
import { Draft } from "../composer/draft.svelte";
import { outdates } from "./growth";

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

  constructor(id: ThreadId, target?: Target) {
    this.id = id;
    this.close = onUpdate((update) => this.#concerns(update) && this.refresh());
    this.draft = new Draft(id);
    this.loaded = Promise.allSettled([this.showEnd(), target && this.aimAt(target), this.draft.loaded]);
  }

  leave(): void {
    this.close();
    if (this.snapshot?.thread.temporary && !this.failure) void call("erase_threads", { ids: [this.id] });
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
      if (depth < this.#first || depth >= this.#end)
        this.messages = await this.#page(Math.max(0, depth - PAGE / 2), depth + PAGE);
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
        this.messages = await this.#page(first, Math.min(this.#end + PAGE, snapshot.length));
      } else if (newest[0])
        this.messages = newest[0].depth === from ? [...this.messages.slice(0, -1), ...newest] : newest;
      this.snapshot = snapshot;
    }),
  );

  showEnd(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.snapshot && this.hasEnd) return;
      this.snapshot = await call("snapshot", { id: this.id, from: null });
      this.messages = this.snapshot.newest.messages;
    });
  }

  /** For an undo or a deletion, which change earlier messages. */
  reload(): Promise<void> {
    return this.#inTurn(async () => void (this.messages = await this.#page(this.#first, this.#end)));
  }

  showStart(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.hasStart) this.messages = await this.#page(0, PAGE);
    });
  }

  loadEarlier(): Promise<void> {
    return this.#inTurn(async () => {
      const earlier = await this.#page(Math.max(0, this.#first - PAGE), this.#first);
      this.messages = [...earlier, ...this.messages];
    });
  }

  loadLater(): Promise<void> {
    return this.#inTurn(async () => {
      const later = await this.#page(this.#end, this.#end + PAGE);
      this.messages = [...this.messages, ...later];
    });
  }

  /** Lets go of the messages outside these depths. */
  keep(first: number, last: number): Promise<void> {
    return this.#inTurn(async () => {
      const kept = this.messages.filter(({ depth }) => depth >= first && depth <= last);
      if (kept.length > 0) this.messages = kept;
    });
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
