-- Trained queries. `model` is a `Relevance` over the vectors that `space` makes from one version of one analyser.
CREATE TABLE saved_concepts (
    id INTEGER PRIMARY KEY,
    author INTEGER NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    space TEXT NOT NULL,
    learner TEXT NOT NULL,
    analyser TEXT NOT NULL,
    version INTEGER NOT NULL,
    model BLOB NOT NULL,
    basis TEXT NOT NULL,  -- the documents whose vectors went into the model, as JSON
    UNIQUE (author, key)
);

-- What a concept was taught by: documents, which are in it or not as they were judged, and pictures from outside.
CREATE TABLE judgements (
    concept INTEGER NOT NULL REFERENCES saved_concepts ON DELETE CASCADE,
    document INTEGER REFERENCES documents,
    png BLOB,  -- in place of a document
    relevant INTEGER NOT NULL,
    UNIQUE (concept, document)
);
