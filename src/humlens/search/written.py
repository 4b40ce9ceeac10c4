"""Words and phrases that are written in pictures: which pictures hold them, and where."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from humlens.analysers.writing import ANALYSER, StoredLine, unpack
from humlens.catalogue import features
from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.rights import Right
from humlens.catalogue.written_words import of_one_stem
from humlens.search import misreadings
from humlens.search.scope import Scope, Sql
from humlens.text import words

_INDEXED = "d.n IN (SELECT rowid FROM written WHERE written MATCH ?)"


class Place(NamedTuple):
    """A stretch of a line, in fractions of its length."""

    line: int
    start: float
    stop: float


def written_match(scope: Scope, term: str) -> Sql:
    """The pictures that hold a word or phrase, among those whose content the user may see."""
    wanted = words(term)
    spellings = " OR ".join(dict.fromkeys(f'"{between.join(wanted)}"' for between in (" ", "")))
    misread = scope.db.cached(("misread", scope.user, *wanted), lambda: _misread(scope, wanted), annotations=False)
    exact = Sql(_INDEXED, (f"body: ({spellings})",))
    found = Sql(f"({exact.text} OR d.n IN {JSON_LIST})", (*exact.values, json.dumps(misread))) if misread else exact
    return Sql(f"({found.text} AND {scope.may(Right.CONTENT)})", found.values)


def of_sort(sort: str) -> Sql:
    """The pictures that look like a `screenshot` or a `document`. Ask it only about content that the user may see."""
    return Sql(_INDEXED, (f"sort: {sort}",))


def lines_of(scope: Scope, document: int) -> list[StoredLine]:
    return unpack(features.load(scope.db, document, ANALYSER.name, ANALYSER.version))[0]


def holds_all(scope: Scope, document: int, terms: Sequence[str]) -> bool:
    lines = lines_of(scope, document)
    return bool(lines and terms) and all(places(lines, term) for term in terms)


def _misread(scope: Scope, wanted: list[str]) -> list[int]:
    """Those in which the words were run together or misread. The index cannot tell whether such words are in order."""
    found = _unclearly(scope, "".join(wanted))
    if len(wanted) > 1:
        unclear = [_unclearly(scope, word) for word in wanted]
        candidates = set().union(*unclear) - found
        for word, holding in zip(wanted, unclear, strict=True):
            if candidates:
                exact = scope.select("d.n", where=_INDEXED, values=[f'body: "{word}"'], right=Right.CONTENT)
                candidates &= holding | set(exact.column())
        found |= {document for document in candidates if places(lines_of(scope, document), " ".join(wanted))}
    return sorted(found)


def _unclearly(scope: Scope, word: str) -> set[int]:
    if not (pattern := misreadings.pattern(word)):
        return set()
    rows = scope.select(
        "d.n, w.body",
        tables="written_unclearly(?) w CROSS JOIN documents d ON d.n = w.rowid",
        values=[" OR ".join(f'"{piece}"' for piece in misreadings.pieces(word))],
        right=Right.CONTENT,
    )
    return {document for document, body in rows if pattern.search(body)}


def places(lines: Sequence[StoredLine], term: str) -> list[Place]:
    """Where some lines hold a word, or the words of a phrase, as `written_match` finds them."""
    wanted = words(term)
    if not wanted:
        return []
    clear = [(number, *word) for number, line in enumerate(lines) for word in (*line.words, *line.others)]
    spellings = [*wanted, "".join(wanted)]
    *of_each, as_one = (
        {*(Place(clear[at][0], *clear[at][2:]) for at in exact), *_unclear_places(lines, word)}
        for word, exact in zip(spellings, of_one_stem([word for _, word, _, _ in clear], spellings), strict=True)
    )
    phrases = [[place] for place in of_each[0]]
    for later in of_each[1:]:
        phrases = [[*phrase, place] for phrase in phrases for place in later if _follows(lines, phrase[-1], place)]
    return sorted(as_one.union(*phrases))


def _unclear_places(lines: Sequence[StoredLine], word: str) -> Iterator[Place]:
    pattern = misreadings.pattern(word)
    for number, line in enumerate(lines):
        for text, start, stop in line.unclear:
            for found in pattern.finditer(text) if pattern else ():
                yield Place(number, *(round(start + (stop - start) * at / len(text), 3) for at in found.span()))


def _follows(lines: Sequence[StoredLine], first: Place, second: Place) -> bool:
    """Whether no word stands between two places."""
    if (second.line, second.start) <= (first.line, first.start) or second.line > first.line + 1:
        return False
    return not any(
        (number, start) >= (first.line, first.stop) and (number, stop) <= (second.line, second.start)
        for number in {first.line, second.line}
        for _, start, stop in lines[number].words
    )
