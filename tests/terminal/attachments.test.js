import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { ready } from "../support/computer.js";
import { refuse, say } from "../support/model-server.js";
import { ask, follow, ofType, refusal } from "../support/terminal.js";
import { calls, fixture, folderWith, outputs, site, workshop } from "../support/tools.js";

const attach = (...files) => files.flatMap((file) => ["--attach", file]);
const LOG = Array.from({ length: 9000 }, (_, n) =>
  n === 7000 ? "The walrus key is 5150." : `Line ${n} says nothing much.`,
).join("\n");

test("small files of each format go inline, and stay with an edited message", async (t) => {
  const { computer, model } = await ready(t);
  const folder = folderWith(computer, { "a.csv": Buffer.from("\ufeffname;café\r\n", "utf16le") });
  model.otherwise = say("Read.");
  const { thread } = await ask(
    computer,
    ...attach(...["report.pdf", "letter.docx", "sales.xlsx"].map(fixture), `${folder.path}/a.csv`),
    "Look",
  );
  const contents = /<attachment name="report\.pdf">[^]*4,812 crowns[^]*Dear Marta[^]*Walnuts[^]*name;café/;
  assert.match(model.prompt()[0], contents);
  assert.equal(model.calls[0].body.tools, undefined);
  await follow(
    computer,
    "message",
    "edit",
    (await computer.json("thread", "show", thread)).messages[0].id,
    "Look again",
  );
  assert.match(model.prompt()[0], contents);
});

test("a file that cannot be read says why, and nothing is sent", async (t) => {
  const { computer, model } = await ready(t);
  const { path } = folderWith(computer, {
    "cut.pdf": readFileSync(fixture("typeset.pdf")).subarray(0, 900),
    "empty.txt": "",
  });
  const cases = [
    [fixture("scanned.pdf"), /scan/],
    [fixture("locked.pdf"), /password/],
    [`${path}/cut.pdf`, /damaged/],
    [`${path}/empty.txt`, /is empty/],
    [path, /is a folder/],
    [`${path}/none`, /cannot be read/],
  ];
  for (const [file, why] of cases) assert.match(await refusal(computer, ["ask", ...attach(file), "Look"]), why);
  assert.deepEqual([model.calls, await computer.json("thread", "list")], [[], []]);
});

test("a large file is searched, with citations, and a model without tools is sent the passages", async (t) => {
  const { computer, model } = await ready(t);
  const file = `${folderWith(computer, { "big.log": LOG }).path}/big.log`;
  model.will(calls(["file_search", { query: "walrus keys" }]), say("5150"));
  const { events } = await ask(computer, ...attach(file), "What is the walrus key?");
  assert.doesNotMatch(model.prompt(0)[0], /5150/);
  assert.match(outputs(events)[0], /^\[big\.log, lines \d+–\d+\][^]*5150/);
  assert.match(
    (await computer.newestThread()).messages[1].parts[0].state.sources[0].url,
    /^passage:[0-9a-f]{64}\/\d+$/,
  );

  model.will(refuse(400, "registry.ollama.ai/library/test-model does not support tools"), say("5150"));
  await ask(computer, ...attach(file), "What is the walrus key?");
  assert.equal(model.calls.at(-1).body.tools, undefined);
  assert.match(model.prompt()[0], /<passages[^]*5150/);
  assert.equal(computer.sql("SELECT count(*) FROM files"), "1");
});

test("an image is scaled for a model that sees, and a model that does not is named", async (t) => {
  const { computer, model } = await ready(t);
  model.will(say("A photo."), refuse(400, "This model does not support image input"), say("I cannot see."));
  await ask(computer, ...attach(fixture("photo.jpg")), "What is it?");
  const { url } = model.calls[0].body.messages.at(-1).content.find(({ type }) => type === "image_url").image_url;
  assert.match(computer.exec("identify", ["-"], Buffer.from(url.split(",")[1], "base64")), /JPEG 2000x/);

  const { events } = await ask(computer, ...attach(fixture("photo.jpg")), "And now?");
  assert.match(ofType(events, "images_unseen")[0].error.advice, /test-model cannot see images/);
  assert.match(model.prompt()[0], /an image here that you cannot see/);
});

test("tools and commands read attachments, and a picked folder gets no copy", async (t) => {
  const { computer, folder, useIn } = await workshop(t, ["read_file", "run_command=allow"]);
  const [one, two] = ["one", "two"].map((name) => `${folderWith(computer, { "data.csv": name }, name).path}/data.csv`);
  const own = await useIn(attach(one, two), ["run_command", { command: "cat data.csv 'data (2).csv'" }]);
  assert.deepEqual(outputs(own.events), ["onetwo"]);

  const command = 'cat "$ATTACHMENTS/data.csv"; echo x >"$ATTACHMENTS/data.csv"';
  const picked = await useIn(
    ["--folder", folder.path, ...attach(one, fixture("report.pdf"))],
    ["read_file", { path: "report.pdf" }],
    ["run_command", { command }],
  );
  assert.match(outputs(picked.events)[0], /4,812 crowns/);
  assert.match(outputs(picked.events)[1], /^one.*(Read-only|denied)/);
  assert.deepEqual(folder.list(), []);
});

test("fetch_url reads the same formats", async (t) => {
  const { computer, use } = await workshop(t, ["fetch_url=allow"]);
  const { url } = await site(computer, (_, response) =>
    response.writeHead(200, { "content-type": "application/pdf" }).end(readFileSync(fixture("report.pdf"))),
  );
  const { run } = await use(["fetch_url", { url }]);
  assert.match(outputs((await follow(computer, "run", "approve", run)).events)[0], /\[page 2\][^]*4,812 crowns/);
});

test("erasing takes a file, its index and its copies, unless another thread has it", async (t) => {
  const { computer, folder, useIn } = await workshop(t, ["run_command=allow"], { "s.txt": `quokkasecret\n${LOG}` });
  const send = async () =>
    (await useIn(attach(`${folder.path}/s.txt`), ["run_command", { command: "head -1 s.txt; rm s.txt" }])).thread;
  const [first, second] = [await send(), await send()];
  await computer.bobbin("thread", "delete", first, "--forever", "--yes");
  assert.equal(computer.sql("SELECT count(*) FROM files"), "1");
  await computer.bobbin("thread", "delete", second, "--forever", "--yes");
  assert.deepEqual(computer.filesHolding("quokkasecr"), [`${folder.path}/s.txt`]);
});

test("an attachment is not hidden by a tool's file of its name, and deleting it leaves that file", async (t) => {
  const { computer, folder, useIn } = await workshop(t, ["run_command=allow"], { "report.md": "quokkasecret" });
  const { thread } = await useIn([], ["run_command", { command: "printf draft >report.md" }]);
  const both = ["run_command", { command: "cat report*" }];
  const attached = await useIn(["--thread", thread, ...attach(`${folder.path}/report.md`)], both);
  assert.match(outputs(attached.events)[0], /quokkasecret/);

  const { messages } = await computer.json("thread", "show", thread);
  for (const { id } of messages.slice(-3, -1)) await computer.bobbin("message", "delete", id, "--yes");
  assert.deepEqual(computer.filesHolding("quokkasecr"), [`${folder.path}/report.md`]);
  assert.deepEqual(outputs((await useIn(["--thread", thread], both)).events), ["draft"]);
});

test("deleting a message leaves undo its copy of the user's own file", async (t) => {
  const { computer, folder, useIn } = await workshop(t, ["run_command=allow"], { "plan.md": "Mine" });
  const options = ["--folder", folder.path, ...attach(`${folder.path}/plan.md`)];
  const { thread, run } = await useIn(options, ["run_command", { command: "rm plan.md" }]);
  await computer.bobbin("message", "delete", (await computer.json("thread", "show", thread)).messages[0].id, "--yes");
  await computer.bobbin("run", "undo", run);
  assert.equal(readFileSync(`${folder.path}/plan.md`, "utf8"), "Mine");
});
