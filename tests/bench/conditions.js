import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";

const output = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();

/** The hardware and the versions that a run's figures hold for. */
export function conditions() {
  const system = readFileSync("/etc/os-release", "utf8").match(/^PRETTY_NAME="?([^"\n]*)/m)?.[1] ?? "Linux";
  const webkit = output("pkg-config", "--modversion", "webkit2gtk-4.1");
  const sdk = readFileSync(new URL("sdk/requirements.txt", import.meta.url), "utf8").replace("==", " ");
  const python = output(process.env.BOBBIN_SDK_PYTHON, "--version");
  return [
    `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${system}.`,
    `WebKitGTK ${webkit} under Xvfb; ${sdk.trim()} on ${python}.`,
  ].join("\n");
}

/** The function that it returns gives the share of the cores' time that a virtual machine's host has taken since. */
export function watchHost() {
  const STEAL = 7;
  const ticks = () =>
    readFileSync("/proc/stat", "utf8")
      .split(/\s+/, STEAL + 2)
      .slice(1)
      .map(Number);
  const before = ticks();
  return () => {
    const since = ticks().map((count, index) => count - before[index]);
    return (
      since[STEAL] /
      Math.max(
        1,
        since.reduce((sum, count) => sum + count),
      )
    );
  };
}
