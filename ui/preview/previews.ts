// Finds the code blocks that can be previewed. This is all that loads at start-up.

export type Kind = "mermaid" | "svg" | "html";

export interface Subject {
  block: HTMLElement;
  kind: Kind;
  source: string;
}

const LANGUAGES = ["mermaid", "svg", "xml", "html"];
/** In milliseconds: how often a growing answer is searched for blocks that have ended. */
const SEARCH_EVERY = 250;

/** The previews of one piece of rendered Markdown. */
export class Previews {
  readonly #shown = new Map<HTMLElement, Subject & { remove?: () => void }>();
  #search?: number;

  /** Call after the whole HTML was set. */
  update(container: HTMLElement, growing: boolean): void {
    this.#keep((shown) => {
      const now = container.contains(shown.block) ? subjectOf(shown.block) : undefined;
      return now?.kind === shown.kind && now.source === shown.source;
    });
    for (const block of container.querySelectorAll<HTMLElement>(".code")) {
      if (this.#shown.has(block) || (growing && isLast(block, container))) continue;
      const subject = subjectOf(block);
      if (subject) void this.#add(subject);
    }
  }

  /** Call after patches. */
  grew(container: HTMLElement): void {
    this.#search ??= setTimeout(() => this.update(container, true), SEARCH_EVERY);
  }

  close(): void {
    this.#keep(() => false);
  }

  #keep(isCurrent: (shown: Subject) => boolean): void {
    clearTimeout(this.#search);
    this.#search = undefined;
    for (const shown of this.#shown.values()) {
      if (isCurrent(shown)) continue;
      shown.remove?.();
      this.#shown.delete(shown.block);
    }
  }

  async #add(subject: Subject): Promise<void> {
    const shown: Subject & { remove?: () => void } = { ...subject };
    this.#shown.set(subject.block, shown);
    const { addPreview } = await import("./block");
    if (this.#shown.get(subject.block) === shown) shown.remove = addPreview(subject);
  }
}

/** Only the last block of an answer can still grow. */
function isLast(node: Element, container: Element): boolean {
  return node === container || (!node.nextElementSibling && isLast(node.parentElement ?? container, container));
}

function subjectOf(block: HTMLElement): Subject | undefined {
  const language = block.querySelector(":scope > div > span")?.textContent.toLowerCase() ?? "";
  if (!LANGUAGES.includes(language)) return undefined;
  const source = block.querySelector("code")?.textContent ?? "";
  if (!source.trim()) return undefined;
  if (language === "mermaid" || language === "svg") return { block, kind: language, source };
  if (isOneSvg(source)) return { block, kind: "svg", source };
  return language === "html" ? { block, kind: "html", source } : undefined;
}

function isOneSvg(source: string): boolean {
  const text = source.replace(/<!--[^]*?(-->|$)|<(\?xml|!doctype)[^>]*>?/gi, "").trim();
  return /^<svg[\s>]/i.test(text) && text.toLowerCase().indexOf("</svg>") === text.length - "</svg>".length;
}
