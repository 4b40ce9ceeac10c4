"""The query language: its grammar and its tree. It knows nothing of fields' meanings or of SQL.

query := all ("or" all)*        all := one+        one := "^" one | "(" query ")" | field ":" text | text
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from humlens import limits
from humlens.errors import UsageError
from humlens.text import readable, suggestion, words


@dataclass(frozen=True)
class Words:
    """All the bare words and quoted phrases of one conjunction. The model reads them as one sentence."""

    terms: tuple[str, ...]


@dataclass(frozen=True)
class Filter:
    field: str
    value: str


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


Node = Words | Filter | Not | And | Or

# Phones and word processors type curly quotes. Inside straight ones, a doubled quote stands for one.
_TOKEN = re.compile(
    r'(?P<sign>[()^])|(?:(?P<field>[A-Za-z]+):)?(?:"(?P<straight>(?:[^"]|"")*)"|[“„«](?P<curly>[^“”»"]*)[“”»"]'
    r'|(?P<open>["“„«])|(?P<bare>[^\s()]+))'
)


def parse(text: str, fields: Collection[str]) -> Node:
    """The tree of a query. An empty one is an `And` of nothing, which everything matches."""
    if len(text) > limits.QUERY_CHARACTERS:
        raise UsageError(f"A query may have at most {limits.QUERY_CHARACTERS:,} characters.")
    tokens = list(_tokens(readable(text), fields))
    if sum(not isinstance(token, str) for token in tokens) > limits.QUERY_TERMS:
        raise UsageError(f"A query may have at most {limits.QUERY_TERMS} terms.")
    if not tokens:
        return And(())
    tokens.reverse()
    node = _any(tokens, 0)
    if tokens:
        raise UsageError("The query has a ')' without a '('.")
    return node


def quoted(value: str) -> str:
    """Any text as one value in a query."""
    return '"{}"'.format(value.replace('"', '""'))


def term(field: str, value: str) -> str:
    """A filter as people would type it: quoted only if need be."""
    plain = re.fullmatch(r'[^\s()"“„«^]+', readable(value))
    return f"{field}:{value if plain else quoted(value)}"


def with_values(text: str, new_value: Callable[[Filter], str | None]) -> str:
    """A query in which some filters have another value. All else stays as it was typed."""

    def rewritten(found: re.Match[str]) -> str:
        value = found["bare"] or found["curly"] or (found["straight"] or "").replace('""', '"')
        new = new_value(Filter(found["field"].lower(), value)) if found["field"] and value else None
        return found[0] if new is None else term(found["field"], new)

    return _TOKEN.sub(rewritten, text)


def leaves(node: Node) -> Iterator[Words | Filter]:
    if isinstance(node, Words | Filter):
        yield node
    else:
        for part in (node.part,) if isinstance(node, Not) else node.parts:
            yield from leaves(part)


def conjuncts(node: Node) -> list[Node]:
    """The parts of a query that must all hold."""
    return [inner for part in node.parts for inner in conjuncts(part)] if isinstance(node, And) else [node]


def _tokens(text: str, fields: Collection[str]) -> Iterator[Node | str]:
    for found in _TOKEN.finditer(text):
        field, bare = (found["field"] or "").lower(), found["bare"] or ""
        value = bare or found["curly"] or (found["straight"] or "").replace('""', '"')
        if found["open"]:
            raise UsageError("The query has a quotation mark that is never closed.")
        if found["sign"]:
            yield found["sign"]
        elif field and field not in fields:
            raise UsageError(f"There is no field '{field}'. {suggestion(field, fields)} To search for text, quote it.")
        elif (field and not value.strip()) or (bare.endswith(":") and not field and bare[:-1].lower() in fields):
            raise UsageError(f"'{field or bare[:-1]}:' needs a value right after the colon, without a space.")
        elif field:
            yield Filter(field, value)
        elif bare.lower() == "or":
            yield "or"
        else:
            yield Words((value,))


def _any(tokens: list[Node | str], depth: int) -> Node:
    parts = [_all(tokens, depth)]
    while tokens and tokens[-1] == "or":
        tokens.pop()
        parts.append(_all(tokens, depth))
    return parts[0] if len(parts) == 1 else Or(tuple(parts))


def _all(tokens: list[Node | str], depth: int) -> Node:
    parts = []
    while tokens and tokens[-1] not in ("or", ")"):
        parts.append(_one(tokens, depth))
    if not parts:
        raise UsageError("The query lacks a term beside an 'or' or a parenthesis. To search for these, quote them.")
    terms = [term for part in parts if isinstance(part, Words) for term in part.terms]
    others = [part for part in parts if not isinstance(part, Words)]
    # "and" between filters says what a space says, and a stray dash between words says nothing.
    while terms and len(parts) > 1 and "and" in (terms[0].lower(), terms[-1].lower()):
        terms.pop(0 if terms[0].lower() == "and" else -1)
    terms = [term for term in terms if words(term)] or terms
    parts = [Words(tuple(terms)), *others] if terms else [*others]
    return parts[0] if len(parts) == 1 else And(tuple(parts))


def _one(tokens: list[Node | str], depth: int) -> Node:
    if depth > limits.QUERY_DEPTH:
        raise UsageError(f"A query may nest at most {limits.QUERY_DEPTH} levels deep.")
    token = tokens.pop() if tokens else ")"
    if not isinstance(token, str):
        return token
    if token == "^":
        return Not(_one(tokens, depth + 1))
    if token != "(":
        raise UsageError("The query has a '^' with nothing after it.")
    node = _any(tokens, depth + 1)
    if not tokens:
        raise UsageError("The query has a '(' that is never closed.")
    tokens.pop()
    return node
