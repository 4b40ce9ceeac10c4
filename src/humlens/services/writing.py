"""The lines that the deep pass has read in a photo, with what a query matches in them."""

from collections.abc import Iterable, Iterator

from humlens.model.inside import WrittenLine
from humlens.search import written
from humlens.search.filters import plan
from humlens.search.query import ANY_TEXT, Filter, Node, Not, Words
from humlens.session import Session


def lines(session: Session, number: int, query: str) -> list[WrittenLine]:
    scope = session.scope()
    stored = written.lines_of(scope, number)
    terms = {term for part in plan(scope, query).parts for term in _wanted(part)} if query else ()
    places = sorted({place for term in terms if stored for place in written.places(stored, term)})
    return [
        WrittenLine(
            text=line.text,
            outline=line.outline,
            matches=_merged(place for place in places if place.line == index),
        )
        for index, line in enumerate(stored)
    ]


def _merged(places: Iterable[written.Place]) -> list[list[float]]:
    """Of places in order, those that overlap become one."""
    merged: list[list[float]] = []
    for _, start, stop in places:
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], stop)
        else:
            merged.append([start, stop])
    return merged


def _wanted(node: Node) -> Iterator[str]:
    if isinstance(node, Words):
        yield from node.terms
    elif isinstance(node, Filter):
        if node.field in ("text", ANY_TEXT):
            yield node.value
    elif not isinstance(node, Not):
        for part in node.parts:
            yield from _wanted(part)
