import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";

import { fresh } from "../support/computer.js";
import { damage } from "../support/damage.js";
import { furnished } from "../support/furnished.js";
import { say } from "../support/model-server.js";
import { EVERYTHING, giving } from "../support/tools.js";
import { tour } from "../support/tour.js";
import { Key, readyWindow, Window } from "../support/window.js";

/** Runs in the page. Only colours differ in the dark. */
async function seriousFindings() {
  const { dataset } = document.documentElement;
  // The rest of the page is inert behind a dialog, and a previewed page is the model's work.
  const context = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const findings = [];
  for (const [theme, options] of [
    ["dark", { runOnly: ["color-contrast", "link-in-text-block"] }],
    ["light", {}],
  ]) {
    dataset.theme = theme;
    const { violations } = await window.axe.run(context, { ...options, iframes: false, resultTypes: ["violations"] });
    for (const { id, impact, nodes } of violations)
      if (impact === "serious" || impact === "critical")
        findings.push(...nodes.map(({ html, failureSummary }) => `${theme}, ${id}: ${html}\n${failureSummary}`));
  }
  return findings;
}

/** `look` adds what axe finds on the screen that shows to `findings`. */
async function auditor(window) {
  await window.script(axe.source);
  const findings = [];
  const look = async (screen) =>
    findings.push(...(await window.script(seriousFindings)).map((one) => `${screen}, ${one}`));
  return { findings, look };
}

test("axe finds nothing serious on any screen or dialog, light or dark", async (t) => {
  const dress = (word) => word;
  const { computer, model } = await furnished(t, dress);
  const window = await Window.open(computer);
  const { findings, look } = await auditor(window);
  await tour({ window, computer, model, dress }, look);
  assert.deepEqual(findings, []);
});

test("axe finds nothing serious where the history does not open", async (t) => {
  const { window } = await readyWindow(t, { before: (computer) => damage(computer, "agents") });
  await window.sees("Start empty…");
  const { findings, look } = await auditor(window);
  await look("a damaged history");
  assert.deepEqual(findings, []);
});

test("axe finds nothing serious in an empty home", async (t) => {
  const { computer, model } = await fresh(t);
  const window = await Window.open(computer, { env: { BOBBIN_DISCOVER: `lmstudio=${model.url}` } });
  const { findings, look } = await auditor(window);
  for (const [names, text] of [
    [["History"], "No threads yet"],
    [["Agents"], "No agents yet"],
    [["New thread"], "models found"],
    [["Choose"], "SmolLM2"],
    [["Back", "Add a key"], "Connect to a provider"],
    [["Back", "Use it"], "test-model"],
  ]) {
    for (const name of names) await window.click(name);
    await window.sees(text);
    await look(text);
  }
  assert.deepEqual(findings, []);
});

test("axe finds nothing serious in a long list of prompts, a prompt's form, or a narrow window's run panel", async (t) => {
  const before = async (computer) => {
    await computer.bobbin("mcp", "add", "srv", "--", ...EVERYTHING);
    await computer.bobbin("agent", "edit", "Helper", ...giving("mcp:srv"));
    for (const name of ["one", "two", "three", "four"]) await computer.bobbin("prompt", "add", name, "Hello");
  };
  const { model, window } = await readyWindow(t, { before });
  const { findings, look } = await auditor(window);
  await window.type("Message", "/");
  await window.sees("/args-prompt");
  await look("prompts");
  await window.click("/args-prompt");
  await window.sees("city", "dialog");
  await look("a prompt's form");
  await window.click("Cancel");
  model.will(say("Hello."));
  await window.fill("Message", `Hi${Key.ENTER}`);
  await window.sees("Hello.");
  await window.resize(720, 640);
  await window.click("Run panel");
  await window.sees("What the model saw", "dialog");
  await look("the run panel");
  assert.deepEqual(findings, []);
});
