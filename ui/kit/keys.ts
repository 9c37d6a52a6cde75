const IS_MAC = navigator.userAgent.includes("Mac OS");

export const MODIFIER = IS_MAC ? "⌘" : "Ctrl";

export function isShortcut(event: KeyboardEvent, key: string): boolean {
  if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey) return false;
  // A Russian or Hebrew layout has no letter N, but it has that key.
  const isLatin = /^[\x20-\x7e]$/.test(event.key);
  return isLatin ? event.key.toLowerCase() === key : event.code === `Key${key.toUpperCase()}`;
}

/** WebKit ends a composition before it sends the key that ended it, and marks that key only by its code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** An Enter that means "done", and neither a new line nor the end of an input method's composition. */
export function isSubmit(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !isComposing(event);
}

/** A character that was typed where nothing takes it. Space presses buttons and scrolls. */
export function isStrayTyping({ key, ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean {
  const isTaken = target instanceof Element && target.closest("input, textarea, select, dialog");
  return /^\S$/u.test(key) && !ctrlKey && !metaKey && !altKey && !isTaken;
}
