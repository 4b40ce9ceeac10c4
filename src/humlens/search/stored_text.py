"""Words and phrases in the text that a user may read. Nothing is ranked by BM25, which would leak."""

from collections.abc import Sequence

from humlens.catalogue.rights import Right
from humlens.search.scope import Scope, Sql, joined
from humlens.search.written import written_match
from humlens.text import unpunctuated, words

_COLUMNS = (
    ("words", "name", Right.KNOW),
    ("words", "about", Right.METADATA),
    ("words", "folder", Right.OWN),
    ("texts", "body", Right.CONTENT),
    ("written", "body", Right.CONTENT),
)
"""Each column of a full-text table, with the right that it takes to search it."""


def _pattern(column: str, term: str) -> str:
    phrases = dict.fromkeys(f'"{" ".join(words(spelling))}"' for spelling in (term, unpunctuated(term)))
    return f"{column}: ({' OR '.join(phrases)})"


def text_match(scope: Scope, term: str) -> Sql:
    """The condition that a document's text has a word or a phrase, or that it is written in its picture."""
    return joined("OR", (typed_match(scope, term), written_match(scope, term)))


def typed_match(scope: Scope, term: str) -> Sql:
    """The same, without what was read in pictures."""
    return joined(
        "OR",
        (
            Sql(
                f"(d.n IN (SELECT rowid FROM {table} WHERE {table} MATCH ?) AND {scope.may(right)})",
                (_pattern(column, term),),
            )
            for table, column, right in _COLUMNS
            if table != "written"
        ),
    )


def is_written(scope: Scope, terms: Sequence[str]) -> bool:
    """Whether any document has all of some terms. Unlike a search, this reads no more rows than it must."""
    longest, *others = sorted(terms, key=len, reverse=True)
    if others and not all(is_written(scope, [term]) for term in (longest, *others)):
        return False
    rest = joined("AND", (text_match(scope, term) for term in others))
    return any(
        scope.select(
            "1",
            tables=f"{table} CROSS JOIN documents d ON d.n = {table}.rowid",
            where=f"{table} MATCH ? AND {rest.text}",
            then="LIMIT 1",
            values=(_pattern(column, longest), *rest.values),
            right=right,
        ).value()
        for table, column, right in _COLUMNS
    )


def is_title(scope: Scope, text: str) -> bool:
    """Whether a text is the whole title of a document or of a music album, apart from an addition in parentheses."""
    rows = scope.select(
        "DISTINCT d.folded_title, d.folded_album",
        tables="words CROSS JOIN documents d ON d.n = words.rowid",
        where="words MATCH ?",
        values=[_pattern("about", text)],
        right=Right.METADATA,
    )
    wanted = words(unpunctuated(text))
    titles = (spelling for row in rows for title in row if title for spelling in (title, title.partition(" (")[0]))
    return any(words(unpunctuated(title)) == wanted for title in titles)
