import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/computer.js";
import { addThread } from "../support/history.js";
import { delta, event, finish, gate, say, stream, text } from "../support/model-server.js";
import { eventually, until } from "../support/wait.js";
import { readyWindow } from "../support/window.js";

const CODE = "fn main() {\n    let list: Vec<String> = vec![];\n}";
const TABLE = "| Item | Cost |\n| --- | --- |\n| Tea | **3** |\n";
const ANSWER = `# Heading

Pay **$1.50** now, she makes $1.50. But $x^2$ and \\(y\\) are maths. 这是**重点**。

${TABLE}
\`\`\`rust
${CODE}
\`\`\`

أنا أحب Python كثيرًا.

- عنصر \`code()\`

See [the docs](https://example.com/docs).`;

/** Runs in the page. */
function structure() {
  const all = (selector) => [...document.querySelectorAll(`.markdown ${selector}`)];
  const texts = (selector) => all(selector).map((found) => found.textContent.trim());
  const directions = (selector) => all(selector).map((found) => getComputedStyle(found).direction);
  return {
    heading: texts("h1"),
    strong: texts("strong"),
    maths: texts("math"),
    cells: texts("td"),
    code: texts(".code code"),
    colours: new Set(all(".code code span").map((span) => getComputedStyle(span).color)).size > 2,
    directions: [directions("> p"), directions("ul"), directions("li code")],
    links: all("a").map((link) => link.href),
  };
}

test("Markdown looks the same while it streams and when it has ended, and can be copied", async (t) => {
  const { model, window } = await readyWindow(t);
  const ending = gate();
  const breath = () => new Promise((resolve) => setTimeout(resolve, 8));
  model.will(stream(...`${ANSWER}\n\n`.match(/[^]{1,7}/g).flatMap((piece) => [text(piece), breath]), ending, finish()));
  await window.send("Show me");
  const expected = {
    heading: ["Heading"],
    strong: ["$1.50", "重点", "3"],
    maths: ["x2", "y"],
    cells: ["Tea", "3"],
    code: [CODE],
    colours: true,
    directions: [["ltr", "rtl", "ltr"], ["rtl"], ["ltr"]],
    links: ["https://example.com/docs"],
  };
  await eventually(async () => assert.deepEqual(await window.script(structure), expected));
  ending.open();
  await until(async () => !(await window.has("Stop")));
  assert.deepEqual(await window.script(structure), expected);

  const copied = async (button, form) => {
    await window.hover(button);
    await window.click(button);
    if (form) await window.click(form);
  };
  await copied("Copy code");
  await eventually(() => assert.equal(window.clipboard(), CODE));
  await copied("Copy table", "Copy as Markdown");
  await eventually(() => assert.equal(window.clipboard(), TABLE));
  await copied("Copy table", "Copy as rich text");
  await eventually(() => assert.match(window.clipboard("text/html"), /^<table.*<strong>3<\/strong>.*<\/table>$/s));
  await copied("Copy message", "Copy as rich text");
  await eventually(() => assert.match(window.clipboard("text/html"), /^<h1[^>]*>Heading/));
  assert.equal(window.clipboard().trim(), ANSWER);
});

test("a service's own search shows while it works, and its citations become links", async (t) => {
  const { model, window } = await readyWindow(t, { provider: ["--protocol", "anthropic"], agent: ["--web-search"] });
  const block = (index, content_block) => event({ type: "content_block_start", index, content_block });
  const more = (index, delta) => event({ type: "content_block_delta", index, delta });
  const end = (index) => event({ type: "content_block_stop", index });
  const searching = gate();
  const citation = { type: "web_search_result_location", url: "https://example.com/tides", title: "Tide tables" };
  model.will(
    stream(
      event({ type: "message_start", message: { usage: { input_tokens: 5, output_tokens: 1 } } }),
      block(0, { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} }),
      searching,
      more(0, { type: "input_json_delta", partial_json: '{"query":"tides in Lisbon"}' }) + end(0),
      block(1, { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [] }) + end(1),
      block(2, { type: "text", text: "" }) + more(2, { type: "citations_delta", citation }),
      more(2, { type: "text_delta", text: "High tide is at noon." }) + end(2),
      event({ type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 9 } }),
      event({ type: "message_stop" }),
    ),
  );
  await window.send("When is high tide?");
  await window.sees("Searching the web…");
  assert.equal(model.calls[0].body.tools[0].name, "web_search");
  searching.open();
  await window.sees("High tide is at noon.");
  await window.sees("tides in Lisbon", ".tool");
  assert.equal(await (await window.find("a", "Tide tables")).getAttribute("href"), citation.url);
});

test("an image that the model returns appears in the thread", async (t) => {
  const { model, window } = await readyWindow(t);
  const url = `data:image/png;base64,${readFileSync(join(ROOT, "icons/128x128.png"), "base64")}`;
  model.will(stream(text("Here it is."), delta({ images: [{ type: "image_url", image_url: { url } }] }), finish()));
  await window.send("Draw a bobbin");
  await until(() => window.script(() => document.querySelector("article img").naturalWidth === 128));
});

test("tokens and cost show per answer and per thread, and a passed monthly amount warns", async (t) => {
  const before = async (computer, model) => {
    model.models = [
      { id: "test-model", context_length: 100_000, pricing: { prompt: "0.00001", completion: "0.00005" } },
    ];
    await computer.bobbin("provider", "test", "local");
    await computer.bobbin("settings", "--monthly-budget", "0.75");
  };
  const { model, window } = await readyWindow(t, { before });
  const usage = { prompt_tokens: 40_000, completion_tokens: 2000, total_tokens: 42_000 };
  model.otherwise = stream(text("Dear."), finish("stop", usage));
  await window.send("One");
  await window.sees("42,000 tokens · $0.50", "article");
  await window.sees("42% of context");
  assert.ok(!(await window.shows("monthly amount")));
  await window.send("Two");
  await window.sees("84,000 tokens · $1.00", "header");
  await window.sees("This month has cost $1.00, past your monthly amount of $0.75.");

  await window.click("Model: test-model");
  await window.type("Search models", "unpriced");
  await window.click("Use “unpriced”");
  await window.find("button", "Model: unpriced");
  await window.send("Three");
  await window.sees("42,000 tokens · cost unknown", "article");
  await window.sees("at least $1.00", "header");
});

test("the thread marks where the model's view begins, with the summary of what came before", async (t) => {
  const before = (computer) => ["--thread", addThread(computer, { title: "Long", messages: 20 })];
  const { model, window } = await readyWindow(t, { before, agent: ["--context-window", "2000", "--summarise"] });
  model.otherwise = (response, { body }) =>
    say(body.messages[0].content.startsWith("Summarise") ? "They spoke of parts." : "Noted.")(response);
  await window.send("And now?");
  await window.sees("Noted.");
  const firstSent = /Message (\d+)\./.exec(model.prompt().join("\n").split("They spoke of parts.")[1])[1];
  await window.sees("The model sees the first message, a summary and what follows", `[data-depth='${firstSent}']`);
  await window.click("Summary of the earlier messages");
  await window.sees("They spoke of parts.");
});

test("each block, title and input takes its own direction, and prices stay text beside maths", async (t) => {
  const { model, window } = await readyWindow(t);
  const prices = "Pay **$1.50** now, she makes $1.50, and $x^2$ or \\[y\\].";
  model.will(say(`أنا أحب Python كثيرًا.\n\n- واحد\n\n\`\`\`\nשלום = 1\n\`\`\`\n\n${prices}\n\n这是**「重点」**的内容`));
  await window.send("שלום, Python!");
  await window.sees("的内容");
  await window.type("Message", "עוד");
  const places = ["header h1", ".bubble .plain", "textarea", ".markdown p", ".markdown li", "pre", "p:has(math)"];
  const directions = await window.script(
    (places) => places.map((place) => getComputedStyle(document.querySelector(place)).direction),
    places,
  );
  assert.deepEqual(directions, ["rtl", "rtl", "rtl", "rtl", "rtl", "ltr", "ltr"]);
  assert.deepEqual(await window.texts(".markdown strong"), ["$1.50", "「重点」"]);
  assert.equal(await window.script(() => document.querySelectorAll("math").length), 2);
});
