-- Ids are global and never reused; `key` columns are local to this file.
-- Times are milliseconds since the Unix epoch. JSON columns hold the types of the `domain` crate.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE providers (
    id TEXT PRIMARY KEY,
    config TEXT NOT NULL
) STRICT;

-- `listed` is what the server's model list said; `learned`, what its refusals taught.
CREATE TABLE models (
    provider_id TEXT NOT NULL REFERENCES providers (id) ON DELETE CASCADE,
    model TEXT NOT NULL,
    listed TEXT,
    learned TEXT,
    PRIMARY KEY (provider_id, model)
) STRICT;

CREATE TABLE own_tools (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    config TEXT NOT NULL
) STRICT;

CREATE TABLE mcp_servers (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    config TEXT NOT NULL,
    tools TEXT NOT NULL DEFAULT '[]',
    accepted TEXT NOT NULL DEFAULT '{}'
) STRICT;

-- At most one row.
CREATE TABLE web_search (
    config TEXT NOT NULL
) STRICT;

-- A revision outlives its agent for as long as a run refers to it.
CREATE TABLE revisions (
    id TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL,
    spec TEXT NOT NULL
) STRICT;

CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    revision_id TEXT NOT NULL REFERENCES revisions (id),
    -- The highest is the default agent; among equals, the oldest.
    preference INTEGER NOT NULL DEFAULT 0,
    trusted INTEGER NOT NULL DEFAULT 1
) STRICT;

CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    config TEXT NOT NULL
) STRICT;

CREATE TABLE threads (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    -- The title as search sees it.
    title_words TEXT NOT NULL DEFAULT '',
    project_id TEXT REFERENCES projects (id) ON DELETE SET NULL,
    recipient TEXT NOT NULL,
    -- The branch on show.
    branch INTEGER,
    -- The group of runs whose answers stand side by side.
    comparing TEXT,
    folder TEXT,
    grants TEXT NOT NULL DEFAULT '[]',
    pinned INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    -- The process with which a temporary thread ends.
    owner TEXT,
    unread INTEGER NOT NULL DEFAULT 0,
    spend TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    -- When it was imported or restored, from which retention counts too.
    kept_at INTEGER NOT NULL DEFAULT 0,
    -- Set while an import has saved only a part of it.
    is_partial INTEGER NOT NULL DEFAULT 0,
    trashed_at INTEGER
) STRICT;
CREATE INDEX threads_by_date ON threads (updated_at, id) WHERE trashed_at IS NULL;
CREATE INDEX threads_pinned ON threads (updated_at, id) WHERE trashed_at IS NULL AND pinned;
CREATE INDEX threads_archived ON threads (updated_at, id) WHERE trashed_at IS NULL AND archived;
CREATE INDEX threads_by_project ON threads (project_id, updated_at, id) WHERE project_id IS NOT NULL;
CREATE INDEX threads_temporary ON threads (owner) WHERE owner IS NOT NULL;
CREATE INDEX threads_in_trash ON threads (updated_at, id) WHERE trashed_at IS NOT NULL;

-- Messages form a tree that is stored as segments. A branch holds depths first_depth..end_depth, and shares
-- the depths before that with its parent, so any stretch of any path is a few range scans.
CREATE TABLE branches (
    key INTEGER PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    -- The branch that holds the message before its first.
    parent INTEGER,
    first_depth INTEGER NOT NULL,
    end_depth INTEGER NOT NULL,
    -- Higher for a branch that was on show later, and -1 for a consultation's, which never is.
    shown INTEGER NOT NULL DEFAULT 0,
    context_view TEXT
) STRICT;
CREATE INDEX branches_by_thread ON branches (thread_id, first_depth);
CREATE INDEX branches_by_parent ON branches (parent, first_depth) WHERE parent IS NOT NULL;

CREATE TABLE messages (
    -- Its day, shifted left by 24 bits, plus a count. So the search index is in date order, also after an import.
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    branch INTEGER NOT NULL REFERENCES branches (key) ON DELETE CASCADE,
    depth INTEGER NOT NULL,
    role TEXT NOT NULL,
    status TEXT NOT NULL,
    run_id TEXT,
    author TEXT,
    spend TEXT,
    reasoning_ms INTEGER,
    created_at INTEGER NOT NULL,
    parts TEXT NOT NULL,
    -- Last, so that reading a page never has to step over it.
    native TEXT,
    UNIQUE (branch, depth)
) STRICT;

-- Keyed as `messages` is. Its words are folded and split by Bobbin, and it keeps no text.
CREATE VIRTUAL TABLE message_words USING fts5 (
    words, content = '', contentless_delete = 1, tokenize = 'ascii', prefix = '2'
);
-- Merging less often takes a third off the indexing of an import.
INSERT INTO message_words (message_words, rank) VALUES ('automerge', 16);

-- Messages that the index has yet to catch up with. It does before any search, so that no answer waits for it.
CREATE TABLE unindexed (
    key INTEGER PRIMARY KEY REFERENCES messages (key) ON DELETE CASCADE
) STRICT;
CREATE TRIGGER message_added AFTER INSERT ON messages WHEN new.status != 'in_progress' BEGIN
    INSERT INTO unindexed SELECT new.key FROM branches WHERE key = new.branch AND shown >= 0;
END;
CREATE TRIGGER message_ended AFTER UPDATE OF status ON messages WHEN new.status != old.status BEGIN
    INSERT INTO unindexed SELECT new.key FROM branches WHERE key = new.branch AND shown >= 0 ON CONFLICT DO NOTHING;
END;

-- What a message in progress, or a tool at work, has so far. Folded into `parts` when it ends, so this table
-- is nearly empty, and an index would only double what each batch writes.
CREATE TABLE deltas (
    key INTEGER PRIMARY KEY,
    message_id TEXT NOT NULL,
    batch TEXT NOT NULL
) STRICT;

CREATE TABLE runs (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    -- Runs of one group share their thread's lock.
    group_id TEXT NOT NULL,
    consulted_by TEXT,
    branch INTEGER NOT NULL,
    resumes TEXT,
    revision_id TEXT NOT NULL REFERENCES revisions (id),
    author TEXT NOT NULL,
    model TEXT NOT NULL,
    overrides TEXT NOT NULL,
    budget TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN (
        'queued', 'in_progress', 'requires_action', 'cancelling',
        'completed', 'incomplete', 'failed', 'cancelled', 'expired'
    )),
    live INTEGER GENERATED ALWAYS AS (status IN ('queued', 'in_progress', 'requires_action', 'cancelling')),
    owner TEXT,
    history TEXT NOT NULL,
    anchor TEXT,
    error TEXT,
    incomplete_reason TEXT,
    spend TEXT NOT NULL,
    turns INTEGER NOT NULL DEFAULT 0,
    seq INTEGER NOT NULL DEFAULT 0,
    -- Set once it has changed files.
    undo TEXT CHECK (undo IN ('possible', 'done'))
) STRICT;
CREATE INDEX runs_by_thread ON runs (thread_id);
CREATE INDEX runs_consulted ON runs (consulted_by) WHERE consulted_by IS NOT NULL;
CREATE INDEX runs_by_revision ON runs (revision_id);
CREATE INDEX runs_live ON runs (thread_id) WHERE live;
CREATE INDEX runs_of_note ON runs (anchor) WHERE status != 'completed' OR undo IS NOT NULL;

CREATE TABLE steps (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    author TEXT NOT NULL,
    prompt TEXT,
    message_id TEXT,
    spend TEXT,
    error TEXT,
    started_at INTEGER NOT NULL,
    first_token_at INTEGER,
    ended_at INTEGER,
    -- Where the request's body starts among the pieces: see `requests.rs`.
    request TEXT
) STRICT;
CREATE INDEX steps_by_run ON steps (run_id);

-- A run's events, several to a row. They refer to its messages, and hold none of their text.
CREATE TABLE events (
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    first_seq INTEGER NOT NULL,
    batch TEXT NOT NULL,
    PRIMARY KEY (run_id, first_seq)
) STRICT, WITHOUT ROWID;

-- What models have answered to guardrails' questions, by the hash of the question and the text.
CREATE TABLE verdicts (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    hash TEXT NOT NULL,
    is_yes INTEGER NOT NULL,
    PRIMARY KEY (thread_id, hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE request_pieces (
    key INTEGER PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    hash TEXT NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (thread_id, hash)
) STRICT;
CREATE INDEX request_pieces_in_order ON request_pieces (thread_id);

CREATE TABLE files (
    hash TEXT PRIMARY KEY,
    size INTEGER NOT NULL
) STRICT;

-- In pieces, so that a large file never has to be in memory whole.
CREATE TABLE file_pieces (
    hash TEXT NOT NULL REFERENCES files (hash) ON DELETE CASCADE,
    place INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (hash, place)
) STRICT;

-- What was made of a file. It is written after the passages, and can always be made again.
CREATE TABLE readings (
    hash TEXT PRIMARY KEY REFERENCES files (hash) ON DELETE CASCADE,
    note TEXT NOT NULL,
    length INTEGER NOT NULL,
    passages INTEGER NOT NULL,
    problem TEXT,
    -- An image as models are sent it, unless that is the file itself.
    picture BLOB
) STRICT;

CREATE TABLE passages (
    key INTEGER PRIMARY KEY,
    hash TEXT NOT NULL REFERENCES files (hash) ON DELETE CASCADE,
    place INTEGER NOT NULL,
    label TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (hash, place)
) STRICT;
CREATE VIRTUAL TABLE passage_words USING fts5 (words, content = '', contentless_delete = 1, tokenize = 'porter ascii');

-- The files that were given to a thread, an agent or a project.
CREATE TABLE documents (
    key INTEGER PRIMARY KEY,
    holder TEXT NOT NULL,
    name TEXT NOT NULL,
    hash TEXT NOT NULL REFERENCES files (hash),
    media_type TEXT NOT NULL,
    UNIQUE (holder, name, hash)
) STRICT;
CREATE INDEX documents_by_hash ON documents (hash);

CREATE TABLE file_uses (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    hash TEXT NOT NULL REFERENCES files (hash),
    PRIMARY KEY (thread_id, hash)
) STRICT;
CREATE INDEX file_uses_by_hash ON file_uses (hash);

-- The draft without a thread is that of the next new one.
CREATE TABLE drafts (
    thread_id TEXT UNIQUE REFERENCES threads (id) ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE queued_messages (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    -- The process that will send it. Without one it waits for the user.
    owner TEXT,
    text TEXT NOT NULL,
    overrides TEXT NOT NULL DEFAULT '{}'
) STRICT;

-- Those without a queued message belong to the draft.
CREATE TABLE unsent_attachments (
    key INTEGER PRIMARY KEY,
    thread_id TEXT REFERENCES threads (id) ON DELETE CASCADE,
    queued_id TEXT,
    name TEXT NOT NULL,
    hash TEXT NOT NULL REFERENCES files (hash),
    media_type TEXT NOT NULL
) STRICT;

-- Its other files are documents, which its name holds.
CREATE TABLE skills (
    name TEXT PRIMARY KEY,
    description TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE notes (
    number INTEGER PRIMARY KEY,
    agent_id TEXT NOT NULL,
    thread_id TEXT,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX notes_by_agent ON notes (agent_id);
CREATE INDEX notes_by_thread ON notes (thread_id);
-- Not foreign keys, since a backup brings its notes before their agents and threads.
CREATE TRIGGER thread_erased AFTER DELETE ON threads BEGIN
    DELETE FROM notes WHERE thread_id = old.id;
END;
CREATE TRIGGER agent_removed AFTER DELETE ON agents BEGIN
    DELETE FROM notes WHERE agent_id = old.id;
END;

-- Totals without any text, which stay when a thread is erased: the money is still spent.
CREATE TABLE spending (
    day TEXT NOT NULL,
    agent TEXT NOT NULL,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    input INTEGER NOT NULL,
    output INTEGER NOT NULL,
    cost REAL,
    unpriced_calls INTEGER NOT NULL,
    PRIMARY KEY (day, agent, provider, model)
) STRICT, WITHOUT ROWID;

-- An erase that has begun, of a thread, a message, `note:AGENT:NUMBER` or `file:HASH`.
-- Whoever finds a row here finishes the job.
CREATE TABLE erasures (
    id TEXT PRIMARY KEY
) STRICT;
