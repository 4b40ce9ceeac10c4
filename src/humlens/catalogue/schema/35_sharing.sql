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
    UNIQUE (document, holder),
    UNIQUE (collection, holder),
    UNIQUE (source, folder, holder)
);
CREATE INDEX grants_by_holder ON grants (holder);
INSERT INTO inherited VALUES ('grants');

-- The rest is derived from the grants by `audiences.settle`, at the end of each change.
-- Documents on which the same users have the same rights have one audience, so a search tests one number.
CREATE TABLE audiences (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, seats INTEGER);

CREATE TABLE access (
    user INTEGER NOT NULL,
    audience INTEGER NOT NULL REFERENCES audiences ON DELETE CASCADE,
    content INTEGER NOT NULL,
    metadata INTEGER NOT NULL,
    PRIMARY KEY (user, audience)
) WITHOUT ROWID;

-- Documents whose audience may have changed, with the place that they have left, if any.
CREATE TABLE unsettled (document INTEGER NOT NULL, source INTEGER, path BLOB);

CREATE VIEW covered AS
SELECT id, owner, holder, document FROM grants WHERE document NOT NULL
UNION ALL
SELECT g.id, g.owner, g.holder, i.document FROM grants g CROSS JOIN collection_items i ON i.collection = g.collection
UNION ALL
SELECT g.id, g.owner, g.holder, l.document FROM grants g CROSS JOIN locations l
ON l.source = g.source AND substr(l.path, 1, length(g.folder)) = g.folder;

CREATE TRIGGER grant_added AFTER INSERT ON grants
BEGIN INSERT INTO unsettled (document) SELECT document FROM covered WHERE id = new.id; END;
CREATE TRIGGER grant_changed AFTER UPDATE ON grants
BEGIN INSERT INTO unsettled (document) SELECT document FROM covered WHERE id = new.id; END;
CREATE TRIGGER grant_removed BEFORE DELETE ON grants
BEGIN INSERT INTO unsettled (document) SELECT document FROM covered WHERE id = old.id; END;

CREATE TRIGGER member_added AFTER INSERT ON members
BEGIN INSERT INTO unsettled (document) SELECT document FROM covered WHERE holder = new."group"; END;
CREATE TRIGGER member_removed AFTER DELETE ON members
BEGIN INSERT INTO unsettled (document) SELECT document FROM covered WHERE holder = old."group"; END;
CREATE TRIGGER owner_changed AFTER UPDATE OF kind ON users
BEGIN INSERT INTO unsettled (document) SELECT document FROM covered WHERE owner = new.id; END;

CREATE TRIGGER item_added AFTER INSERT ON collection_items
WHEN EXISTS (SELECT 1 FROM grants WHERE collection = new.collection)
BEGIN INSERT INTO unsettled (document) VALUES (new.document); END;
CREATE TRIGGER item_changed AFTER UPDATE OF document ON collection_items
BEGIN INSERT INTO unsettled (document) VALUES (old.document), (new.document); END;
CREATE TRIGGER item_removed AFTER DELETE ON collection_items
WHEN EXISTS (SELECT 1 FROM grants WHERE collection = old.collection)
BEGIN INSERT INTO unsettled (document) VALUES (old.document); END;

CREATE TRIGGER location_added AFTER INSERT ON locations
WHEN EXISTS (SELECT 1 FROM grants WHERE source = new.source)
BEGIN INSERT INTO unsettled (document) VALUES (new.document); END;
CREATE TRIGGER location_changed AFTER UPDATE OF source, path ON locations
BEGIN INSERT INTO unsettled VALUES (new.document, old.source, old.path); END;
CREATE TRIGGER location_removed AFTER DELETE ON locations
WHEN EXISTS (SELECT 1 FROM grants WHERE source = old.source)
BEGIN INSERT INTO unsettled VALUES (old.document, old.source, old.path); END;

CREATE TRIGGER seats_changed AFTER UPDATE OF active, owner, audience ON documents
WHEN (old.active, old.owner, old.audience) IS NOT (new.active, new.owner, new.audience)
BEGIN
    UPDATE documents SET seats = new.active * (
        coalesce((SELECT 3 << 2 * seat FROM users WHERE id = new.owner), 0)
        | coalesce((SELECT seats FROM audiences WHERE id = new.audience), 0)
    ) WHERE n = new.n;
END;

CREATE TRIGGER lead_changed AFTER UPDATE OF lead ON documents
BEGIN INSERT INTO unsettled (document) VALUES (new.n); END;

-- Each change advances these, from the very first.
INSERT INTO sqlite_sequence VALUES ('annotations', 0), ('changes', 0);
