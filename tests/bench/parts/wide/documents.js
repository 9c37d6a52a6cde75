// A long PDF: attaching it, asking about it, and reading it.

import assert from "node:assert/strict";
import { calls, folderWith } from "../../../support/tools.js";
import { until } from "../../../support/wait.js";
import { Key } from "../../../support/window.js";
import { pdfOf } from "../../pdf.js";
import { growing, timed, timedClick } from "../../stopwatch.js";
import { desktop } from "../../windows.js";
import { timedAnswer } from "./turn.js";

export const unit = "pages";
export const sizes = [50, 500];

/** Pasted, since a paste has an event to start from, and the system's dialog has none. */
async function attach(window, file) {
  const { computer } = window;
  const options = { env: computer.env, stdio: ["pipe", "ignore", "ignore"] };
  const offer = ["-quiet", "-selection", "clipboard", "-target", "text/uri-list"];
  computer.scope.spawn("xclip", offer, options).stdin.end(`file://${file}\r\n`);
  await until(() => window.clipboard("TARGETS").includes("text/uri-list"));
  const paste = () => window.type("Message", Key.chord(Key.CONTROL, "v"));
  return timed(window, paste, ".composer .chip", "manual.pdf");
}

export async function measure(part, pages) {
  const { computer, model, inBobbin } = await desktop(part);
  const { path } = folderWith(computer, { "manual.pdf": pdfOf(pages) });
  return inBobbin([], async (window) => {
    const attached = await growing(attach(window, `${path}/manual.pdf`));
    const search = calls(["file_search", { query: "how is a thread erased from the disk" }]);
    const answered = await timedAnswer(window, model, [search]);
    assert.match(model.prompt().at(-1), /manual\.pdf, page/);
    return {
      "Attach a PDF": attached,
      "An answer that searches it": answered,
      "Show its text": await timedClick(window, "manual.pdf", "dialog", "passage 1 of"),
    };
  });
}
