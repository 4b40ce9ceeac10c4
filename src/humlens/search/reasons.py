"""Why a document meets a query."""

from collections.abc import Iterator

from humlens.catalogue import annotations, faces
from humlens.catalogue.rights import Right
from humlens.model.hits import Reason
from humlens.search.conditions import condition
from humlens.search.fields.tags import TAG_FIELDS
from humlens.search.filters import plan
from humlens.search.places import located, tag_spellings
from humlens.search.query import ANY_TEXT, STORED_TEXT, Filter, Node, Not, Words, leaves
from humlens.search.scope import Scope, Sql
from humlens.search.stored_text import text_match
from humlens.search.tag_match import TagMatch
from humlens.search.written import lines_of, places
from humlens.text import words

_MOST_LINES = 3
_IN_TEXT = "It is in its name, folder, tags or text."


def reasons(scope: Scope, document: int, query: str) -> list[Reason]:
    """A name in a sentence is looked up in the stored text too, which is said only if nothing better is."""
    found = [reason for part in plan(scope, query).parts for reason in _reasons(scope, document, part)]
    named = {word for reason in found if reason.steps != [_IN_TEXT] for word in words(reason.term)}
    telling = [one for one in found if one.steps != [_IN_TEXT] or not named.issuperset(words(one.term))]
    return [reason for i, reason in enumerate(telling) if reason not in telling[:i]]


def _meets(scope: Scope, document: int, where: Sql) -> bool:
    return bool(scope.select("1", where=f"d.n = ? AND {where.text}", values=(document, *where.values)).value())


def _reasons(scope: Scope, document: int, node: Node) -> Iterator[Reason]:
    if isinstance(node, Words):
        yield from _of_words(scope, document, node)
    elif not isinstance(node, Filter | Not):
        for part in node.parts:
            yield from _reasons(scope, document, part)
    elif not _meets(scope, document, condition(scope, node)):
        return
    elif isinstance(node, Not):
        terms = dict.fromkeys(map(_term, leaves(node)))
        yield Reason(f"^({' '.join(terms)})", ["It does not meet what is excluded."])
    elif node.field in (STORED_TEXT, ANY_TEXT, "text"):
        yield Reason(_term(node), _in_text(scope, document, node.value))
    else:
        yield Reason(_term(node), _of_tags(scope, document, node) or [f"Its {node.field} is as asked."])


def _term(leaf: Words | Filter) -> str:
    if isinstance(leaf, Words):
        return leaf.sentence
    return leaf.value if leaf.field in (STORED_TEXT, ANY_TEXT) else f"{leaf.field}:{leaf.value}"


def _in_text(scope: Scope, document: int, term: str) -> list[str]:
    lines = lines_of(scope, document) if scope.has(Right.CONTENT, document) else []
    holding = dict.fromkeys(lines[place.line].text for place in places(lines, term))
    return [f"It is written in the picture: {text}" for text in holding][:_MOST_LINES] or [_IN_TEXT]


def _of_tags(scope: Scope, document: int, node: Filter) -> list[str]:
    if among := TAG_FIELDS.get(node.field):
        sql = f"SELECT kind, value, context FROM tags WHERE document = ? AND NOT removed AND {among}"
        for spelling in tag_spellings(scope, node.value) if node.field == "where" else [node.value]:
            match = TagMatch(scope, spelling, among, parts_of_names=node.field == "who")
            for row in scope.db.all(sql, document):
                if steps := match.reasons(annotations.annotation_of(row["kind"], row["value"], row["context"], "", "")):
                    return steps
        for match_of_face, confidence in faces.automatic_annotations(scope, document):
            if node.field in ("who", "tag") and (steps := match.reasons(match_of_face.annotation)):
                name = match_of_face.annotation.value
                return [f"A face in it is an automatic match with {name}, {confidence:.0%} sure.", *steps[1:]]
    if node.field in ("near", "area") or (
        node.field == "where" and _meets(scope, document, located(scope, node.value))
    ):
        row = scope.db.one(
            "SELECT latitude, longitude, path FROM located LEFT JOIN terms ON id = term WHERE document = ?", document
        )
        return [f"Its position is {row[0]}, {row[1]}.", *([f"That is in {row[2]}."] if row[2] else [])]
    return []


def _of_words(scope: Scope, document: int, node: Words) -> Iterator[Reason]:
    written = [term for term in node.terms if _meets(scope, document, text_match(scope, term))]
    yield from (Reason(term, _in_text(scope, document, term)) for term in written)
    rest = Words(tuple(term for term in node.terms if term not in written)) if written else node
    if rest.sentence:
        from humlens.pretrained.registry import SIGLIP

        if SIGLIP.is_ready():
            import numpy as np

            from humlens.search.words import SURE, strengths

            if strength := strengths(scope, rest, np.array([document]))[0]:
                seen = (
                    "The model sees it in the picture." if strength >= SURE else "The picture is only a weak likeness."
                )
                outlined = ["It is in the part that the hit outlines."] if scope.found_in(document) else []
                yield Reason(rest.sentence, [seen, *outlined])
