-- Paths are the bytes that the file system holds, since not every name is UTF-8.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner INTEGER NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    root BLOB NOT NULL,
    excludes TEXT NOT NULL DEFAULT '[]',
    reachable INTEGER NOT NULL DEFAULT 1,
    scanned TEXT,
    UNIQUE (owner, root)
);

-- A document is one set of bytes, wherever they lie. Rows are never deleted. `n` is internal; users see `id`.
CREATE TABLE documents (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    owner INTEGER NOT NULL REFERENCES users,
    kind TEXT NOT NULL,
    size INTEGER NOT NULL,
    file_hash BLOB NOT NULL,
    content_hash BLOB NOT NULL,
    added TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    forgotten TEXT,
    lead INTEGER REFERENCES documents,  -- the photo that stands for this RAW file or Live Photo clip
    audience INTEGER NOT NULL DEFAULT 0,  -- who else has rights on it; 0 is nobody
    seats INTEGER NOT NULL DEFAULT 0,  -- two bits for each of the first users: may see content, metadata
    -- The rest is derived by `documents.refresh`.
    active INTEGER NOT NULL DEFAULT 0,  -- has a location and is not forgotten
    available INTEGER NOT NULL DEFAULT 0,
    name TEXT NOT NULL DEFAULT '',
    name_key TEXT NOT NULL DEFAULT '',
    place TEXT NOT NULL DEFAULT '',  -- position in the default order
    modified INTEGER,
    captured TEXT,
    year INTEGER,
    rating REAL,
    duration REAL,
    title_key TEXT,
    camera_key TEXT,
    artist_key TEXT,
    album_key TEXT,
    genre_key TEXT
);
CREATE INDEX documents_by_file_hash ON documents (file_hash, owner);
CREATE INDEX documents_by_content_hash ON documents (content_hash, owner);
CREATE INDEX documents_by_size ON documents (size, owner);
CREATE INDEX documents_by_lead ON documents (lead) WHERE lead IS NOT NULL;
CREATE INDEX documents_in_order ON documents (place, id, owner, kind, active, lead, audience, seats);

-- `embedded` and `merged` (with the sidecars on top) are `Metadata` as JSON.
CREATE TABLE descriptions (
    document INTEGER PRIMARY KEY REFERENCES documents,
    embedded TEXT NOT NULL,
    merged TEXT NOT NULL
);

-- Every tag of the file under its own name, as deflated JSON.
CREATE TABLE originals (
    document INTEGER PRIMARY KEY REFERENCES documents,
    tags BLOB NOT NULL
);

CREATE TABLE thumbnails (
    document INTEGER PRIMARY KEY REFERENCES documents,
    jpeg BLOB NOT NULL
);

-- Where a document's bytes are, or were last seen. Several documents may have been at one path.
CREATE TABLE locations (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    source INTEGER NOT NULL REFERENCES sources,
    path BLOB NOT NULL,  -- below the source's root, with forward slashes
    stem BLOB NOT NULL,  -- the path without its suffix, which a RAW file and its JPEG share
    folder_key TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,  -- nanoseconds
    stamp TEXT NOT NULL,  -- changes whenever the file, its sidecars or its cover art do
    present INTEGER NOT NULL,
    sidecar TEXT,  -- `Metadata` as JSON; it outlives the sidecar file
    sidecar_original BLOB,
    UNIQUE (source, path, document)
);
CREATE INDEX locations_by_document ON locations (document);
CREATE INDEX locations_by_stem ON locations (source, stem);

-- Files that could not be read. They are tried again when their stamp changes.
CREATE TABLE failures (
    source INTEGER NOT NULL REFERENCES sources,
    path BLOB NOT NULL,
    stamp TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (source, path)
);

-- What analysers made. A row is replaced, never updated, so `serial` tells a cache what is new.
CREATE TABLE features (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    analyser TEXT NOT NULL,
    version INTEGER NOT NULL,  -- 0 when the document has changed since
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    error TEXT,
    data BLOB,
    UNIQUE (document, analyser)
);
CREATE INDEX features_in_order ON features (analyser, serial);
CREATE INDEX features_by_version ON features (analyser, version, document);
CREATE INDEX features_failed ON features (document) WHERE error IS NOT NULL;

-- Folded words, by who may search them: whoever knows of the document, sees its metadata, or owns it.
CREATE VIRTUAL TABLE words USING fts5 (name, about, folder, tokenize = 'porter ascii', columnsize = 0);

-- Tables whose rows follow a document into a copy that splits off. Each has a column `document`.
CREATE TABLE inherited (name TEXT PRIMARY KEY);
