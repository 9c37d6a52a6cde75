// Undo and redo in text fields.

import { isShortcut } from "./keys";

/** WebKitGTK keeps a history of typing, but gives it no keys. */
export function undoOnKey(event: KeyboardEvent): void {
  const isRedo = isShortcut(event, "y") || (event.shiftKey && isShortcut(event, "z"));
  const isInField = event.target instanceof Element && event.target.matches("input, textarea");
  if (!isInField || !(isRedo || isShortcut(event, "z"))) return;
  event.preventDefault();
  document.execCommand(isRedo ? "redo" : "undo");
}

/** WebKit keeps every key ever typed, and the page that it was typed in, until some frame closes. */
export function forgetTyping(): void {
  if (!document.queryCommandEnabled("undo") && !document.queryCommandEnabled("redo")) return;
  // The page's policy refuses this address. Of a frame that may load, the host would keep a record in turn.
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, src: "data:," });
  document.body.appendChild(frame).remove();
}
