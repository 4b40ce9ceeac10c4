-- Each spelling of a tag once. `key` has a slash at both ends: /places/belgium/ghent/.
CREATE TABLE terms (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL
);

CREATE TABLE tags (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    term INTEGER NOT NULL REFERENCES terms,
    context TEXT NOT NULL,
    region TEXT NOT NULL DEFAULT '',  -- left, top, width and height as fractions of the upright picture, in JSON
    author INTEGER NOT NULL REFERENCES users,
    origin TEXT NOT NULL,  -- 'user', or 'file' for embedded and sidecar keywords
    removed INTEGER NOT NULL DEFAULT 0,  -- a keyword that is still in the file, but that a user took off
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    UNIQUE (document, term, context, region, author, origin)
);
CREATE INDEX tags_by_term ON tags (term, removed, context, document);
INSERT INTO inherited VALUES ('tags');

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
