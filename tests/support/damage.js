// What time and failing disks do to a home.

import { closeSync, existsSync, openSync, readdirSync, renameSync, writeSync } from "node:fs";
import { join } from "node:path";

const DAY = 24 * 60 * 60 * 1000;

/** The names of the automatic backups, oldest first. */
export function backupsOf(computer) {
  const folder = join(computer.home, "backups");
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

/** As if a day had passed. */
export function ageBackups(computer) {
  const path = (name) => join(computer.home, "backups", String(name));
  for (const name of backupsOf(computer)) renameSync(path(name), path(name - DAY));
}

/** Overwrites the table's first page. */
export function damage(computer, table) {
  const page = computer.sql(`SELECT rootpage FROM sqlite_schema WHERE name = '${table}'`);
  const file = openSync(join(computer.home, "bobbin.db"), "r+");
  writeSync(file, Buffer.alloc(4096, 0xee), 0, 4096, (page - 1) * 4096);
  closeSync(file);
}
