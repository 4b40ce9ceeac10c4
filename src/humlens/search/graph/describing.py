"""Documents as triples. Each section reads one table under one right, and only if some of its terms are wanted."""

import importlib
import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from humlens import analysers
from humlens.catalogue import annotations, documents, history
from humlens.catalogue.accounts import User
from humlens.catalogue.database import Database
from humlens.catalogue.rights import LEVELS, Right, listed, permits
from humlens.discovery import module_names
from humlens.media.formats import format_of
from humlens.media.metadata import Original
from humlens.ontology import features, meaning
from humlens.ontology.annotations import KINDS
from humlens.ontology.features import Description, Extracted
from humlens.ontology.terms import DOCUMENTS, HL, RDFS, TYPE, XSD, Triple, below, literal, text_of
from humlens.ontology.vocabulary import Vocabulary
from humlens.text import readable

Described = Iterator[tuple[int, Iterable[Triple]]]

_CLASSES = {"photo": HL.Photo, "audio": HL.Recording, "video": HL.Video, "text": HL.Text}
_FIELDS = {kind.field: kind.property for kind in KINDS.values() if kind.field and kind.property}
_FIELDS |= {"width": HL.pixelWidth, "height": HL.pixelHeight, "duration": HL.duration, "disc": HL.disc}
_FIELDS |= {"album_artist": HL.albumArtist, "key": HL.taggedKey}
_EDITS = {"action": HL.editAction, "softwareAgent": HL.editSoftware, "when": HL.editTime}
_EDITS |= {"changed": HL.editDetails, "parameters": HL.editDetails}
_EDIT = re.compile(r"Xmp\.xmpMM\.History\[(\d+)\]/\w+:(\w+)|Xmp\.darktable\.history\[(\d+)\]/darktable:operation")


def _terms(names: str) -> set[str]:
    return {HL[name] for name in names.split()}


@cache
def _descriptions() -> dict[str, tuple[int, Description]]:
    modules = (importlib.import_module(f"{analysers.__name__}.{name}") for name in module_names(analysers.__name__))
    return {
        module.ANALYSER.name: (module.ANALYSER.version, getattr(module, "DESCRIPTION", Description()))
        for module in modules
        if hasattr(module, "ANALYSER")
    }


@dataclass
class Describer:
    """Describes what a user may see of some documents, or of all.

    `wanted` are the classes and properties to keep besides free statements, or None for all.
    `withdrawn` adds what was taken off.
    """

    db: Database
    user: User
    vocabulary: Vocabulary
    numbers: Collection[int] | None = None
    wanted: set[str] | None = None
    withdrawn: bool = False
    with_features: bool = True

    def describe(self) -> dict[int, list[Triple]]:
        described: dict[int, list[Triple]] = defaultdict(list)
        wanted = self.wanted
        for section, terms in self._sections():
            if wanted is None or terms is None:
                for number, triples in section():
                    described[number] += triples
            elif not wanted.isdisjoint(terms):
                for number, triples in section():
                    if kept := [t for t in triples if (t[2] if t[1] == TYPE else t[1]) in wanted]:
                        described[number] += kept
        return described

    def triples(self) -> list[Triple]:
        return [triple for triples in self.describe().values() for triple in triples]

    def _sections(self) -> Iterator[tuple[Callable[[], Described], set[str] | None]]:
        yield self._names, {*_CLASSES.values(), HL.Document, HL.id, HL.fileName}
        yield self._files, _terms("fileHash contentHash fileSize mimeType userCentric UserMetadata")
        yield self._system, _terms("systemCentric SystemMetadata owner added accessibility")
        yield self._storage, _terms("storageInfo StorageInfo source path")
        yield (
            self._security,
            _terms(
                "securityCentric SecurityMetadata permission Sharing Changeability grantee contentRight metadataRight"
            ),
        )
        yield self._fields, {*_FIELDS.values(), HL.latitude, HL.longitude}
        yield (
            self._file_tags,
            {*_EDITS.values(), HL.edit, HL.Edit, HL.order, *(p for p, _ in self.vocabulary.graph.pairs(HL.fileTag))},
        )
        yield self._places, _terms("location Place name within")
        yield (
            self._effects,
            self.vocabulary.taxonomy.concepts
            | _terms(
                "keyword depicts depictedItem depictedEvent name participation EventParticipation participant role "
                "location Place within iprClaimer thumbnail comment usageTerms language"
            ),
        )
        yield (
            self._annotations,
            {kind.concept for kind in KINDS.values()}
            | _terms(
                "manualAnnotation author origin timeStamp kind value context role eventName type item rating "
                "ratingValue "
                "minimum maximum position positionIn BoundingBox Point Region PositionComment Spline x y width height "
                "description spline order points"
            ),
        )
        yield self._history, _terms("log Change order author timeStamp action summary")
        yield self._statements, None
        if self.with_features:
            yield (
                self._features,
                {*features.TERMS, *(term for _, each in _descriptions().values() for term in each.terms)},
            )

    def _rows(self, columns: str, tables: str, right: Right, rest: str = "") -> sqlite3.Cursor:
        """Each row begins with the document's number and its node."""
        chosen = (
            "1" if self.numbers is None else f"d.n IN (SELECT value FROM json_each('{json.dumps(list(self.numbers))}'))"
        )
        node = f"'{DOCUMENTS[''][:-1]}' || d.id || '>'"
        return self.db.run(
            f"SELECT d.n, {node}, {columns} FROM {tables} WHERE {chosen} AND {listed(self.user, right)} {rest}"
        )

    def _names(self) -> Described:
        for number, node, id, kind, name in self._rows("d.id, d.kind, d.name", "documents d", Right.KNOW):
            yield (
                number,
                (
                    (node, TYPE, _CLASSES.get(kind, HL.Document)),
                    (node, HL.id, f'"{id}"'),
                    (node, HL.fileName, literal(name)),
                ),
            )

    def _files(self) -> Described:
        columns = (
            f"d.name, d.size, d.file_hash, d.content_hash, {permits(self.user, Right.METADATA)}, "
            f"{permits(self.user, Right.CONTENT)}"
        )
        for number, node, name, size, file_hash, content_hash, metadata, content in self._rows(
            columns, "documents d", Right.KNOW
        ):
            triples = [(node, HL.userCentric, below(node, "user")), (below(node, "user"), TYPE, HL.UserMetadata)]
            triples += [(node, HL.mimeType, literal(known.mime))] if (known := format_of(name)) else []
            triples += [(node, HL.fileSize, literal(size))] if metadata else []
            triples += [(node, HL.contentHash, literal(content_hash.hex()))] if content else []
            yield number, triples + ([(node, HL.fileHash, literal(file_hash.hex()))] if metadata and content else [])

    def _system(self) -> Described:
        kept = "d.n IN (SELECT document FROM kept)"
        state = f"CASE WHEN {kept} THEN 'always on line' WHEN d.available THEN 'on line' ELSE 'off line' END"
        columns = f"u.name, {state}, CASE WHEN {permits(self.user, Right.METADATA)} THEN d.added END"
        for number, node, owner, reach, added in self._rows(
            columns, "documents d JOIN users u ON u.id = d.owner", Right.KNOW
        ):
            system = below(node, "system")
            yield number, _node(node, HL.systemCentric, system, HL.SystemMetadata, owner=owner, accessibility=reach)
            yield number, [(system, HL.added, literal(added, XSD.dateTime))] if added else []

    def _storage(self) -> Described:
        tables = "documents d JOIN locations l ON l.document = d.n JOIN sources s ON s.id = l.source"
        for number, node, source, path in self._rows("s.name, l.path", tables, Right.OWN):
            path = readable(path.decode(errors="surrogateescape"))
            stored = below(node, meaning.digest(source, path))
            yield number, _node(below(node, "system"), HL.storageInfo, stored, HL.StorageInfo, source=source, path=path)

    def _security(self) -> Described:
        """The owner sees everyone's rights, and others their own."""
        tables = (
            f"documents d LEFT JOIN access a ON a.audience = d.audience AND {self.user.id} IN (d.owner, a.user) "
            "LEFT JOIN users u ON u.id = a.user"
        )
        for number, node, name, content, metadata in self._rows("u.name, a.content, a.metadata", tables, Right.KNOW):
            security = below(node, "security")
            yield number, _node(node, HL.securityCentric, security, HL.SecurityMetadata)
            if name:
                granted = below(security, meaning.digest(name))
                rights = {"contentRight": LEVELS["content"][content], "metadataRight": LEVELS["metadata"][metadata]}
                yield (
                    number,
                    [
                        *_node(security, HL.permission, granted, HL.Sharing, grantee=name, **rights),
                        (granted, TYPE, HL.Changeability),
                    ],
                )

    def _fields(self) -> Described:
        fields = [item for item in _FIELDS.items() if self.wanted is None or item[1] in self.wanted]
        for number, node, text in self._rows(
            "m.merged", "documents d JOIN descriptions m ON m.document = d.n", Right.METADATA
        ):
            stated = json.loads(text)
            triples = [
                (node, term, literal(float(n)))
                for term, n in zip((HL.latitude, HL.longitude), stated.get("gps", ()), strict=False)
            ]
            for name, term in fields:
                value = stated.get(name)
                if name == "captured" and value and "T" in value:
                    triples.append((node, term, literal(value + stated.get("utc_offset", ""), XSD.dateTime)))
                elif value is not None:
                    triples += [(node, term, literal(one)) for one in (value if isinstance(value, list) else [value])]
            yield number, triples

    def _file_tags(self) -> Described:
        graph, sources = self.vocabulary.graph, defaultdict(list)
        for term, tag in graph.pairs(HL.fileTag):
            sources[term].append(text_of(tag))
        for number, node, kind, own in self._rows(
            f"d.kind, {permits(self.user, Right.OWN)}", "documents d", Right.METADATA
        ).fetchall():
            original = documents.original_of(self.db, number, paths=own)
            yield number, _edits(node, original)
            for term, names in sources.items():
                if graph.value(term, RDFS.domain) in {*_CLASSES.values()} - {_CLASSES.get(kind)}:
                    continue
                values = next((original[name] for name in names if name in original), [])
                yield (
                    number,
                    [(node, term, value) for text in values if (value := _typed(text, graph.value(term, RDFS.range)))],
                )

    def _places(self) -> Described:
        tables, place = (
            "documents d JOIN located l ON l.document = d.n JOIN terms t ON t.id = l.term",
            cache(meaning.place),
        )
        for number, node, path in self._rows("t.path", tables, Right.METADATA):
            yield number, [(node, HL.location, place(path)[0][0]), *place(path)]

    def _annotated(self, columns: str, removed: bool = False) -> sqlite3.Cursor:
        tables = "documents d JOIN annotations a ON a.document = d.n JOIN users u ON u.id = a.author"
        return self._rows(
            columns, tables, Right.METADATA, f"AND a.removed <= {removed} AND {annotations.showable(self.user)}"
        )

    def _effects(self) -> Described:
        @cache
        def template(*columns: str) -> list[Triple]:  # many documents have the same tag
            triples = meaning.effects("<>", annotations.said_in(*columns), self.vocabulary.taxonomy)
            return [t for t in triples if self.wanted is None or (t[2] if t[1] == TYPE else t[1]) in self.wanted]

        for number, node, *columns in self._annotated("a.kind, a.value, a.context, a.position, a.details"):
            if triples := template(*columns):
                stem = node[:-1]
                yield (
                    number,
                    [
                        (stem + s[1:] if s[1] in "/>" else s, p, stem + o[1:] if o[:2] == "</" else o)
                        for s, p, o in triples
                    ],
                )

    def _annotations(self) -> Described:
        for row in self._annotated("a.*, u.name AS author_name", self.withdrawn):
            document, stored = row[1], annotations.from_row(row)
            said, author = stored.said, stored.credit or stored.author_name
            node = below(document, meaning.digest(said, author, stored.origin))
            link, kind = (
                (HL.withdrawal, HL.Withdrawal) if stored.removed else (HL.manualAnnotation, KINDS[said.kind].concept)
            )
            triples = _node(below(document, "user"), link, node, kind, author=author, origin=stored.origin)
            triples += [
                (node, HL.timeStamp, literal(stored.created, XSD.dateTime)),
                *meaning.spelled_out(document, node, said),
            ]
            if not stored.removed:
                direct = meaning.effects(document, said, self.vocabulary.taxonomy)
                triples += [(node, HL.item, o) for s, p, o in direct if s == document and o[0] == "<"]
                triples += [(document, HL.rating, node)] if said.kind == "rating" and not said.position else []
            yield row[0], triples

    def _history(self) -> Described:
        orders: dict[int, int] = defaultdict(int)
        rest = f"AND {history.readable_by(self.user)} ORDER BY h.created, h.id"
        columns = f"{history.AUTHOR}, h.created, h.action, h.summary"
        for number, document, author, created, action, summary in self._rows(
            columns, history.STEPS, Right.METADATA, rest
        ):
            orders[number] += 1
            node = below(document, f"change/{orders[number]}")
            yield (
                number,
                _node(
                    below(document, "user"),
                    HL.log,
                    node,
                    HL.Change,
                    author=author,
                    action=action,
                    summary=summary,
                    order=orders[number],
                ),
            )
            yield number, [(node, HL.timeStamp, literal(created, XSD.dateTime))]

    def _statements(self) -> Described:
        tables = "statements s CROSS JOIN documents d ON d.n = s.document"
        known = f"AND {history.tells_nothing(self.user, 's.object')}"
        for number, node, predicate, value in self._rows("s.predicate, s.object", tables, Right.METADATA, known):
            yield number, [(node, predicate, value)]

    def _features(self) -> Described:
        tables = "documents d JOIN features f ON f.document = d.n AND f.data NOT NULL"
        rejected = "SELECT json_group_array(value) FROM annotations WHERE document = d.n AND kind = 'rejection'"
        columns = f"f.analyser, f.version, f.created, f.data, ({rejected} AND {permits(self.user, Right.METADATA)})"
        for number, node, name, version, created, data, refused in self._rows(columns, tables, Right.CONTENT):
            current, description = _descriptions().get(name, (None, Description()))
            if version == current:
                extracted = Extracted(node, name, version, created, data, tuple(json.loads(refused)))
                yield number, [*extracted.feature(), *description.triples(extracted)]


def _node(parent: str, link: str, node: str, kind: str, /, **values: str | int) -> list[Triple]:
    return [
        (parent, link, node),
        (node, TYPE, kind),
        *((node, HL[name], literal(value)) for name, value in values.items()),
    ]


def _typed(text: str, datatype: str) -> str | None:
    """A file's tag as a value of a property's range. Cameras write fractions, and some write nonsense."""
    if datatype not in (XSD.decimal, XSD.integer):
        return literal(text)
    if not (found := re.match(r"[+-]?\d{1,20}(/0*[1-9]\d{0,20}|\.\d{1,20})?(?!\S)", text)):
        return None
    return literal(round(float(Fraction(found[0])), 8) if datatype == XSD.decimal else int(Fraction(found[0])))


def _edits(document: str, original: Original) -> Iterator[Triple]:
    for name, values in original.items():
        if (found := _EDIT.fullmatch(name)) and (term := _EDITS.get(found[2] or "action")):
            order = int(found[1] or found[3])
            node = below(document, f"{'edit' if found[1] else 'development'}/{order}")
            yield from _node(document, HL.edit, node, HL.Edit, order=order)
            yield node, term, literal(values[0])
