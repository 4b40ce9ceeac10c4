-- Each spelling of a tag once. `key` has a slash at both ends: /places/belgium/ghent/.
CREATE TABLE terms (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL
);

CREATE TABLE term_levels (level TEXT NOT NULL, term INTEGER NOT NULL REFERENCES terms, PRIMARY KEY (level, term))
WITHOUT ROWID;

-- What people and files say of a document. `ontology.annotations` lists the kinds.
CREATE TABLE annotations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    term INTEGER REFERENCES terms,  -- the value, if it is a tag or the name of something depicted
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
CREATE INDEX annotations_by_term ON annotations (term, removed, context, kind, document) WHERE term NOT NULL;
CREATE INDEX annotations_of_individuals ON annotations (term, removed, context, kind, document)
WHERE context = 'who' OR kind = 'event';
CREATE INDEX annotations_of_thumbnails ON annotations (document) WHERE kind = 'thumbnail';
INSERT INTO inherited VALUES ('annotations');

CREATE VIEW tags AS SELECT * FROM annotations WHERE term NOT NULL;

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
INSERT INTO inherited VALUES ('statements');

-- One action of a user is one `change`, of one or more steps.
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
    document INTEGER REFERENCES documents,
    action TEXT NOT NULL,  -- 'add' or 'remove'
    summary TEXT NOT NULL,
    item TEXT,  -- the annotation or statement as JSON; NULL for a step that was made in another library
    credit TEXT NOT NULL DEFAULT '',
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    UNIQUE (change, step, document)
);
CREATE INDEX history_by_document ON history (document) WHERE document NOT NULL;
INSERT INTO inherited VALUES ('history');

-- Where a document's GPS position is, by the gazetteer. Far from any town there is no `term`.
CREATE TABLE located (
    document INTEGER PRIMARY KEY REFERENCES documents,
    latitude REAL NOT NULL,
    longitude REAL NOT NULL,
    term INTEGER REFERENCES terms
);
CREATE INDEX located_by_term ON located (term);
CREATE INDEX located_by_latitude ON located (latitude, longitude);

-- Concepts that the model sees in a picture, by their name in the ontology.
CREATE TABLE suggestions (
    document INTEGER NOT NULL REFERENCES documents,
    concept TEXT NOT NULL,
    confidence REAL NOT NULL,
    PRIMARY KEY (document, concept)
) WITHOUT ROWID;
CREATE INDEX suggestions_by_concept ON suggestions (concept);

-- Albums, playlists and favourites have items; a saved search has a query.
CREATE TABLE collections (
    id INTEGER PRIMARY KEY,
    owner INTEGER NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    query TEXT,
    UNIQUE (owner, key)
);

CREATE TABLE collection_items (
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    document INTEGER NOT NULL REFERENCES documents,
    position INTEGER NOT NULL,
    PRIMARY KEY (collection, document)
);
CREATE INDEX collection_items_by_document ON collection_items (document);

-- The folded words of text documents, for whoever may see their content.
CREATE VIRTUAL TABLE texts USING fts5 (body, tokenize = 'porter ascii', columnsize = 0);
