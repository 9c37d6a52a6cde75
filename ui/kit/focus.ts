const REGIONS = "form, dialog, section.section, .page, body";
/** In order of preference. A second Enter does no harm on any of them. */
const LANDINGS = [".composer textarea", "main h1", "h2.label"];

/**
 * Use it in place of the element's own. Asked to focus before the page is styled, WebKit works out the root's colours a
 * second time, and its cache then keeps every style that is derived from that copy: some 50 kB a time.
 */
export function focus(element: HTMLElement | null | undefined, options?: FocusOptions): void {
  element?.getBoundingClientRect();
  element?.focus(options);
}

export function focusFirstEmpty(form: HTMLElement): void {
  // The fields get their values after the form is attached.
  queueMicrotask(() => focus([...form.querySelectorAll("input")].find(({ value }) => !value)));
}

/** A form or a dialog has no landing: there, Tab goes on from where the control was. */
function land(region: Element): void {
  const landing = LANDINGS.map((selector) => region.querySelector<HTMLElement>(selector)).find(Boolean);
  if (!landing) return;
  if (landing.tabIndex < 0) landing.tabIndex = -1;
  focus(landing);
}

/** When the keyboard's control goes away, as after a save, moves the focus to the start of what is left around it. */
export function keepFocus(root: HTMLElement): () => void {
  let path: Element[] = [];
  let byKeyboard = false;

  const removals = new MutationObserver(() => {
    if (path[0]?.isConnected || document.activeElement !== document.body) return;
    const region = path.find((element) => element.isConnected && element.matches(REGIONS));
    removals.disconnect();
    if (region) land(region);
  });

  // Only its ancestors are watched, so that a growing answer costs nothing.
  function watch(): void {
    removals.disconnect();
    path = [];
    if (!byKeyboard) return;
    for (let element = document.activeElement; element; element = element.parentElement) path.push(element);
    for (const ancestor of path.slice(1)) removals.observe(ancestor, { childList: true });
  }

  function oninput({ type }: Event): void {
    byKeyboard = type === "keydown";
    watch();
  }

  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  root.addEventListener("focusin", watch, options);
  for (const type of ["keydown", "pointerdown"]) root.addEventListener(type, oninput, options);
  return () => (listening.abort(), removals.disconnect());
}
