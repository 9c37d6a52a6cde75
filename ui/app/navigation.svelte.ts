import type { AgentId, ThreadId } from "../api/types";
import { preferences } from "./preferences.svelte";

export type Place =
  /** `remembered` marks a thread that nobody asked for just now, and whose absence needs no word. */
  | { page: "thread"; id: ThreadId; remembered?: boolean }
  | { page: "new"; agent?: AgentId }
  | { page: "agents"; id?: AgentId }
  | { page: "settings" };

class Navigation {
  place = $state.raw<Place>({ page: "new" });
  /** In a narrow window the sidebar slides over the page. */
  drawerOpen = $state(false);

  readonly thread = $derived(this.place.page === "thread" ? this.place.id : null);

  start(asked: ThreadId | null, remembered: ThreadId | null): void {
    if (asked) this.go({ page: "thread", id: asked });
    else if (remembered) this.place = { page: "thread", id: remembered, remembered: true };
  }

  go(place: Place): void {
    this.place = place;
    this.drawerOpen = false;
    const isConversation = place.page === "thread" || place.page === "new";
    if (isConversation && preferences.value.thread !== this.thread) preferences.change({ thread: this.thread });
  }
}

export const navigation = new Navigation();
