// A small MCP server that misbehaves on request. Its tools are in tools.js.
//
//   --earlier          speaks revision 2025-11-25 instead of 2026-07-28
//   --probe HOW        with --earlier, meets `server/discover` with: refuse (the default), ignore or exit
//   --start HOW        hang, die, flood (stdout, without end), banner (a line that is not JSON) or slow
//   --flawed           lists two unusable tools among the others
//   --motto TEXT       has one more tool, which has that text wherever a server can put its own
//   --endless          lists tools without end
//   --http             listens on loopback and prints its URL; it ends when its input does
//   --oauth            with --http, demands a sign-in (see authority.js)
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Authority } from "./authority.js";
import { Protocol } from "./protocol.js";
import { addMotto } from "./tools.js";

const flag = { type: "boolean" };
const word = { type: "string" };
const { values: options } = parseArgs({
  options: {
    earlier: flag,
    probe: word,
    start: word,
    flawed: flag,
    motto: word,
    endless: flag,
    http: flag,
    oauth: flag,
  },
});
if (options.motto) addMotto(options.motto);
const protocol = new Protocol(options);
const input = createInterface(process.stdin).on("close", () => process.exit());
const lines = input[Symbol.asyncIterator]();

const starts = {
  banner: () => console.log("Welcome to the scripted server!"),
  slow: () => sleep(2500),
  hang() {
    console.error("Waiting for a licence.");
    return new Promise(() => {});
  },
  die() {
    console.error(`The key ${process.env.SECRET} is wrong.`);
    process.exit(1);
  },
  async flood() {
    for (;;) if (!process.stdout.write("y\n".repeat(1000))) await once(process.stdout, "drain");
  },
};
await starts[options.start]?.();
await (options.http ? serveHttp() : serveStdio());

async function serveStdio() {
  for await (const line of lines) protocol.receive(JSON.parse(line), (message) => console.log(JSON.stringify(message)));
}

async function serveHttp() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const authority = options.oauth && new Authority(origin);
  server.on("request", async (request, response) => {
    const body = await text(request);
    if (authority && authority.intercepts(request, body, response)) return;
    if (request.url !== "/mcp") return response.writeHead(404).end("Not found");
    if (request.method !== "POST") return response.writeHead(405).end();
    const message = JSON.parse(body);
    const isRequest = message.method && "id" in message;
    if (isRequest) response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    else response.writeHead(202).end();
    response.on("close", () => response.writableEnded || protocol.cancel(message.id));
    protocol.receive(message, (reply) => {
      response.write(`data: ${JSON.stringify(reply)}\n\n`);
      if (!reply.method) response.end();
    });
  });
  console.log(`${origin}/mcp`);
}
