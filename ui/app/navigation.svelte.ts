import { call } from "../api/call";
import type { AgentId, Marking, MessageId, ProjectId, Start, ThreadId } from "../api/types";
import { overlay } from "../kit/overlay.svelte";
import LeaveDialog from "../thread/LeaveDialog.svelte";
import { OpenThread, type Target } from "../thread/open.svelte";
import { preferences } from "./preferences.svelte";

export interface Beginning {
  agent?: AgentId;
  project?: ProjectId;
  temporary?: boolean;
}
export type HistoryTab = "all" | "archived" | "trash" | "storage";

type Plain =
  | ({ page: "new" } & Beginning)
  | { page: "agents"; id?: AgentId }
  | { page: "project"; id: ProjectId }
  | { page: "history"; tab: HistoryTab }
  | { page: "usage" }
  | { page: "tools" }
  | { page: "settings" };
export type Place = Plain | { page: "thread"; open: OpenThread };

/** How long the old page stays while a thread loads, in milliseconds. After that the wait is shown. */
const GRACE = 150;

class Navigation {
  place = $state.raw<Place>({ page: "new" });
  /** In a narrow window the sidebar slides over the page. */
  drawerOpen = $state(false);

  readonly thread = $derived(this.place.page === "thread" ? this.place.open.id : null);

  #loading?: OpenThread;

  start({ thread, opened }: Start): void {
    if (thread) this.go({ page: "thread", open: new OpenThread(thread, undefined, opened) });
  }

  /** Loads first and then shows, so that the page changes in one paint. */
  async openThread(id: ThreadId, target?: Target): Promise<void> {
    if (this.place.page === "thread" && id === this.thread) {
      if (target) await this.place.open.aimAt(target);
      return this.#show(this.place);
    }
    await this.#leaveFor(() => this.#load(id, target));
  }

  async #load(id: ThreadId, target?: Target): Promise<void> {
    const open = (this.#loading = new OpenThread(id, target));
    await Promise.race([open.loaded, new Promise((resolve) => setTimeout(resolve, GRACE))]);
    if (this.#loading === open) this.#show({ page: "thread", open });
    else open.close();
  }

  async openMessage(message: MessageId, marking: Marking): Promise<void> {
    const { thread, depth } = await call("reveal", { message });
    await this.openThread(thread, { depth, marking, nth: 0 });
  }

  go(place: Place): void {
    void this.#leaveFor(() => this.#show(place));
  }

  /** Leaves a temporary thread without a question. */
  async discard(id: ThreadId, arrive: () => unknown = () => this.#show({ page: "new" })): Promise<void> {
    await arrive();
    await call("erase_threads", { ids: [id] });
  }

  /** A temporary thread is in no list, so there would be no way back to it after a stray click. */
  #leaveFor(arrive: () => unknown): unknown {
    if (this.place.page !== "thread") return arrive();
    const { id, snapshot, failure } = this.place.open;
    if (!snapshot?.thread.temporary || failure?.code === "not_found") return arrive();
    overlay.show(LeaveDialog, {
      onkeep: () => call("change_threads", { ids: [id], change: "kept" }).then(arrive),
      onerase: () => this.discard(id, arrive),
    });
  }

  #show(place: Place): void {
    if (this.place !== place && this.place.page === "thread") this.place.open.close();
    this.place = place;
    this.#loading = undefined;
    this.drawerOpen = false;
    const isConversation = place.page === "thread" || place.page === "new";
    if (isConversation && preferences.value.thread !== this.thread) preferences.change({ thread: this.thread });
  }
}

export const navigation = new Navigation();
