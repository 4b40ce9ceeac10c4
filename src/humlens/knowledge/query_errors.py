"""Saying where a SPARQL query is wrong, and what is likely to be the cause.

The parser only names the last thing that it tried. So small repairs are tried near that place, and the first that makes
the query right is offered.
"""

import difflib
import re
from collections.abc import Callable, Iterator

from humlens.ontology.terms import PREFIXES

Token = re.Match[str]

_KEYWORDS = [
    "SELECT",
    "ASK",
    "CONSTRUCT",
    "DESCRIBE",
    "WHERE",
    "PREFIX",
    "DISTINCT",
    "OPTIONAL",
    "FILTER",
    "UNION",
    "MINUS",
    "BIND",
    "VALUES",
    "GROUP",
    "ORDER",
    "BY",
    "HAVING",
    "LIMIT",
    "OFFSET",
    "COUNT",
    "DESC",
    "ASC",
    "EXISTS",
]
_TOKENS_BACK = 12
_LONGEST_TRIED = 10_000
_CLOSERS = {"{": "}", "(": ")", "[": "]"}


def explained(query: str, tokens: list[Token], error_in: Callable[[str], str | None]) -> str:
    """`error_in` gives the parser's message for a query, or None if it is right."""
    error = error_in(query) or ""
    found = re.match(r"error at (\d+):(\d+)", error)
    lines = query.splitlines(keepends=True)
    stop = sum(map(len, lines[: int(found[1]) - 1])) + int(found[2]) - 1 if found else len(query)
    repairs = _repairs(query, tokens, stop) if len(query) <= _LONGEST_TRIED else iter(())
    working = ((offset, cause) for offset, cause, repaired in repairs if not error_in(repaired))
    offset, cause = _plain_fault(tokens) or next(working, None) or (stop, _unexpected(tokens, stop))
    line, column = query.count("\n", 0, offset) + 1, offset - query.rfind("\n", 0, offset)
    return f"The query is not SPARQL, at line {line}, column {column}: {cause}."


def _plain_fault(tokens: list[Token]) -> tuple[int, str] | None:
    declared = {*PREFIXES, "_"}
    opened: list[Token] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        text, prefix = token[0], token[0].partition(":")[0]
        if token.lastgroup == "name" and before and before[0].lower() == "prefix":
            declared.add(prefix)
        elif token.lastgroup == "name" and prefix not in declared:
            near = difflib.get_close_matches(prefix, declared, n=1, cutoff=0.5)
            return token.start(), f"the prefix {prefix[:40]}: is not declared" + "".join(f". Try {n}:" for n in near)
        elif text in "\"'“”‘’":
            return token.start(), "a quotation mark is never closed, or is a curly one"
        elif text in _CLOSERS:
            opened.append(token)
        elif text in _CLOSERS.values() and (not opened or _CLOSERS[opened[-1][0]] != text):
            return (opened[-1].start(), f"this {opened[-1][0]} is never closed") if opened else _stray(token)
        elif text in _CLOSERS.values():
            opened.pop()
    return (opened[-1].start(), f"this {opened[-1][0]} is never closed") if opened else None


def _stray(token: Token) -> tuple[int, str]:
    return token.start(), f"this {token[0]} closes nothing"


def _repairs(query: str, tokens: list[Token], stop: int) -> Iterator[tuple[int, str, str]]:
    """Each as the place of the fault, its cause, and the query without it."""
    near = [token for token in tokens if token.start() <= stop][-_TOKENS_BACK:]
    for token in near:
        before, text, after = query[: token.start()], token[0], query[token.end() :]
        yield token.end(), f"a full stop is probably missing after {text[:60]}", f"{before}{text} . {after}"
    for token in near:
        before, text, after = query[: token.start()], token[0], query[token.end() :]
        yield token.end(), f"a semicolon is probably missing after {text[:60]}", f"{before}{text} ; {after}"
        if token.lastgroup == "word":
            for keyword in difflib.get_close_matches(text.upper(), _KEYWORDS, n=1):
                yield token.start(), f"{text[:60]} should probably be {keyword}", before + keyword + after
            yield token.start(), f"{text[:60]} needs a ?, a prefix or quotation marks", f"{before}?{text}{after}"
        elif token.lastgroup == "sign":
            yield token.start(), f"this {text} is probably one too many", before + after


def _unexpected(tokens: list[Token], stop: int) -> str:
    there = next((token for token in tokens if token.end() > stop), None)
    return f"something is missing or wrong before {there[0][:60]}" if there else "it ends too early"
