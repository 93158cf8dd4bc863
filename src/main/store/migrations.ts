/**
 * Entry N takes a database from `user_version` N to N + 1. A released entry never changes: add one, and
 * use it for the JSON in `sessions.record` and `preferences.value` too.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE projects (
     id TEXT PRIMARY KEY,
     name TEXT NOT NULL UNIQUE,
     host TEXT NOT NULL,
     path TEXT NOT NULL,
     UNIQUE (host, path)
   ) STRICT;
   CREATE TABLE sessions (
     id TEXT PRIMARY KEY,
     project_id TEXT NOT NULL REFERENCES projects (id),
     record TEXT NOT NULL
   ) STRICT;
   CREATE TABLE preferences (
     key TEXT PRIMARY KEY,
     value TEXT NOT NULL
   ) STRICT;
   CREATE TABLE worktrees (
     id TEXT PRIMARY KEY,
     project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
     record TEXT NOT NULL
   ) STRICT;
   CREATE TABLE operations (
     id TEXT PRIMARY KEY,
     session_id TEXT REFERENCES sessions (id) ON DELETE CASCADE,
     worktree_id TEXT REFERENCES worktrees (id) ON DELETE CASCADE,
     key TEXT UNIQUE,
     input TEXT,
     settled_at INTEGER,
     record TEXT NOT NULL
   ) STRICT;
   CREATE INDEX operations_session ON operations (session_id);
   CREATE INDEX operations_settled ON operations (settled_at, key);
   CREATE TABLE spans (
     id TEXT PRIMARY KEY,
     session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
     record TEXT NOT NULL
   ) STRICT;
   CREATE INDEX spans_session ON spans (session_id);
   CREATE TABLE reviews (
     session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
     key TEXT NOT NULL,
     record TEXT NOT NULL,
     PRIMARY KEY (session_id, key)
   ) STRICT;
   CREATE TABLE inbox (
     id TEXT PRIMARY KEY,
     session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
     key TEXT,
     kind TEXT NOT NULL,
     created_at INTEGER NOT NULL,
     shelf INTEGER NOT NULL,
     place INTEGER NOT NULL,
     read INTEGER NOT NULL,
     settled TEXT NOT NULL,
     content TEXT NOT NULL,
     UNIQUE (session_id, key)
   ) STRICT;
   CREATE INDEX inbox_order ON inbox (shelf, place);
   CREATE INDEX inbox_pending ON inbox (session_id) WHERE kind != 'report' AND shelf < 2;
   CREATE INDEX inbox_unread ON inbox (session_id, shelf, read) WHERE shelf = 1 AND read = 0;`,
  `CREATE TABLE checks (
     session_id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
     record TEXT NOT NULL
   ) STRICT;
   CREATE TABLE schedules (
     id TEXT PRIMARY KEY,
     project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
     record TEXT NOT NULL
   ) STRICT;`,
];
