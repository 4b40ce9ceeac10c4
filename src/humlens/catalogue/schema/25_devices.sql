ALTER TABLE sources ADD COLUMN volume TEXT;  -- the disk that a local source was last seen on
ALTER TABLE sources ADD COLUMN inside TEXT;  -- for uploads that lie in the library's own folder: where in it
ALTER TABLE users ADD COLUMN keep_limit INTEGER NOT NULL DEFAULT 20000000000;  -- bytes

-- Verified copies in the folder `kept`, which make a document always on line.
CREATE TABLE kept (
    document INTEGER PRIMARY KEY REFERENCES documents,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    file_hash BLOB NOT NULL
);

-- Paths that were free when a move began to copy there, and so cannot be another name for the original.
CREATE TABLE moves (
    location INTEGER NOT NULL REFERENCES locations ON DELETE CASCADE,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    path BLOB NOT NULL,
    PRIMARY KEY (location, source, path)
);
