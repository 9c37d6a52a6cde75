import assert from "node:assert/strict";
import { ready } from "../../support/computer.js";
import { say } from "../../support/model-server.js";
import { calls, EVERYTHING, folderWith, giving } from "../../support/tools.js";
import { END } from "../answers.js";
import { Chat } from "../chat.js";
import { medians } from "../sampling.js";

export const title = "Tools";

const TOOLS = giving("search_files", "write_file=allow", "run_command=allow");

export async function roundTrip(chat, call, expected) {
  const [asked, answered] = (await chat.turn([calls(call), say(END)])).calls;
  assert.match(answered.body.messages.at(-1).content, expected);
  return answered.at - asked.at;
}

function timed(computer, ...command) {
  const started = performance.now();
  computer.exec("sh", ["-c", ...command]);
  return performance.now() - started;
}

async function inFolderOf(part, count) {
  const setting = await ready(part, { agent: TOOLS });
  const { computer } = setting;
  const folder = folderWith(computer, { "needle.txt": "A Needle." });
  for (let n = 1; n < count; n++) folder.write(`${Math.floor(n / 100)}/${n}.txt`, `Line of file ${n}.\n`.repeat(200));
  const chat = Chat.ofBobbin(setting, "--folder", folder.path);
  await chat.turn();

  let writes = 0;
  const command = () => roundTrip(chat, ["run_command", { command: "echo ran" }], /^ran/);
  const first = await command();
  const [later, walks, search, grep, write] = await medians({ repeats: 5 }, [
    command,
    () => timed(computer, 'find "$0" -size +1M; find "$0" -size +1M', folder.path),
    () => roundTrip(chat, ["search_files", { query: "a needle" }], /needle\.txt:1/),
    () => timed(computer, 'grep -ri "a needle" "$0"', folder.path),
    () => roundTrip(chat, ["write_file", { path: "note.txt", content: `${writes++}` }], /^(Created|Changed)/),
  ]);
  const files = `${count.toLocaleString("en")} files`;
  return [
    { work: `A thread's first command, ${files}`, figure: first },
    { work: `A later command, ${files}`, figure: later, baseline: ["two walks", walks] },
    { work: `Search, ${files}`, figure: search, baseline: ["grep", grep] },
    { work: `Write a file, ${files}`, figure: write },
  ];
}

async function served(part) {
  const setting = await ready(part);
  await setting.computer.bobbin("mcp", "add", "all", "--", ...EVERYTHING);
  await setting.computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:all=allow");
  const chat = Chat.ofBobbin(setting);
  await chat.turn();
  const [figure] = await medians({ repeats: 5 }, [() => roundTrip(chat, ["all__echo", { message: "hi" }], /hi/)]);
  return { work: "An MCP tool over stdio", figure };
}

export async function measure(part) {
  const rows = [...(await inFolderOf(part, 100)), ...(await inFolderOf(part, 50_000)), await served(part)];
  return rows.map((row) => ({ ...row, unit: "ms" }));
}
