// Puts a computer's programs under a limit on memory, or its home on a disk of its own.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const MEMORY_CAP = 384 << 20;
/** For a test's options. It is there to end a hang, not to measure speed. */
export const TIME_CAP = { timeout: 90_000 };

/** From now on its programs are started by the command that `wrapper(options)` gives, which has to `exec` them. */
function startThrough(computer, wrapper) {
  const { scope } = computer;
  const exec = computer.exec.bind(computer);
  const wrap = (program, args, options) => {
    const [first, ...rest] = wrapper(options);
    return [first, [...rest, program, ...args]];
  };
  computer.exec = (program, args, input) => exec(...wrap(program, args), input);
  computer.scope = {
    atClose: (ending) => scope.atClose(ending),
    spawn: (program, args, options) => scope.spawn(...wrap(program, args, options), options),
  };
}

/** A program that wants more is aborted, which no test takes for an orderly end. */
export function capMemory(computer) {
  startThrough(computer, () => ["prlimit", `--data=${MEMORY_CAP}`, "--core=0"]);
}

const UNSHARE = ["--user", "--map-root-user", "--mount"];

/** For a test's `skip`. */
export const NO_DISK =
  spawnSync("unshare", [...UNSHARE, "true"]).status !== 0 && "User namespaces are not allowed here.";

/** Mounts a real file system of 32 MB as the home, where only this computer's programs see it. */
export async function mountDisk(computer) {
  mkdirSync(computer.home);
  const mount = 'mount -t tmpfs -o size=32m,mode=700 disk "$0" && echo mounted && exec cat';
  const holder = computer.scope.spawn("unshare", [...UNSHARE, "sh", "-c", mount, computer.home]);
  await once(holder.stdout, "data");
  const enter = ["nsenter", `--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials"];
  startThrough(computer, (options) => [...enter, `--wd=${options?.cwd ?? "/"}`]);

  const path = join(`/proc/${holder.pid}/root`, computer.home);
  const filler = join(path, "filler");
  const remount = (mode) => computer.exec("mount", ["-o", `remount,bind,${mode}`, computer.home]);
  return {
    /** Leaves this many bytes free. */
    fill(room = 0) {
      const { bavail, bsize } = statfsSync(path);
      writeFileSync(filler, Buffer.alloc(bavail * bsize - room));
    },
    makeRoom: () => rmSync(filler),
    protect: () => remount("ro"),
    unprotect: () => remount("rw"),
  };
}
