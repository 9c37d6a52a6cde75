import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { say } from "../support/model-server.js";
import { ask, ofType, refusal } from "../support/terminal.js";
import { listening, outputs, SCRIPTED, site, workshop } from "../support/tools.js";

/** A model service whose certificate is signed by an authority of its own. */
async function privateService(computer, name) {
  const [authority, authorityKey, cert, key] = ["ca.pem", "ca.key", "pem", "key"].map((ending) =>
    join(computer.userHome, `${name}.${ending}`),
  );
  const make = (flags) =>
    computer.exec("openssl", [..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes".split(" "), ...flags]);
  make(["-subj", `/CN=${name}`, "-keyout", authorityKey, "-out", authority]);
  const leaf = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"];
  make(["-subj", "/CN=Server", "-keyout", key, "-out", cert, "-CA", authority, "-CAkey", authorityKey, ...leaf]);

  const server = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, (_, response) =>
    say("Hi.")(response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  computer.scope.atClose(() => (server.close(), server.closeAllConnections()));
  return { authority, url: `https://127.0.0.1:${server.address().port}/v1` };
}

test("the system's authorities are trusted, a CA file adds to them, and any other certificate is named", async (t) => {
  const { computer } = await ready(t);
  const [known, own] = [await privateService(computer, "known"), await privateService(computer, "own")];
  computer.env.SSL_CERT_FILE = known.authority;
  const asking = async ({ url }, ...flags) => {
    await computer.bobbin("provider", "edit", "local", "--url", url, ...flags);
    return (await ask(computer, "Hi")).last;
  };
  assert.equal((await asking(known)).status, "completed");
  assert.match((await asking(own)).error.message, /certificate/);
  assert.equal((await asking(own, "--ca-file", "own.ca.pem")).status, "completed");
  assert.equal((await asking(known, "--ca-file", "own.ca.pem")).status, "completed");
});

/** Gives the agent the MCP server `srv` and the HTTP tool `api`. */
async function connect(computer, mcpUrl, apiUrl, ...flags) {
  await computer.bobbin("mcp", "add", "srv", "--url", mcpUrl, ...flags);
  await computer.bobbin("tool", "add", "api", "--description", "Answers.", "--url", apiUrl, ...flags);
  await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:srv=allow", "--tool", "api=allow");
}

test("a local model, MCP server and HTTP tool are reached without the environment's proxy", async (t) => {
  const { computer, use } = await workshop(t, []);
  const proxy = await site(computer, (_, response) => response.writeHead(502).end());
  const api = await site(computer, (_, response) => response.end("b"));
  await connect(computer, await listening(computer, [...SCRIPTED, "--http"]), api.url);
  Object.assign(computer.env, { HTTP_PROXY: proxy.url, http_proxy: proxy.url, ALL_PROXY: proxy.url });
  const { code, events } = await use(["srv__echo", { text: "a" }], ["api"]);
  assert.deepEqual([code, outputs(events).sort(), proxy.requests], [0, ["a", "b"], []]);
});

test("the key of an MCP server or an HTTP tool follows neither a redirect nor an edited address", async (t) => {
  const { computer, use } = await workshop(t, []);
  const elsewhere = await site(computer, (_, response) => response.end());
  const moved = await site(computer, (_, response) => response.writeHead(307, { location: elsewhere.url }).end());
  computer.env.KEY = "planted-key";
  await connect(computer, `${moved.url}/mcp`, `${moved.url}/api`, "--header-env", "X-Key=KEY");
  const { events } = await use(["api"]);
  assert.equal(ofType(events, "tools_unavailable").length, 1);
  const keyed = moved.requests.filter(({ headers }) => headers["x-key"] === "planted-key");
  assert.deepEqual([new Set(keyed.map(({ url }) => url)), elsewhere.requests], [new Set(["/mcp", "/api"]), []]);
  assert.match(await refusal(computer, ["mcp", "edit", "srv", "--url", elsewhere.url]), /never sent to/);
});
