// A user's computer with nothing on it: its own home folder, and no keyring or display until a test starts one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ModelServer } from "./model-server.js";
import { Scope } from "./scope.js";
import { until } from "./wait.js";

export const ROOT = resolve(import.meta.dirname, "../..");
export const PROGRAMS = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", process.env.BOBBIN_PROFILE ?? "debug");

// No service files: the bus starts nothing by itself.
const busConfig = (socket) => `<busconfig><type>session</type><listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`;

export const SMALLEST_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

export class Computer {
  constructor(scope) {
    this.scope = scope;
    this.folder = mkdtempSync(join(tmpdir(), "bobbin-"));
    scope.atClose(() => rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 }));
    this.userHome = join(this.folder, "user");
    this.home = join(this.folder, "bobbin");
    this.env = {
      PATH: process.env.PATH,
      HOME: this.userHome,
      BOBBIN_HOME: this.home,
      XDG_RUNTIME_DIR: join(this.folder, "run"),
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.folder, "run", "bus")}`,
      LANG: "C.UTF-8",
      TZ: "UTC",
      NO_AT_BRIDGE: "1",
      // The first run looks only where a test points it.
      BOBBIN_DISCOVER: "",
      BOBBIN_MODEL_THREADS: "1",
    };
    mkdirSync(this.userHome);
    mkdirSync(this.env.XDG_RUNTIME_DIR, { mode: 0o700 });
  }

  /** Lets it download from Hugging Face as the computer that runs the tests does. */
  reachHub() {
    const isNeeded = ([name]) => /^(HF_|SSL_CERT_|(https?|no)_proxy$)/i.test(name);
    Object.assign(this.env, Object.fromEntries(Object.entries(process.env).filter(isNeeded)));
  }

  /** A real GNOME keyring, unlocked, on a bus of its own. */
  async startKeyring() {
    const config = join(this.folder, "bus.conf");
    writeFileSync(config, busConfig(join(this.env.XDG_RUNTIME_DIR, "bus")));
    const options = { env: this.env, stdio: ["pipe", "pipe", "ignore"] };
    const bus = this.scope.spawn("dbus-daemon", ["--nofork", "--print-address", `--config-file=${config}`], options);
    await once(bus.stdout, "data");
    const flags = ["--foreground", "--unlock", "--components=secrets"];
    this.scope.spawn("gnome-keyring-daemon", flags, options).stdin.end("password");
    await until(() => this.#secretService("ReadAlias", "string:default").includes("login"), "the keyring");
  }

  lockKeyring() {
    this.#secretService("Lock", "array:objpath:/org/freedesktop/secrets/collection/login");
  }

  /** The secrets that Bobbin has put in the keyring. */
  keyringSecrets() {
    const listing = this.exec("secret-tool", ["search", "--all", "service", "bobbin"]);
    return [...listing.matchAll(/^secret = (.*)$/gm)].map((match) => match[1]);
  }

  #secretService(method, argument) {
    const service = ["--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"];
    return this.exec("dbus-send", ["--print-reply", ...service, `org.freedesktop.Secret.Service.${method}`, argument]);
  }

  exec(program, args, input) {
    return execFileSync(program, args, { env: this.env, input, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
  }

  /** Runs SQL on Bobbin's database, as another program would. */
  sql(statements) {
    return this.exec("sqlite3", ["-bail", "-cmd", ".timeout 30000", join(this.home, "bobbin.db")], statements).trim();
  }

  /** Starts `bobbin`. Its output gathers in `stdout` and `stderr`, and `ended` resolves to all that with `code`. */
  start(args, { input = "", env } = {}) {
    const child = this.scope.spawn(join(PROGRAMS, "bobbin"), args, {
      env: { ...this.env, ...env },
      cwd: this.userHome,
    });
    const program = {
      child,
      stdout: "",
      stderr: "",
      /** The events that `--json` has printed so far. */
      get events() {
        const lines = this.stdout.split("\n").slice(0, -1);
        return lines.map((line) => JSON.parse(line));
      },
    };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (more) => (program[name] += more));
    child.stdin.on("error", () => {}).end(input);
    program.ended = once(child, "close").then(([code]) => Object.assign(program, { code }));
    return program;
  }

  /** Runs `bobbin` to its end. */
  run(args, options) {
    return this.start(args, options).ended;
  }

  /** Runs `bobbin`, which has to succeed, and returns its output. */
  async bobbin(...args) {
    const { code, stdout, stderr } = await this.run(args);
    assert.equal(code, 0, `bobbin ${args.join(" ")}: ${stderr}`);
    return stdout;
  }

  async json(...args) {
    return JSON.parse(await this.bobbin(...args, "--json"));
  }

  /** The newest thread, with its messages and runs. */
  async newestThread() {
    const [{ id }] = await this.json("thread", "list");
    return this.json("thread", "show", id);
  }

  /** Every file on the computer whose bytes hold the text, as UTF-8 or UTF-16. */
  filesHolding(text) {
    const files = readdirSync(this.folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const holds = (bytes) => bytes.includes(text) || bytes.includes(text, "utf16le");
    return files.map((file) => join(file.parentPath, file.name)).filter((path) => holds(readFileSync(path)));
  }
}

/** An empty computer and a model server, which end with the test. */
export async function fresh(test) {
  const scope = Scope.of(test);
  return { computer: new Computer(scope), model: await ModelServer.start(scope) };
}

/** As `fresh`, with the provider `local` and the agent `Helper`, each with these extra flags. */
export async function ready(test, { agent = [], provider = ["--retries", "0"] } = {}) {
  const { computer, model } = await fresh(test);
  await computer.bobbin("provider", "add", "local", "--url", model.url, ...provider);
  await computer.bobbin("agent", "add", "Helper", "--provider", "local", "--model", "test-model", ...agent);
  return { computer, model };
}
