import { listen } from "@tauri-apps/api/event";
import type { Update } from "./types";

const listeners = new Set<(update: Update) => void>();

export async function listenForUpdates(): Promise<void> {
  await listen<Update[]>("updates", ({ payload }) => {
    for (const update of payload) for (const listener of listeners) listener(update);
  });
}

/** Returns the function that ends the subscription. */
export function onUpdate(listener: (update: Update) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
