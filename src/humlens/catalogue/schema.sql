-- Today's whole schema. A change here needs a step in `migrations/`.
--
-- Columns named `folded` or `folded_*` hold text without case or accents, for comparing. Times are UTC in ISO 8601.
-- Paths are the bytes that the file system holds, since not every name is UTF-8. What is marked as derived is kept in
-- step by `derived.py`, and nothing else writes it.

CREATE TABLE library (
    id TEXT NOT NULL,
    version INTEGER NOT NULL,  -- raised by every change, so that caches know when they are stale
    -- Raised only when documents come or go, or their rights or features change, so the costliest caches outlive a tag.
    listing_version INTEGER NOT NULL DEFAULT 0,
    installation TEXT NOT NULL DEFAULT '',  -- a fingerprint of the software that last scanned
    tile_address TEXT NOT NULL DEFAULT '',  -- of the world map's tile server, if an administrator has named one
    tile_credit TEXT NOT NULL DEFAULT ''
);
INSERT INTO library (id, version) VALUES (lower(hex(randomblob(8))), 0);


-- Accounts

-- Whoever can hold a right: a user, a group, or the visitors of a guest link. They share one set of names.
CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    folded TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL DEFAULT 'user',  -- or 'removed', 'group', 'guest' or 'everyone'
    administrator INTEGER NOT NULL DEFAULT 0,
    bit_slot INTEGER UNIQUE,  -- for the first users: which two of `documents.permission_bits` are theirs
    password TEXT,  -- an Argon2 hash
    keep_limit INTEGER NOT NULL DEFAULT 20000000000  -- bytes
);
INSERT INTO users (id, name, folded, administrator, bit_slot) VALUES (1, 'owner', 'owner', 1, 0);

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
    expires TEXT,
    password TEXT  -- of a guest link: an Argon2 hash
);

-- Recent sign-ins that have not succeeded. `at` is in seconds since 1970.
CREATE TABLE attempts (name_hash BLOB NOT NULL, address TEXT NOT NULL, at REAL NOT NULL);


-- Documents and their files

CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner INTEGER NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    root BLOB NOT NULL,
    excludes TEXT NOT NULL DEFAULT '[]',
    reachable INTEGER NOT NULL DEFAULT 1,
    scanned TEXT,
    volume TEXT,  -- the disk that a local source was last seen on
    inside TEXT,  -- for uploads that lie in the library's own folder: where in it
    removed INTEGER NOT NULL DEFAULT 0,  -- the row stays, with its grants and patterns, until it is added again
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
    purged INTEGER NOT NULL DEFAULT 0,  -- only the bare row is left
    stack_parent INTEGER REFERENCES documents,  -- the photo that stands for this RAW file or Live Photo clip
    reader_version INTEGER NOT NULL DEFAULT 1,  -- see `media/versions.py`
    thumbnail_version INTEGER NOT NULL DEFAULT 1,
    -- The rest is derived.
    audience INTEGER NOT NULL DEFAULT 0,  -- who else has rights on it; 0 is nobody
    permission_bits INTEGER NOT NULL DEFAULT 0,  -- two for each of the first users: may see content, metadata
    active INTEGER NOT NULL DEFAULT 0,  -- has a location and is not forgotten
    available INTEGER NOT NULL DEFAULT 0,
    name TEXT NOT NULL DEFAULT '',
    folded_name TEXT NOT NULL DEFAULT '',
    name_order TEXT NOT NULL DEFAULT '',  -- sorts by name, with numbers as numbers
    ordering TEXT NOT NULL DEFAULT '',  -- sorts into the default order
    modified INTEGER,
    captured TEXT,
    year INTEGER,
    rating REAL,
    duration REAL,
    folded_title TEXT,
    folded_camera TEXT,
    folded_artist TEXT,
    folded_album TEXT,
    folded_genre TEXT
);
CREATE INDEX documents_by_file_hash ON documents (file_hash, owner);
CREATE INDEX documents_by_content_hash ON documents (content_hash, owner);
CREATE INDEX documents_by_size ON documents (size, owner);
CREATE INDEX documents_by_stack_parent ON documents (stack_parent) WHERE stack_parent IS NOT NULL;
CREATE INDEX documents_in_order ON documents (ordering, id, owner, kind, active, stack_parent, audience, permission_bits);

-- `Metadata` as JSON: as it is `embedded` in the file, and derived from that, `merged` with sidecars and corrections.
CREATE TABLE descriptions (
    document INTEGER PRIMARY KEY REFERENCES documents,
    embedded TEXT NOT NULL,
    merged TEXT NOT NULL,
    exported TEXT  -- what the JSON of Google Takeout or osxphotos said; it outlives that file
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
    folded_folder TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,  -- nanoseconds
    stamp TEXT NOT NULL,  -- changes whenever the file, its sidecars or its cover art do
    present INTEGER NOT NULL,
    sidecar TEXT,  -- `Metadata` as JSON; it outlives the sidecar file
    sidecar_original BLOB,
    sidecar_version INTEGER NOT NULL DEFAULT 1,
    UNIQUE (source, path, document)
);
CREATE INDEX locations_by_document ON locations (document);
CREATE INDEX locations_by_stem ON locations (source, stem);
CREATE INDEX locations_away ON locations (source, document) WHERE NOT present;

-- A document in the trash, which is also `forgotten`. With a source and a path, it is only that copy of it.
CREATE TABLE trash (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    source INTEGER,
    path BLOB,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE INDEX trash_by_document ON trash (document);

-- Each file of the trash, and each that is on its way back. A sidecar has no `document`.
CREATE TABLE trashed_files (
    id INTEGER PRIMARY KEY,
    entry INTEGER REFERENCES trash ON DELETE CASCADE,
    owner INTEGER NOT NULL REFERENCES users,
    document INTEGER REFERENCES documents,
    source INTEGER NOT NULL,
    path BLOB NOT NULL,
    path_in_trash BLOB NOT NULL,
    size INTEGER NOT NULL,
    state TEXT NOT NULL  -- 'leaving', 'trashed' or 'returning'
);
CREATE INDEX trashed_files_by_entry ON trashed_files (entry);

-- Derived: the documents of one name stand under one hit, that of the lowest rank.
CREATE TABLE series (document INTEGER PRIMARY KEY REFERENCES documents, name BLOB NOT NULL, rank INTEGER NOT NULL);
CREATE INDEX series_by_name ON series (name);

-- What an owner has stacked by hand. Without a name, the document stands alone.
CREATE TABLE chosen_series (document INTEGER PRIMARY KEY REFERENCES documents, name TEXT, rank INTEGER NOT NULL);

-- Files that could not be read. They are tried again when their stamp changes.
CREATE TABLE failures (
    source INTEGER NOT NULL REFERENCES sources,
    path BLOB NOT NULL,
    stamp TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (source, path)
);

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


-- What analysers found

-- A row is replaced, never updated, so `serial` tells a cache what is new.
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

-- The parts of a document that an analyser found: each a box, a span of time, or both. They are replaced together with
-- their row of `features`. The box is in fractions of the upright picture, and the span in seconds.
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

-- A segment's picture, such as a video's frame. In `segments`, its size would slow every search of that table.
CREATE TABLE segment_pictures (
    document INTEGER NOT NULL REFERENCES documents,
    analyser TEXT NOT NULL,
    number INTEGER NOT NULL,
    jpeg BLOB NOT NULL,
    PRIMARY KEY (document, analyser, number)
);

-- Derived: the value of a declared scalar that counts. It is the chosen one, else the tagged, else the detected.
CREATE TABLE scalars (
    document INTEGER NOT NULL REFERENCES documents,
    name TEXT NOT NULL,
    value REAL NOT NULL,
    PRIMARY KEY (document, name)
) WITHOUT ROWID;
CREATE INDEX scalars_by_value ON scalars (name, value);

-- The value that a user set, as people write it. NULL says that the document has none.
CREATE TABLE chosen_scalars (
    document INTEGER NOT NULL REFERENCES documents,
    name TEXT NOT NULL,
    value TEXT,
    author INTEGER NOT NULL REFERENCES users,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    PRIMARY KEY (document, name)
);

-- Derived: concepts that the model sees in a picture, by their name in the ontology.
CREATE TABLE suggestions (
    document INTEGER NOT NULL REFERENCES documents,
    concept TEXT NOT NULL,
    confidence REAL NOT NULL,
    PRIMARY KEY (document, concept)
) WITHOUT ROWID;
CREATE INDEX suggestions_by_concept ON suggestions (concept);

-- Derived from the stored scenes, for filters. Labels are folded.
CREATE TABLE scene_shares (
    label TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents,
    share REAL NOT NULL,
    PRIMARY KEY (label, document)
) WITHOUT ROWID;
CREATE INDEX scene_shares_by_document ON scene_shares (document);

-- Derived: each relation of a document as "|sky/above/water|", for `instr`.
CREATE TABLE scene_relations (document INTEGER PRIMARY KEY REFERENCES documents, relations TEXT NOT NULL);

-- The classes (a model file) and the rules (Turtle) that a user's own photos are labelled with, if not the shipped.
CREATE TABLE scene_settings (owner INTEGER PRIMARY KEY REFERENCES users, model BLOB, rules TEXT);

-- Each face that the analyser found. All but `cluster` is derived. `face_verdicts.py` says what a label is.
CREATE TABLE faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    number INTEGER NOT NULL,  -- that of its segment
    owner INTEGER NOT NULL,
    box TEXT NOT NULL,  -- JSON, in fractions
    start REAL NOT NULL,  -- 0 in a photo
    stop REAL,  -- NULL in a photo
    model TEXT NOT NULL,  -- the fingerprint of the networks
    vector BLOB NOT NULL,
    clear INTEGER NOT NULL,
    quality REAL NOT NULL,
    cluster INTEGER,  -- the number of the faces that look like it, once it has been compared with them
    listed INTEGER NOT NULL DEFAULT 0,  -- its document is active, and no companion
    said INTEGER,  -- the label that the owner gave it
    annotation INTEGER,  -- which says so, if that is a person
    said_term INTEGER,
    pinned INTEGER,  -- the unnamed group that the owner has put it in, even if it has a name by now
    apart INTEGER,  -- its own number, if it was taken out
    hidden INTEGER NOT NULL DEFAULT 0,
    refused TEXT NOT NULL DEFAULT '[]',  -- the labels that it is said not to have
    beside TEXT NOT NULL DEFAULT '[]',  -- those that the other faces of its picture are said to have
    matched INTEGER,  -- the label that it gets from other faces, unless another face of its picture has more right to that
    matched_term INTEGER,
    matched_confidence REAL,
    label INTEGER,  -- who it is taken for
    term INTEGER,  -- the person's name, if that is an automatic match
    confidence REAL,
    UNIQUE (document, number)
);
CREATE INDEX faces_by_cluster ON faces (owner, cluster);
CREATE INDEX faces_by_label ON faces (owner, label, document, hidden);
CREATE INDEX faces_said ON faces (owner, said) WHERE said NOT NULL;
CREATE INDEX faces_pinned ON faces (owner, pinned, said) WHERE pinned NOT NULL;
CREATE INDEX faces_matched ON faces (owner, term, document) WHERE term NOT NULL;

-- What a document's owner has said of the face in a box, other than its name.
CREATE TABLE face_verdicts (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    box TEXT NOT NULL,
    start REAL NOT NULL,
    kind TEXT NOT NULL,  -- 'is', 'not', 'apart' or 'hidden'
    label INTEGER NOT NULL,
    UNIQUE (document, box, start, kind, label)
);

CREATE TABLE face_settings (
    owner INTEGER PRIMARY KEY REFERENCES users,
    enabled INTEGER NOT NULL DEFAULT 1,
    last_number INTEGER NOT NULL DEFAULT 0,  -- of their clusters and groups
    clustered INTEGER NOT NULL DEFAULT 0  -- how many faces they had when all were last clustered at once
);

-- Derived: folded words, by who may search them: whoever knows of the document, sees its metadata, or owns it.
CREATE VIRTUAL TABLE words USING fts5 (name, about, folder, tokenize = 'porter ascii', columnsize = 0);

-- Derived: the folded words of text documents, for whoever may see their content.
CREATE VIRTUAL TABLE texts USING fts5 (body, tokenize = 'porter ascii', columnsize = 0);

-- Derived, for the same users: the folded words that are written in a picture, with `screenshot` or `document` as its
-- sort; and those of them that no dictionary has, by their runs of three letters.
CREATE VIRTUAL TABLE written USING fts5 (sort, body, tokenize = 'porter ascii', columnsize = 0);
CREATE VIRTUAL TABLE written_unclearly USING fts5 (body, tokenize = 'trigram', columnsize = 0);


-- What people and files say

-- A person, an event or one level of a tag, as one user knows it. Two may have the same name.
CREATE TABLE entities (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner INTEGER NOT NULL REFERENCES users,
    kind TEXT NOT NULL,
    parent INTEGER REFERENCES entities,  -- the level above
    name TEXT NOT NULL,
    renamed INTEGER NOT NULL DEFAULT 0,  -- until it is, each annotation shows the name as it was spelled there
    merged_into INTEGER REFERENCES entities
);
CREATE INDEX entities_by_parent ON entities (parent) WHERE parent IS NOT NULL;
CREATE INDEX entities_merged ON entities (merged_into) WHERE merged_into IS NOT NULL;

-- Every name that an entity has or had, so that a file which still carries an old one lands on it.
CREATE TABLE aliases (
    folded TEXT NOT NULL,
    parent INTEGER NOT NULL,  -- the level above it at that time, or 0
    entity INTEGER NOT NULL REFERENCES entities,
    PRIMARY KEY (folded, parent, entity)
) WITHOUT ROWID;

-- Each spelling of a tag or place once, for searching. `folded` has a slash at both ends: /places/belgium/ghent/.
CREATE TABLE terms (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    folded TEXT NOT NULL
);

CREATE TABLE term_levels (
    level TEXT NOT NULL,
    term INTEGER NOT NULL REFERENCES terms,
    PRIMARY KEY (level, term)
) WITHOUT ROWID;

-- `ontology/annotations.py` lists the kinds.
CREATE TABLE annotations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,  -- as it was written
    entity INTEGER REFERENCES entities,  -- what the value names, if it is a tag or something depicted
    term INTEGER REFERENCES terms,  -- derived: what that entity is called today
    context TEXT NOT NULL DEFAULT '',
    position TEXT NOT NULL DEFAULT '',  -- JSON, in fractions of the upright picture
    details TEXT NOT NULL DEFAULT '',  -- JSON
    author INTEGER NOT NULL REFERENCES users,
    credit TEXT NOT NULL DEFAULT '',  -- the author that an import named
    origin TEXT NOT NULL,  -- 'user', or 'file' for what is embedded or in a sidecar
    removed INTEGER NOT NULL DEFAULT 0,  -- still in the file, but taken off, or only the echo of a user's annotation
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    UNIQUE (document, kind, value, context, position, details, author, credit, origin)
);
CREATE INDEX annotations_by_entity ON annotations (entity) WHERE entity NOT NULL;
CREATE INDEX annotations_by_term ON annotations (term, removed, context, kind, document) WHERE term NOT NULL;
CREATE INDEX annotations_of_individuals ON annotations (term, removed, context, kind, document)
WHERE context = 'who' OR kind = 'event';
CREATE INDEX annotations_of_thumbnails ON annotations (document) WHERE kind = 'thumbnail';

-- The annotations that have a name, each under today's.
CREATE VIEW tags AS
SELECT a.id, a.document, a.kind, t.path AS value, a.entity, a.term, a.context, a.position, a.author, a.origin, a.removed
FROM annotations a CROSS JOIN terms t ON t.id = a.term;

-- Triples, with terms as in N-Triples. One about a document has the subject '' and is part of its metadata.
-- All others are their author's own: vocabulary, rules, and what is known of people and things.
CREATE TABLE statements (
    id INTEGER PRIMARY KEY,
    document INTEGER REFERENCES documents,
    author INTEGER NOT NULL REFERENCES users,
    subject TEXT NOT NULL,
    predicate TEXT NOT NULL,
    object TEXT NOT NULL
);
CREATE UNIQUE INDEX statements_once ON statements (author, coalesce(document, 0), subject, predicate, object);
CREATE INDEX statements_by_document ON statements (document, author);

-- The stamp of a user's own statements is random, so that one of a change that was rolled back never returns.
CREATE TABLE statement_stamps (author INTEGER PRIMARY KEY REFERENCES users, stamp INTEGER NOT NULL);

-- Derived: where a document's GPS position is, by the gazetteer. On the high seas there is no `term`.
CREATE TABLE located (
    document INTEGER PRIMARY KEY REFERENCES documents,
    latitude REAL NOT NULL,
    longitude REAL NOT NULL,
    term INTEGER REFERENCES terms
);
CREATE INDEX located_by_term ON located (term);
CREATE INDEX located_by_latitude ON located (latitude, longitude);

-- Albums, playlists and favourites have items; a saved search has a query. An id is never used again.
CREATE TABLE collections (
    id INTEGER PRIMARY KEY,
    owner INTEGER NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    query TEXT,
    UNIQUE (owner, folded)
);

CREATE TABLE collection_items (
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    document INTEGER NOT NULL REFERENCES documents,
    position INTEGER NOT NULL,
    PRIMARY KEY (collection, document)
);
CREATE INDEX collection_items_by_document ON collection_items (document);

-- Playlist files as they were last read: their lines, and the document that each meant or null, both as JSON.
-- The collection may since have been deleted, and then stays so.
CREATE TABLE playlists (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    path BLOB NOT NULL,
    stamp TEXT NOT NULL,
    entries TEXT NOT NULL,
    documents TEXT NOT NULL,
    collection INTEGER,
    PRIMARY KEY (source, path)
);

-- Which collection an album of an export has become, so that its later photos find it after a rename.
CREATE TABLE imported_albums (
    owner INTEGER NOT NULL REFERENCES users,
    folded TEXT NOT NULL,
    collection INTEGER NOT NULL,
    PRIMARY KEY (owner, folded)
);

-- Trained queries. `model` is a `Relevance` over the vectors that `space` makes from one version of one analyser.
CREATE TABLE saved_concepts (
    id INTEGER PRIMARY KEY,
    author INTEGER NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    space TEXT NOT NULL,
    learner TEXT NOT NULL,
    analyser TEXT NOT NULL,
    version INTEGER NOT NULL,
    model BLOB NOT NULL,
    basis TEXT NOT NULL,  -- the documents whose vectors went into the model, as JSON
    UNIQUE (author, folded)
);

-- What a saved concept was taught by: documents, which are in it or not as they were judged, and pictures from outside.
CREATE TABLE judgements (
    concept INTEGER NOT NULL REFERENCES saved_concepts ON DELETE CASCADE,
    document INTEGER REFERENCES documents,
    png BLOB,  -- in place of a document
    relevant INTEGER NOT NULL,
    region TEXT,  -- the part that was judged: left, top, width and height in fractions, as JSON
    second REAL,  -- of the moment of a video that was judged
    UNIQUE (concept, document)
);


-- The journal

-- One edit by a user is one change, of one or more steps in `history`.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    author INTEGER NOT NULL REFERENCES users,
    undoes INTEGER REFERENCES changes,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX changes_by_author ON changes (author);

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    step INTEGER NOT NULL,
    document INTEGER REFERENCES documents,  -- without one, only the change's author sees the step
    kind TEXT NOT NULL DEFAULT 'annotation',  -- names the step's inverse in `services/undo.py`
    action TEXT NOT NULL,  -- 'add', 'remove' or 'change'
    summary TEXT NOT NULL,
    item TEXT,  -- what the inverse needs, as JSON; NULL for a step that was made in another library
    credit TEXT NOT NULL DEFAULT '',
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    UNIQUE (change, step, document)
);
CREATE INDEX history_by_document ON history (document) WHERE document NOT NULL;

-- Each change advances these, from the very first.
INSERT INTO sqlite_sequence VALUES ('annotations', 0), ('changes', 0);

-- Derived: each document once, in the order of its latest change, so that a graph reads again only what is new.
CREATE TABLE revisions (serial INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL UNIQUE);


-- Sharing

-- What an owner has said about one document, collection or folder. NULL says nothing about that right.
CREATE TABLE grants (
    id INTEGER PRIMARY KEY,
    owner INTEGER NOT NULL REFERENCES users,
    holder INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    document INTEGER REFERENCES documents,
    collection INTEGER REFERENCES collections ON DELETE CASCADE,
    source INTEGER REFERENCES sources ON DELETE CASCADE,
    folder BLOB,  -- below the source's root with a slash at the end, or empty for the root
    content INTEGER,  -- hide, view
    metadata INTEGER,  -- hide, see, add, change
    query TEXT,  -- of a guest link: the query that found the document
    open INTEGER,  -- on a collection: the holder may add documents of their own
    UNIQUE (document, holder),
    UNIQUE (collection, holder),
    UNIQUE (source, folder, holder)
);
CREATE INDEX grants_by_holder ON grants (holder);

-- The locations of removed sources. A hide holds at them, and they return when their source is added again.
CREATE TABLE former_locations (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    source INTEGER NOT NULL REFERENCES sources,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    UNIQUE (source, path, document)
);
CREATE INDEX former_locations_by_document ON former_locations (document);

-- Documents that their owner put in another user's open collection. A row outlives the collection, which undo restores.
CREATE TABLE contributions (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    collection INTEGER NOT NULL,
    PRIMARY KEY (document, collection)
) WITHOUT ROWID;

-- The documents that each grant bears on.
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

-- Derived: documents on which the same users have the same rights have one audience, so a search tests one number.
CREATE TABLE audiences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    rights TEXT NOT NULL UNIQUE,  -- its rows of `access`, as JSON
    permission_bits INTEGER
);

CREATE TABLE access (
    user INTEGER NOT NULL,
    audience INTEGER NOT NULL REFERENCES audiences ON DELETE CASCADE,
    content INTEGER NOT NULL,
    metadata INTEGER NOT NULL,
    PRIMARY KEY (user, audience)
) WITHOUT ROWID;
