import assert from "node:assert/strict";
import { test } from "node:test";

import { ready } from "../support/computer.js";
import { say } from "../support/model-server.js";
import { ask, refusal } from "../support/terminal.js";
import { addAgent, calls, fixture, folderWith, giving, outputs, workshop } from "../support/tools.js";

const settings = (agent) => ({ ...agent, id: "", revision: "", name: "", is_trusted: true });

test("an agent survives its file, however that is saved, and comes back untrusted", async (t) => {
  const { computer } = await ready(t, { provider: ["--key-env", "MY_KEY"] });
  const schema = '{"type":"object","properties":{"No":{"enum":["on","1",null]}}}';
  await addAgent(
    computer,
    "No",
    "--description",
    "a: b # c",
    "--instructions",
    "# Rules\n\n---\nשלום",
    "--colour",
    "teal",
    ...giving("run_command=allow", "read_file"),
    "--handoff",
    "Helper",
    "--consult",
    "Helper",
    "--memory",
    "--temperature",
    "0.3",
    "--last-messages",
    "9",
    "--output-schema",
    schema,
    "--file",
    fixture("letter.docx"),
  );
  await computer.bobbin("guardrail", "add", "No", "question", "Rude?", "--provider", "local", "--model", "small");
  await computer.bobbin("guardrail", "add", "No", "pattern", "\\d+: ['x\"]");
  const file = await computer.bobbin("agent", "export", "No");
  assert.match(file, /^---\nbobbin: 1\n[^]*provider: local\nmodel: "?no[^]*---\n\n# Rules/);
  assert.doesNotMatch(file, /MY_KEY|127\.0\.0\.1|provider_|agent_/);

  const original = settings(await computer.json("agent", "show", "No"));
  const { path } = folderWith(computer, {
    2: file,
    3: Buffer.from(`\ufeff\n${file}`.replaceAll("\n", "\r\n"), "utf16le"),
    4: file.replace("colour: teal", "Colour: Teal"),
  });
  for (const copy of [2, 3, 4]) {
    await computer.bobbin("agent", "import", `${path}/${copy}`);
    const imported = await computer.json("agent", "show", `No ${copy}`);
    assert.deepEqual([settings(imported), imported.is_trusted], [original, false]);
  }
  assert.equal(await computer.bobbin("agent", "duplicate", "No"), "No 5\n");
  assert.match(await computer.bobbin("agent", "show", "No 5"), /letter\.docx/);
});

test("a file that names what is not here says so, and one that is not an agent is refused", async (t) => {
  const { computer } = await ready(t);
  const { path } = folderWith(computer, {
    odd: "---\nname: Odd\nmodel: sonnet\ntools: Bash, read_file\nmood: calm\n---\nHi",
    plain: "Just text",
    newer: "---\nbobbin: 2\nname: X\n---\n",
    broken: "---\nname: [\n---\n",
    doubled: "---\n---\nname: X\n---\n",
    pasted: "---\nname: X\nmodel:\u00a0m\n---\n",
  });
  assert.match(
    (await computer.run(["agent", "import", `${path}/odd`])).stderr,
    /sonnet[^]*no tool Bash[^]*no setting mood/,
  );
  for (const [name, why] of [
    ["plain", /front matter/],
    ["newer", /newer Bobbin/],
    ["broken", /not valid YAML/],
    ["doubled", /doubled/],
    ["pasted", /Line 3 has a no-break space/],
  ])
    assert.match(await refusal(computer, ["agent", "import", `${path}/${name}`]), why);
});

test("every template makes a working agent", async (t) => {
  const { computer, model } = await ready(t);
  const names = (await computer.bobbin("agent", "templates"))
    .trim()
    .split("\n")
    .map((line) => line.split(" ")[0]);
  assert.deepEqual(names, ["Analyst", "Coder", "Editor", "Researcher"]);
  model.otherwise = say("Ready.");
  for (const name of names) {
    await computer.bobbin("agent", "add", name, "--template", name);
    await ask(computer, "--agent", name, "Hi");
    assert.ok(model.calls.at(-1).body.tools.length >= 2 && model.prompt()[0].length > 200, name);
  }
});

test("only a skill's name and description are in the prompt, and the rest loads on demand", async (t) => {
  const { computer, model, use } = await workshop(t, ["run_command=allow"]);
  const skill = folderWith(
    computer,
    {
      "SKILL.md": "---\nname: knots\ndescription: >\n  Ties\n  knots.\n---\nUse a bowline.",
      "references/more.md": "Or a hitch.",
      "scripts/tie": "#!/bin/sh\necho tied",
      ".env": "hidden",
    },
    "knots",
  );
  await computer.bobbin("skill", "add", skill.path);
  await computer.bobbin("agent", "edit", "Helper", "--skill", "Knots");
  model.will(calls(["use_skill", { name: "knots" }], ["use_skill", { name: "knots", file: "references/more.md" }]));
  const { events } = await use(["run_command", { command: '"$ATTACHMENTS/.skills/knots/scripts/tie"' }]);
  assert.match(model.prompt(0)[0], /- knots: Ties knots\./);
  assert.doesNotMatch(model.calls[0].bytes.toString(), /bowline/);
  assert.match(
    outputs(events).sort().join("|"),
    /^Or a hitch\.\|Use a bowline\.\n\n\[Its files: references\/more\.md, scripts\/tie\..*\|tied\n$/,
  );
  assert.match(await refusal(computer, ["skill", "add", computer.userHome]), /has no SKILL\.md/);
  await computer.bobbin("skill", "remove", "knots");
  assert.deepEqual(
    [(await computer.json("agent", "show", "Helper")).skills, computer.sql("SELECT count(*) FROM files")],
    [[], "0"],
  );
});

test("memory is off until asked for, is the agent's own, and can be read, edited and erased", async (t) => {
  const { computer, model, useIn } = await workshop(t, []);
  assert.match(outputs((await useIn([], ["remember", { note: "x" }])).events)[0], /no tool named remember/);
  await computer.bobbin("agent", "edit", "Helper", "--memory");
  await addAgent(computer, "Other", "--memory");
  const { thread } = await useIn([], ["remember", { note: "Likes quokkasecret" }], ["remember", { note: "Likes tea" }]);
  await ask(computer, "--agent", "Other", "Hi");
  assert.deepEqual(model.prompt(), ["user: Hi"]);
  const { number } = (await computer.json("memory", "list", "Helper")).find(({ text }) => text === "Likes tea");
  await computer.bobbin("memory", "edit", "Helper", `${number}`, "Likes wombatsecret");
  await computer.bobbin("thread", "delete", thread, "--forever", "--yes");
  assert.deepEqual(computer.filesHolding("quokkasecret"), []);

  await computer.bobbin("ask", "--temporary", "Hi");
  assert.match(model.prompt()[0], /notes.*\n\d\. Likes wombatsecret$/);
  assert.equal(model.calls.at(-1).body.tools, undefined);
  await computer.bobbin("memory", "remove", "Helper", "--all");
  assert.deepEqual(computer.filesHolding("wombatsecret"), []);
});

test("a mistake in an agent's file is named by its line or its setting", async (t) => {
  const { computer } = await ready(t);
  for (const [index, [field, why]] of [
    ["description: Use when: tying knots", /line 3/],
    ['temperature: "0.3"', /temperature is not valid/],
  ].entries()) {
    const { path } = folderWith(computer, { "a.md": `---\nname: A\n${field}\n---\nHi` }, `try${index}`);
    assert.match(await refusal(computer, ["agent", "import", `${path}/a.md`]), why);
  }
});
