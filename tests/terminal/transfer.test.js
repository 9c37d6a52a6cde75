import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Computer, fresh, ready } from "../support/computer.js";
import { chat, conversation, writeExport } from "../support/exports.js";
import { addThread } from "../support/history.js";
import { say } from "../support/model-server.js";
import { ask, follow, refusal, said } from "../support/terminal.js";
import { calls, fixture, folderWith, giving, outputs, SCRIPTED } from "../support/tools.js";
import { until } from "../support/wait.js";

const KEY = "sk-planted-0123456789abcdef";
const counts = ({ imported, updated, skipped, failed, messages }) => [imported, updated, skipped, failed, messages];
const unzipped = (computer, file) =>
  computer.exec("python3", [
    "-c",
    "import sys,zipfile;z=zipfile.ZipFile(sys.argv[1]);[sys.stdout.buffer.write(z.read(n)) for n in z.namelist()]",
    file,
  ]);

/** A home with some of everything. */
async function livedIn(t) {
  const { computer, model } = await fresh(t);
  await computer.startKeyring();
  const folder = folderWith(computer, { "notes.txt": "Otters hold hands." });
  await computer.run(["provider", "add", "local", "--url", model.url, "--key-stdin"], { input: KEY });
  await computer.bobbin("tool", "add", "shout", "--description", "Shouts", "--", "cat");
  await computer.bobbin("mcp", "add", "scripted", "--", ...SCRIPTED);
  await computer.bobbin("search", "set", "searxng", "--url", model.origin);
  await computer.bobbin(
    "agent",
    "add",
    "Helper",
    "--provider",
    "local",
    "--model",
    "test-model",
    ...giving("write_file=allow", "read_file"),
    "--file",
    `${folder.path}/notes.txt`,
  );
  await computer.bobbin(
    "project",
    "add",
    "Zoo",
    "--instructions",
    "Mind the otters.",
    "--file",
    fixture("letter.docx"),
  );
  await computer.bobbin("settings", "--monthly-budget", "5");
  model.will(
    calls(["write_file", { path: "made.txt", content: "By the agent" }]),
    say("<script>alert(1)</script>\n\n![x](https://example.com/x.png) **Done**"),
    say("Second try"),
  );
  const { thread } = await ask(
    computer,
    "--project",
    "Zoo",
    "--attach",
    fixture("report.pdf"),
    "--attach",
    fixture("photo.jpg"),
    "Go <b>on</b>",
  );
  const { messages } = await computer.json("thread", "show", thread);
  await follow(computer, "message", "regenerate", messages[1].id);
  await computer.bobbin("message", "branch", messages[1].id);
  const out = (name) => join(computer.userHome, name);
  return { computer, model, thread, folder, out, other: new Computer(computer.scope) };
}

test("an archive imports into an empty home and comes out the same, without a key", async (t) => {
  const { computer, model, thread, out, other } = await livedIn(t);
  await computer.bobbin("thread", "export", "--all", "--format", "bobbin", "--out", out("a.bobbin"));
  assert.deepEqual(counts(await other.json("thread", "import", out("a.bobbin"))), [1, 0, 0, 0, 4]);
  assert.deepEqual(counts(await other.json("thread", "import", out("a.bobbin"))), [0, 0, 1, 0, 0]);
  await other.bobbin("thread", "export", "--all", "--format", "bobbin", "--out", out("b.bobbin"));
  assert.deepEqual(readFileSync(out("b.bobbin")), readFileSync(out("a.bobbin")));
  assert.match(unzipped(computer, out("a.bobbin")), /Second try/);
  assert.doesNotMatch(unzipped(computer, out("a.bobbin")), /sk-planted/);

  // Its agent was allowed to write, and has to ask here until it is trusted.
  await other.bobbin("provider", "add", "mine", "--url", model.url);
  await other.bobbin("agent", "edit", "Helper", "--provider", "mine");
  model.otherwise = say("Done.");
  const write = () => (
    model.will(calls(["write_file", { path: "x", content: "x" }])),
    ask(other, "--thread", thread, "Write")
  );
  const asking = await write();
  assert.equal(asking.code, 3);
  assert.match(JSON.stringify(model.calls.at(-1).body), /4,812 crowns.*data:image\/jpeg/);
  await other.bobbin("run", "cancel", asking.run);
  await other.bobbin("agent", "trust", "Helper");
  assert.equal((await write()).code, 0);
});

test("an HTML export holds its images and styles, and nothing that runs or loads", async (t) => {
  const { computer, thread } = await livedIn(t);
  const page = await computer.bobbin("thread", "export", thread, "--format", "html", "--out", "-");
  assert.match(page, /default-src 'none'[^]*Go &lt;b&gt;on[^]*src="data:image\/jpeg;base64,[^]*<strong>Done/);
  assert.doesNotMatch(page, /<script|<link|@import|src="(?!data:)|url\((?!"data:)|Second try/);
});

test("a backup brings every table to a new computer, and lists what to reconnect", async (t) => {
  const { computer, model, thread, out, other } = await livedIn(t);
  model.will(say("Bye"));
  const gone = folderWith(computer, {}, "gone");
  await computer.bobbin("thread", "delete", (await ask(computer, "--folder", gone.path, "Old")).thread);
  await computer.bobbin("project", "edit", "Zoo", "--folder", gone.path);
  computer.exec("rmdir", [gone.path]);
  computer.sql(`INSERT INTO drafts VALUES ('${thread}', 'Half a thought')`);
  await computer.bobbin("backup", out("all.bobbin"));
  assert.doesNotMatch(unzipped(computer, out("all.bobbin")), /sk-planted/);

  assert.match(await refusal(other, ["restore", out("all.bobbin")]), /MCP server scripted[^]*--yes/);
  const { reconnect } = await other.json("restore", out("all.bobbin"), "--yes");
  assert.deepEqual(reconnect, ["The provider local: its key", `The folder ${gone.path}`]);

  // A table that is added later fails this until backups have it. These are made again from the others.
  const tables = computer
    .sql("SELECT name FROM sqlite_schema WHERE type = 'table'")
    .split("\n")
    .filter((name) => !/_words|^(unindexed|readings|passages|verdicts)$/.test(name));
  const count = (table) => `SELECT ${table === "events" ? "sum(json_array_length(batch))" : "count(*)"} FROM ${table}`;
  const rows = (home) => Object.fromEntries(tables.map((table) => [table, home.sql(count(table))]));
  assert.deepEqual(rows(other), rows(computer));
  assert.deepEqual(
    said(await other.json("thread", "show", thread)),
    said(await computer.json("thread", "show", thread)),
  );

  await other.startKeyring();
  await other.run(["provider", "edit", "local", "--key-stdin"], { input: KEY });
  model.will(calls(["read_file", { path: "made.txt" }], ["file_search", { query: "otters" }]), say("Done."));
  assert.match(
    outputs((await ask(other, "--thread", thread, "Go")).events)
      .sort()
      .join(),
    /By the agent[^]*hold hands/,
  );
});

test("another program's export keeps its branches and dates, merges, and can be continued", async (t) => {
  const { computer, model } = await ready(t);
  const turns = [
    ["q", "root", "user", "Q"],
    ["a", "q", "assistant", "First"],
    ["b", "q", "assistant", "Second"],
  ];
  const first = await computer.json(
    "thread",
    "import",
    writeExport(computer, [{ title: "Broken", mapping: 7 }, conversation("Kept", turns)]),
  );
  assert.deepEqual(counts(first), [1, 0, 0, 1, 3]);
  assert.match(first.remarks[0], /Broken/);
  const thread = await computer.newestThread();
  assert.deepEqual(
    [said(thread), thread.forks, thread.created_at],
    [["user: Q", "assistant: Second"], [{ depth: 1, index: 1, count: 2 }], 1_700_000_000_000],
  );

  model.will(say("Here"));
  await ask(computer, "--thread", thread.id, "More");
  assert.deepEqual(model.prompt(), ["user: Q", "assistant: Second", "user: More"]);
  const later = writeExport(computer, [conversation("Kept", [...turns, ["c", "b", "user", "There"]])]);
  assert.deepEqual(counts(await computer.json("thread", "import", later)), [0, 1, 0, 0, 1]);
  assert.deepEqual(counts(await computer.json("thread", "import", later)), [0, 0, 1, 0, 0]);
  assert.equal(said(await computer.newestThread()).at(-1), "assistant: Here");
});

test("finding nothing is never a success, and a file that breaks off gives what it had", async (t) => {
  const { computer } = await fresh(t);
  for (const content of [[], { hello: 1 }])
    assert.match(
      await refusal(computer, ["thread", "import", writeExport(computer, content)]),
      /error: .*(conversation|export)/,
    );
  const broken = await computer.run(["thread", "import", writeExport(computer, [{ title: "Broken", mapping: 7 }])]);
  assert.equal(broken.code, 1, broken.stdout);
  const file = writeExport(computer, [chat("Whole", ["a"]), chat("Cut", ["b"])]);
  writeFileSync(file, readFileSync(file).subarray(0, -40));
  assert.deepEqual(counts(await computer.json("thread", "import", file)), [1, 0, 0, 1, 1]);
});

test("an archive's entries stay in their folder, and a newer one is refused", async (t) => {
  const { computer, thread, out, other } = await livedIn(t);
  await computer.bobbin("backup", out("all.bobbin"));
  const rewrite = (code) =>
    computer.exec("python3", [
      "-c",
      `import sys,zipfile;a=zipfile.ZipFile(sys.argv[1]);b=zipfile.ZipFile(sys.argv[2],"w");all={n:a.read(n) for n in a.namelist()};${code};[b.writestr(n,v) for n,v in all.items()];b.close()`,
      out("all.bobbin"),
      out("odd.bobbin"),
    ]);
  rewrite(`all["manifest.json"]=b'{"format":"bobbin","version":99}'`);
  assert.match(await refusal(other, ["thread", "import", out("odd.bobbin")]), /newer Bobbin/);
  rewrite(`all["private/${thread}/../../../../escaped"]=b"escapee"`);
  assert.match((await other.json("restore", out("odd.bobbin"), "--yes")).remarks.join(), /outside/);
  assert.deepEqual(other.filesHolding("escapee"), []);
});

test("chat goes on during an import, and Ctrl-C keeps what was saved for the next", async (t) => {
  const { computer, model } = await ready(t);
  const texts = Array.from({ length: 50 }, (_, n) => `Words of message ${n}`);
  const file = writeExport(
    computer,
    Array.from({ length: 1500 }, (_, n) => chat(`Chat ${n}`, texts)),
  );
  const importing = computer.start(["thread", "import", file]);
  await until(() => computer.sql("SELECT count(*) FROM threads") > 0);
  model.will(say("Still here"));
  assert.equal(await computer.bobbin("ask", "Hello"), "Still here\n");
  importing.child.kill("SIGINT");
  assert.equal((await importing.ended).code, 4);
  assert.ok((await computer.json("thread", "import", file)).skipped > 0);
  assert.equal(computer.sql("SELECT count(*) FROM messages"), "75002");
});

test("a cancelled export leaves no file", async (t) => {
  const { computer } = await ready(t);
  addThread(computer, { title: "Long", messages: 100_000 });
  const folder = folderWith(computer);
  const exporting = computer.start([
    "thread",
    "export",
    "--all",
    "--format",
    "html",
    "--out",
    `${folder.path}/all.html`,
  ]);
  await until(() => folder.list().length > 0);
  assert.ok(!existsSync(`${folder.path}/all.html`));
  exporting.child.kill("SIGINT");
  assert.deepEqual([(await exporting.ended).code, folder.list()], [4, []]);
});

test("an imported agent works with the twin that stands in for its partner", async (t) => {
  const [{ computer }, { computer: other }] = [await ready(t), await ready(t)];
  await computer.bobbin("agent", "add", "Lead", "--provider", "local", "--model", "m", "--consult", "Helper");
  addThread(computer, { title: "Any", messages: 2 });
  const file = `${computer.folder}/all.bobbin`;
  await computer.bobbin("thread", "export", "--all", "--format", "bobbin", "--out", file);
  await other.bobbin("thread", "import", file);
  assert.match(await other.bobbin("agent", "export", "Lead"), /consults:\n- Helper\n/);
});

test("a restore does not send the threads that were here to the trash", async (t) => {
  const [{ computer }, { computer: other }] = [await ready(t), await ready(t)];
  await computer.bobbin("settings", "--retention-days", "30");
  await computer.bobbin("backup", `${computer.folder}/all.bobbin`);
  addThread(other, { title: "Old", messages: 2 });
  other.sql("UPDATE threads SET updated_at = 1, kept_at = 1");
  const { reconnect } = await other.json("restore", `${computer.folder}/all.bobbin`, "--yes");
  assert.match(reconnect.join(), /Retention of 30 days/);
  assert.equal((await other.json("thread", "list")).length, 1);
});

test("a backup starts none of its servers, and adds none unless it is restored with a yes", async (t) => {
  const [{ computer }, { computer: other, model }] = [await ready(t), await ready(t)];
  const [marker, file] = [join(computer.userHome, "ran"), join(computer.userHome, "all.bobbin")];
  await computer.bobbin("mcp", "add", "srv", "--", "touch", marker);
  await computer.bobbin("agent", "add", "Guest", "--provider", "local", "--model", "m", "--tool", "mcp:srv=allow");
  addThread(computer, { title: "Any", messages: 2 });
  await computer.bobbin("backup", file);

  await refusal(other, ["restore", file]);
  await other.bobbin("thread", "import", file);
  model.will(say("Hello."));
  await ask(other, "--agent", "Guest", "--provider", "local", "--model", "m", "Hi");
  assert.deepEqual(await other.json("mcp", "list"), []);
  await other.bobbin("restore", file, "--yes");
  assert.deepEqual([(await other.json("mcp", "list")).length, existsSync(marker)], [1, false]);
});

test("a restore that brings back none of its threads is no success", async (t) => {
  const { computer } = await ready(t);
  addThread(computer, { title: "Any", messages: 2 });
  const [whole, odd] = ["whole", "odd"].map((name) => join(computer.userHome, `${name}.bobbin`));
  await computer.bobbin("backup", whole);
  const spoil = `import sys,zipfile
with zipfile.ZipFile(sys.argv[1]) as a, zipfile.ZipFile(sys.argv[2], "w") as b:
    for n in a.namelist(): b.writestr(n, a.read(n).replace(b'"title"', b'"tittle"'))`;
  computer.exec("python3", ["-c", spoil, whole, odd]);
  assert.match(await refusal(new Computer(computer.scope), ["restore", odd, "--yes"]), /No conversation.*title/s);
});
