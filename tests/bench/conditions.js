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
