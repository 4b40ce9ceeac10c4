CREATE TABLE library (
    id TEXT NOT NULL,
    generation INTEGER NOT NULL  -- raised by every change, so that caches know when they are stale
);
INSERT INTO library VALUES (lower(hex(randomblob(8))), 0);

-- Whoever can hold a right: a user, a group, or the visitors of a guest link. They share one set of names.
-- Columns named `key` or `*_key` hold folded text, for comparing. Times are UTC in ISO 8601.
CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL DEFAULT 'user',  -- or 'removed', 'group' or 'guest'
    administrator INTEGER NOT NULL DEFAULT 0,
    seat INTEGER UNIQUE,  -- for the first users: their place in `documents.seats`
    password TEXT  -- an Argon2 hash
);
INSERT INTO users (id, name, key, administrator, seat) VALUES (1, 'owner', 'owner', 1, 0);

CREATE TABLE members (
    "group" INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    user INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY ("group", user)
);

CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user INTEGER NOT NULL REFERENCES users,
    hash BLOB NOT NULL UNIQUE,
    purpose TEXT NOT NULL,  -- 'api', 'session', 'serve' or 'link'
    name TEXT NOT NULL DEFAULT '',
    parent INTEGER REFERENCES tokens ON DELETE CASCADE,  -- a session ends with the token that opened it
    guest INTEGER REFERENCES users ON DELETE CASCADE,  -- who the visitors of a link are
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    expires TEXT
);

-- Recent sign-ins that have not succeeded. `at` is in seconds since 1970.
CREATE TABLE attempts (name_hash BLOB NOT NULL, address TEXT NOT NULL, at REAL NOT NULL);
