-- The key that counts, as a place on the Camelot wheel from 0 (1A) to 23 (12B). `keys.settle` derives it.
ALTER TABLE documents ADD COLUMN wheel INTEGER;
CREATE INDEX documents_by_wheel ON documents (wheel) WHERE wheel IS NOT NULL;
CREATE INDEX documents_without_key ON documents (n) WHERE kind = 'audio' AND wheel IS NULL;

-- The key that a user set, as in 'A minor'. NULL says that the recording has none.
CREATE TABLE chosen_keys (
    document INTEGER PRIMARY KEY REFERENCES documents,
    key TEXT,
    author INTEGER NOT NULL REFERENCES users,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
INSERT INTO inherited VALUES ('chosen_keys');
