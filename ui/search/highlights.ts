import { call, coalesced } from "../api/call";
import type { Target } from "../thread/open.svelte";

const SEARCHED = ".plain, .markdown, .file-name";
const BLOCKS = "p, div, li, td, th, h1, h2, h3, h4, h5, h6, pre, math, .file-name";

/** With a line break, which is not in the page, wherever one block's last word would run into the next one's first. */
function textsIn(row: Element): Text[] {
  const texts: Text[] = [];
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let last: Element | null = null;
  while (walker.nextNode()) {
    const text = walker.currentNode as Text;
    if (!text.parentElement?.closest(SEARCHED) || text.parentElement.closest("details")) continue;
    const block = text.parentElement.closest(BLOCKS);
    if (block !== last || text.previousSibling?.nodeName === "BR") texts.push(new Text("\n"));
    texts.push(text);
    last = block;
  }
  return texts;
}

/** `places` are in order, and count through all the texts. */
function rangesOf(texts: Text[], places: [number, number][]): Range[] {
  let [index, before] = [0, 0];
  function point(at: number, isEnd: boolean): [Text, number] {
    let text = texts[index] as Text;
    while (index < texts.length - 1 && at - before >= text.length + Number(isEnd)) {
      before += text.length;
      text = texts[++index] as Text;
    }
    return [text, Math.max(0, Math.min(at - before, text.length))];
  }
  return places.map(([start, end]) => {
    const range = new Range();
    range.setStart(...point(start, false));
    range.setEnd(...point(end, true));
    return range;
  });
}

/**
 * Highlights the matches in the messages that are loaded, without touching their elements, and hands the target's to
 * `show`, once. Returns the function that ends it.
 */
export function highlight(content: HTMLElement, target: Target, show: (what: Range | Element) => void): () => void {
  let [isOn, isShown] = [true, false];
  const known = new WeakMap<Element, Range[]>();
  const paint = coalesced(async () => {
    const rows = [...content.querySelectorAll<HTMLElement>("[data-depth]")];
    const fresh = rows.filter((row) => !known.has(row));
    const texts = fresh.map(textsIn);
    fresh.forEach((row) => known.set(row, []));
    const joined = texts.map((own) => own.map((text) => text.data).join(""));
    const places = await call("marks", { marking: target.marking, texts: joined });
    if (!isOn) return;
    // A row that has changed meanwhile is left to the next round.
    fresh.forEach((row, index) => known.has(row) && known.set(row, rangesOf(texts[index] ?? [], places[index] ?? [])));
    const ranges = rows.map((row) => known.get(row) ?? []);
    const at = rows.findIndex((row) => Number(row.dataset.depth) === target.depth);
    const current = ranges[at]?.[target.nth] ?? ranges[at]?.at(-1);
    // Missing before Safari 17.2, where the message is still brought into view.
    if ("highlights" in CSS) {
      CSS.highlights.set("match", new Highlight(...ranges.flat().slice(0, 5000)));
      CSS.highlights.set("current-match", new Highlight(...(current ? [current] : [])));
    }
    const row = rows[at];
    const isReady = !!row && known.has(row);
    if (isReady && !isShown) show(current?.getClientRects().length ? current : row);
    isShown ||= isReady;
  });
  const changes = new MutationObserver((records) => {
    for (const { target } of records)
      known.delete((target instanceof Element && target.closest("[data-depth]")) || content);
    void paint();
  });
  changes.observe(content, { childList: true, subtree: true });
  void paint();
  return () => {
    isOn = false;
    changes.disconnect();
    if ("highlights" in CSS) CSS.highlights.clear();
  };
}
