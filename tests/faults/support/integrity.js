// Checks the database with the SQLite that Bobbin was built with. Debian 12's is too old to open the search indexes,
// and passes over them without a word.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PROGRAMS } from "../../support/computer.js";

/** Every row but the first "ok" is a complaint. */
const CHECKS = `
  PRAGMA integrity_check;
  SELECT 'a broken foreign key in ' || "table" FROM pragma_foreign_key_check;
  SELECT 'indexed, but gone: message ' || rowid FROM message_words WHERE rowid NOT IN (SELECT key FROM messages);
  SELECT 'indexed, but gone: passage ' || rowid FROM passage_words WHERE rowid NOT IN (SELECT key FROM passages);
  SELECT 'never to be indexed: ' || id FROM messages WHERE status = 'completed'
    AND key NOT IN (SELECT rowid FROM message_words) AND key NOT IN (SELECT key FROM unindexed);
  SELECT 'a gap in branch ' || key FROM branches
    WHERE end_depth - first_depth != (SELECT count(*) FROM messages WHERE branch = branches.key);`;

function buildQuery() {
  const builds = join(PROGRAMS, "build");
  const [library] = readdirSync(builds)
    .map((name) => join(builds, name, "out/libsqlite3.a"))
    .filter(existsSync)
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  assert.ok(library, `There is no libsqlite3.a under ${builds}.`);
  const folder = mkdtempSync(join(tmpdir(), "bobbin-query-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const program = join(folder, "query");
  execFileSync("cc", [join(import.meta.dirname, "query.c"), library, "-lm", "-pthread", "-ldl", "-o", program]);
  return program;
}

let query;

/** SQLite's own check, which takes in the search indexes, then the foreign keys, then what ties the tables together. */
export function assertSound(computer) {
  query ??= buildQuery();
  assert.equal(computer.exec(query, [join(computer.home, "bobbin.db"), CHECKS]), "ok\n");
}
