"""The query language: its grammar and its tree. It knows nothing of fields' meanings or of SQL.

query := all ("or" all)*        all := one+        one := "^" one | "(" query ")" | field ":" text | text

A minus right before a term is a "^". Punctuation that makes no sense where it stands is passed over.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from humlens import limits
from humlens.errors import UsageError
from humlens.text import readable, suggestion, words

STORED_TEXT = "stored text"
ANY_TEXT = "any text"
"""Fields that nobody types: for a phrase in the stored text, and for one that may also be written in a picture."""

_NEGATIONS = ("not", "without", "except", "excluding")


@dataclass(frozen=True)
class Typed:
    """A bare word or a quoted phrase, with its place in the query and the minus or "^" that it may begin with."""

    text: str
    start: int
    end: int
    quoted: bool = False
    sign: str = ""

    def is_one_of(self, keywords: Collection[str]) -> bool:
        return not self.quoted and not self.sign and self.text.lower() in keywords


@dataclass(frozen=True)
class Words:
    """`terms` are matched against stored text, and `sentence` against pictures. Without terms, only pictures count.

    What `is_subject` has to be what a picture is of, and not something in its background.
    The parser gives all the words of a conjunction as they were `typed`, and leaves their meaning to `reading`.
    """

    terms: tuple[str, ...]
    phrase: str = ""
    typed: tuple[Typed, ...] = ()
    is_subject: bool = False

    @property
    def sentence(self) -> str:
        """The terms with the filler between them, as in "dog on the beach"."""
        return self.phrase or " ".join(self.terms)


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
_Token = Filter | Typed | str

# Phones and word processors type curly quotes. Inside straight ones, a doubled quote stands for one.
_TOKEN = re.compile(
    r'(?P<minus>(?<![^\s(])[-^−–‐‑](?=[^\W_]|["“„«(]))?'
    r'(?:(?P<sign>[()^])|(?:(?P<field>[A-Za-z]+):)?(?:"(?P<straight>(?:[^"]|"")*)"|[“„«"](?P<curly>[^“”»"]*)[“”»"]'
    r'|(?P<open>["“„«])|(?P<bare>[^\s()]+)))'
)


def parse(text: str, fields: Collection[str]) -> Node:
    """The tree of a query. An empty one is an `And` of nothing, which everything matches."""
    if len(text) > limits.QUERY_CHARACTERS:
        raise UsageError(f"A query may have at most {limits.QUERY_CHARACTERS:,} characters.")
    tokens = _tokens(readable(text), fields)
    if sum(not isinstance(token, str) and not _is_or(token) for token in tokens) > limits.QUERY_TERMS:
        raise UsageError(f"A query may have at most {limits.QUERY_TERMS} terms.")
    if not text.strip():
        return And(())
    tokens.reverse()
    return _any(tokens, 0) or Filter(STORED_TEXT, readable(text))  # mere punctuation does not mean everything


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
        return found[0] if new is None else (found["minus"] or "") + term(found["field"], new)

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


def all_of(nodes: Iterable[Node]) -> Node:
    parts = tuple(dict.fromkeys(part for node in nodes for part in conjuncts(node)))
    return parts[0] if len(parts) == 1 else And(parts)


def any_of(nodes: Iterable[Node]) -> Node:
    """Of no nodes, an `Or` that nothing matches."""
    parts = tuple(dict.fromkeys(part for node in nodes for part in (node.parts if isinstance(node, Or) else [node])))
    return parts[0] if len(parts) == 1 else Or(parts)


def _tokens(text: str, fields: Collection[str]) -> list[_Token]:
    """A quotation mark that is never closed and a parenthesis that was never opened are left out."""
    tokens: list[_Token] = []
    depth = 0
    for found in _TOKEN.finditer(text):
        if found["sign"] == ")" and not depth:
            continue
        depth += {"(": 1, ")": -1}.get(found["sign"], 0)
        last = tokens[-1] if tokens else None
        if not (token := _token(found, fields, follows_a_word=isinstance(last, Typed))):
            continue
        if isinstance(token, Filter) or token == "(":
            if isinstance(last, Typed) and last.is_one_of(_NEGATIONS):
                tokens[-1] = "^"
            elif found["minus"]:
                tokens.append("^")
        tokens.append(token)
    return tokens


def _token(found: re.Match[str], fields: Collection[str], *, follows_a_word: bool) -> _Token | None:
    field, bare = (found["field"] or "").lower(), found["bare"] or ""
    value = bare or found["curly"] or (found["straight"] or "").replace('""', '"')
    sign = found["minus"] or ""
    if found["sign"]:
        return found["sign"]
    if field and field not in fields:
        if not bare or re.match(r"(?![DPO]$)[^\W_]", bare):
            raise UsageError(f"There is no field '{field}'. {suggestion(field, fields)} To search for text, quote it.")
        return Typed(found[0][len(sign) :], *found.span(), sign=sign)  # an address or a smiley
    if field and found["open"]:
        raise UsageError(f"The value of '{field}:' has a quotation mark that is never closed.")
    is_cut_short = bare.endswith(":") and not field and bare[:-1].lower() in fields and not follows_a_word
    if (field and not value.strip()) or is_cut_short:
        raise UsageError(f"'{field or bare[:-1]}:' needs a value right after the colon, without a space.")
    if field:
        return Filter(field, value)
    return None if found["open"] else Typed(value, *found.span(), quoted=not bare, sign=sign)


def _is_or(token: _Token) -> bool:
    return isinstance(token, Typed) and token.is_one_of(["or"])


def _any(tokens: list[_Token], depth: int) -> Node | None:
    """Among nothing but words, "or" belongs to the sentence, whose reader knows how far it reaches."""
    count = len(list(takewhile(lambda token: isinstance(token, Typed), reversed(tokens))))
    if count and tokens[-count - 1 : -count] in ([], [")"]):
        return _sentence([piece for _ in range(count) if isinstance(piece := tokens.pop(), Typed)])
    parts = [_all(tokens, depth)]
    while tokens and _is_or(tokens[-1]):
        tokens.pop()
        parts.append(_all(tokens, depth))
    found = tuple(filter(None, parts))
    return Or(found) if len(found) > 1 else next(iter(found), None)


def _all(tokens: list[_Token], depth: int) -> Node | None:
    pieces, others = [], []
    while tokens and tokens[-1] != ")" and not _is_or(tokens[-1]):
        if isinstance(piece := tokens[-1], Typed):
            pieces.append(piece)
            tokens.pop()
        else:
            others.append(_one(tokens, depth))
    parts = tuple(filter(None, [_sentence(pieces), *others]))
    return And(parts) if len(parts) > 1 else next(iter(parts), None)


def _sentence(pieces: list[Typed]) -> Words | None:
    terms = tuple(piece.text for piece in pieces if words(piece.text) and not _is_or(piece))
    return Words(terms, typed=tuple(pieces)) if terms else None


def _one(tokens: list[_Token], depth: int) -> Node | None:
    """The end of the query closes every parenthesis."""
    if depth > limits.QUERY_DEPTH:
        raise UsageError(f"A query may nest at most {limits.QUERY_DEPTH} levels deep.")
    if not tokens or tokens[-1] == ")" or _is_or(tokens[-1]):
        return None
    token = tokens.pop()
    if not isinstance(token, str):
        return _sentence([token]) if isinstance(token, Typed) else token
    if token == "^":
        part = _one(tokens, depth + 1)
        return Not(part) if part else None
    node = _any(tokens, depth + 1)
    del tokens[-1:]
    return node
