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
    preference INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE threads (
    id TEXT PRIMARY KEY,
    -- Names the conversation in the program it was imported from.
    source_key TEXT UNIQUE,
    title TEXT NOT NULL,
    recipient TEXT NOT NULL,
    -- The branch on show.
    branch INTEGER,
    folder TEXT,
    grants TEXT NOT NULL DEFAULT '[]',
    pinned INTEGER NOT NULL DEFAULT 0,
    unread INTEGER NOT NULL DEFAULT 0,
    spend TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    trashed_at INTEGER
) STRICT;
CREATE INDEX threads_by_date ON threads (updated_at, id) WHERE trashed_at IS NULL;
CREATE INDEX threads_pinned ON threads (updated_at, id) WHERE trashed_at IS NULL AND pinned;
CREATE INDEX threads_in_trash ON threads (updated_at, id) WHERE trashed_at IS NOT NULL;

-- Messages form a tree that is stored as segments. A branch holds depths first_depth..end_depth, and shares
-- the depths before that with its parent, so any stretch of any path is a few range scans.
CREATE TABLE branches (
    key INTEGER PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    parent INTEGER,
    first_depth INTEGER NOT NULL,
    end_depth INTEGER NOT NULL,
    context_view TEXT
) STRICT;
CREATE INDEX branches_by_thread ON branches (thread_id);

CREATE TABLE messages (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    source_key TEXT,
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
    resumes TEXT,
    revision_id TEXT NOT NULL REFERENCES revisions (id),
    author TEXT NOT NULL,
    model TEXT NOT NULL,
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
CREATE INDEX runs_by_revision ON runs (revision_id);
CREATE INDEX runs_live ON runs (thread_id) WHERE live;
CREATE INDEX runs_of_note ON runs (anchor) WHERE status != 'completed' OR undo IS NOT NULL;

CREATE TABLE steps (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    revision_id TEXT NOT NULL,
    message_id TEXT,
    spend TEXT,
    error TEXT,
    started_at INTEGER NOT NULL,
    first_token_at INTEGER,
    ended_at INTEGER,
    -- The keys of the pieces that make up the request's body, in order.
    request TEXT
) STRICT;
CREATE INDEX steps_by_run ON steps (run_id);

CREATE TABLE request_pieces (
    key INTEGER PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    hash TEXT NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (thread_id, hash)
) STRICT;

CREATE TABLE files (
    hash TEXT PRIMARY KEY,
    bytes BLOB NOT NULL
) STRICT;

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
    text TEXT NOT NULL
) STRICT;

-- Those without a queued message belong to the draft.
CREATE TABLE unsent_attachments (
    key INTEGER PRIMARY KEY,
    thread_id TEXT REFERENCES threads (id) ON DELETE CASCADE,
    queued_id TEXT,
    name TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;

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

-- An erase that has begun. Whoever finds a row here finishes the job.
CREATE TABLE erasures (
    thread_id TEXT PRIMARY KEY
) STRICT;
