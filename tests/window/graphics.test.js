import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NO_DISK } from "../faults/support/confinement.js";
import { fresh, PROGRAMS } from "../support/computer.js";
import { eventually } from "../support/wait.js";
import { Window } from "../support/window.js";

/** Opens the window where it finds no graphics card, and only this module in the kernel. */
function openWith(computer, module) {
  const program = join(computer.folder, "start");
  const hidden = ["/dev/dri", "/sys/module"].filter(existsSync).map((path) => `mount -t tmpfs none ${path}`);
  const steps = [...hidden, `mkdir /sys/module/${module}`, `exec "${join(PROGRAMS, "bobbin-desktop")}"`];
  writeFileSync(program, `#!/bin/sh\nexec unshare -Urm sh -c '${steps.join(" && ")}'\n`, { mode: 0o755 });
  return Window.open(computer, { program });
}

for (const [what, module, expected] of [
  ["without a graphics card", "other", "WEBKIT_DISABLE_COMPOSITING_MODE"],
  ["with NVIDIA's driver", "nvidia", "WEBKIT_DISABLE_DMABUF_RENDERER"],
]) {
  test(`${what} the window falls back by itself, and is not blank`, { skip: NO_DISK }, async (t) => {
    const { computer } = await fresh(t);
    const window = await openWith(computer, module);
    const read = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
    const page = window.processes.find((pid) => read(pid, "comm").startsWith("WebKitWebProc"));
    assert.ok(read(page, "environ").includes(`${expected}=1\0`));
    await eventually(() => assert.ok(computer.exec("import", ["-window", window.id, "-format", "%k", "info:"]) > 50));
  });
}
