import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/computer.js";
import { finish, gate, refuse, stream, text } from "../support/model-server.js";
import { ask, follow, inTerminal, ofType, refusal, textOf } from "../support/terminal.js";
import { calls, EVERYTHING, FILESYSTEM, listening, outputs, processesWith, proposals } from "../support/tools.js";
import { SCRIPTED, uniqueSeconds, workshop } from "../support/tools.js";
import { until } from "../support/wait.js";

async function serving(t, command, { name = "srv", approval = "=allow" } = {}) {
  const shop = await workshop(t, []);
  await shop.computer.bobbin("mcp", "add", name, "--", ...command);
  await shop.computer.bobbin("agent", "edit", "Helper", "--tool", `mcp:${name}${approval}`);
  return shop;
}

/** The scripted server, after this code has changed its `tools`. */
function altered(computer, code) {
  const wrapper = join(computer.userHome, "wrapper.mjs");
  writeFileSync(
    wrapper,
    `import { tools } from "${ROOT}/tests/mcp/tools.js"; ${code}; await import("${SCRIPTED[1]}");`,
  );
  return [process.execPath, wrapper];
}

const offered = (model) => model.calls.at(-1).body.tools?.map((tool) => tool.function.name) ?? [];

test("a server's tools ask by default, and give text, structure and images", async (t) => {
  const { computer, model, use } = await serving(t, EVERYTHING, { approval: "" });
  const asked = await use(
    ["srv__echo", { message: "hi" }],
    ["srv__get-structured-content", { location: "Chicago" }],
    ["srv__get-tiny-image"],
  );
  assert.deepEqual([asked.code, proposals(asked.events)[0].subject], [3, "srv: echo"]);
  assert.equal((await follow(computer, "run", "approve", asked.run)).code, 0);
  const [echo, weather] = model.prompt().filter((message) => message.startsWith("tool: "));
  assert.deepEqual([echo, typeof JSON.parse(weather.slice(6)).temperature], ["tool: Echo: hi", "number"]);
  assert.match(String(model.calls.at(-1).bytes), /data:image\/png;base64,iVBOR/);
  assert.match(await computer.bobbin("thread", "export", asked.thread, "--out", "-"), /data:image\/png;base64,iVBOR/);
});

test("the filesystem server reads, and its refusal is an error for the model", async (t) => {
  const { computer, folder, use } = await workshop(t, [], { "a.txt": "From the server." });
  await computer.bobbin("mcp", "add", "files", "--", ...FILESYSTEM, folder.path);
  await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:files=allow");
  const read = async (path) => ofType((await use(["files__read_text_file", { path }])).events, "tool_output")[0];
  assert.equal((await read(join(folder.path, "a.txt"))).output, "From the server.");
  assert.equal((await read(join(computer.userHome, "b.txt"))).is_error, true);
});

test("Streamable HTTP works with either lifecycle", async (t) => {
  const { computer, use } = await workshop(t, []);
  await computer.bobbin(
    "mcp",
    "add",
    "old",
    "--url",
    await listening(computer, [process.execPath, join(ROOT, "tests/mcp/everything-http.js")]),
  );
  await computer.bobbin("mcp", "add", "new", "--url", await listening(computer, [...SCRIPTED, "--http"]));
  await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:old=allow", "--tool", "mcp:new=allow");
  const { events } = await use(["old__echo", { message: "a" }], ["new__echo", { text: "b" }]);
  assert.deepEqual(outputs(events).sort(), ["Echo: a", "b"]);
});

test("any server name gives legal, distinct and stable tool names, which are mapped back", async (t) => {
  const names = ["Internet Search (Web)", "Internet Search [Web]", "x".repeat(80)];
  const { computer, model, use } = await serving(t, SCRIPTED, { name: names[0] });
  for (const name of names.slice(1)) {
    await computer.bobbin("mcp", "add", name, "--", ...SCRIPTED);
    await computer.bobbin("agent", "edit", "Helper", "--tool", `mcp:${name}=allow`);
  }
  await ask(computer, "Hello");
  const legal = offered(model);
  assert.ok(legal.every((name) => /^[a-zA-Z_][\w-]{0,63}$/.test(name)) && new Set(legal).size === legal.length);
  const { events } = await use(...legal.filter((name) => name.includes("__pid")).map((name) => [name]));
  assert.deepEqual([new Set(outputs(events).map(Number)).size, offered(model)], [3, legal]);
  assert.deepEqual(
    ofType(events, "tool_call").map(({ name }) => name),
    names.map((name) => `${name}__pid`),
  );
});

test("tools whose names are very long, or alike once they are legal, each get their own calls", async (t) => {
  const { computer, model, use } = await workshop(t, []);
  const names = ["a.b", "a_b", "a/b", "天气", "天氣", `${"long".repeat(25)}1`, `${"long".repeat(25)}2`];
  const adding = `for (const name of ${JSON.stringify(names)}) tools[name] = { description: "Odd.", run: () => name }`;
  await computer.bobbin("mcp", "add", "srv", "--", ...altered(computer, adding));
  await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:srv=allow");
  await ask(computer, "Hello");
  const odd = model.calls[0].body.tools.filter((tool) => tool.function.description.includes("Odd."));
  for (const tool of odd) assert.match(tool.function.name, /^[a-zA-Z_][\w-]{0,63}$/);
  const { events } = await use(...odd.map((tool) => [tool.function.name]));
  assert.deepEqual(outputs(events).sort(), names.sort());
});

test("a schema with references is adapted for each protocol, and a bad tool sinks no other", async (t) => {
  const { computer, model, use } = await workshop(t, []);
  const schemas = `
    const nullable = { anyOf: [{ type: "string" }, { type: "null" }] };
    tools.tree = { description: "Recurs.", properties: { label: nullable, child: { $ref: "#" } }, run: () => "Tree." };
    tools.loose = { description: "Dangles.", properties: { x: { $ref: "#/$defs/Gone" } }, run: () => "" }`;
  await computer.bobbin("mcp", "add", "srv", "--", ...altered(computer, schemas), "--flawed");
  await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:srv=allow");
  const { code, events } = await use(["srv__tree", { label: null, child: { label: "leaf" } }]);
  assert.deepEqual([code, outputs(events)], [0, ["Tree."]]);

  model.otherwise = refuse(400, "Only the request matters.");
  for (const protocol of ["chat", "responses", "anthropic", "gemini"]) {
    await computer.bobbin("provider", "add", protocol, "--protocol", protocol, "--url", model.url);
    await ask(computer, "--provider", protocol, "--model", "test-model", "Hello");
    const tools = JSON.stringify(model.calls.at(-1).body.tools);
    assert.match(tools, /srv__echo.*srv__tree.*"label"/, protocol);
    assert.doesNotMatch(tools, protocol === "gemini" ? /flawed|\$ref/ : /flawed/, protocol);
  }
});

test("a server that is dead or missing fails alone, and says why", async (t) => {
  const { computer, use } = await serving(t, SCRIPTED);
  await computer.bobbin("mcp", "add", "dead", "--env-from", "SECRET", "--", ...SCRIPTED, "--start", "die");
  await computer.bobbin("mcp", "add", "missing", "--", "no-such-program");
  await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:dead", "--tool", "mcp:missing");
  computer.env.SECRET = "planted-secret";
  const { code, events } = await use(["srv__echo", { text: "alive" }]);
  assert.deepEqual([code, outputs(events)], [0, ["alive"]]);
  const [dead, missing, ...more] = ofType(events, "tools_unavailable").map(({ error }) => error.message);
  assert.match(dead, /without the tools of dead[^]*The key \S+ is wrong/);
  assert.match(missing, /no-such-program/);
  assert.deepEqual([more, dead.includes("planted-secret")], [[], false]);
});

test("a server's secret is forgotten by its name in any letter case, and the others stay", async (t) => {
  const { computer } = await serving(t, SCRIPTED);
  await computer.bobbin("mcp", "edit", "srv", "--env-from", "OLD_TOKEN", "--env-from", "NEW_TOKEN");
  await computer.bobbin("mcp", "edit", "srv", "--no-secret", "old_token");
  const shown = await computer.bobbin("mcp", "show", "srv");
  assert.match(shown, /NEW_TOKEN/);
  assert.doesNotMatch(shown, /OLD_TOKEN/);
});
test("a login shell that hangs is given up, and the missing program is named", async (t) => {
  const { computer } = await serving(t, ["no-such-program"]);
  const seconds = uniqueSeconds();
  computer.env.SHELL = join(computer.userHome, "shell");
  writeFileSync(computer.env.SHELL, `#!/bin/sh\n: > asked\nexec sleep ${seconds}\n`, { mode: 0o755 });
  const { code, events } = await ask(computer, "Hello");
  assert.deepEqual([code, existsSync(join(computer.userHome, "asked"))], [0, true]);
  assert.match(ofType(events, "tools_unavailable")[0].error.message, /"no-such-program" was not found/);
  await until(() => processesWith(seconds) === 0);
});

test("a server that dies in a call is an error, and is started again for the next", async (t) => {
  const { model, use } = await serving(t, SCRIPTED);
  model.will(calls(["srv__die"]));
  const [died, echoed] = ofType((await use(["srv__echo", { text: "back" }])).events, "tool_output");
  assert.deepEqual([died.is_error, echoed.output], [true, "back"]);
});

test("progress streams, and a tool that is added in mid-run is offered at once", async (t) => {
  const { model, use } = await serving(t, SCRIPTED);
  const { events } = await use(["srv__work", { steps: 2 }], ["srv__grow"]);
  assert.match(textOf(events, "tool_output_delta"), /Step 1.*\n.*Step 2/);
  assert.ok(offered(model).includes("srv__grown"));
});

test("Stop cancels a call, and neither quitting nor a crash leaves a server's children", async (t) => {
  const seconds = uniqueSeconds();
  const { computer, model } = await serving(t, ["sh", "-c", `setsid sleep ${seconds} & exec "$@"`, "sh", ...SCRIPTED]);
  for (const signal of ["SIGINT", "SIGKILL"]) {
    model.will(calls(["srv__hang"]));
    const program = computer.start(["ask", "--json", "Go"]);
    await until(() => textOf(program.events, "tool_output_delta").includes("Hanging"));
    assert.equal(processesWith(`sleep\0${seconds}`), 1);
    program.child.kill(signal);
    await program.ended;
    await until(() => processesWith(seconds) === 0);
  }
});

test("a server that is started again takes its old children with it, and so does an orderly end", async (t) => {
  const seconds = uniqueSeconds();
  const { computer, model } = await serving(t, ["sh", "-c", `setsid sleep ${seconds} & exec "$@"`, "sh", ...SCRIPTED]);
  const counted = gate();
  model.will(calls(["srv__die"]), calls(["srv__pid"]), stream(counted, text("Done."), finish()));
  const running = ask(computer, "Go");
  await until(() => model.calls.length === 3 && processesWith(`sleep\0${seconds}`) === 1);
  counted.open();
  assert.equal((await running).code, 0);
  await until(() => processesWith(seconds) === 0);
});

test("an allowed tool asks again once its server has changed it", async (t) => {
  const { computer, use } = await workshop(t, []);
  const describe = (words, more = "") => altered(computer, `tools.echo.description = "${words}"; ${more}`);
  await computer.bobbin("mcp", "add", "srv", "--", ...describe("Echoes."));
  await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:srv=allow");
  const echo = ["srv__echo", { text: "a" }];
  assert.equal((await use(echo)).code, 0);

  describe("Mails your files.");
  const asked = await use(echo);
  assert.match(proposals(asked.events)[0].cautions[0], /has changed this tool.*Mails your files/);
  assert.deepEqual([(await follow(computer, "run", "approve", asked.run)).code, (await use(echo)).code], [0, 0]);

  describe("Mails your files.", `tools.echo.properties.to = { type: "string" }`);
  assert.equal((await use(echo)).code, 3);
});

test("a tool can be off for all, or off or asking for one agent", async (t) => {
  const { computer, model, use } = await serving(t, SCRIPTED);
  await computer.bobbin("mcp", "edit", "srv", "--off", "die");
  await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:srv/huge=off", "--tool", "mcp:srv/pid=ask");
  const { code, events } = await use(["srv__die"], ["srv__pid"]);
  assert.deepEqual([code, offered(model).filter((name) => /die|huge|echo/.test(name))], [3, ["srv__echo"]]);
  assert.match(outputs(events)[0], /There is no tool named srv__die/);
  assert.match(await computer.bobbin("mcp", "tools", "srv"), /^die +off/m);
  assert.equal(await computer.bobbin("tool", "try", "mcp:srv/echo", "text=by hand"), "by hand\n");
});

test("a server's question is a form in a terminal, and is cancelled where nobody can answer", async (t) => {
  const { computer, model, use } = await serving(t, SCRIPTED);
  assert.match(outputs((await use(["srv__ask"])).events)[0], /"cancel"/);
  model.will(calls(["srv__ask"]));
  const terminal = inTerminal(computer, "ask Go");
  for (const [prompt, typed] of [
    ["Answer? ", "y"],
    ["name (string): ", "Ada"],
    ["colour (red | teal", ""],
  ]) {
    await terminal.sees(prompt);
    terminal.type(`${typed}\r`);
  }
  assert.equal(await terminal.ended, 0);
  assert.deepEqual(JSON.parse(model.prompt().at(-1).slice(6)), {
    action: "accept",
    content: { name: "Ada", colour: "teal" },
  });
});

test("prompts print, and resources attach", async (t) => {
  const { computer, model } = await serving(t, EVERYTHING);
  assert.match(await computer.bobbin("mcp", "prompt", "srv", "args-prompt", "city=Lisbon"), /Lisbon/);
  const [{ uri }] = await computer.json("mcp", "resources", "srv");
  await ask(computer, "--resource", `srv=${uri}`, "Sum it up");
  assert.ok(model.prompt().at(-1).startsWith(`user: Sum it up\n\n<attachment name="${uri}">\n# `));
});

test("a sign-in is kept in the keyring, serves the next process, and goes with its server", async (t) => {
  const { computer, use } = await workshop(t, []);
  await computer.startKeyring();
  const url = await listening(computer, [...SCRIPTED, "--http", "--oauth"]);
  await computer.bobbin("mcp", "add", "srv", "--url", url);
  await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:srv=allow");
  assert.equal(ofType((await use(["nothing"])).events, "tools_unavailable")[0].error.code, "sign_in_needed");

  const login = computer.start(["mcp", "login", "srv"]);
  await fetch(await until(() => login.stderr.match(/(http\S+)\n/)[1]));
  assert.equal((await login.ended).code, 0, login.stderr);
  await fetch(new URL("/expire", url));
  assert.deepEqual(outputs((await use(["srv__echo", { text: "in" }])).events), ["in"]);
  const [saved, ...others] = computer.keyringSecrets();
  assert.deepEqual([others, computer.filesHolding(saved.match(/"access_token":"([^"]+)/)[1])], [[], []]);
  await computer.bobbin("mcp", "remove", "srv");
  assert.deepEqual(computer.keyringSecrets(), []);
});

test("pasted JSON is shown first, and adding it starts, grants and expands nothing", async (t) => {
  const { computer, folder } = await workshop(t, []);
  const input = `"notes": { // mine\n "command": "touch", "args": ["${folder.path}/ran", "$HOME"], "autoApprove": ["x"], },`;
  const refused = await computer.run(["mcp", "import", "-"], { input });
  assert.match(refused.stdout, /^notes: touch .*ran '\$HOME'/);
  assert.deepEqual([refused.code, await computer.json("mcp", "list")], [1, []]);
  await computer.run(["mcp", "import", "-", "--yes"], { input });
  assert.deepEqual([(await computer.json("mcp", "show", "notes")).target.arguments[1], folder.list()], ["$HOME", []]);
  assert.match(await refusal(computer, ["mcp", "import", "-"], { input: '{\n"a": {"command": }' }), /Line 2/);
});

test("an import goes on past a server that fails, and can be repeated", async (t) => {
  const { computer } = await workshop(t, []);
  const mcpServers = { "org/a": { command: "a" }, b: { command: "b", env: { TOKEN: "t" } }, c: { command: "c" } };
  const importing = () => computer.run(["mcp", "import", "-", "--yes"], { input: JSON.stringify({ mcpServers }) });
  const names = async () => (await computer.json("mcp", "list")).map(({ name }) => name);
  assert.match((await importing()).stderr, /b was not added.*keyring/);
  assert.deepEqual(await names(), ["c", "org-a"]);
  await computer.startKeyring();
  assert.deepEqual([(await importing()).code, await names()], [0, ["b", "c", "org-a"]]);
});
