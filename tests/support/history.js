// Long histories, written straight into the database: a hundred thousand runs would take too long.

const USER = "Here is what I have so far, and what I would like to know about it. ".repeat(5);
const ANSWER = `Two things **matter** most here, and \`both\` are easy to check before you go on:

- the first is how the parts fit together, which you can see by laying them out side by side
- the second is what happens when one of them is missing, which takes a little longer to find out

Start with the first, and come back to me with what you have found.`;

const AUTHOR = JSON.stringify({
  revision: "",
  agent: "Helper",
  colour: "indigo",
  provider: "local",
  model: "test-model",
});

/** Adds a thread whose message at depth n starts with "Message n." and is about 400 characters long. A long one is left out of the search index, unless it is to be `searchable`. */
export function addThread(computer, { title, messages, updatedAt = Date.now(), searchable = messages < 1000 }) {
  const id = `thread_${title.replace(/\W/g, "")}`;
  computer.sql(`BEGIN;
    ${insertThread(`'${id}'`, `'${title}'`, updatedAt)};
    INSERT INTO branches (thread_id, first_depth, end_depth) VALUES ('${id}', 0, ${messages});
    UPDATE threads SET branch = last_insert_rowid() WHERE id = '${id}';
    INSERT INTO messages (id, branch, depth, role, status, author, created_at, parts)
      SELECT '${id}_' || value, (SELECT branch FROM threads WHERE id = '${id}'), value,
             iif(value % 2, 'assistant', 'user'), 'completed', iif(value % 2, '${AUTHOR}', NULL), ${updatedAt},
             json_array(json_object('type', 'text', 'text', 'Message ' || value || '. ' || iif(value % 2, '${ANSWER}', '${USER}')))
      FROM generate_series(0, ${messages - 1});
    ${searchable ? "" : "DELETE FROM unindexed;"}
    COMMIT;`);
  return id;
}

/** Adds empty threads named "Old n", each `spacing` milliseconds older than the one before. */
export function addEmptyThreads(computer, count, spacing) {
  computer.sql(`BEGIN;
    ${insertThread("'thread_old' || value", "'Old ' || value", `${Date.now()} - value * ${spacing}`)} FROM generate_series(1, ${count});
    INSERT INTO branches (thread_id, first_depth, end_depth) SELECT id, 0, 0 FROM threads WHERE branch IS NULL;
    UPDATE threads SET branch = (SELECT key FROM branches WHERE thread_id = threads.id) WHERE branch IS NULL;
    COMMIT;`);
}

function insertThread(id, title, time) {
  return `INSERT INTO threads (id, title, title_words, recipient, spend, created_at, updated_at)
    SELECT ${id}, ${title}, ' ' || lower(${title}), '{}', '{"unpriced_calls":0}', ${time}, ${time}`;
}
