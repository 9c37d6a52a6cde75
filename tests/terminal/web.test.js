import assert from "node:assert/strict";
import { test } from "node:test";
import { follow, refusal } from "../support/terminal.js";
import { outputs, proposals, site, workshop } from "../support/tools.js";

const PAGE = "<title>Bobbins</title><nav>Menu</nav><main><h1>Thread</h1><p>See <a href='/more'>more</a>.</p></main>";
const html = (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
const fetch = (url, more) => ["fetch_url", { url, ...more }];

test("a private address needs its own approval, whatever else is allowed", async (t) => {
  const { computer, use, useAgain } = await workshop(t, ["fetch_url=allow"]);
  const { url, host, requests } = await site(computer, html);
  const { thread } = await use(["nothing"]);
  await computer.bobbin("thread", "allow", thread, "sites");
  const asked = await useAgain(thread, fetch(`${url}/page`));
  assert.deepEqual(proposals(asked.events)[0].preview, {
    kind: "address",
    url: `${url}/page`,
    site: host,
    private: true,
  });
  assert.deepEqual([asked.code, requests.length], [3, 0]);

  const { events } = await follow(computer, "run", "approve", asked.run, "--in-thread");
  assert.equal(outputs(events)[0].trim(), `Bobbins\n${url}/page\n\n# Thread\n\nSee [more](${url}/more).`);
  assert.equal((await useAgain(thread, fetch(`${url}/other`))).code, 0);
});

test("a new public site asks before its name is even looked up", async (t) => {
  const { use } = await workshop(t, ["fetch_url"]);
  const { code, events } = await use(fetch("https://www.bobbin.invalid/a"));
  const [{ subject, offers }] = proposals(events);
  assert.deepEqual(
    [code, subject, offers.map(({ grants }) => grants[0].kind)],
    [3, "bobbin.invalid", ["site", "public_sites"]],
  );
});

test("a redirect to another site asks again, and goes on from there", async (t) => {
  const { computer, use } = await workshop(t, ["fetch_url"]);
  const second = await site(computer, html);
  const first = await site(computer, (_, response) =>
    response.writeHead(302, { location: `${second.url}/there` }).end(),
  );
  const { run } = await use(fetch(first.url));
  const again = await follow(computer, "run", "approve", run);
  assert.deepEqual([again.code, proposals(again.events)[0].subject, second.requests.length], [3, second.host, 0]);
  assert.match(outputs((await follow(computer, "run", "approve", run)).events)[0], /# Thread/);
  assert.deepEqual([first.requests.length, second.requests.length], [1, 1]);
});

test("a long page comes a part at a time, and other schemes are refused", async (t) => {
  const { computer, use, useAgain } = await workshop(t, ["fetch_url"]);
  const { url } = await site(computer, (_, response) =>
    response.writeHead(200, { "content-type": "text/plain" }).end(`${"a ".repeat(15_000)}end`),
  );
  const { run, thread } = await use(fetch(url));
  assert.match(
    outputs((await follow(computer, "run", "approve", run, "--in-thread")).events)[0],
    /Read on with offset 24000/,
  );
  assert.match(outputs((await useAgain(thread, fetch(url, { offset: 24_000 }))).events)[0], /a end\s*$/);
  assert.match(outputs((await useAgain(thread, fetch("file:///notes.txt"))).events)[0], /http/);
});

test("web_search gives any model cited results, and its key stays in the keyring", async (t) => {
  const { computer, use } = await workshop(t, ["web_search"]);
  const search = ["web_search", { query: "bobbin & lace" }];
  assert.match(outputs((await use(search)).events)[0], /No search service is set up/);
  await computer.startKeyring();
  const results = [
    { title: "Lace", url: "https://example.com/lace", description: "Made with <strong>bobbins</strong>." },
  ];
  const brave = await site(computer, (_, response) =>
    response.end(JSON.stringify({ type: "search", web: { results } })),
  );
  assert.match(await refusal(computer, ["search", "set", "brave"]), /needs a key/);
  await computer.run(["search", "set", "brave", "--url", brave.url, "--key-stdin"], { input: "brave-key-1234\n" });

  const { events, run } = await use(search);
  assert.deepEqual(outputs(events), ["1. Lace\nhttps://example.com/lace\nMade with bobbins."]);
  assert.deepEqual((await computer.json("run", "show", run)).messages[0].parts[0].state.sources, [
    { url: results[0].url, title: "Lace" },
  ]);
  assert.equal(new URL(brave.requests[0].url, brave.url).searchParams.get("q"), "bobbin & lace");
  assert.deepEqual(
    [brave.requests[0].headers["x-subscription-token"], computer.filesHolding("brave-key-1234")],
    ["brave-key-1234", []],
  );
  await computer.bobbin("search", "remove");
  assert.deepEqual(computer.keyringSecrets(), []);
});
