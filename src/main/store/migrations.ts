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
   ) STRICT;`,
];
