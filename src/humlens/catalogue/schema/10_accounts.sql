CREATE TABLE library (
    id TEXT NOT NULL,
    generation INTEGER NOT NULL  -- raised by every change, so that caches know when they are stale
);
INSERT INTO library VALUES (lower(hex(randomblob(8))), 0);

-- Columns named `key` or `*_key` hold folded text, for comparing. Times are UTC in ISO 8601.
CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,
    administrator INTEGER NOT NULL DEFAULT 0
);
INSERT INTO users (id, name, key, administrator) VALUES (1, 'owner', 'owner', 1);

CREATE TABLE tokens (
    id INTEGER PRIMARY KEY,
    user INTEGER NOT NULL REFERENCES users,
    hash BLOB NOT NULL UNIQUE,
    purpose TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
