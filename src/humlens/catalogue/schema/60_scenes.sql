-- Derived from the stored scenes, for filters. Labels are folded.
CREATE TABLE scene_shares (
    label TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents,
    share REAL NOT NULL,
    PRIMARY KEY (label, document)
) WITHOUT ROWID;
CREATE INDEX scene_shares_by_document ON scene_shares (document);

-- Each relation of a document as "|sky/above/water|", for `instr`.
CREATE TABLE scene_relations (document INTEGER PRIMARY KEY REFERENCES documents, relations TEXT NOT NULL);

-- The classes (a model file) and the rules (Turtle) that a user's own photos are labelled with, if not the shipped.
CREATE TABLE scene_settings (owner INTEGER PRIMARY KEY REFERENCES users, model BLOB, rules TEXT);
