-- Derived data is now kept in step by `derived.py`.
DROP VIEW revised;
DROP VIEW tags;
DROP TABLE unsettled;
DROP TABLE inherited;

ALTER TABLE library RENAME COLUMN generation TO version;
ALTER TABLE library RENAME COLUMN roll TO listing_version;
ALTER TABLE library ADD COLUMN installation TEXT NOT NULL DEFAULT '';
ALTER TABLE library ADD COLUMN tile_address TEXT NOT NULL DEFAULT '';
ALTER TABLE library ADD COLUMN tile_credit TEXT NOT NULL DEFAULT '';
ALTER TABLE users RENAME COLUMN key TO folded;
ALTER TABLE users RENAME COLUMN seat TO bit_slot;
ALTER TABLE terms RENAME COLUMN key TO folded;
ALTER TABLE collections RENAME COLUMN key TO folded;
ALTER TABLE saved_concepts RENAME COLUMN key TO folded;
ALTER TABLE audiences RENAME COLUMN key TO rights;
ALTER TABLE audiences RENAME COLUMN seats TO permission_bits;
ALTER TABLE locations RENAME COLUMN folder_key TO folded_folder;
ALTER TABLE locations ADD COLUMN sidecar_version INTEGER NOT NULL DEFAULT 1;

DROP INDEX documents_by_lead;
ALTER TABLE documents RENAME COLUMN lead TO stack_parent;
ALTER TABLE documents RENAME COLUMN seats TO permission_bits;
ALTER TABLE documents RENAME COLUMN place TO ordering;
ALTER TABLE documents RENAME COLUMN name_key TO folded_name;
ALTER TABLE documents RENAME COLUMN title_key TO folded_title;
ALTER TABLE documents RENAME COLUMN camera_key TO folded_camera;
ALTER TABLE documents RENAME COLUMN artist_key TO folded_artist;
ALTER TABLE documents RENAME COLUMN album_key TO folded_album;
ALTER TABLE documents RENAME COLUMN genre_key TO folded_genre;
CREATE INDEX documents_by_stack_parent ON documents (stack_parent) WHERE stack_parent IS NOT NULL;

-- The musical key becomes a scalar.
CREATE TABLE scalars (
    document INTEGER NOT NULL REFERENCES documents,
    name TEXT NOT NULL,
    value REAL NOT NULL,
    PRIMARY KEY (document, name)
) WITHOUT ROWID;
CREATE INDEX scalars_by_value ON scalars (name, value);
INSERT INTO scalars SELECT n, 'key', wheel FROM documents WHERE wheel NOT NULL;
CREATE TABLE chosen_scalars (
    document INTEGER NOT NULL REFERENCES documents,
    name TEXT NOT NULL,
    value TEXT,
    author INTEGER NOT NULL REFERENCES users,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    PRIMARY KEY (document, name)
);
INSERT INTO chosen_scalars SELECT document, 'key', key, author, created FROM chosen_keys;
DROP TABLE chosen_keys;
DROP INDEX documents_by_wheel;
DROP INDEX documents_without_key;
ALTER TABLE documents DROP COLUMN wheel;
ALTER TABLE documents ADD COLUMN reader_version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE documents ADD COLUMN thumbnail_version INTEGER NOT NULL DEFAULT 1;

CREATE TABLE segments (
    analyser TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents,
    number INTEGER NOT NULL,
    x REAL,
    y REAL,
    width REAL,
    height REAL,
    start REAL,
    stop REAL,
    vector BLOB,
    data BLOB,
    PRIMARY KEY (analyser, document, number)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE written USING fts5 (sort, body, tokenize = 'porter ascii', columnsize = 0);
CREATE VIRTUAL TABLE written_unclearly USING fts5 (body, tokenize = 'trigram', columnsize = 0);

CREATE TABLE segment_pictures (
    document INTEGER NOT NULL REFERENCES documents,
    analyser TEXT NOT NULL,
    number INTEGER NOT NULL,
    jpeg BLOB NOT NULL,
    PRIMARY KEY (document, analyser, number)
);

-- The derivation `names` fills these.
CREATE TABLE entities (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner INTEGER NOT NULL REFERENCES users,
    kind TEXT NOT NULL,
    parent INTEGER REFERENCES entities,
    name TEXT NOT NULL,
    renamed INTEGER NOT NULL DEFAULT 0,
    merged_into INTEGER REFERENCES entities
);
CREATE INDEX entities_by_parent ON entities (parent) WHERE parent IS NOT NULL;
CREATE INDEX entities_merged ON entities (merged_into) WHERE merged_into IS NOT NULL;
CREATE TABLE aliases (
    folded TEXT NOT NULL,
    parent INTEGER NOT NULL,
    entity INTEGER NOT NULL REFERENCES entities,
    PRIMARY KEY (folded, parent, entity)
) WITHOUT ROWID;
ALTER TABLE annotations ADD COLUMN entity INTEGER REFERENCES entities;
CREATE INDEX annotations_by_entity ON annotations (entity) WHERE entity NOT NULL;
CREATE VIEW tags AS
SELECT a.id, a.document, a.kind, t.path AS value, a.entity, a.term, a.context, a.position, a.author, a.origin, a.removed
FROM annotations a CROSS JOIN terms t ON t.id = a.term;

ALTER TABLE history ADD COLUMN kind TEXT NOT NULL DEFAULT 'annotation';
UPDATE history SET kind = 'statement' WHERE json_type(item, '$.triple') NOT NULL;

ALTER TABLE documents ADD COLUMN name_order TEXT NOT NULL DEFAULT '';
ALTER TABLE descriptions ADD COLUMN exported TEXT;
CREATE TABLE imported_albums (
    owner INTEGER NOT NULL REFERENCES users,
    folded TEXT NOT NULL,
    collection INTEGER NOT NULL,
    PRIMARY KEY (owner, folded)
);
CREATE TABLE playlists (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    path BLOB NOT NULL,
    stamp TEXT NOT NULL,
    entries TEXT NOT NULL,
    documents TEXT NOT NULL,
    collection INTEGER,
    PRIMARY KEY (source, path)
);

ALTER TABLE judgements ADD COLUMN region TEXT;
ALTER TABLE judgements ADD COLUMN second REAL;
ALTER TABLE tokens ADD COLUMN password TEXT;
ALTER TABLE sources ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE grants ADD COLUMN query TEXT;
ALTER TABLE grants ADD COLUMN open INTEGER;
CREATE TABLE former_locations (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    source INTEGER NOT NULL REFERENCES sources,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    UNIQUE (source, path, document)
);
CREATE INDEX former_locations_by_document ON former_locations (document);
CREATE TABLE contributions (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    collection INTEGER NOT NULL,
    PRIMARY KEY (document, collection)
) WITHOUT ROWID;
DROP VIEW covered;
CREATE VIEW covered AS
SELECT id, owner, holder, document FROM grants WHERE document NOT NULL
UNION ALL
SELECT g.id, g.owner, g.holder, i.document FROM grants g CROSS JOIN collection_items i ON i.collection = g.collection
UNION ALL
SELECT g.id, g.owner, g.holder, l.document FROM grants g CROSS JOIN locations l
ON l.source = g.source AND substr(l.path, 1, length(g.folder)) = g.folder
UNION ALL
SELECT g.id, g.owner, g.holder, l.document FROM grants g CROSS JOIN former_locations l
ON l.source = g.source AND substr(l.path, 1, length(g.folder)) = g.folder;

-- Hiding the content hides the details too. A link to documents may have come from a query, so it heeds hides.
UPDATE grants SET metadata = 0 WHERE content = 0 AND metadata IS NULL;
UPDATE grants SET query = '' WHERE document NOT NULL AND holder IN (SELECT id FROM users WHERE kind = 'guest');

ALTER TABLE documents ADD COLUMN purged INTEGER NOT NULL DEFAULT 0;
CREATE INDEX locations_away ON locations (source, document) WHERE NOT present;

CREATE TABLE trash (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    source INTEGER,
    path BLOB,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE INDEX trash_by_document ON trash (document);

CREATE TABLE trashed_files (
    id INTEGER PRIMARY KEY,
    entry INTEGER REFERENCES trash ON DELETE CASCADE,
    owner INTEGER NOT NULL REFERENCES users,
    document INTEGER REFERENCES documents,
    source INTEGER NOT NULL,
    path BLOB NOT NULL,
    path_in_trash BLOB NOT NULL,
    size INTEGER NOT NULL,
    state TEXT NOT NULL
);
CREATE INDEX trashed_files_by_entry ON trashed_files (entry);

CREATE TABLE series (document INTEGER PRIMARY KEY REFERENCES documents, name BLOB NOT NULL, rank INTEGER NOT NULL);
CREATE INDEX series_by_name ON series (name);

CREATE TABLE chosen_series (document INTEGER PRIMARY KEY REFERENCES documents, name TEXT, rank INTEGER NOT NULL);

CREATE TABLE faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    number INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    box TEXT NOT NULL,
    start REAL NOT NULL,
    stop REAL,
    model TEXT NOT NULL,
    vector BLOB NOT NULL,
    clear INTEGER NOT NULL,
    quality REAL NOT NULL,
    cluster INTEGER,
    listed INTEGER NOT NULL DEFAULT 0,
    said INTEGER,
    annotation INTEGER,
    said_term INTEGER,
    pinned INTEGER,
    apart INTEGER,
    hidden INTEGER NOT NULL DEFAULT 0,
    refused TEXT NOT NULL DEFAULT '[]',
    beside TEXT NOT NULL DEFAULT '[]',
    matched INTEGER,
    matched_term INTEGER,
    matched_confidence REAL,
    label INTEGER,
    term INTEGER,
    confidence REAL,
    UNIQUE (document, number)
);
CREATE INDEX faces_by_cluster ON faces (owner, cluster);
CREATE INDEX faces_by_label ON faces (owner, label, document, hidden);
CREATE INDEX faces_said ON faces (owner, said) WHERE said NOT NULL;
CREATE INDEX faces_pinned ON faces (owner, pinned, said) WHERE pinned NOT NULL;
CREATE INDEX faces_matched ON faces (owner, term, document) WHERE term NOT NULL;

CREATE TABLE face_verdicts (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    box TEXT NOT NULL,
    start REAL NOT NULL,
    kind TEXT NOT NULL,
    label INTEGER NOT NULL,
    UNIQUE (document, box, start, kind, label)
);

CREATE TABLE face_settings (
    owner INTEGER PRIMARY KEY REFERENCES users,
    enabled INTEGER NOT NULL DEFAULT 1,
    last_number INTEGER NOT NULL DEFAULT 0,
    clustered INTEGER NOT NULL DEFAULT 0
);
