import assert from "node:assert/strict";
import { test } from "node:test";

import { say } from "../support/model-server.js";
import { calls, fixture, folderWith } from "../support/tools.js";
import { until } from "../support/wait.js";
import { Key, readyWindow } from "../support/window.js";

async function copy(computer, type, file) {
  computer.scope.spawn("xclip", ["-quiet", "-selection", "clipboard", "-target", type, file], {
    env: computer.env,
    stdio: "ignore",
  });
  await until(() => computer.exec("xclip", ["-selection", "clipboard", "-out", "-target", "TARGETS"]).includes(type));
}

test("files come by the picker and by pasting, stay with the draft, and say why they cannot be read", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  await window.click("Attach files");
  await window.answerDialog("Choose files", () => window.shows("scanned.pdf", "[role=alert]"), fixture("scanned.pdf"));
  const { path } = folderWith(computer, { list: `file://${fixture("report.pdf")}\r\n` });
  computer.exec("convert", ["-size", "40x30", "xc:red", `${path}/red.png`]);
  for (const [type, file, name] of [
    ["text/uri-list", "list", "report.pdf"],
    ["image/png", "red.png", "Pasted"],
  ]) {
    await copy(computer, type, `${path}/${file}`);
    await window.type("Message", Key.chord(Key.CONTROL, "v"));
    await window.sees(name, ".composer .chip");
  }
  await window.reload();
  model.will(say("Seen."));
  await window.click("Send");
  await window.sees("Seen.");
  assert.match(JSON.stringify(model.calls[0].body), /4,812 crowns.*data:image\/png/);
  await until(() => window.script(() => document.querySelector("article img").naturalWidth === 40));
  assert.deepEqual(await window.texts(".composer .chip"), []);
});

test("a file that is dropped on the window is attached", async (t) => {
  const { computer, window } = await readyWindow(t);
  await window.field("Message");
  await window.drop(fixture("letter.docx"), () => window.shows("letter.docx", ".composer .chip"));
  await window.click("Remove letter.docx");
  await until(() => computer.sql("SELECT count(*) FROM files") === "0");
});

test("an agent's file is searched, and the citation opens the passage", async (t) => {
  const { model, window } = await readyWindow(t);
  await window.click("Agents");
  await window.click("Add files…");
  await window.answerDialog("Choose files", () => window.shows("report.pdf", ".chip"), fixture("report.pdf"));
  await window.click("Start a thread");
  model.will(calls(["file_search", { query: "harbour dues" }]), say("They rose."));
  await window.send("What of the dues?");
  await window.sees("They rose.");
  await window.click("report.pdf, page 2");
  await window.sees("The harbour dues rose to 4,812 crowns.", "dialog");
});
