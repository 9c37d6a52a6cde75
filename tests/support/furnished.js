// A home with something of everything in it. Each name and text is `dress(word)`, so that a test chooses what they hold.

import assert from "node:assert/strict";
import { join } from "node:path";
import { fresh } from "./computer.js";
import { chat, writeExport } from "./exports.js";
import { addThread } from "./history.js";
import { call, finish, reasoning, refuse, say, stream, text } from "./model-server.js";
import { calls, folderWith, giving, SCRIPTED } from "./tools.js";

const answer = (dress) => `## ${dress("Heading")}

${dress("Answer")} with **bold**, \`code\`, $x^2$ and [a link](https://example.com/).

- [x] ${dress("Task")}
- ${dress("Item")}

| ${dress("Column")} | Spent |
| --- | --: |
| ${dress("Cell")} | $4,500 |

\`\`\`python
def total(rows):  # ${dress("Comment")}
    return sum(row["spent"] for row in rows if row["spent"] > 0 and row["category"] not in ("Transfer", "Refund", "Fee"))
\`\`\`

\`\`\`svg
<svg viewBox="0 0 200 30"><circle cx="15" cy="15" r="12" fill="teal"/></svg>
\`\`\`

\`\`\`html
<p>A page</p>
\`\`\`
`;

async function setUp(computer, model, dress) {
  const file = `${dress("Report")}.md`;
  const folder = folderWith(computer, { [file]: `${dress("Passage")}\n` }, dress("Folder"));
  const held = ["--file", join(folder.path, file)];
  const skill = `---\nname: budgeting\ndescription: ${JSON.stringify(dress("Skill"))}\n---\nCount.`;
  const [analyst, editor] = [dress("Analyst"), dress("Editor")];
  const agent = (name) => ["agent", "add", name, "--provider", dress("Provider"), "--model", dress("Model")];
  const tools = giving("read_file", "file_search", "write_file=allow", "lookup=allow", "mcp:notes=allow");
  const partners = ["--handoff", editor, "--consult", editor];
  model.models = [{ id: dress("Model") }];
  for (const args of [
    ["settings", "--model-titles", "false"],
    ["provider", "add", dress("Provider"), "--url", model.url, "--retries", "0"],
    ["mcp", "add", "notes", "--", ...SCRIPTED, "--motto", dress("Motto")],
    ["tool", "add", "lookup", "--description", dress("Purpose"), "--optional", `word=${dress("Hint")}`, "--", "cat"],
    ["skill", "add", folderWith(computer, { "SKILL.md": skill }, "budgeting").path],
    [...agent(editor), "--description", dress("Tightens"), ...giving("write_file")],
    [...agent(analyst), "--description", dress("Counts"), "--memory", ...tools, ...partners, ...held],
    ["agent", "default", analyst],
    ["guardrail", "add", analyst, "cards", "--action", "redact", "--on", "input"],
    ["memory", "add", analyst, dress("Note")],
    ["project", "add", dress("Project"), "--instructions", dress("Brief"), ...held],
  ])
    await computer.bobbin(...args);
  return { folder, file };
}

async function converse(computer, model, dress, { folder, file }) {
  const thread = async (title, args, ...replies) => {
    model.will(...replies);
    const { events, stderr } = await computer.run(["ask", "--json", ...args]);
    const thread = events[0]?.thread_id;
    assert.ok(thread, stderr);
    await computer.bobbin("thread", "edit", thread, "--title", dress(title));
    return thread;
  };
  const [consult, handOver] = ["ask_", "transfer_to_"].map((prefix) => (response, request) => {
    const { name } = request.body.tools.find((tool) => tool.function.name.startsWith(prefix)).function;
    return calls([name, prefix === "ask_" ? { input: dress("Request") } : {}])(response);
  });
  const write = (content) => calls(["write_file", { path: `${dress("Made")}.txt`, content: dress(content) }]);
  const inFolder = ["--folder", folder.path];

  await thread(
    "Finished",
    [...inFolder, "--project", dress("Project"), "--attach", join(folder.path, file), dress("Question")],
    stream(
      reasoning(dress("Thought")),
      call(0, "r", "read_file", JSON.stringify({ path: file })),
      finish("tool_calls"),
    ),
    calls(["lookup", { word: dress("Argument") }], ["file_search", { query: "Passage" }], [dress("Unknown")]),
    write("Draft"),
    consult,
    say(dress("Advice")),
    stream(text(answer(dress)), finish()),
  );
  await thread("Waiting", [...inFolder, `${dress("Question")} 4111 1111 1111 1111`], handOver, write("Change"));
  await thread("Failed", [dress("Question")], refuse(400, dress("Error")));
  const both = `@${dress("Analyst")} @${dress("Editor")} ${dress("Question")}`;
  await thread("Compared", [both], say(dress("Opinion")), say(dress("Opinion")));
  await computer.bobbin("thread", "delete", await thread("Trashed", ["Hello"], say("Hello")));
  addThread(computer, { title: "Old", messages: 2, updatedAt: 1_600_000_000_000 });
  const imported = chat(dress("Imported"), [dress("Earlier"), `quokka ${dress("Snippet")}`]);
  await computer.bobbin("thread", "import", writeExport(computer, [imported]));
}

export async function furnished(test, dress) {
  const { computer, model } = await fresh(test);
  await converse(computer, model, dress, await setUp(computer, model, dress));
  return { computer, model };
}
