import type { Event, ShownMessage } from "../api/types";

/** Whether the messages have to be read again after the event. A part that is on screen gets its text as patches. */
export function outdates(event: Event, messages: ShownMessage[]): boolean {
  if (event.type !== "text_delta" && event.type !== "reasoning_delta") return true;
  const last = messages.at(-1);
  return !(last?.id === event.message_id && event.part < last.parts.length);
}

/** One answer can take several messages, with tools between them. */
export function continues(
  previous: ShownMessage | undefined,
  { run_id, author }: Pick<ShownMessage, "run_id" | "author">,
): boolean {
  const counts = previous?.status !== "abandoned" && previous?.status !== "deleted";
  return run_id !== null && previous?.run_id === run_id && previous.author?.agent === author?.agent && counts;
}
