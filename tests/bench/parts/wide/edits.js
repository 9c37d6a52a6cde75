// Many edits in one turn, and undoing them.

import assert from "node:assert/strict";
import { calls, folderWith, giving } from "../../../support/tools.js";
import { block, prose } from "../../prose.js";
import { growing, timedClick } from "../../stopwatch.js";
import { desktop } from "../../windows.js";
import { addThreadIn, timedAnswer } from "./turn.js";

export const unit = "edits";
/** An answer can make 128 calls. */
export const sizes = [12, 120];

export async function measure(part, count) {
  const { computer, model, inBobbin } = await desktop(part);
  await computer.bobbin("agent", "edit", "Helper", ...giving("edit_file=allow"));
  const folder = folderWith(computer);
  const edits = Array.from({ length: count }, (_, n) => {
    const edit = { path: `part${n % 7}/page${n}.md`, old: `To be written: ${n}.`, new: block(n) };
    folder.write(edit.path, `${prose(n + 1, 4000)}\n\n${edit.old}\n\n${prose(n + 50, 4000)}\n`);
    return ["edit_file", edit];
  });
  const [, last] = edits.at(-1);
  const id = await addThreadIn(computer, folder.path, "Edits");

  return inBobbin(["--thread", id], async (window) => {
    const edited = await growing(timedAnswer(window, model, [calls(...edits)]));
    assert.ok(!folder.read(last.path).includes(last.old));
    const previewed = await growing(timedClick(window, "Undo changes…", "dialog .file"));
    const undone = await growing(timedClick(window, "Undo", ".toast", `${count} files`));
    return { "A turn that edits files": edited, "Show what undo would do": previewed, "Undo them": undone };
  });
}
