// A row is `{ work, unit, figure, baseline: [name, figure], target }`. Its baseline and its target are optional.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/computer.js";

const number = (value) =>
  value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export const atMost = (times) => ({ text: `at most ${times} ×`, holds: (figure, base) => figure <= times * base });
export const atLeast = (times) => ({ text: `at least ${times} ×`, holds: (figure, base) => figure >= times * base });
export const within = (ms) => ({ text: `at most ${ms} ms`, holds: (figure) => figure <= ms });
export const faster = (times) => ({
  text: `${times} × faster`,
  holds: (figure, base) => base >= times * figure,
  ratio: (figure, base) => (figure <= base ? `${number(base / figure)} × faster` : `${number(figure / base)} × slower`),
});

const plainRatio = (figure, base) => (base > 0 ? `${number(figure / base)} ×` : "");

function cells({ work, unit, figure, baseline: [name, base] = [], target }) {
  assert.ok(Number.isFinite(figure), `${work} has no figure`);
  return [
    work,
    `${number(figure)} ${unit}`,
    name ? `${number(base)} ${unit} (${name})` : "",
    (target?.ratio ?? plainRatio)(figure, base),
    target?.text ?? "",
    target ? (target.holds(figure, base) ? "yes" : "**no**") : "",
  ];
}

export function table(rows) {
  const lines = [["Work", "Bobbin", "Baseline", "Ratio", "Target", "Holds"], ...rows.map(cells)];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  lines.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  return lines.map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`).join("\n");
}

export function writeResults(results) {
  const file = join(ROOT, "docs/performance.md");
  const page = readFileSync(file, "utf8");
  const section = /(<!-- results -->\n)[^]*(<!-- end of results -->)/;
  assert.match(page, section, `${file} has lost the comments around its results`);
  writeFileSync(
    file,
    page.replace(section, (_, start, end) => `${start}\n${results}\n\n${end}`),
  );
}
