// Mermaid runs in a hidden frame. In this page it is only ever a string.

import library from "@mermaid-js/tiny/dist/mermaid.tiny.js?raw";
import { type Report, runInFrame } from "./frame";
import page from "./mermaid.html?raw";
import { mermaidSettings } from "./theme";

/** In milliseconds: how long the frame is kept for another diagram, and how long it gets for one. */
const LINGER = 30_000;
const PATIENCE = 30_000;

class Studio {
  readonly #frame = document.createElement("iframe");
  readonly #stopListening = runInFrame(this.#frame, page, (report) => this.#onreport?.(report));
  #onreport?: (report: Report) => void;
  #timer?: number;

  async draw(source: string): Promise<Report> {
    const request = { source, settings: mermaidSettings(), library: "" };
    if (!this.#frame.isConnected) {
      // Text is measured, so the frame needs a layout.
      this.#frame.style.cssText = "position: fixed; top: 0; width: 720px; height: 600px; visibility: hidden";
      document.body.append(this.#frame);
      await this.#report();
      request.library = library;
    }
    this.#frame.contentWindow?.postMessage(request, "*");
    return this.#report();
  }

  #report(): Promise<Report> {
    return new Promise((resolve, reject) => {
      this.#closeAfter(PATIENCE, () => reject(new Error("Drawing it took too long.")));
      this.#onreport = (report) => {
        this.#closeAfter(LINGER);
        resolve(report);
      };
    });
  }

  #closeAfter(delay: number, then?: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#stopListening();
      this.#frame.remove();
      studio = undefined;
      then?.();
    }, delay);
  }
}

let studio: Studio | undefined;

/** Returns SVG, as untrusted as the source. Wait for one diagram before asking for the next. */
export async function drawDiagram(source: string): Promise<string> {
  const { kind, text } = await (studio ??= new Studio()).draw(source);
  if (kind === "drawn") return text;
  if (kind === "unknown") throw new Error("Bobbin does not know this type of diagram.");
  const line = /error on line (\d+)/i.exec(text)?.[1];
  throw new Error(line ? `There is a mistake near line ${line}.` : text.split("\n", 1).join().slice(0, 160));
}
