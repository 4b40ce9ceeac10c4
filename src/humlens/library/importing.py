"""Storing what an imported file says, as one change."""

from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from humlens.catalogue import annotations, collections, documents, file_annotations, journal, keys, rights
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right
from humlens.catalogue.tags import folded_path
from humlens.errors import ContradictionError
from humlens.exchange.batch import Entry, ImportBatch, Record, at_line
from humlens.library.tagging import Tagging
from humlens.model.upkeep import Imported
from humlens.music.tonality.names import parse_key
from humlens.ontology.annotations import KINDS, Annotation
from humlens.ontology.terms import DOCUMENTS, Triple, named
from humlens.text import fold


class Importing(Tagging):
    def _take_in(self, batch: ImportBatch) -> Imported:
        from humlens.exchange.matcher import Matcher

        for record in batch.records:
            record.entries = [_checked(entry) for entry in record.entries]
        with self.db.write():
            matcher, matched, missing = Matcher(self.db, self.user), [], []
            for record in batch.records:
                with at_line(record.line):
                    number = matcher.find(record)
                matched += [(number, record)] if number else []
                missing += [] if number else [record.path or record.id or f"the one at line {record.line}"]
            ids = {record.node: self.db.value("SELECT id FROM documents WHERE n = ?", n) for n, record in matched}
            annotation = [entry.annotation for _, record in matched for entry in record.entries]
            try:
                with self._changing([number for number, _ in matched], annotation) as change:
                    self._store(change, batch, matched, {node: DOCUMENTS[id] for node, id in ids.items()})
            except ContradictionError as error:
                raise ContradictionError(f"line {_line_of(error, batch)}: {error}") from None
            self._store_collections(batch, matched)
            added = self.db.value("SELECT count(*) FROM history WHERE change = ? AND item NOT NULL", change.id)
        return Imported(len(matched), added, change.id, missing, dict(+batch.left_out))

    def _store(
        self, change: Change, batch: ImportBatch, matched: list[tuple[int, Record]], nodes: dict[str, str]
    ) -> None:
        from humlens.catalogue import statements

        for subject, predicate, value in batch.statements:
            statements.add(change, None, (subject, predicate, nodes.get(value, value)))
        for number, record in matched:
            self._store_history(change, number, record)
            self._store_key(number, record)
            entries = [entry for one in record.entries if (entry := self._pointed(one, nodes, batch))]
            for entry in sorted((entry for entry in entries if entry.author), key=lambda entry: entry.origin == "user"):
                with at_line(entry.line):
                    self._store_exactly(change, number, entry)
            documents.refresh(self.db, number)
            self._store_news(change, number, [entry for entry in entries if not entry.author])
            for (predicate, value), line in record.statements.items():
                value = nodes.get(value, value)
                if not self.db.value(
                    "SELECT 1 FROM statements WHERE document = ? AND predicate = ? AND object = ?",
                    number,
                    predicate,
                    value,
                ):
                    with at_line(line):
                        rights.require(self.db, self.user, Right.ADD, number)
                    statements.add(change, number, ("", predicate, value))

    def _pointed(self, entry: Entry, nodes: dict[str, str], batch: ImportBatch) -> Entry | None:
        """A thumbnail is named by its id in this library."""
        if entry.annotation.kind != "thumbnail":
            return entry
        node = nodes.get(DOCUMENTS[entry.annotation.value]) or nodes.get(
            f"<{entry.annotation.value}>", DOCUMENTS[entry.annotation.value]
        )
        id = node[:-1].rpartition(":")[2]
        if self.db.value(f"SELECT 1 FROM documents d WHERE id = ? AND {rights.permits(self.user, Right.KNOW)}", id):
            return replace(entry, annotation=replace(entry.annotation, value=id))
        batch.left_out["thumbnails that are not in this library"] += bool(entry.author)
        return None

    def _store_exactly(self, change: Change, number: int, entry: Entry) -> None:
        """What a file said where the export was made is the user's word here, unless the file says it here too."""
        rights.require(self.db, self.user, Right.METADATA, number)
        alike = [
            row
            for row in annotations.of(self.db, number, removed=True)
            if annotations.alike(row.annotation, entry.annotation)
        ]
        if entry.withdrawn:
            for row in alike:
                if row.origin == "file" and not row.removed:
                    rights.require(self.db, self.user, Right.CHANGE, number)
                    annotations.remove(change, number, row)
            return
        if entry.origin == "file":
            ours = [row.annotation.kind for row in annotations.of(self.db, number) if row.origin == "user"]
            if alike or (KINDS[entry.annotation.kind].single and entry.annotation.kind in ours):
                return
        elif any(row.origin == "user" and entry.author == (row.credit or row.author_name) for row in alike):
            return
        rights.require(self.db, self.user, Right.ADD, number)
        credit = "" if entry.author == self.user.name or entry.origin == "file" else entry.author
        self._put(
            change, number, StoredAnnotation(entry.annotation, self.user.id, credit=credit, created=entry.created)
        )

    def _store_news(self, change: Change, number: int, entries: list[Entry]) -> None:
        """Add what the document does not say yet in any form. Of several titles and the like, the first counts."""
        from humlens.exchange.sheets import fields_of

        if not entries:
            return
        with at_line(entries[0].line):
            rights.require(self.db, self.user, Right.METADATA, number)
        held = [row.annotation for row in annotations.of(self.db, number)]
        held += fields_of(documents.metadata_of(self.db, number))
        news = [entry for entry in entries if not any(_covers(known, entry.annotation) for known in held)]
        settled = {
            entry.annotation.kind for entry in entries if entry not in news and KINDS[entry.annotation.kind].single
        }
        for entry in news:
            if entry.annotation.kind not in settled:
                with at_line(entry.line):
                    rights.require(self.db, self.user, Right.ADD, number)
                    self._put(change, number, StoredAnnotation(entry.annotation, self.user.id))
                settled |= {entry.annotation.kind} if KINDS[entry.annotation.kind].single else set()

    def _store_collections(self, batch: ImportBatch, matched: list[tuple[int, Record]]) -> None:
        """A collection that exists keeps its order and gains what it lacks. A saved search that exists stays."""
        items = sorted((name, at, number) for number, record in matched for name, at in record.collections.items())
        held = "SELECT document FROM collection_items JOIN collections ON id = collection WHERE owner = ? AND key = ?"
        for name, group in groupby(items, itemgetter(0)):
            known = set(self.db.column(held, self.user.id, collections.folded_name(name)))
            if new := [number for _, _, number in group if number not in known]:
                collections.put(self.db, self.user, name, new, None)
        taken = {fold(collection.name) for collection in collections.collections_of(self.db, self.user)}
        for name, query in batch.searches.items():
            if fold(name) not in taken:
                collections.save_search(self.db, self.user, name, query)

    def _store_key(self, number: int, record: Record) -> None:
        if record.key is not None:
            with at_line(record.line):
                known, chosen = keys.keys_of(self.db, number), parse_key(record.key) if record.key else None
                if not known.chosen_by or known.chosen != chosen:
                    rights.require(self.db, self.user, Right.CHANGE, number)
                    keys.choose(self.db, number, chosen, self.user.id)

    def _store_history(self, change: Change, number: int, record: Record) -> None:
        if not (record.history and rights.has(self.db, self.user, Right.ADD, number)):
            return
        sql = f"SELECT h.created, {journal.AUTHOR}, h.action, h.summary FROM {journal.STEPS} WHERE h.document = ?"
        known = {tuple(row) for row in self.db.run(sql, number)}
        for past in record.history:
            if past.created and (past.created, past.author, past.action, past.summary) not in known:
                change.record(number, past.action, past.summary, None, credit=past.author, created=past.created)


def _checked(entry: Entry) -> Entry:
    with at_line(entry.line):
        return replace(entry, annotation=entry.annotation.checked())


def _covers(known: Annotation, annotation: Annotation) -> bool:
    """Formats round positions to pixels, and give a hierarchy's last level as a keyword."""
    boxes = [one.position and one.position.box for one in (known, annotation)]
    near = boxes[0] and boxes[1] and all(abs(a - b) < 0.005 for a, b in zip(boxes[0], boxes[1], strict=True))
    if not (near or known.position == annotation.position or (not annotation.position and annotation.context)):
        return False
    if known.context and annotation.context:
        return annotation.context in (known.context, "misc") and folded_path(known.value).endswith(
            folded_path(annotation.value)
        )
    return known.kind == annotation.kind and file_annotations.echo(known) == file_annotations.echo(annotation)


def _line_of(error: ContradictionError, batch: ImportBatch) -> int:
    """The last line that has a part in a contradiction."""
    causes: set[Triple] = set(error.causes)
    terms = {term for subject, _, value in causes for term in (subject, value)}
    lines = [line for triple, line in batch.statements.items() if triple in causes]
    for record in batch.records:
        lines += [line for pair, line in record.statements.items() if any(pair == cause[1:] for cause in causes)]
        lines += [entry.line for entry in record.entries if named(entry.annotation.value.rpartition("/")[2]) in terms]
    return max(lines, default=0) or max(batch.statements.values(), default=1)
