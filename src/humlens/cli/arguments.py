"""Reading a verb's words as they were meant, after the shell has split them and expanded its patterns."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

import click

from humlens.cli.query_words import say_how_read
from humlens.errors import NotFoundError, UsageError
from humlens.media.formats import format_of
from humlens.ontology.annotations import KINDS
from humlens.text import fold

if TYPE_CHECKING:
    from humlens.library import Library

each_option = click.option("--each", is_flag=True, help="Take every word as a value of its own.")
query_option = click.option(
    "--query", metavar="QUERY", help="In place of DOC: all the confident hits of a query, as one change."
)

_SENTENCES = ("comment", "terms")
_ONE_WORD_EACH = ("tag", "language", "rejection", "thumbnail", "rating", "year", "track")


def selection(library: "Library", documents: Sequence[str], query: str | None) -> list[str]:
    """The documents that were named, or the hits of `--query`."""
    if query is None:
        return list(documents)
    if documents:
        raise UsageError("Name documents or give --query, not both.")
    if not query.strip():
        raise UsageError("The query is empty. To mean every photo, write kind:photo.")
    say_how_read(library.reading(query))
    if not (found := library.matches(query)):
        raise NotFoundError("The query has no confident hits, so nothing was changed.")
    return found


def split_documents(library: "Library", words: Sequence[str], query: str | None = None) -> tuple[list[str], list[str]]:
    """The leading words that name documents, and the rest. Without a query, the first word is always a document."""
    if query is not None:
        return selection(library, (), query), list(words)
    if not words:
        raise UsageError("Name a document, or give --query.")
    count = 1
    while count < len(words) and is_document(library, words[count]):
        count += 1
    return list(words[:count]), list(words[count:])


def split_tags(library: "Library", words: Sequence[str], query: str | None) -> tuple[list[str], list[str]]:
    """Documents, and then at least one tag."""
    documents, tags = split_documents(library, words, query)
    if not tags:
        raise UsageError("Put at least one tag after the documents.")
    for tag in tags:
        _refuse_file(library, tag)
    if len(tags) > 1 and os.path.isdir(tags[0]) and _are_neighbours(tags[0], documents[-1]):
        raise UsageError(
            f"'{tags[0]}' is a folder. Leave it out, or if it is meant as a tag, put it after another tag."
        )
    return documents, tags


def _are_neighbours(one: str, other: str) -> bool:
    return PurePath(one).parent == PurePath(other).parent


def split_annotation(
    library: "Library", words: Sequence[str], query: str | None
) -> tuple[list[str], str | None, list[str]]:
    """Documents, a kind if there is one, and the words after it. A lone value may well be the name of a file."""
    documents, rest = split_documents(library, words, query)
    for word in rest if len(rest) > 2 else rest[:1]:
        _refuse_file(library, word)
    return documents, rest[0] if rest else None, rest[1:]


def is_document(library: "Library", word: str) -> bool:
    try:
        library.show(word)
    except NotFoundError:
        return False
    return True


def _refuse_file(library: "Library", word: str) -> None:
    """A pattern such as *.jpg also brings files that the library does not hold. Their names are no values."""
    if is_document(library, word):
        raise UsageError(f"'{word}' is a document. Name all the documents first. Nothing was changed.")
    is_other_file = bool(os.path.splitext(word)[1]) and os.path.isfile(word)
    if format_of(word) or is_other_file:
        raise NotFoundError(
            f"'{word}' is no document of the library. Scan first, or leave it out. Nothing was changed."
        )


def values_meant(library: "Library", kind: str, words: Sequence[str], *, each: bool) -> list[str]:
    """The values in some words: one text that was typed without quotes, or several names."""
    if kind == "zone":
        return [" ".join(words)]
    if each or len(words) < 2 or kind not in KINDS or kind in _ONE_WORD_EACH:
        return list(words)
    joined = " ".join(words)
    if KINDS[kind].single:
        return [joined]
    if all(" " in word for word in words):
        return list(words)
    if kind in _SENTENCES:
        return [joined]
    known = _known_names(library, kind)
    if fold(joined) in known:
        return [joined]
    if any(" " in word for word in words) or all(fold(word) in known for word in words):
        return list(words)
    raise UsageError(
        f"Is that one {kind} or {len(words)}? For one, quote it: {shlex.quote(joined)}. For {len(words)}, pass --each."
    )


def _known_names(library: "Library", kind: str) -> set[str]:
    field = "who" if KINDS[kind].context == "who" else "tag" if kind == "thing" else kind
    offers = library.complete(f"{field}:", limit=1_000_000)
    return {fold(offer.value) for offer in offers if offer.value}


def listed(values: Sequence[str]) -> str:
    return ", ".join(f"'{value}'" for value in values)


def without_commas(tags: Sequence[str]) -> list[str]:
    """`beach, sunset` is two tags, quoted or not. A comma without a space after it, as in `1,000`, stays."""
    return [part for tag in tags for part in re.split(r",(?:\s+|$)", tag) if part.strip()] or list(tags)
