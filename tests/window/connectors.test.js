import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { say } from "../support/model-server.js";
import { calls, EVERYTHING, listening, processesWith, SCRIPTED, site, uniqueSeconds } from "../support/tools.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow, recordOpening } from "../support/window.js";

const toolsOf = async (computer) =>
  (await computer.json("agent", "show", "Helper")).tools.map(({ tool, approval }) => `${tool}=${approval}`);

function withServer(t, command) {
  const before = async (computer) => {
    await computer.bobbin("mcp", "add", "srv", "--", ...command);
    await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:srv=allow");
  };
  return readyWindow(t, { before });
}

test("a new tool is made in a form, tried, given to an agent and used", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  await window.click("Tools");
  await window.click("New tool");
  await window.type("Name", "shout");
  await window.type("Command", "tr a-z A-Z");
  await window.click("Save");
  await window.sees("Describe the tool");
  await window.type("Description", "Shouts.");
  await window.click("Add a parameter");
  await window.type("Parameter name", "word");
  await window.click("Save");
  await window.type("word", "hello", Key.ENTER);
  await window.sees('{"WORD":"HELLO"}', "output");

  await window.click("Agents");
  await window.click("shout");
  await window.choose("Approval: shout", "Always");
  await eventually(async () => assert.deepEqual(await toolsOf(computer), ["shout=allow"]));
  await window.click("Start a thread");
  model.will(calls(["shout", { word: "hi" }]), say("Shouted."));
  await window.send("Shout");
  await window.sees("Used shout");
  await window.sees("Shouted.");
  assert.equal(model.prompt().at(-1), 'tool: {"WORD":"HI"}');
});

test("an agent gets tools by the group, or one by one", async (t) => {
  const { computer, window } = await readyWindow(t);
  await window.click("Agents");
  await window.click("Read files");
  await window.click("Change files");
  await window.click("Each tool: Change files");
  await window.choose("Approval: write_file", "Off");
  const expected = ["list_files=allow", "read_file=allow", "search_files=allow", "file_search=allow", "edit_file=ask"];
  await eventually(async () => assert.deepEqual(await toolsOf(computer), expected));
});

test("a pasted server starts only when it is added, and has a status, a log and tools to switch and try", async (t) => {
  const { computer, window } = await readyWindow(t, { before: (computer) => computer.startKeyring() });
  const marker = uniqueSeconds();
  const server = {
    command: EVERYTHING[0],
    args: [...EVERYTHING.slice(1), marker],
    env: { API_TOKEN: "planted-token" },
  };
  await window.click("Tools");
  await window.click("Paste MCP JSON");
  await window.script(
    (box, text) => ((box.value = text), box.dispatchEvent(new Event("input"))),
    await window.field("JSON"),
    `"all": ${JSON.stringify(server)}, // mine`,
  );
  await window.click("Look it over");
  assert.deepEqual([(await window.value("Command")).endsWith(marker), processesWith(marker)], [true, 0]);
  await window.click("Add and start");
  await window.sees("connected", "header");

  await window.click("get-env");
  await window.click("Try");
  await window.sees('"API_TOKEN": "[hidden]"', "output");
  await window.click("Use get-env");
  await eventually(async () => assert.deepEqual((await computer.json("mcp", "show", "all")).off, ["get-env"]));
  await window.click("Log");
  await window.sees("Starting default (STDIO) server", "[role=log]");
  assert.deepEqual([computer.keyringSecrets(), computer.filesHolding("planted-token")], [["planted-token"], []]);

  await window.click("Restart");
  await window.sees("connected", "header");
  await until(() => processesWith(marker) === 1);
  await window.click("Remove…");
  await window.click("Remove");
  await until(() => processesWith(marker) === 0 && computer.keyringSecrets().length === 0);
});

test("a server that wants a sign-in opens the browser only when asked", async (t) => {
  const before = (computer) => (recordOpening(computer), computer.startKeyring());
  const { computer, window } = await readyWindow(t, { before });
  const opened = join(computer.userHome, "opened");
  await window.click("Tools");
  await window.click("Add an MCP server");
  await window.type("Name", "tracker");
  await window.choose("Kind", "A web address");
  await window.type("Address", await listening(computer, [...SCRIPTED, "--http", "--oauth"]), Key.ENTER);
  await window.sees("This server wants you to sign in.");
  assert.equal(existsSync(opened), false);
  await window.click("Sign in");
  await window.click("Cancel");
  await window.click("Start");
  const first = await until(() => readFileSync(opened, "utf8"));
  await window.click("Sign in");
  await until(() => ![first, ""].includes(readFileSync(opened, "utf8")));
  await fetch(readFileSync(opened, "utf8"));
  await window.sees("connected", "header");
});

test("a server's question is a form, which outlasts a reload and checks its values", async (t) => {
  const { model, window } = await withServer(t, SCRIPTED);
  model.will(calls(["srv__ask"]), say("Thanks."));
  await window.send("Ask me");
  await window.sees("Who are you?");
  await window.reload();
  await window.find("[data-thread] svg", "Waiting for you");
  await window.click("Answer");
  await window.sees("name needs a value.");
  await window.type("name", "Ada", Key.ENTER);
  await window.sees("Thanks.");
  assert.deepEqual(JSON.parse(model.prompt().at(-1).slice(6)).content, { name: "Ada", colour: "teal" });
});

test("a server's prompts are slash commands, and its resources are attachments", async (t) => {
  const { model, window } = await withServer(t, EVERYTHING);
  await window.type("Message", "/args");
  await window.sees("/args-prompt");
  await window.press(Key.ENTER);
  await window.type("city", "Lisbon", Key.ENTER);
  await eventually(async () => assert.match(await window.value("Message"), /Lisbon/));

  await window.click("Attach");
  await window.click("Attach from a server…");
  await window.click("architecture.md");
  await window.sees("architecture.md", ".attachments");
  await window.reload();
  await window.sees("architecture.md", ".attachments");
  model.will(say("Got both."));
  await window.type("Message", Key.ENTER);
  await window.sees("Got both.");
  await window.sees("architecture.md", "article");
  assert.match(model.prompt().at(-1), /Lisbon[^]*<attachment name=".*architecture\.md">\n# /);
  assert.deepEqual(await window.texts(".attachments"), []);
});

test("web search is set up and tried, and its results are links in the thread", async (t) => {
  const { computer, model, window } = await readyWindow(t, { agent: ["--tool", "web_search"] });
  const results = [{ title: "Bobbin lace", url: "https://example.com/lace", content: "Braided thread." }];
  const searxng = await site(computer, (_, response) => response.end(JSON.stringify({ results })));
  await window.click("Tools");
  await window.click("Web search");
  await window.type("Address", searxng.url, Key.ENTER);
  await window.type("Search for", "lace", Key.ENTER);
  await window.sees("Braided thread.", "output");

  await window.click("New thread");
  model.will(calls(["web_search", { query: "lace" }]), say("Found."));
  await window.send("Search");
  assert.equal(await (await window.find("a", "Bobbin lace")).getAttribute("href"), results[0].url);
});

test("a sign-in page that a server names reaches the browser as it is, and no shell", async (t) => {
  let page;
  const before = async (computer, model) => {
    recordOpening(computer);
    await computer.startKeyring();
    page = `${model.origin}/$(id);a&b|c`;
    const url = await listening(computer, ["env", `AUTHORIZATION_ENDPOINT=${page}`, ...SCRIPTED, "--http", "--oauth"]);
    await computer.bobbin("mcp", "add", "tracker", "--url", url);
  };
  const { computer, window } = await readyWindow(t, { before });
  await window.click("Tools");
  await window.click("tracker");
  await window.click("Start");
  await window.click("Sign in");
  await eventually(() => assert.equal(readFileSync(join(computer.userHome, "opened"), "utf8").split("?")[0], page));
});

test("a restart leaves one of a server's children, and quitting leaves none", async (t) => {
  const seconds = uniqueSeconds();
  const script = `setsid sleep ${seconds} & echo >>"$HOME/starts"; exec "$@"`;
  const { computer, window } = await withServer(t, ["sh", "-c", script, "sh", ...SCRIPTED]);
  await window.click("Tools");
  await window.click("srv");
  for (const [before, button] of ["Start", "Restart"].entries()) {
    await window.click(button);
    await until(() => readFileSync(join(computer.userHome, "starts")).length === before + 1);
    await window.sees("connected", "header");
    await until(() => processesWith(`sleep\0${seconds}`) === 1);
  }
  window.xdotool("windowfocus", "--sync", window.id, "key", "ctrl+q");
  await until(() => processesWith(seconds) === 0);
});
