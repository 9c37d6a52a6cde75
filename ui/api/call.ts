import { invoke } from "@tauri-apps/api/core";
import type { Commands, Failure } from "./types";

/** Runs one of the engine's commands. It rejects with a `Failure`. */
export function call<Name extends keyof Commands>(
  name: Name,
  ...[values]: Commands[Name]["arguments"]
): Promise<Commands[Name]["reply"]> {
  return invoke(name, values);
}

export function failureOf(error: unknown): Failure {
  if (typeof error === "object" && error !== null && "advice" in error) return error as Failure;
  const advice = "Bobbin ran into a fault of its own. Your history is safe; try again.";
  return { code: "internal", advice, message: advice, detail: String(error) };
}

/**
 * Wraps work that brings something up to date. Calls that arrive while it runs share one more run, so replies never
 * overtake each other and a burst costs two runs.
 */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let again = false;
  async function drain(): Promise<void> {
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = undefined;
    }
  }
  return () => {
    again = true;
    return (running ??= drain());
  };
}
