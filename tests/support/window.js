// The real window, on a display of its own, driven through WebKit's WebDriver as a user would use it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Builder, Key } from "selenium-webdriver";
import { PROGRAMS, ready } from "./computer.js";
import { freePort } from "./scope.js";
import { until } from "./wait.js";

export { Key };

export async function startDisplay(computer) {
  if (computer.env.DISPLAY) return;
  const args = ["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"];
  const display = computer.scope.spawn("Xvfb", args, { stdio: ["ignore", "pipe", "ignore"] });
  // Gently, so that it takes its socket with it.
  computer.scope.atClose(() => (display.kill(), once(display, "exit")));
  computer.env.DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
}

/** The process and all that it started. */
export function processTree(pid) {
  const tasks = existsSync(`/proc/${pid}`) ? readdirSync(`/proc/${pid}/task`) : [];
  const children = tasks.flatMap((task) => read(`/proc/${pid}/task/${task}/children`).split(" ").filter(Boolean));
  return [Number(pid), ...children.flatMap(processTree)];
}

function read(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** Runs in the page: the last visible match that is named so, by its label or its text. */
function findNamed(selector, name) {
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const names = (element) =>
    [element.getAttribute("aria-label"), element.innerText, element.labels?.[0]?.innerText].map((text) =>
      text?.trim().split("\n")[0].trim(),
    );
  const isUsable = (element) => element.getClientRects().length > 0 && !element.disabled;
  return [...root.querySelectorAll(selector)].findLast((element) => isUsable(element) && names(element).includes(name));
}

const CONTROLS = 'button, summary, a, [role="option"], [role="switch"], [type="radio"], [type="checkbox"]';

export class Window {
  static async open(computer, { args = [], program = join(PROGRAMS, "bobbin-desktop"), env } = {}) {
    await startDisplay(computer);
    const port = await freePort();
    const options = { env: { ...computer.env, ...env, TAURI_WEBVIEW_AUTOMATION: "true" }, stdio: "ignore" };
    const server = computer.scope.spawn("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], options);
    const url = `http://127.0.0.1:${port}`;
    await until(() => fetch(`${url}/status`), "the WebDriver server");
    const window = Object.assign(new Window(), { computer, server });
    computer.scope.atClose(() => window.kill());
    const capabilities = { browserName: "wry", "webkitgtk:browserOptions": { binary: program, args } };
    window.driver = await new Builder().usingServer(url).withCapabilities(capabilities).build();
    await until(() => window.script(() => document.body?.childElementCount > 0), "the first page");
    return window;
  }

  /** The window's id on its display. */
  get id() {
    return this.xdotool("search", "--onlyvisible", "--name", "^Bobbin$").split("\n")[0];
  }

  /** Bobbin's process first, and then WebKit's. */
  get processes() {
    return processTree(this.server.pid).slice(1);
  }

  /** As `kill -9` would. */
  async kill() {
    if (this.server.exitCode !== null || this.server.signalCode !== null) return;
    const exited = once(this.server, "exit");
    const processes = [...this.processes, this.server.pid];
    for (const pid of processes) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It went with its parent.
      }
    }
    await exited;
    await until(
      () => processes.every((pid) => !/^State:\s+[^Z]/m.test(read(`/proc/${pid}/status`))),
      "the window's end",
    );
  }

  script(work, ...args) {
    return this.driver.executeScript(work, ...args);
  }

  find(selector, name) {
    return until(() => this.script(findNamed, selector, name), `${name} (${selector})`);
  }

  async has(name) {
    return Boolean(await this.script(findNamed, CONTROLS, name));
  }

  async click(name) {
    await until(async () => (await (await this.script(findNamed, CONTROLS, name)).click(), true), `a click on ${name}`);
  }

  async hover(name) {
    const origin = await this.find(CONTROLS, name);
    await this.script((control) => control.scrollIntoView({ block: "nearest" }), origin);
    await this.driver.actions().move({ origin, duration: 0 }).perform();
  }

  field(name) {
    return this.find("input, textarea, select", name);
  }

  async type(name, ...keys) {
    await (await this.field(name)).sendKeys(...keys);
  }

  /** Replaces what the field holds. */
  async fill(name, text) {
    await this.script((field) => (field.focus(), field.select()), await this.field(name));
    await this.press(Key.BACK_SPACE, ...(text ? [text] : []));
  }

  /** Types into whatever has the focus. */
  press(...keys) {
    return this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  /** One key with a modifier held. */
  chord(modifier, key) {
    return this.driver.actions().keyDown(modifier).sendKeys(key).keyUp(modifier).perform();
  }

  async value(name) {
    return (await this.field(name)).getProperty("value");
  }

  async choose(name, label) {
    const choose = (select, label) => {
      select.selectedIndex = [...select.options].findIndex((option) => option.text === label);
      select.dispatchEvent(new Event("change", { bubbles: true }));
    };
    await this.script(choose, await this.field(name), label);
  }

  async send(text) {
    await this.type("Message", text, Key.ENTER);
  }

  /** The visible text of every match. */
  texts(selector) {
    return this.script(
      (selector) => [...document.querySelectorAll(selector)].map((found) => found.innerText.trim()),
      selector,
    );
  }

  async shows(text, selector = "body") {
    return (await this.texts(selector)).some((found) => found.includes(text));
  }

  async sees(text, selector = "body") {
    await until(() => this.shows(text, selector)).catch(async () => {
      throw new Error(`"${text}" did not appear in ${selector}. The window shows:\n${await this.texts("body")}`);
    });
    assert.doesNotMatch((await this.texts('.toasts, [role="alert"]')).join(), /fault of its own/);
  }

  async reload() {
    await this.driver.navigate().refresh();
  }

  async resize(width, height) {
    this.xdotool("windowsize", this.id, String(width), String(height));
    await until(
      () => this.script((width) => Math.abs(innerWidth * devicePixelRatio - width) < 3, width),
      "the new size",
    );
  }

  /** Real input, for what lies outside the page. */
  xdotool(...args) {
    return this.computer.exec("xdotool", args);
  }

  /** Answers one of the system's dialogs with Enter, after typing `text`, and waits until `isDone`. */
  async answerDialog(title, isDone, text) {
    const find = () =>
      this.computer.exec("sh", ["-c", 'xdotool search --onlyvisible --name "^$0$" || true', title]).trim();
    const dialog = await until(find, `the dialog "${title}"`);
    await until(async () => {
      this.xdotool("sleep", "0.3", "windowfocus", "--sync", dialog);
      if (text) this.xdotool("key", "ctrl+l", "ctrl+a", "type", "--delay", "0", text);
      this.xdotool("sleep", "0.3", "key", "Return");
      // Another Enter must not reach the window behind it.
      return until(() => !find(), "its end", 3000);
    });
    await until(isDone);
  }

  /** Drags the file onto the window from another program's, until `isDone`. */
  async drop(file, isDone) {
    const source = join(import.meta.dirname, "drag-source.py");
    this.computer.scope.spawn("/usr/bin/python3", [source, file], { env: this.computer.env, stdio: "ignore" });
    const handle = await until(() => this.xdotool("search", "--onlyvisible", "--name", "^Drag source$").trim());
    this.xdotool("windowmove", "--sync", handle, "1300", "300");
    await until(async () => {
      if (await isDone()) return true;
      const moves = [1320, 1200, 900, 700, 690].flatMap((x) => ["mousemove", `${x}`, "350", "sleep", "0.15"]);
      this.xdotool("mousemove", "1350", "350", "mousedown", "1", ...moves, "mouseup", "1", "sleep", "1");
    });
  }

  clipboard(type = "UTF8_STRING") {
    return this.computer.exec("xclip", ["-selection", "clipboard", "-out", "-target", type]);
  }

  /** From the display: without compositing, WebDriver's own waits for a paint that an idle page never makes. */
  screenshot(file) {
    this.computer.exec("import", ["-window", this.id, file]);
  }
}

/** Gives the computer a desktop opener that notes what it is given in `~/opened`. */
export function recordOpening(computer) {
  const programs = join(computer.folder, "bin");
  mkdirSync(programs);
  writeFileSync(join(programs, "xdg-open"), '#!/bin/sh\nprintf %s "$1" >"$HOME/opened"\n', { mode: 0o755 });
  computer.env.PATH = `${programs}:${computer.env.PATH}`;
}

/** As `ready`, with the window open. Titles are not asked for, so that the script holds only answers. */
export async function readyWindow(test, { before, ...flags } = {}) {
  const { computer, model } = await ready(test, flags);
  await computer.bobbin("settings", "--model-titles", "false");
  const args = await before?.(computer, model);
  return { computer, model, window: await Window.open(computer, { args }) };
}
