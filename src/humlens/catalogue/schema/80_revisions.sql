-- Each document once, in the order of its latest change, so that a graph reads again only what is new.
CREATE TABLE revisions (serial INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL UNIQUE);

CREATE VIEW revised AS SELECT document FROM revisions;
CREATE TRIGGER revise INSTEAD OF INSERT ON revised BEGIN
    DELETE FROM revisions WHERE document = new.document;
    INSERT INTO revisions (document) VALUES (new.document);
END;

-- `documents.refresh` follows every change to annotations, and sets these columns.
CREATE TRIGGER document_revised AFTER UPDATE OF available, audience, wheel ON documents
BEGIN INSERT INTO revised VALUES (new.n); END;
CREATE TRIGGER copy_kept AFTER INSERT ON kept BEGIN INSERT INTO revised VALUES (new.document); END;
CREATE TRIGGER copy_dropped AFTER DELETE ON kept BEGIN INSERT INTO revised VALUES (old.document); END;
CREATE TRIGGER item_collected AFTER INSERT ON collection_items BEGIN INSERT INTO revised VALUES (new.document); END;
CREATE TRIGGER item_dropped AFTER DELETE ON collection_items BEGIN INSERT INTO revised VALUES (old.document); END;
CREATE TRIGGER collection_renamed AFTER UPDATE OF name ON collections
BEGIN INSERT INTO revised SELECT document FROM collection_items WHERE collection = new.id; END;
CREATE TRIGGER source_renamed AFTER UPDATE OF name ON sources
BEGIN INSERT INTO revised SELECT document FROM locations WHERE source = new.id; END;
CREATE TRIGGER feature_added AFTER INSERT ON features BEGIN INSERT INTO revised VALUES (new.document); END;
CREATE TRIGGER feature_removed AFTER DELETE ON features BEGIN INSERT INTO revised VALUES (old.document); END;

-- The stamp of a user's own statements is random, so that one of a change that was rolled back never returns.
CREATE TABLE statement_stamps (author INTEGER PRIMARY KEY REFERENCES users, stamp INTEGER NOT NULL);
