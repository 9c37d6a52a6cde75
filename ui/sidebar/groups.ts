import type { Thread } from "../api/types";
import { month, startOfDay } from "../kit/format";

/** A heading or a thread. */
export type Line = string | Thread;

/** `threads` are newest first. */
export function groupByDate(threads: Thread[]): Line[] {
  const recent = [
    { heading: "Today", since: startOfDay() },
    { heading: "Yesterday", since: startOfDay(1) },
    { heading: "Previous 7 days", since: startOfDay(7) },
    { heading: "Previous 30 days", since: startOfDay(30) },
  ];
  const lines: Line[] = [];
  let since = Infinity;
  for (const thread of threads) {
    if (thread.updated_at < since) {
      const date = new Date(thread.updated_at);
      const group = recent.find((group) => thread.updated_at >= group.since);
      since = group?.since ?? new Date(date.getFullYear(), date.getMonth()).getTime();
      lines.push(group?.heading ?? month(since));
    }
    lines.push(thread);
  }
  return lines;
}
