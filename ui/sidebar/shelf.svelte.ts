import { call, coalesced, failureOf } from "../api/call";
import type { Failure, Shelf, Thread, ThreadId, Update } from "../api/types";

const PAGE = 80;
const LARGEST_PAGE = 800;

function isNewer(one: Thread, other: Thread): boolean {
  return one.updated_at === other.updated_at ? one.id > other.id : one.updated_at > other.updated_at;
}

function holds(shelf: Shelf, { trashed_at, temporary, pinned, archived, project }: Thread): boolean {
  if (temporary || (trashed_at !== null) !== (shelf === "trash")) return false;
  if (typeof shelf === "object") return project === shelf.project;
  return { all: true, trash: true, archived, pinned: pinned && !archived, unpinned: !pinned && !archived }[shelf];
}

export function threadsAfter(shelf: Shelf, known: Thread[], limit: number): Promise<Thread[]> {
  const last = known.at(-1);
  return call("threads", { shelf, after: last ? { updated_at: last.updated_at, id: last.id } : null, limit });
}

/** The start of one list of threads, kept up to date and lengthened on demand. */
export class ThreadShelf {
  threads = $state.raw<Thread[]>();
  hasMore = $state(false);
  failure = $state.raw<Failure>();

  readonly #shelf: Shelf;

  #wantsAll = true;
  #wantsMore = false;
  #changed: ThreadId[] = [];

  constructor(shelf: Shelf) {
    this.#shelf = shelf;

    void this.#catchUp();
  }

  loadMore(): void {
    this.#wantsMore = this.hasMore;
    void this.#catchUp();
  }

  reload(): void {
    this.#wantsAll = true;
    void this.#catchUp();
  }

  take(update: Update): void {
    if (update.kind === "everything") this.reload();
    if (update.kind !== "thread") return;
    if (!this.#changed.includes(update.id)) this.#changed.push(update.id);
    void this.#catchUp();
  }

  readonly #catchUp = coalesced(async () => {
    const [all, more, changed] = [this.#wantsAll, this.#wantsMore, this.#changed];
    [this.#wantsAll, this.#wantsMore, this.#changed] = [false, false, []];
    try {
      if (all) await this.#load([], Math.max(PAGE, this.threads?.length ?? 0));
      else for (const id of changed) await this.#update(id);
      if (more) await this.#lengthen(this.threads ?? []);
      this.failure = undefined;
    } catch (error) {
      this.failure = failureOf(error);
    }
  });

  /** Each page has the whole list laid out again, so pages grow with it. */
  #lengthen(kept: Thread[]): Promise<void> {
    return this.#load(kept, Math.min(LARGEST_PAGE, Math.max(PAGE, kept.length >> 2)));
  }

  async #load(kept: Thread[], limit: number): Promise<void> {
    const page = await threadsAfter(this.#shelf, kept, limit + 1);
    this.hasMore = page.length > limit;
    this.threads = [...kept, ...page.slice(0, limit)];
  }

  async #update(id: ThreadId): Promise<void> {
    const thread = await call("thread", { id }).catch((error: unknown) => {
      if (failureOf(error).code !== "not_found") throw error;
    });
    const threads = (this.threads ?? []).filter((other) => other.id !== id);
    if (thread && holds(this.#shelf, thread)) {
      const place = threads.findIndex((other) => isNewer(thread, other));
      // One that belongs beyond what is loaded comes with its page.
      if (place >= 0 || !this.hasMore) threads.splice(place >= 0 ? place : threads.length, 0, thread);
    }
    this.threads = threads;
  }
}
