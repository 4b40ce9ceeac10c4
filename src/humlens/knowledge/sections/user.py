"""Annotations, their history, free statements, and the user's collections."""

from collections import Counter
from functools import cache

from humlens.catalogue import annotations, journal
from humlens.catalogue.rights import Right
from humlens.catalogue.view import Query
from humlens.knowledge.describer import Described, Describer, Section, part
from humlens.ontology import meaning
from humlens.ontology.annotations import KINDS
from humlens.ontology.terms import HL, XSD, Triple, below, literal, topic_of


def _annotated(describer: Describer, columns: str, removed: bool = False) -> Query:
    tables = f"{annotations.TABLES} JOIN documents d ON d.n = a.document"
    return describer.rows(
        columns, tables, Right.METADATA, f"a.removed <= {removed} AND {annotations.showable(describer.view)}"
    )


def _effects(describer: Describer) -> Described:
    @cache
    def template(*columns: str) -> list[Triple]:  # many documents have the same tag
        triples = meaning.effects("<>", annotations.annotation_of(*columns), describer.vocabulary.taxonomy)
        return [triple for triple in triples if describer.wanted is None or topic_of(triple) in describer.wanted]

    for number, node, *columns in _annotated(
        describer, f"a.kind, {annotations.NAME}, a.context, a.position, a.details"
    ):
        if triples := template(*columns):
            stem = node[:-1]
            yield (
                number,
                [(stem + s[1:] if s[1] in "/>" else s, p, stem + o[1:] if o[:2] == "</" else o) for s, p, o in triples],
            )


def _annotations(describer: Describer) -> Described:
    for row in _annotated(describer, annotations.COLUMNS, describer.withdrawn):
        document, stored = row[1], annotations.from_row(row)
        annotation, author = stored.annotation, stored.credit or stored.author_name
        node = below(document, meaning.digest(annotation, author, stored.origin))
        link, kind = (
            (HL.withdrawal, HL.Withdrawal) if stored.removed else (HL.manualAnnotation, KINDS[annotation.kind].concept)
        )
        triples = part(below(document, "user"), link, node, kind, author=author, origin=stored.origin)
        triples += [
            (node, HL.timeStamp, literal(stored.created, XSD.dateTime)),
            *meaning.spelled_out(document, node, annotation),
        ]
        if not stored.removed:
            direct = meaning.effects(document, annotation, describer.vocabulary.taxonomy)
            triples += [
                (node, HL.item, value) for subject, _, value in direct if subject == document and value[0] == "<"
            ]
            triples += [(document, HL.rating, node)] if annotation.kind == "rating" and not annotation.position else []
        yield row[0], triples


def _history(describer: Describer) -> Described:
    orders: Counter[int] = Counter()
    readable = journal.readable_by(describer.view)
    rows = describer.rows(
        f"{journal.AUTHOR}, h.created, h.action, h.summary",
        journal.STEPS,
        Right.METADATA,
        readable,
        "ORDER BY h.created, h.id",
    )
    for number, document, author, created, action, summary in rows:
        orders[number] += 1
        node = below(document, f"change/{orders[number]}")
        step = {"author": author, "action": action, "summary": summary}
        yield number, part(below(document, "user"), HL.log, node, HL.Change, order=orders[number], **step)
        yield number, [(node, HL.timeStamp, literal(created, XSD.dateTime))]


def _statements(describer: Describer) -> Described:
    tables = "statements s CROSS JOIN documents d ON d.n = s.document"
    known = journal.tells_nothing(describer.view, "s.object")
    for number, node, predicate, value in describer.rows("s.predicate, s.object", tables, Right.METADATA, known):
        yield number, [(node, predicate, value)]


def _collections(describer: Describer) -> Described:
    tables = "documents d JOIN collection_items i ON i.document = d.n JOIN collections c ON c.id = i.collection"
    for number, node, name, position in describer.rows(
        "c.name, i.position", tables, Right.KNOW, f"c.owner = {describer.view.user.id}"
    ):
        entry = below(node, meaning.digest("in", name))
        yield number, part(node, HL.collected, entry, HL.CollectionEntry, collectionName=name, order=position + 1)


SECTIONS = [
    Section(
        _effects,
        "keyword depicts depictedItem depictedEvent name participation EventParticipation participant role "
        "location Place within iprClaimer thumbnail comment usageTerms language",
        lambda vocabulary: vocabulary.taxonomy.concepts,
    ),
    Section(
        _annotations,
        "manualAnnotation author origin timeStamp kind value context role eventName type item rating ratingValue "
        "minimum maximum position positionIn BoundingBox Point Region PositionComment Spline x y width height "
        "description spline order points",
        lambda vocabulary: [kind.concept for kind in KINDS.values()],
    ),
    Section(_history, "log Change order author timeStamp action summary"),
    Section(_statements),
    Section(_collections, "collected CollectionEntry collectionName order"),
]
