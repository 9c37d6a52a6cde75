import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { furnished } from "../support/furnished.js";
import { call, finish, gate, ModelServer, reasoning, refuse, say, stream, text } from "../support/model-server.js";
import { tour } from "../support/tour.js";
import { eventually, until } from "../support/wait.js";
import { readyWindow, recordOpening, Window } from "../support/window.js";

test("markup from the user, the model, a tool call and an error stays text, and nothing loads", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  const bystander = await ModelServer.start(computer.scope);
  const markup = `<img src="${bystander.origin}/tag" onerror="window.ran=1"><script>window.ran=1</script>`;
  const answer = `${markup}\n\n![chart](${bystander.origin}/image) [press](javascript:window.ran=1) done \n\n`;
  const ending = gate();
  model.will(
    stream(reasoning(markup), text(answer), call(0, "c", markup, markup), ending, finish("tool_calls")),
    refuse(400, markup),
  );
  const intruders = () =>
    window.script(() => [
      window.ran ?? 0,
      document.querySelectorAll("body :is(img, script, a[href^=javascript])").length,
    ]);

  await window.send(markup);
  await window.sees("done", ".markdown");
  assert.deepEqual(await intruders(), [0, 0]);
  ending.open();
  await window.sees(markup, "[role=alert]");
  await window.script(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
  for (const place of [".bubble", ".markdown", ".tool dd", ".inside"]) await window.sees(markup, place);
  await window.sees("<img src=", "nav");
  assert.deepEqual(await intruders(), [0, 0]);
  assert.deepEqual(bystander.lookups, []);
});

test("the page can neither make a request, nor navigate, nor use a plugin", async (t) => {
  const { computer, window } = await readyWindow(t);
  const bystander = await ModelServer.start(computer.scope);
  const outcomes = await window.script(async (origin) => {
    const image = new Image();
    image.src = `${origin}/image`;
    const { invoke } = window.__TAURI_INTERNALS__;
    const attempts = [
      fetch(`${origin}/fetch`, { mode: "no-cors" }),
      image.decode(),
      invoke("plugin:clipboard-manager|read_text"),
      invoke("plugin:store|load", { path: "other.json" }),
      invoke("open_link", { url: "file:///etc/hostname" }),
    ];
    const outcomes = (await Promise.allSettled(attempts)).map(({ status }) => status);
    window.open(`${origin}/window`);
    location.href = `${origin}/page`;
    return outcomes;
  }, bystander.origin);
  assert.deepEqual(outcomes, Array(5).fill("rejected"));
  await window.click("Settings");
  await window.sees("Providers");
  assert.deepEqual(bystander.lookups, []);
});

test("a link opens in the user's browser, and the window stays where it is", async (t) => {
  const { computer, model, window } = await readyWindow(t, { before: recordOpening });
  const url = `${model.origin}/page?a=1&b=$(x);y`;
  model.will(say(`See [this page](<${url}>).`));
  await window.send("Link?");
  await window.sees("this page");
  await until(async () => !(await window.has("Stop")));
  await window.click("this page");
  await eventually(() => assert.equal(readFileSync(join(computer.userHome, "opened"), "utf8"), url));
  await window.sees("See this page.");
  assert.deepEqual(model.lookups, []);
});

test("only web and mail addresses reach the desktop's opener", async (t) => {
  const { computer, model, window } = await readyWindow(t, { before: recordOpening });
  const opened = join(computer.userHome, "opened");
  const open = (url) =>
    window.script(
      (url) =>
        window.__TAURI_INTERNALS__.invoke("open_link", { url }).then(
          () => true,
          () => false,
        ),
      url,
    );
  for (const url of [
    `file://${computer.userHome}`,
    computer.userHome,
    "javascript:1",
    "data:,a",
    "editor://a",
    "--help",
  ])
    assert.equal(await open(url), false, url);
  assert.equal(existsSync(opened), false);
  for (const url of [`${model.origin}/page`, "mailto:me@example.com"]) {
    assert.equal(await open(url), true, url);
    await eventually(() => assert.equal(readFileSync(opened, "utf8"), url));
  }
});

// Short, and without a slash, so that it can be the name of anything. It breaks out of an attribute too.
const dress = (word) => `${word}"><img src=x onerror='ran=1'>`;

test("markup in every name and text stays text on every screen, and in exports", async (t) => {
  const { computer, model } = await furnished(t, dress);
  const exported = (format) => computer.bobbin("thread", "export", "--all", "--format", format, "--out", "-");
  const [page, markdown] = [await exported("html"), await exported("md")];
  const window = await Window.open(computer);

  const parsed = await window.script((page) => {
    const { body } = new DOMParser().parseFromString(page, "text/html");
    const intruders = body.ownerDocument.querySelectorAll("script, iframe, [onerror], [src]:not([src^='data:'])");
    return { text: body.textContent, intruders: intruders.length };
  }, page);
  assert.equal(parsed.intruders, 0);
  for (const word of ["Finished", "Analyst", "Question", "Report", "Answer", "Unknown", "Imported", "Snippet"])
    assert.ok(parsed.text.includes(dress(word)), word);
  const prose = markdown.replace(/^(`{3,}).*\n[^]*?^\1$/gm, "").replace(/`.*?`/g, "");
  assert.match(prose, /Finished.*img src/);
  assert.doesNotMatch(prose, /(?<!\\)<img/);

  // The policy would hide an attempt to load or run something, but it reports each.
  await window.script(() => {
    window.blocked = [];
    document.addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
      // The empty frame of ui/kit/typing-history.ts.
      const isOwn = effectiveDirective === "frame-src" && blockedURI === "data";
      if (!isOwn) window.blocked.push(blockedURI);
    });
  });
  await tour({ window, computer, model, dress }, async (screen) => {
    const signs = await window.script(() => ({
      ran: window.ran ?? 0,
      elements: document.querySelectorAll("[onerror], [src=x]").length,
      blocked: window.blocked,
      remote: performance
        .getEntriesByType("resource")
        .map(({ name }) => name)
        .filter((url) => /^(https?|wss?):/.test(url)),
    }));
    assert.deepEqual(signs, { ran: 0, elements: 0, blocked: [], remote: [] }, screen);
  });
});
