"""Where in a video the people whom a query asks for are seen."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.rights import Right
from humlens.model.hits import Hit
from humlens.ontology.annotations import Annotation
from humlens.search.query import And, Filter, Node, Or
from humlens.search.scope import Scope


def mark(scope: Scope, parts: Sequence[Node], hits: Sequence[Hit]) -> None:
    """Give the user's own videos the moments of those faces, unless words or an example have chosen others."""
    sought = [name for part in parts for name in _people_in(part)]
    videos = {hit.id: hit for hit in hits if hit.kind == "video" and "start" not in hit.details} if sought else {}
    if not videos:
        return
    from humlens.search.tag_match import TagMatch

    matches = [TagMatch(scope, name, parts_of_names=True) for name in sought]
    spans: dict[str, dict[tuple[float, float], None]] = defaultdict(dict)
    for id, start, stop, path in scope.select(
        "d.id, f.start, f.stop, t.path",
        tables="documents d CROSS JOIN faces f ON f.document = d.n "
        "JOIN terms t ON t.id = coalesce(f.term, f.said_term)",
        where=f"d.id IN {JSON_LIST}",
        then="ORDER BY f.number",
        values=[json.dumps([*videos])],
        right=Right.OWN,
    ).all():
        if any(match.reasons(Annotation("tag", path, "who")) for match in matches):
            spans[id][start, stop] = None
    for id, seen in spans.items():
        from humlens.search.moments import details_of

        videos[id].details |= details_of([*seen])


def _people_in(node: Node) -> Iterator[str]:
    if isinstance(node, Filter) and node.field == "who":
        yield node.value
    for part in node.parts if isinstance(node, And | Or) else ():
        yield from _people_in(part)
