"""The graph out and in. Reading goes through the mappings, so any vocabulary that has one is understood."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from humlens import limits
from humlens.catalogue import statements
from humlens.catalogue.collections import collections_of
from humlens.catalogue.view import View
from humlens.errors import UsageError
from humlens.exchange.batch import Entry, ImportBatch, PastStep, Record, at_line
from humlens.knowledge.describer import Describer
from humlens.knowledge.user_knowledge import is_free, knowledge
from humlens.media.formats import format_of
from humlens.ontology import meaning
from humlens.ontology.annotations import AGENTS, KINDS, Annotation, last_level, value_for
from humlens.ontology.features import ALGORITHMS
from humlens.ontology.owl import refuse_long_lists
from humlens.ontology.reasoner import Reasoner
from humlens.ontology.rules import parse_rule
from humlens.ontology.syntax import IMPORTED, parse, stable_blanks
from humlens.ontology.terms import (
    DOCUMENTS,
    HL,
    NAMED,
    OWL,
    PLACES,
    TYPE,
    Graph,
    Namespace,
    Triple,
    is_literal,
    literal,
    named,
    short,
    text_of,
    topic_of,
)
from humlens.ontology.vocabulary import Vocabulary, is_axiom, shipped
from humlens.text import clean_name, join_levels

_CHUNK = 500
_SEARCHES = Namespace("urn:humlens:search:")
_DIRECT = {kind.property: name for name, kind in KINDS.items() if kind.property}
_INDIVIDUALS = {**{kind: name for name, kind in AGENTS.items()}, HL.Event: "event"}
_FEATURE = re.compile(r"<urn:humlens:document:\w+/feature/")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")


def write(view: View, numbers: list[int], *, everything: bool) -> Iterator[Triple]:
    """Some documents, the user's vocabulary, and what the user has stated: all, or that of what they depict."""
    vocabulary, mentioned = knowledge(view.db, view.user.id).vocabulary, set()
    for start in range(0, len(numbers), _CHUNK):
        described = Describer(view, vocabulary, numbers[start : start + _CHUNK], withdrawn=True).describe()
        for triples in described.values():
            mentioned |= {value for _, _, value in triples if value in NAMED} | {s for s, _, _ in triples if s in NAMED}
            yield from triples
    for saved in collections_of(view) if everything else ():
        if saved.query is not None:
            node = _SEARCHES[meaning.digest(saved.name)]
            yield from ((node, TYPE, HL.SavedSearch), (node, HL.collectionName, literal(saved.name)))
            yield node, HL.query, literal(saved.query)
    own = statements.own(view.db, view.user.id)
    kept = [triple for triple in own if everything or is_axiom(triple) or triple[0] in mentioned]
    values = {value for _, _, value in kept}
    yield from dict.fromkeys([*kept, *(triple for triple in own if triple[1] == HL.name and triple[0] in values)])
    # An annotation also gives what it names a class. This tells the user's own statement from that.
    yield from ((s, HL.statedClass, o) for s, p, o in kept if p == TYPE and s in mentioned)


def _is_derived(node: str) -> bool:
    """A node that a description makes: a part of a document, a role in an event, a place, and the like."""
    return (
        ((node in DOCUMENTS or node in NAMED) and "/" in node)
        or node in PLACES
        or node in _SEARCHES
        or node in ALGORITHMS
    )


def read(data: bytes, format: str, known: Vocabulary) -> ImportBatch:
    parsed = parse(data, format, skip=_FEATURE.match)
    refuse_long_lists(Graph(parsed))
    blanks = stable_blanks(parsed)
    lines = {(blanks.get(s, s), p, blanks.get(o, o)): line for (s, p, o), line in parsed.items()}
    built_in = set(shipped())
    plain = [triple for triple in lines if not _is_derived(triple[0]) and triple not in built_in]
    for triple in plain:
        if triple[1] == HL.ruleText:
            with at_line(lines[triple]):
                parse_rule(text_of(triple[2]))
    vocabulary = Vocabulary([*known.axioms, *filter(is_axiom, plain)])
    # What is in our terms already needs no mapping, which spares the reasoner nearly all of an export.
    foreign = [t for t in plain if not is_axiom(t) and not (t[0] in DOCUMENTS and topic_of(t) in HL)]
    reasoner = Reasoner(vocabulary.rules, limits.INFERRED_STATEMENTS + 20 * len(foreign))
    graph = Graph([*lines, *reasoner.add(foreign)])
    reading = _Reading(graph, vocabulary, lines, reasoner)
    records = {node: reading.record(node) for node in dict.fromkeys(t[0] for t in plain) if _is_document(graph, node)}
    batch = ImportBatch(list(records.values()))
    for node, query in graph.pairs(HL.query):
        with at_line(lines.get((node, HL.query, query), 0)):
            batch.searches[reading.collection_name(node)] = text_of(query)
    batch.left_out["rights of other users, which only 'share' gives"] = len(graph.pairs(HL.permission))
    batch.left_out["owl:imports, which is never fetched"] = sum(
        not name.startswith("<urn:humlens:") for _, name in graph.pairs(OWL.imports)
    )
    for triple in plain:
        subject, predicate, value = triple
        if subject not in records:
            if predicate == HL.statedClass:
                batch.statements[subject, TYPE, value] = lines[triple]
            elif not (_is_derived(value) or (subject in reading.told and predicate in (TYPE, HL.name))):
                batch.statements[triple] = lines[triple]
        elif is_free(("", predicate, value), vocabulary):
            records[subject].statements[predicate, value] = lines[triple]
        elif topic_of(triple) not in vocabulary.built_in and predicate != TYPE:
            batch.left_out[f"{short(predicate)} of a document"] += 1
    used = {term for triple in batch.statements for term in triple}
    used |= {value for record in batch.records for _, value in record.statements}
    for node in used & reading.told:
        batch.statements |= {(node, HL.name, name): 0 for name in graph.values(node, HL.name)[-1:]}
    return batch


def _is_document(graph: Graph, node: str) -> bool:
    is_file = node.startswith(("<file:", f"<{IMPORTED}")) and format_of(text_of(node))
    return bool(node in DOCUMENTS or is_file or graph.value(node, HL.fileName, HL.contentHash, HL.fileHash))


class _Reading:
    """`told` collects the individuals that annotations name, and so describe."""

    def __init__(self, graph: Graph, vocabulary: Vocabulary, lines: dict[Triple, int], reasoner: Reasoner) -> None:
        self._graph, self._taxonomy, self._lines, self._reasoner = graph, vocabulary.taxonomy, lines, reasoner
        self.told: set[str] = set()

    def _line(self, *triple: str) -> int:
        """Of a triple, or of what it was inferred from."""
        fact = triple[0], triple[1], triple[2]
        causes = self._reasoner.proof(fact) if fact in self._reasoner.facts else []
        return self._lines.get(fact) or next((self._lines[step] for step, _ in causes if step in self._lines), 0)

    def _first_line(self, node: str) -> int:
        predicate, values = next(iter(self._graph.about[node].items()), (TYPE, [""]))
        return self._line(node, predicate, values[0])

    def collection_name(self, node: str) -> str:
        return clean_name(self._graph.text(node, HL.collectionName), "collection's name")

    def record(self, node: str) -> Record:
        graph = self._graph
        id, file_hash, content_hash = (graph.text(node, term) for term in (HL.id, HL.fileHash, HL.contentHash))
        record = Record(self._first_line(node), node, id, file_hash, content_hash)
        record.id = record.id or (text_of(node).rpartition(":")[2] if node in DOCUMENTS else "")
        located = unquote(text_of(node).removeprefix(IMPORTED)) if node.startswith(("<file:", f"<{IMPORTED}")) else ""
        record.path = located or graph.text(node, HL.fileName)
        record.key = graph.text(node, HL.chosenKey) if graph.value(node, HL.chosenKey) else None
        for entry in graph.values(node, HL.collected):
            with at_line(self._first_line(entry)):
                record.collections[self.collection_name(entry)] = int(graph.text(entry, HL.order) or 0)
        holders = graph.values(node, HL.userCentric)
        for holder in holders:
            for link in (HL.manualAnnotation, HL.withdrawal):
                record.entries += [self._entry(part, link == HL.withdrawal) for part in graph.values(holder, link)]
            for step in graph.values(holder, HL.log):
                with at_line(self._first_line(step)):
                    past = PastStep(
                        self._moment(step),
                        *(
                            graph.text(step, term)[: limits.NAME_CHARACTERS]
                            for term in (HL.author, HL.action, HL.summary)
                        ),
                    )
                record.history.append(past)
        described = {
            item
            for holder in holders
            for part in graph.values(holder, HL.manualAnnotation)
            for item in graph.values(part, HL.item)
        }
        self.told |= described | {
            named(last_level("event", entry.annotation.event)) for entry in record.entries if entry.annotation.event
        }
        record.entries += self._direct(node, described)
        return record

    def _moment(self, node: str) -> str:
        moment = self._graph.text(node, HL.timeStamp)
        if moment and not _MOMENT.fullmatch(moment):
            raise UsageError(f"A time stamp is in UTC, such as 2024-01-28T18:58:08Z, not '{moment[:40]}'.")
        return moment

    def _entry(self, node: str, withdrawn: bool) -> Entry:
        graph = self._graph
        line = self._line(node, HL.value, graph.value(node, HL.value)) or self._first_line(node)
        with at_line(line):
            author = graph.text(node, HL.author)[: limits.NAME_CHARACTERS]
            return Entry(
                meaning.read_back(graph, node),
                line,
                author,
                self._moment(node),
                graph.text(node, HL.origin) or "user",
                withdrawn,
            )

    def _direct(self, node: str, described: set[str]) -> Iterator[Entry]:
        """What is said of the document itself, in our words or in those of a mapping."""
        graph = self._graph
        for predicate, kind in _DIRECT.items():
            for value in graph.values(node, predicate):
                if kind == "thumbnail" or (is_literal(value) and text_of(value).strip()):
                    yield Entry(
                        Annotation(kind, text_of(value).removeprefix(text_of(DOCUMENTS[""]))),
                        self._line(node, predicate, value),
                    )
        if (latitude := graph.value(node, HL.latitude)) and (longitude := graph.text(node, HL.longitude)):
            yield Entry(Annotation("gps", f"{text_of(latitude)},{longitude}"), self._line(node, HL.latitude, latitude))
        for link in (HL.depictedItem, HL.depictedEvent, HL.depicts, HL.iprClaimer):
            for item in graph.values(node, link):
                if item not in described and (annotation := self._individual(item)):
                    described.add(item)
                    self.told.add(item)
                    annotation = (
                        replace(annotation, kind="claimer", type=annotation.kind if annotation.kind in AGENTS else "")
                        if link == HL.iprClaimer
                        else annotation
                    )
                    yield Entry(annotation, self._line(node, link, item))

    def _individual(self, node: str) -> Annotation | None:
        classes, name = self._graph.values(node, TYPE), self._graph.text(node, HL.name)
        kind = next((kind for term, kind in _INDIVIDUALS.items() if term in classes), "thing")
        concepts = [
            term for term in classes if term in self._taxonomy.concepts - {HL.TangibleThing, HL.Agent, *_INDIVIDUALS}
        ]
        levels = (
            [self._taxonomy.name(max(concepts, key=lambda term: len(self._taxonomy.above(term))))] if concepts else []
        )
        if not name:
            return Annotation("thing", levels[0]) if levels else None
        return Annotation(kind, value_for(kind, join_levels([*levels, name])) if kind not in AGENTS else name)
