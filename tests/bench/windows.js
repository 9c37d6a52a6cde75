// Bobbin's window and the bare one, opened the same way and never at once: they would share memory and the cores.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROGRAMS, ready } from "../support/computer.js";
import { Window } from "../support/window.js";

export const BARE = "bare window";

/** Runs in the page. The work gets `frame`, which waits for the next frame, and `painted`, for the time at its end. */
const PAGE_CLOCK = `{
  frame: () => new Promise(requestAnimationFrame),
  painted: () => new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    // WebKit asks its network process about every open port for each message, and the clock would outweigh the work.
    port1.onmessage = () => (done(Date.now()), port1.close(), port2.close());
    port2.postMessage(null);
  }),
}`;

/** Runs `work(clock, ...args)` in the page. */
export function inPage(window, work, ...args) {
  return window.script(`return (${work})(${PAGE_CLOCK}, ...arguments)`, ...args);
}

/** What Bobbin told WebKit about graphics, which the processes that it started have inherited. */
function graphicsOf(window) {
  const variables = window.processes.flatMap((pid) => readFileSync(`/proc/${pid}/environ`, "utf8").split("\0"));
  const chosen = variables.filter((variable) => variable.startsWith("WEBKIT_DISABLE_"));
  return Object.fromEntries(chosen.map((variable) => variable.split("=")));
}

/** The linker leaves a program cached in large blocks, which are then mapped, and counted as its memory, whole. */
function uncache(program) {
  execFileSync("sync", [program]);
  execFileSync("dd", [`if=${program}`, "iflag=nocache", "count=0", "status=none"]);
}

/** A computer with an agent. `inBobbin` and `inBare` each open a window, hand it to `work`, and end it. */
export async function desktop(part) {
  for (const program of ["bobbin-desktop", "examples/bare-window"]) uncache(join(PROGRAMS, program));
  const { computer, model } = await ready(part);
  await computer.bobbin("settings", "--model-titles", "false");

  async function inWindow(command, env, work) {
    // The shell notes the time, because WebDriver takes a while of its own before it starts the program.
    const note = join(computer.folder, "launched");
    const args = ["-c", 'date +%s%3N >"$0" && exec "$@"', note, ...command];
    const window = await Window.open(computer, { program: "/bin/sh", args, env });
    window.launchedAt = Number(readFileSync(note, "utf8"));
    const result = await work(window);
    await window.kill();
    return result;
  }
  const inBobbin = (args, work) => inWindow([join(PROGRAMS, "bobbin-desktop"), ...args], {}, work);
  const graphics = await inBobbin([], graphicsOf);
  const inBare = (work) => inWindow([join(PROGRAMS, "examples/bare-window")], graphics, work);
  return { computer, model, inBobbin, inBare };
}
