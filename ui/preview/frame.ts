import { convertFileSrc } from "@tauri-apps/api/core";

/** What a frame posts. Whatever runs in it can post anything. */
export interface Report {
  kind: string;
  text: string;
}

/** Runs `html` in a frame that has no origin, no commands and no network. Returns the function that stops listening. */
export function runInFrame(frame: HTMLIFrameElement, html: string, onreport: (report: Report) => void): () => void {
  function onmessage({ source, data }: MessageEvent): void {
    if (!source || source !== frame.contentWindow) return;
    if (data?.kind === "empty") frame.contentWindow.postMessage(html, "*");
    else if (typeof data?.kind === "string")
      onreport({ kind: data.kind, text: typeof data.text === "string" ? data.text : "" });
  }
  addEventListener("message", onmessage);
  frame.setAttribute("sandbox", "allow-scripts allow-forms");
  frame.src = convertFileSrc("", "preview");
  return () => removeEventListener("message", onmessage);
}
