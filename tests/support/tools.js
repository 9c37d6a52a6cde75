// What the tests of tools share: a folder of the user's, scripted calls, and servers of the test's own.

import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { ready, ROOT } from "./computer.js";
import { call, finish, say, stream } from "./model-server.js";
import { ask, ofType } from "./terminal.js";

const official = (name) => join(ROOT, "node_modules/@modelcontextprotocol", name, "dist/index.js");
export const fixture = (name) => join(ROOT, "src-tauri/documents/tests/fixtures", name);
export const EVERYTHING = [process.execPath, official("server-everything"), "stdio"];
export const FILESYSTEM = [process.execPath, official("server-filesystem")];
export const SCRIPTED = [process.execPath, join(ROOT, "tests/mcp/server.js")];

/** A reply that makes these calls, each `[name, arguments]`. Their ids are c0, c1 and so on. */
export function calls(...wanted) {
  const steps = wanted.map(([name, args = {}], index) => call(index, `c${index}`, name, JSON.stringify(args)));
  return stream(...steps, finish("tool_calls"));
}

export const giving = (...tools) => tools.flatMap((tool) => ["--tool", tool]);
export const outputs = (events) => ofType(events, "tool_output").map(({ output }) => output);
export const proposals = (events) => ofType(events, "approval_required").map(({ proposal }) => proposal);

/** A folder in the user's home, with these files. */
export function folderWith(computer, files = {}, name = "work") {
  const path = join(computer.userHome, name);
  const write = (file, content) => {
    mkdirSync(dirname(join(path, file)), { recursive: true });
    writeFileSync(join(path, file), content);
  };
  mkdirSync(path);
  Object.entries(files).forEach(([file, content]) => write(file, content));
  return { path, write, read: (file) => readFileSync(join(path, file), "utf8"), list: () => readdirSync(path).sort() };
}

/** As `ready`, for an agent with these tools and a folder. `use` has the model make calls there, and then say "Done." */
export async function workshop(test, tools, files) {
  const { computer, model } = await ready(test, { agent: giving(...tools) });
  const folder = folderWith(computer, files);
  model.otherwise = say("Done.");
  const useIn = (place, ...wanted) => (model.will(calls(...wanted)), ask(computer, ...place, "Go"));
  const use = (...wanted) => useIn(["--folder", folder.path], ...wanted);
  const useAgain = (thread, ...wanted) => useIn(["--thread", thread], ...wanted);
  return { computer, model, folder, use, useIn, useAgain };
}

/** A web server on loopback that records its requests. */
export async function site(computer, answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await text(request) });
    answer(requests.at(-1), response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  computer.scope.atClose(() => (server.close(), server.closeAllConnections()));
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, requests };
}

/** Starts an MCP server that listens, and returns its address. */
export async function listening(computer, [program, ...args]) {
  const server = computer.scope.spawn(program, args, { stdio: ["pipe", "pipe", "ignore"] });
  return String(await once(server.stdout, "data")).trim();
}

/** How many live processes have this in their command line. */
export function processesWith(marker) {
  const lineOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name) && lineOf(name).includes(marker)).length;
}

/** A number of seconds that no other process sleeps for. */
export const uniqueSeconds = () => `600.${process.pid}${process.hrtime.bigint()}`;

/** Adds an agent whose model has its name, in lower case, so that a script can tell who is asking. */
export function addAgent(computer, name, ...flags) {
  return computer.bobbin("agent", "add", name, "--provider", "local", "--model", name.toLowerCase(), ...flags);
}

/** Gives each model a script of its own, for calls whose order is open. */
export function scripts(model, replies) {
  model.otherwise = (response, call) => replies[call.body.model].shift()(response, call);
}
