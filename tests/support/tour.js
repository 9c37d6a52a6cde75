// A walk through every screen and dialog of the window, for the checks that have to hold on all of them.

import assert from "node:assert/strict";
import { join } from "node:path";
import { chat, writeExport } from "./exports.js";
import { forever, say, stream, text } from "./model-server.js";
import { calls, site } from "./tools.js";
import { until } from "./wait.js";
import { Key } from "./window.js";

/** Leaves a download unfinished, so that the window can offer it without asking a hub. */
async function startDownload(computer, name) {
  const hub = await site(computer, ({ url }, response) => {
    if (url.includes("/resolve/")) return response.writeHead(404).end();
    const files = [{ path: "tiny-Q8_0.gguf", size: 1e6, oid: "0" }];
    response.end(JSON.stringify(url.includes("/tree/") ? files : { sha: "1" }));
  });
  await computer.run(["model", "pull", name, "--yes"], { env: { HF_ENDPOINT: hub.url } });
}

/** Each leg gets the steps that `tour` makes. */
const LEGS = {
  async composer({ window, model, dress, click, stop, peek }) {
    await click("New thread");
    await stop("a new thread", "Analyst", "Counts", "Project", "Imported");
    await peek("the agents' menu", [`Agent: ${dress("Analyst")}`], "Tightens");
    await peek("the model picker", [`Model: ${dress("Model")}`], "Provider");
    await peek("one message's settings", ["For this message only"]);
    await peek("a server's resources", ["Attach", "Attach from a server…"]);
    await window.type("Message", "@");
    await stop("mentions", "Tightens");
    model.will(say(dress("Secret")));
    await click("Temporary");
    await window.fill("Message", "Hush");
    await window.press(Key.ENTER);
    await window.sees(dress("Secret"));
    await peek("leaving a temporary thread", ["New thread"]);
    await click("Thread actions", "Close and erase");
  },

  async thread({ window, dress, click, stop, peek, unfold }) {
    await click(dress("Finished"));
    await stop("an answer", "Answer", "Cell", "Comment", "Folder", "Made");
    await peek("a message's menu", ["Message actions"]);
    await peek("undo", ["Undo changes…"], "Draft");
    await peek("a page's preview", ["Preview"]);
    await peek("grants", ["Thread actions", "Allowed in this thread…"]);
    await peek("moving", ["Thread actions", "Move to a project…"], "Project");
    await peek("export", ["Export"]);
    await unfold();
    await stop("tool calls", "Question", "Thought", "Argument", "Passage", "Unknown", "Request", "Advice");
    await peek("an attachment", [`${dress("Report")}.md`], "Passage");
    await click("Run panel");
    await window.sees("What the model saw");
    await stop("the run panel");
    await peek("a request", ["Show the request"], "Note", "Brief");
    await click("Events");
    await window.sees("tool_output");
    await stop("events");
    await click("Close the run panel");
    await window.chord(Key.CONTROL, "f");
    await window.press("Answer");
    await stop("finding");
  },

  async states({ window, model, dress, click, stop, peek }) {
    await click(dress("Waiting"));
    await stop("an approval", "Change", "Editor");
    await click(dress("Compared"));
    await stop("answers side by side", "Opinion");
    await click(dress("Imported"));
    await stop("an imported thread", "Earlier", "Snippet");
    await click("Edit message");
    await stop("editing");
    await click(dress("Failed"));
    await stop("an error", "Error");
    model.will(calls(["notes__poll"]), stream(text(`${dress("Partial")} and `), forever));
    await click("Retry");
    await stop("a server's question", "Motto");
    await click("Decline");
    await window.send("Next");
    await window.sees("Will be sent after this answer");
    await stop("a growing answer and a queue", "Partial");
    await click("Stop");
    await window.chord(Key.CONTROL, "k");
    await stop("commands", "Project");
    await window.press("quokka");
    await stop("search", "Snippet", "Imported");
    await window.press(Key.ESCAPE);
    await peek("a thread's menu", ["Thread actions"]);
  },

  async history({ window, computer, dress, click, stop, peek }) {
    await click(dress("Project"));
    await stop("a project", "Report", "Finished");
    await click("History", `Select ${dress("Imported")}`);
    await stop("selected threads", "Compared");
    await click("Import…");
    const file = writeExport(computer, [chat("Fresh", ["Hi"]), { title: dress("Broken"), mapping: 7 }], "more.json");
    await window.answerDialog("Import", () => window.shows("Imported from"), file);
    await stop("an import's report", "Broken");
    await click("Done", "Trash");
    await peek("erasing", [`Select ${dress("Trashed")}`, "Delete forever…"], "Trashed");
    await click("Storage");
    await stop("storage", "Finished");
    await window.choose("Move untouched threads to the trash", "After 30 days");
    await window.sees("These go", "dialog");
    await stop("retention");
    await click("Cancel");
    const backup = join(computer.userHome, "all.bobbin");
    await computer.bobbin("backup", backup);
    await click("Restore a backup…");
    await window.answerDialog("Restore a backup", () => window.shows("Restore this backup?"), backup);
    await stop("restoring", "Provider");
    await click("Cancel");
  },

  async agents({ click, stop, peek, unfold }) {
    await click("Agents", "Each tool: notes");
    await unfold();
    await click("A question");
    await stop("an agent", "Report", "Skill", "Purpose");
    await peek("templates", ["New agent"]);
    await peek("deleting an agent", ["Agent actions", "Delete…"], "Analyst");
  },

  async tools({ window, dress, click, stop, unfold }) {
    await click("Tools");
    await stop("tools");
    await click("Add an MCP server", "Add a variable");
    await stop("a new server");
    await click("Add", "Paste MCP JSON");
    await stop("pasted servers");
    await click("Web search");
    await stop("web search");
    await click("lookup");
    await stop("a tool of one's own", "Hint");
    await click("notes", dress("Motto"), "Try");
    await unfold();
    for (const place of ["output", "[role=log]"]) await window.sees(dress("Motto"), place);
    await stop("a server");
  },

  async settings({ window, computer, dress, click, stop, peek }) {
    await startDownload(computer, "maker/tiny");
    await window.chord(Key.CONTROL, ",");
    await click("Add a prompt", "Models in Bobbin", "Add a provider", "More", "Add a header");
    await stop("settings", "Provider");
    await window.type("Name of the prompt", "greet");
    await window.type("Text of the prompt", dress("Boilerplate"));
    await peek("a model's download", ["Resume maker/tiny"]);
    await peek("removing a model", ["Remove maker/tiny"]);
    await peek("shortcuts", ["Keyboard shortcuts"]);
    await click("Show the usage");
    await window.sees("By agent");
    await stop("usage", "Analyst", "Model");
    await click("New thread");
    await window.fill("Message", "/");
    await stop("saved prompts", "Boilerplate");
  },
};

/** Walks through a `furnished` home, and calls `look` with the name of each screen while that shows. */
export async function tour({ window, computer, model, dress }, look) {
  const hasDialog = () => window.script(() => !!document.querySelector("dialog[open]"));

  async function click(...names) {
    for (const name of names) await window.click(name);
  }

  /** The words have to show, dressed: in the dialog, if one is open. */
  async function stop(screen, ...words) {
    const place = (await hasDialog()) ? "dialog[open]" : "body";
    for (const text of words.map(dress)) {
      const inJson = JSON.stringify(text).slice(1, -1);
      await until(async () => (await window.shows(text, place)) || window.shows(inJson, place), `${text} in ${screen}`);
    }
    assert.equal(await window.shows("fault of its own"), false, screen);
    await look(screen);
  }

  /** Stops at the dialog that these clicks open, and closes it. */
  async function peek(screen, names, ...words) {
    await click(...names);
    await until(hasDialog, screen);
    await stop(screen, ...words);
    await window.script(() => document.querySelector("dialog[open]").close());
  }

  const unfold = () => window.script(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));

  for (const leg of Object.values(LEGS)) await leg({ window, computer, model, dress, click, stop, peek, unfold });
}
