"""Reading and writing RDF. Nothing that a file points to is ever fetched."""

import hashlib
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any

import pyoxigraph as ox

from humlens.errors import UsageError
from humlens.ontology.terms import PREFIXES, Triple, literal

FORMATS = {"turtle": ox.RdfFormat.TURTLE, "jsonld": ox.RdfFormat.JSON_LD, "rdfxml": ox.RdfFormat.RDF_XML}
TERM = (
    r'<[^<>\s]*>|"(?:[^"\\]|\\.)*"(?:\^\^(?:<[^<>\s]*>|\w+:\w+)|@[\w-]+)?'
    r"|[+-]?\d+(?:\.\d+)?|true|false|\w+:[\w%]+(?:-\w+)*"
)
"""One term of Turtle, as a regular expression."""

IMPORTED = "urn:humlens:imported/"
"""What a relative IRI is relative to."""

_CHUNK = 50_000
_DECLARED = " ".join(f"@prefix {prefix}: <{base}>." for prefix, base in PREFIXES.items())


class _Lines(io.BytesIO):
    """Hands the parser a line at a time, so that `line` is where its latest triple ends."""

    line = 0
    _ended = True

    def read(self, size: int | None = -1) -> bytes:
        data = self.readline(size)
        self.line += bool(data) and self._ended
        self._ended = data.endswith(b"\n")
        return data


def _term(term: Any) -> str:
    if isinstance(term, ox.Literal):
        return f"{literal(term.value)}@{term.language}" if term.language else literal(term.value, str(term.datatype))
    if isinstance(term, ox.Triple):
        raise UsageError("Triples about triples are not supported.")
    return str(term)


def parse(
    data: bytes, format: str = "turtle", *, skip: Callable[[str], object] = lambda subject: False
) -> dict[Triple, int]:
    """Each triple with its line. Turtle may use the usual prefixes without declaring them.

    Subjects to `skip` take no memory.
    """
    lines = _Lines((_DECLARED.encode() if format == "turtle" else b"") + data.removeprefix(b"\xef\xbb\xbf"))
    triples: dict[Triple, int] = {}
    try:
        for quad in ox.parse(lines, FORMATS[format], base_iri=IMPORTED):
            if not skip(subject := _term(quad.subject)):
                triples.setdefault((subject, str(quad.predicate), _term(quad.object)), lines.line)
    except (SyntaxError, ValueError) as error:
        reason = re.sub(r"^Parser error .*?: ", "", getattr(error, "msg", str(error)))
        if "remote" in reason.lower() or "LoadDocument" in reason:
            reason = "a context that lies elsewhere is never fetched; put it in the file"
        raise UsageError(f"line {getattr(error, 'lineno', None) or lines.line}: {reason}") from None
    return triples


def parse_term(text: str) -> str:
    try:
        ((_, _, term),) = parse(f"<a> <b> {text} .".encode(errors="replace"))
    except ValueError:
        raise UsageError(
            f"'{text[:100]}' is not a term. Write hl:Dog, <http://example.org/a>, \"text\" or 3."
        ) from None
    return term


def quads(triples: Iterable[Triple]) -> Iterable[ox.Quad]:
    text = "".join([f"{s} {p} {o} .\n" for s, p, o in triples])
    return ox.parse(text, ox.RdfFormat.N_TRIPLES, lenient=True)


def write(triples: Iterable[Triple], format: str, file: IO[bytes]) -> None:
    """Without holding all in memory. Among nearby triples, those of one subject stand together."""

    def grouped() -> Iterator[ox.Quad]:
        waiting = iter(triples)
        while chunk := list(islice(waiting, _CHUNK)):
            subjects: dict[str, dict[Triple, None]] = defaultdict(dict)
            for triple in chunk:
                subjects[triple[0]][triple] = None
            yield from quads(triple for about in subjects.values() for triple in about)

    ox.serialize(grouped(), file, FORMATS[format], prefixes=PREFIXES)


def serialise(triples: Iterable[Triple], format: str) -> str:
    write(triples, format, memory := io.BytesIO())
    return memory.getvalue().decode()


def stable_blanks(triples: Iterable[Triple]) -> dict[str, str]:
    """A name for each blank node that depends only on what is said of it, so that reading twice adds nothing."""
    touching: dict[str, list[Triple]] = defaultdict(list)
    for triple in triples:
        for node in {term for term in triple if term.startswith("_:")}:
            touching[node].append(triple)
    names: dict[str, str] = {}
    for start in touching:
        if start in names:
            continue
        colours, connected = {start: ""}, [start]
        for node in connected:
            new = {term: "" for triple in touching[node] for term in triple if term in touching and term not in colours}
            colours |= new
            connected += new
        kinds = 0
        while kinds < (kinds := len(set(colours.values()))):
            colours = {
                node: _digest(
                    [("" if s == node else colours.get(s, s), p, colours.get(o, o)) for s, p, o in touching[node]]
                )
                for node in connected
            }
        whole = _digest(colours.values())
        names |= {node: f"_:b{_digest([whole + colour])}" for node, colour in colours.items()}
    return names


def _digest(items: Iterable[Any]) -> str:
    return hashlib.sha256(repr(sorted(items)).encode()).hexdigest()[:24]
