import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { finish, gate, say, stream, text } from "../support/model-server.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow } from "../support/window.js";

const fenced = (language, code) => `\`\`\`${language}\n${code}\n\`\`\`\n\n`;
const FLOW =
  "flowchart LR\n  A[Order] --> B{In stock?}\n  B -->|Yes| C[Ship<br>today]\n  B -->|No| D[Wait]\n  style D fill:#ffd";
const DRAWING = '<svg viewBox="0 0 200 40"><text y="25">Salt & pepper</text></svg>';

/** The SVG of every picture that is showing. */
const pictures = (window) =>
  window.script(() =>
    [...document.querySelectorAll(".code img")]
      .filter((img) => img.naturalWidth)
      .map((img) => decodeURIComponent(img.src)),
  );
const showing = (window, count) => until(async () => (await pictures(window)).length === count, `${count} pictures`);
const ended = (window) =>
  until(() => window.script(() => document.querySelector("[data-role=assistant][data-status=completed]")));

async function clickInFrame(window) {
  const origin = await window.script(() => document.querySelector("dialog iframe"));
  await window.driver.actions().move({ origin }).click().perform();
}

/** Notes in `~/looked-up`, and refuses, every look-up of a name under .invalid. */
function recordLookUps(computer) {
  const library = join(computer.folder, "look-ups.so");
  const source = `#define _GNU_SOURCE
    #include <dlfcn.h>
    #include <netdb.h>
    #include <stdio.h>
    #include <string.h>
    int getaddrinfo(const char *name, const char *port, const struct addrinfo *hints, struct addrinfo **found) {
      if (!name || !strstr(name, ".invalid") || (hints && hints->ai_flags & AI_NUMERICHOST))
        return ((typeof(&getaddrinfo))dlsym(RTLD_NEXT, "getaddrinfo"))(name, port, hints, found);
      FILE *log = fopen("${computer.userHome}/looked-up", "a");
      fprintf(log, "%s\\n", name);
      fclose(log);
      return EAI_NONAME;
    }`;
  computer.exec("cc", ["-shared", "-fPIC", "-o", library, "-x", "c", "-"], source);
  computer.env.LD_PRELOAD = library;
}

test("a block becomes a picture once it has ended, follows the theme, and still gives its code", async (t) => {
  const { model, window } = await readyWindow(t);
  const [closing, ending] = [gate(), gate()];
  const rest = `${fenced("Mermaid", "flowchart LR\n  A --> [")}${fenced("xml", "<note/>")}The end.`;
  model.will(
    stream(
      text(`${fenced("xml", DRAWING)}\`\`\`mermaid\n${FLOW}\n`),
      closing,
      text("```\n\nThen"),
      ending,
      text(`\n\n${rest}`),
      finish(),
    ),
  );
  await window.send("Draw");
  await showing(window, 1);
  assert.deepEqual(await window.texts(".code:last-child :is(pre, .choices)"), [FLOW]);
  assert.equal(await window.script(() => frames.length), 0);

  closing.open();
  await showing(window, 2);
  await window.script(() => (window.kept = [...document.querySelectorAll(".code img")]));
  await window.click("Code");
  await window.sees("A[Order]", "pre");
  await window.click("Preview");
  await showing(window, 2);
  await window.click("Copy code");
  await eventually(() => assert.equal(window.clipboard(), FLOW));

  ending.open();
  await ended(window);
  await window.sees("This cannot be drawn. There is a mistake near line");
  await window.sees("A --> [", "pre");
  assert.equal((await window.texts(".choices")).length, 3);
  assert.deepEqual(await window.script(() => [window.kept[0].isConnected, typeof mermaid]), [true, "undefined"]);
  const [drawing, light] = await pictures(window);
  assert.match(drawing, /Salt &amp; pepper/);
  assert.match(light, /Order[^]*Wait/);
  assert.match(light, /fill:#211f1c/);
  await window.script(() => (document.documentElement.dataset.theme = "dark"));
  await eventually(async () => assert.match((await pictures(window))[1], /fill:#ece9e4/));
  assert.match((await pictures(window))[1], /fill: black[^>]*>Wait/);
});

test("a diagram is drawn only when it comes into view, and the text below it stays where it is", async (t) => {
  const { model, window } = await readyWindow(t);
  const tall = fenced("mermaid", "flowchart TD\n  A --> B --> C --> D --> E");
  model.will(say(`${tall}Below it.\n\n${"More.\n\n".repeat(80)}`));
  await window.send("Draw");
  await ended(window);
  await window.reload();
  await until(() => window.has("Code"));
  assert.equal(await window.script(() => frames.length), 0);
  const top = () => window.script(() => document.querySelector(".code + p").getBoundingClientRect().top);
  await window.script(() => document.querySelector(".code + p").scrollIntoView());
  const before = await top();
  await showing(window, 1);
  assert.ok(Math.abs((await top()) - before) <= 1);
});

/** Runs in the preview. */
async function tryEveryRoute(origin) {
  const add = (html) => document.body.append(document.createRange().createContextualFragment(html));
  const click = (attributes) => (add(`<a ${attributes}>a</a>`), document.body.lastChild.click());
  const links = ["preconnect", "dns-prefetch", "prefetch", "preload", "modulepreload", "stylesheet", "icon"];
  const routes = [
    () => fetch(origin, { mode: "no-cors" }),
    () => navigator.sendBeacon(origin),
    () => new WebSocket(origin.replace("http", "ws")),
    () => new EventSource(origin),
    () => new Worker(URL.createObjectURL(new Blob([`fetch("${origin}")`]))),
    () => new FontFace("f", `url(${origin})`).load(),
    () => window.open(origin),
    () => add(`<img src="${origin}"><video src="${origin}"></video><object data="${origin}"></object>`),
    () => add(`<style>@import "${origin}"; body { background: url(${origin}) }</style><script src="${origin}" />`),
    () => add(`<iframe src="${origin}"></iframe><iframe srcdoc="<img src='${origin}'>"></iframe>`),
    () => links.forEach((rel) => add(`<link rel="${rel}" as="image" href="${origin}">`)),
    () => links.forEach((rel) => add(`<link rel="${rel}" as="image" href="http://${rel}.invalid">`)),
    () => (add(`<form action="${origin}"></form>`), document.querySelector("form").submit()),
    () => click(`href="#here" ping="${origin}"`),
    () => click(`href="${origin}" download`),
    () => click(`href="http://anchor.invalid" target="_top"`),
    () => (top.location = origin),
  ];
  for (const route of routes) (async () => route())().catch(() => {});
  // WebKit drops the first names, while it finds out whether the system has a proxy.
  for (let round = 0; round < 8; round++) {
    add(`<link rel="dns-prefetch" href="http://round-${round}.invalid">`);
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  add('<a href="http://pressed.invalid" style="position: fixed; inset: 0"></a>');
  const doors = {
    parent: () => parent.document,
    tauri: () => window.__TAURI_INTERNALS__ ?? window.ipc,
    handler: () => window.webkit.messageHandlers.ipc,
    scheme: () => fetch("ipc://localhost/setup", { method: "POST", mode: "no-cors" }),
    rtc: () => window.RTCPeerConnection ?? window.WebTransport,
    database: () => indexedDB.open("a"),
  };
  const open = [];
  for (const [name, door] of Object.entries(doors)) if (await (async () => door())().catch(() => {})) open.push(name);
  localStorage.setItem("origin", window.origin);
  alert(`origin ${localStorage.getItem("origin")}, open [${open}]`);
}

test("a page runs, but reaches neither the network nor Bobbin, and leaves nothing on disk", async (t) => {
  const { computer, model, window } = await readyWindow(t, { before: recordLookUps });
  let connections = 0;
  const bystander = createServer((socket) => (connections++, socket.destroy())).listen(0, "127.0.0.1");
  computer.scope.atClose(() => bystander.close());
  await once(bystander, "listening");
  const origin = `http://127.0.0.1:${bystander.address().port}/`;
  const pages = [
    [`<body>Quetzal<script>(${tryEveryRoute})("${origin}")</script>`, "origin null, open []"],
    [`<script>alert("leaving"); location = "${origin}"</script>`, "leaving"],
    [`<meta http-equiv="refresh" content="0; ${origin}"><script>alert("refreshing")</script>`, "refreshing"],
  ];
  for (const [page, report] of pages) {
    model.will(say(fenced("html", page)));
    await window.send("Page");
    await window.sees(page.slice(0, 25), "[data-status=completed] .code:has(.choices)");
    await window.click("Preview");
    await window.sees(`The page says: ${report}`, "dialog");
    await window.sees("cut off from the network", "dialog");
    await clickInFrame(window);
    await window.click("Close");
    await until(() => window.script(() => frames.length === 0));
  }

  const svg = `<svg onload="fetch('${origin}')"><image href="${origin}" width="9" height="9"/><text y="20">Quetzal</text></svg>`;
  const diagram = `%%{init: {"htmlLabels": true, "securityLevel": "loose"}}%%\nflowchart LR\n  A["Quetzal <img src='${origin}'>"]`;
  model.will(say(fenced("svg", svg), fenced("mermaid", diagram)));
  await window.send("Pictures");
  await showing(window, 2);
  assert.equal(connections, 0);
  const lookedUp = join(computer.userHome, "looked-up");
  assert.equal(existsSync(lookedUp) ? readFileSync(lookedUp, "utf8") : "", "");
  assert.deepEqual(
    computer.filesHolding("Quetzal").filter((file) => !file.includes("bobbin.db")),
    [],
  );
});

test("Escape closes a page, and one that never yields costs only a reload", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  model.will(
    say(fenced("html", '<body onload="alert(1)" onkeydown="while (event.key === `x`);"><input autofocus>')),
    say("Yes."),
  );
  await window.send("Page");
  async function enterPage() {
    await window.click("Preview");
    await window.sees("The page says: 1");
    await clickInFrame(window);
  }
  await enterPage();
  await window.press(Key.ESCAPE);
  await until(() => window.script(() => frames.length === 0));

  await enterPage();
  // WebDriver's session ends with the page's process, so the rest is real input.
  const before = window.processes;
  window.xdotool("windowfocus", "--sync", window.id, "key", "x");
  await until(() => window.processes.some((pid) => !before.includes(pid)), "a new process", 60_000);
  await until(async () => {
    window.xdotool("sleep", "1", "key", "a", "Return");
    return JSON.stringify(await computer.newestThread()).includes("Yes.");
  }, "an answer in the reloaded window");
});
