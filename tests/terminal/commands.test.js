import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { ask, assertCallsAnswered, follow, ofType, textOf } from "../support/terminal.js";
import { calls, outputs, processesWith, proposals, site, uniqueSeconds, workshop } from "../support/tools.js";
import { until } from "../support/wait.js";

const run = (command, more) => ["run_command", { command, ...more }];

/** Starts a command that writes, leaves a stray child and hangs. It returns once that much is shown. */
async function hanging({ computer, model, folder }) {
  const seconds = uniqueSeconds();
  model.will(calls(run(`echo ran >> log; setsid sleep ${seconds} & echo working; sleep ${seconds}`)));
  const program = computer.start(["ask", "--json", "--folder", folder.path, "Go"]);
  await until(() => textOf(program.events, "tool_output_delta") === "working\n");
  return { program, seconds, run: program.events[0].run_id, thread: program.events[0].thread_id };
}

for (const sandbox of ["bubblewrap", "landlock"]) {
  const sandboxed = async (t, approval = "allow") => {
    const shop = await workshop(t, [`run_command=${approval}`]);
    shop.computer.env.BOBBIN_SANDBOX = sandbox;
    return shop;
  };

  test(`${sandbox}: a command writes only in the folder, and reads neither the home nor Bobbin's data`, async (t) => {
    const { computer, folder, use, model } = await sandboxed(t);
    writeFileSync(join(computer.userHome, "diary"), "hunter2");
    computer.env.OPENAI_API_KEY = "sk-planted";
    const { events } = await use(
      run("echo inside > a.txt"),
      run("echo outside > ../b.txt; cat ../diary"),
      run(`head -c 15 ${computer.home}/bobbin.db`),
      run("env; cat /proc/*/environ"),
    );
    assert.deepEqual([folder.list(), existsSync(join(computer.userHome, "b.txt"))], [["a.txt"], false]);
    assert.doesNotMatch(JSON.stringify([model.prompt(), events]), /hunter2|SQLite format|sk-planted/);
    assert.deepEqual(
      ofType(events, "tool_output").flatMap(({ changes }) => changes),
      [{ path: "a.txt", kind: "created", bytes: 7 }],
    );
  });

  test(`${sandbox}: the network needs its own approval, even where commands are allowed`, async (t) => {
    const { computer, use, useAgain } = await sandboxed(t);
    const server = await site(computer, (_, response) => response.end());
    const knock = `exec 3<>/dev/tcp/${server.host.replace(":", "/")} && printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3 && head -1 <&3`;
    const { thread } = await use(run(knock));
    const asked = await useAgain(thread, run(knock, { network: true }));
    assert.deepEqual([asked.code, server.requests.length], [3, 0]);
    assert.match(outputs((await follow(computer, "run", "approve", asked.run)).events)[0], /200 OK/);
  });

  test(`${sandbox}: Stop ends the whole tree, keeps the output, and leaves the run undoable`, async (t) => {
    const shop = await sandboxed(t);
    const { program, seconds, run } = await hanging(shop);
    program.child.kill("SIGINT");
    assert.equal((await program.ended).code, 4);
    assert.match(outputs(program.events)[0], /^working\n.*stopped/);
    await until(() => processesWith(seconds) === 0);
    await shop.computer.bobbin("run", "undo", run);
    assert.deepEqual(shop.folder.list(), []);
  });

  test(`${sandbox}: after kill -9 no process lives on, and the command is not run again`, async (t) => {
    const shop = await sandboxed(t);
    const { program, seconds, run } = await hanging(shop);
    program.child.kill("SIGKILL");
    await until(() => processesWith(seconds) === 0);
    assert.equal((await follow(shop.computer, "run", "resume", run)).code, 0);
    assertCallsAnswered(shop.model.calls.at(-1).body);
    assert.match(shop.model.prompt().at(-1), /outcome is unknown[^]*working/);
    assert.equal(shop.folder.read("log"), "ran\n");
    await shop.computer.bobbin("run", "undo", run, "--force");
    assert.deepEqual(shop.folder.list(), []);
  });

  test(`${sandbox}: cargo test works with the toolchain in the home`, async (t) => {
    const { computer, folder, use } = await sandboxed(t);
    computer.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), ".rustup");
    symlinkSync(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), join(computer.userHome, ".cargo"));
    folder.write("Cargo.toml", '[package]\nname = "small"\nversion = "0.1.0"\nedition = "2021"\n');
    folder.write("src/lib.rs", "#[test]\nfn adds() { assert_eq!(1 + 1, 2); }\n");
    assert.match(outputs((await use(run("cargo test --lib"))).events)[0], /test result: ok\. 1 passed/);
  });
}

test("a command asks by default, and shows exactly what will run", async (t) => {
  const { computer, folder, use, useAgain } = await workshop(t, ["run_command"]);
  const asked = await use(run("touch a\u202e; touch b"));
  const [{ preview, undo }] = proposals(asked.events);
  assert.deepEqual([asked.code, preview.text, undo], [3, "touch a<U+202E>; touch b", "can be undone"]);
  await follow(computer, "run", "decline", asked.run);
  assert.deepEqual(folder.list(), []);

  await computer.bobbin("thread", "allow", asked.thread, "commands");
  assert.equal((await useAgain(asked.thread, run("touch c"))).code, 0);
});

test("a blocked command can be approved outside, but only once", async (t) => {
  const { computer, use, useAgain } = await workshop(t, ["run_command=allow"]);
  const outside = run("echo out > ../outside.txt", { outside_sandbox: true });
  const asked = await use(outside);
  assert.deepEqual([asked.code, proposals(asked.events)[0].offers], [3, []]);
  assert.equal((await computer.run(["run", "approve", asked.run, "--in-thread"])).code, 1);
  await follow(computer, "run", "approve", asked.run);
  assert.equal(readFileSync(join(computer.userHome, "outside.txt"), "utf8"), "out\n");
  assert.equal((await useAgain(asked.thread, outside)).code, 3);
});

test("a yes covers neither a longer command, nor a way out of the sandbox that is chained to one", async (t) => {
  const { computer, folder, use, useAgain } = await workshop(t, ["run_command"]);
  const first = await use(run("echo hi"));
  await follow(computer, "run", "approve", first.run);
  const chained = await useAgain(first.thread, run("echo hi && touch more"));
  assert.deepEqual([chained.code, folder.list()], [3, []]);

  await follow(computer, "run", "approve", chained.run, "--in-thread");
  const escape = await useAgain(first.thread, run("echo hi && touch most ../outside"));
  assert.deepEqual([escape.code, folder.list()], [0, ["more", "most"]]);
  assert.equal(existsSync(join(computer.userHome, "outside")), false);
});

test("without a sandbox every command asks, and says that it is unconfined", async (t) => {
  const { computer, use } = await workshop(t, ["run_command=allow"]);
  computer.env.BOBBIN_SANDBOX = "none";
  const asked = await use(run("echo hi"));
  assert.match(proposals(asked.events)[0].cautions[0], /no sandbox, so the command is unconfined/);
  assert.deepEqual(outputs((await follow(computer, "run", "approve", asked.run)).events), ["hi\n"]);
});

test("failures, timeouts and floods go back to the model as errors", async (t) => {
  const { use, model } = await workshop(t, ["run_command=allow"]);
  const { code, events } = await use(
    run("echo oops >&2; exit 7"),
    run("sleep 60", { timeout_seconds: 1 }),
    run("yes"),
    run(" "),
  );
  assert.deepEqual(
    [code, ofType(events, "tool_output").map(({ is_error }) => is_error)],
    [0, [true, true, true, true]],
  );
  const expected = [/oops\n.*status 7/, /timed out after 1 second/, /after 8 MB of output/, /empty/];
  model
    .prompt()
    .slice(-4)
    .forEach((result, index) => assert.match(result, expected[index]));
});

test("a large output is whole for the user and trimmed for the model", async (t) => {
  const { computer, use, model } = await workshop(t, ["run_command=allow"]);
  const whole = Array.from({ length: 100_000 }, (_, index) => `${index + 1}\n`).join("");
  const { events, run: id, thread } = await use(run("seq 100000"));
  assert.deepEqual([outputs(events)[0] === whole, textOf(events, "tool_output_delta") === whole], [true, true]);
  assert.match(model.prompt().at(-1), /^tool: 1\n2\n[^]{1000,30000}left out here[^]{1000,15000}\n100000\n$/);
  assert.ok((await computer.json("run", "show", id)).messages[0].parts[0].state.output === whole);
  assert.ok((await computer.bobbin("thread", "export", thread, "--out", "-")).includes(whole));
});

test("the commands of one turn run side by side", async (t) => {
  const { use } = await workshop(t, ["run_command=allow"]);
  const meet = (mine, other) =>
    run(`touch ${mine}; until [ -e ${other} ]; do sleep 0.05; done; echo met`, { timeout_seconds: 20 });
  assert.deepEqual(outputs((await use(meet("a", "b"), meet("b", "a"))).events), ["met\n", "met\n"]);
});

test("packages need approval once, and then a spreadsheet becomes a chart in any thread", async (t) => {
  const { computer, folder, use, model } = await workshop(t, ["run_command=allow"]);
  // The computer's own Python, and its way to an index.
  for (const [name, value] of Object.entries(process.env))
    if (/^(PIP_|PYENV_|SSL_|\w+_proxy$)/i.test(name)) computer.env[name] = value;
  computer.env.PYENV_ROOT ??= join(homedir(), ".pyenv");
  folder.write(
    "make.py",
    'import pandas as pd\npd.DataFrame({"what": ["rent", "food"], "spent": [4500, 2610]}).to_excel("q4.xlsx")',
  );
  folder.write(
    "chart.py",
    'import pandas as pd\nq4 = pd.read_excel("q4.xlsx")\nq4.plot.bar(x="what", y="spent").figure.savefig("q4.png")\nprint(q4.spent.sum())',
  );
  const python_packages = ["pandas", "openpyxl", "matplotlib"];
  const asked = await use(run("python3 make.py", { python_packages }));
  assert.match(proposals(asked.events)[0].cautions.join(), /pandas, openpyxl, matplotlib/);
  const installed = await follow(computer, "run", "approve", asked.run);
  assert.ok(folder.list().includes("q4.xlsx"), outputs(installed.events)[0]);

  computer.env.BOBBIN_SANDBOX = "landlock";
  const { code, thread } = await use(run("python3 chart.py", { python_packages }));
  assert.deepEqual([code, model.prompt().at(-1).trim().split("\n").at(-1).slice(-4)], [0, "7110"]);
  assert.match(await computer.bobbin("thread", "export", thread, "--out", "-"), /data:image\/png;base64,iVBOR/);
  model.will(calls(run("true", { python_packages: ["--index-url=x"] })));
  assert.equal(ofType((await ask(computer, "Go")).events, "tool_output")[0].is_error, true);
});

test("a card says when the thread's grant gives a command the network", async (t) => {
  const { computer, use, useAgain } = await workshop(t, ["run_command"]);
  const { thread } = await use(["nothing"]);
  await computer.bobbin("thread", "allow", thread, "network");
  assert.match(proposals((await useAgain(thread, run("true"))).events)[0].cautions[0], /gets the network/);
});

test("an allowed command does not overtake one that waits for approval", async (t) => {
  const { computer, use, folder } = await workshop(t, ["run_command=allow"]);
  const asked = await use(run("true", { network: true }), run("touch second"));
  assert.deepEqual([asked.code, folder.list()], [3, []]);
  await follow(computer, "run", "approve", asked.run);
  assert.deepEqual(folder.list(), ["second"]);
});

test("SIGTERM winds a command up, prints the last status, and leaves a clean undo", async (t) => {
  const shop = await workshop(t, ["run_command=allow"]);
  const { program, run } = await hanging(shop);
  program.child.kill("SIGTERM");
  assert.deepEqual([(await program.ended).code, program.events.at(-1).status], [4, "incomplete"]);
  await shop.computer.bobbin("run", "undo", run);
  assert.deepEqual(shop.folder.list(), []);
});
