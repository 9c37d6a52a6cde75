// Brings rendered Markdown up to date while touching as few nodes as possible, since a node that is replaced takes
// the reader's selection, focus and scroll position with it. The HTML comes from the renderer, which made it safe.

import type { Patch } from "../api/types";

/** Set by the page and not by the renderer, as are elements with `data-preview`. An update leaves them alone. */
const PAGE_ATTRIBUTES = ["data-copied", "data-pictured"];

/** Applies the patches of a streaming answer, in order. */
export function applyPatches(container: HTMLElement, patches: Patch[]): void {
  keepingSelection(container, () => {
    for (const patch of patches) apply(container, patch);
  });
}

/** Makes `html` the content of the container. */
export function setHtml(container: HTMLElement, html: string): void {
  if (container.firstChild) keepingSelection(container, () => morphFrom(container, container.firstChild, parse(html)));
  else container.innerHTML = html;
}

function apply(container: HTMLElement, { path, keep, text, html }: Patch): void {
  const parent = path.reduce<Node>((node, index) => node.childNodes.item(index), container);
  const wanted = parse(html);
  let first: ChildNode | null = parent.childNodes.item(keep);
  if (text > 0 && first instanceof Text) {
    const ending = wanted.firstChild instanceof Text ? wanted.removeChild(wanted.firstChild).data : "";
    replaceEnding(first, text, ending);
    first = first.nextSibling;
  }
  morphFrom(parent, first, wanted);
}

/** Only a template parses rows and cells without a table around them. */
function parse(html: string): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** Makes the children of `parent`, from `first` on, like those of `wanted`, which is used up. */
function morphFrom(parent: Node, first: ChildNode | null, wanted: Node): void {
  const olds = siblingsFrom(first);
  const news = siblingsFrom(wanted.firstChild);

  // Setting equal endings aside keeps the nodes after an insertion or a removal paired with their own kind.
  let end: ChildNode | null = null;
  while (olds.length !== news.length && olds.at(-1)?.isEqualNode(news.at(-1) ?? null)) {
    end = olds.pop() ?? null;
    news.pop();
  }

  for (const old of olds.slice(news.length)) old.remove();
  news.forEach((node, index) => {
    const old = olds[index];
    if (old) morph(old, node);
    else parent.insertBefore(node, end);
  });
}

function morph(old: ChildNode, wanted: ChildNode): void {
  if (old.isEqualNode(wanted)) return;
  if (old instanceof Text && wanted instanceof Text) {
    const shared = sharedLength(old.data, wanted.data);
    replaceEnding(old, shared, wanted.data.slice(shared));
  } else if (old instanceof HTMLElement && wanted instanceof HTMLElement && old.tagName === wanted.tagName) {
    copyAttributes(old, wanted);
    morphFrom(old, old.firstChild, wanted);
  } else {
    old.replaceWith(wanted);
  }
}

function copyAttributes(old: Element, wanted: Element): void {
  for (const name of old.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !PAGE_ATTRIBUTES.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

function replaceEnding(node: Text, from: number, ending: string): void {
  if (from < node.length) node.replaceData(from, node.length - from, ending);
  else if (ending) node.appendData(ending);
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function siblingsFrom(first: ChildNode | null): ChildNode[] {
  const nodes = [];
  for (let node = first; node; node = node.nextSibling) {
    if (!(node instanceof Element && node.hasAttribute("data-preview"))) nodes.push(node);
  }
  return nodes;
}

type Point = [node: Node, offset: number];

/** Selected text can still move to a new node, when it gains a colour or becomes a link. The selection follows it. */
function keepingSelection(container: HTMLElement, change: () => void): void {
  const selection = getSelection();
  if (!selection?.anchorNode || !selection.focusNode || selection.isCollapsed) return change();

  const findAnchor = bookmark(container, [selection.anchorNode, selection.anchorOffset]);
  const findFocus = bookmark(container, [selection.focusNode, selection.focusOffset]);
  change();
  const [anchor, focus] = [findAnchor(), findFocus()];
  if (anchor || focus) {
    selection.setBaseAndExtent(
      ...(anchor ?? ([selection.anchorNode, selection.anchorOffset] as Point)),
      ...(focus ?? ([selection.focusNode, selection.focusOffset] as Point)),
    );
  }
}

/** Returns a function that gives the new place of the point, or nothing if it has not been disturbed. */
function bookmark(container: HTMLElement, [node, offset]: Point): () => Point | undefined {
  const block = node.parentElement?.closest("code > span, .piece, p, th, td, h1, h2, h3, h4, h5, h6");
  if (!(node instanceof Text) || !block || !container.contains(block)) return () => undefined;

  const before = node.data.slice(0, offset);
  const range = new Range();
  range.setStart(block, 0);
  range.setEnd(node, offset);
  const distance = range.toString().length;
  return () => (node.isConnected && node.data.startsWith(before) ? undefined : pointAt(block, distance));
}

function pointAt(block: Element, distance: number): Point | undefined {
  if (!block.isConnected) return undefined;
  const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node instanceof Text; node = texts.nextNode()) {
    if (distance <= node.length) return [node, distance];
    distance -= node.length;
  }
  return [block, block.childNodes.length];
}
