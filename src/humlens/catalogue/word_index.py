"""The folded words by which documents are found."""

import json
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator

from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.descriptions import READ_AGAIN, file_name, with_stack_parents
from humlens.catalogue.triggers import Derivation, Input
from humlens.media.metadata import Metadata
from humlens.text import fold, unpunctuated, words

TABLES = ("words", "texts", "written", "written_unclearly")
"""Every index of words. The rowid of each is a document's number."""

_BETWEEN_FIELDS = " \u2063 "  # a token that no query holds, so that a phrase never spans two fields


def replace_text(db: Database, document: int, folded_words: str | None) -> None:
    """Set the words that a document's content holds."""
    db.run("DELETE FROM texts WHERE rowid = ?", document)
    if folded_words is not None:
        db.insert("texts", rowid=document, body=folded_words)


def _update(db: Database, documents: list[int]) -> None:
    rows = list(_rows(db, json.dumps(with_stack_parents(db, documents))))
    db.run_many("REPLACE INTO words (rowid, name, about, folder) VALUES (?, ?, ?, ?)", rows)


def _rows(db: Database, documents: str) -> Iterator[tuple[int, str, str, str]]:
    names, folders, annotated = defaultdict(list), defaultdict(list), defaultdict(list)
    for document, path, folder in db.run(
        f"SELECT document, path, folded_folder FROM locations WHERE document IN {JSON_LIST} ORDER BY present DESC, id",
        documents,
    ):
        names[document].append(file_name(path))
        folders[document].append(folder)
    for parent, path in db.run(
        "SELECT d.stack_parent, l.path FROM documents d CROSS JOIN locations l ON l.document = d.n "
        f"WHERE d.stack_parent IN {JSON_LIST} ORDER BY d.n, l.present DESC, l.id",
        documents,
    ):
        names[parent].append(file_name(path))
    for document, value in db.run(
        "SELECT a.document, coalesce(t.path, a.value) FROM annotations a LEFT JOIN terms t ON t.id = a.term "
        f"WHERE a.document IN {JSON_LIST} AND NOT a.removed AND (a.term NOT NULL OR a.kind = 'comment') ORDER BY a.id",
        documents,
    ):
        annotated[document].append(value)
    recognised = defaultdict(list)  # which only the owner may search, like the folders
    for document, name in db.run(
        f"SELECT f.document, t.path FROM faces f JOIN terms t ON t.id = f.term WHERE f.document IN {JSON_LIST}",
        documents,
    ):
        recognised[document].append(name)
    for document, merged in db.run(
        f"SELECT document, merged FROM descriptions WHERE document IN {JSON_LIST}", documents
    ):
        metadata = Metadata.from_json(merged)
        about = [metadata.title, metadata.caption, metadata.album, metadata.album_artist]
        about += [*metadata.artist, *metadata.creator, *metadata.genre, *annotated[document]]
        titles = [posixpath.splitext(name)[0] for name in names[document]]
        levels = [level for folder in folders[document] for level in folder.split("/")]
        yield (
            document,
            _searchable(*names[document], *_respelled(titles)),
            _searchable(*about, *_respelled(about)),
            _searchable(*folders[document], *_respelled(levels), *sorted(recognised[document])),
        )


def _respelled(texts: Iterable[str | None]) -> list[str]:
    """Those that have punctuation inside a word, without it."""
    return [bare for text in texts if text and (bare := unpunctuated(text)) != fold(text)]


def _searchable(*texts: str | None) -> str:
    return _BETWEEN_FIELDS.join(" ".join(words(text)) for text in texts if text)


DERIVATION = Derivation(
    "words",
    (
        Input("locations", "path folded_folder"),
        Input("descriptions", "merged"),
        Input("documents", "stack_parent", "VALUES ({row}.n), ({row}.stack_parent)", updates_only=True),
        Input("annotations", "term removed"),
        Input("faces", "term", when="{row}.term NOT NULL"),
        READ_AGAIN,
    ),
    _update,
)
