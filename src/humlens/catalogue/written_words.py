"""The indexes of the words that are written in pictures."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing

from humlens.catalogue.database import Database


def replace(db: Database, document: int, sort: str, body: str, unclear: str) -> None:
    db.run("DELETE FROM written WHERE rowid = ?", document)
    db.run("DELETE FROM written_unclearly WHERE rowid = ?", document)
    if sort or body:
        db.insert("written", rowid=document, sort=sort, body=body)
    if unclear:
        db.insert("written_unclearly", rowid=document, body=f" {unclear} ")


def of_one_stem(candidates: Sequence[str], wanted: Sequence[str]) -> list[set[int]]:
    """For each wanted word, the positions of the candidates that the index takes for it: `boats` for `boat`."""
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute("CREATE VIRTUAL TABLE t USING fts5 (word, tokenize = 'porter ascii')")
        scratch.executemany("INSERT INTO t (rowid, word) VALUES (?, ?)", enumerate(candidates))
        return [{row for (row,) in scratch.execute("SELECT rowid FROM t(?)", [f'"{word}"'])} for word in wanted]
