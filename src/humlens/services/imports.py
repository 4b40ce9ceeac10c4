"""Storing what an imported file says, as one change."""

import os
from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import IO

from humlens import limits
from humlens.analysers import key
from humlens.catalogue import (
    annotations,
    collections,
    descriptions,
    documents,
    file_annotations,
    journal,
    scalars,
    statements,
)
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right
from humlens.catalogue.tags import folded_path
from humlens.errors import ContradictionError, HumlensError, UsageError
from humlens.exchange.batch import Entry, ImportBatch, Record, at_line
from humlens.model.upkeep import Imported
from humlens.music.tonality.names import parse_key
from humlens.ontology.annotations import KINDS, Annotation, last_level
from humlens.ontology.terms import DOCUMENTS, Triple, named
from humlens.services import edits
from humlens.session import Session
from humlens.text import fold, readable


def import_file(session: Session, file: str | os.PathLike[str] | IO[bytes]) -> Imported:
    from humlens.exchange import formats
    from humlens.knowledge.user_knowledge import knowledge

    if isinstance(file, str | os.PathLike):
        with Path(file).expanduser().open("rb") as opened:
            return import_file(session, opened)
    name = getattr(file, "name", None)
    try:
        return _take_in(session, formats.read(_bounded(file), knowledge(session.db, session.user.id).vocabulary))
    except HumlensError as error:
        source = f" from {readable(name)}" if isinstance(name, str) and not session.remote else ""
        raise type(error)(f"Nothing was imported{source}: {error}") from None


def _bounded(file: IO[bytes]) -> bytes:
    """The rest of a file. One that is too large is refused unread, unless it is a pipe, which has no size."""
    size = 0
    if file.seekable():
        start = file.tell()
        size = file.seek(0, os.SEEK_END) - start
        file.seek(start)
    if size <= limits.IMPORT_BYTES:
        data = b"".join(islice(iter(lambda: file.read(1 << 20), b""), (limits.IMPORT_BYTES >> 20) + 1))
        if len(data) <= limits.IMPORT_BYTES:
            return data
    raise UsageError(f"it is larger than {limits.IMPORT_BYTES >> 20:,} MB. Export it in parts.")


def _take_in(session: Session, batch: ImportBatch) -> Imported:
    from humlens.exchange.matcher import Matcher

    for record in batch.records:
        record.entries = [_checked(entry) for entry in record.entries]
    with session.db.write():
        matcher, matched, missing = Matcher(session), [], []
        for record in batch.records:
            with at_line(record.line):
                number = matcher.find(record)
            matched += [(number, record)] if number else []
            missing += [] if number else [record.path or record.id or f"the one at line {record.line}"]
        ids = {record.node: documents.get(session.db, n).id for n, record in matched}
        added = [entry.annotation for _, record in matched for entry in record.entries]
        try:
            with edits.checked_change(session, [number for number, _ in matched], added) as change:
                _store(session, change, batch, matched, {node: DOCUMENTS[id] for node, id in ids.items()})
        except ContradictionError as error:
            raise ContradictionError(f"line {_line_of(error, batch)}: {error}") from None
        _store_collections(session, change, batch, matched)
        steps = session.db.value("SELECT count(*) FROM history WHERE change = ? AND item NOT NULL", change.id)
    return Imported(len(matched), steps, change.id, missing, dict(+batch.left_out))


def _store(
    session: Session, change: Change, batch: ImportBatch, matched: list[tuple[int, Record]], nodes: dict[str, str]
) -> None:
    for subject, predicate, value in batch.statements:
        statements.add(change, None, (subject, predicate, nodes.get(value, value)))
    for number, record in matched:
        _store_history(session, change, number, record)
        _store_key(session, change, number, record)
        entries = list(filter(None, (_pointed(session, entry, nodes, batch) for entry in record.entries)))
        for entry in sorted((entry for entry in entries if entry.author), key=lambda entry: entry.origin == "user"):
            with at_line(entry.line):
                _store_exactly(session, change, number, entry)
        session.db.derive(descriptions.NAME)
        _store_news(session, change, number, [entry for entry in entries if not entry.author])
        for (predicate, value), line in record.statements.items():
            value = nodes.get(value, value)
            if not session.db.value(
                "SELECT 1 FROM statements WHERE document = ? AND predicate = ? AND object = ?",
                number,
                predicate,
                value,
            ):
                with at_line(line):
                    session.require(Right.ADD, number)
                statements.add(change, number, ("", predicate, value))


def _pointed(session: Session, entry: Entry, nodes: dict[str, str], batch: ImportBatch) -> Entry | None:
    """A thumbnail is named by its id in this library."""
    if entry.annotation.kind != "thumbnail":
        return entry
    node = nodes.get(DOCUMENTS[entry.annotation.value]) or nodes.get(
        f"<{entry.annotation.value}>", DOCUMENTS[entry.annotation.value]
    )
    id = node[:-1].rpartition(":")[2]
    if session.select("1", where="d.id = ?", values=[id], companions=True).value():
        return replace(entry, annotation=replace(entry.annotation, value=id))
    batch.left_out["thumbnails that are not in this library"] += bool(entry.author)
    return None


def _store_exactly(session: Session, change: Change, number: int, entry: Entry) -> None:
    """What a file said where the export was made is the user's word here, unless the file says it here too."""
    session.require(Right.METADATA, number)
    alike = [
        row
        for row in annotations.of(session.db, number, removed=True)
        if annotations.alike(row.annotation, entry.annotation)
    ]
    if entry.withdrawn:
        for row in alike:
            if row.origin == "file" and not row.removed:
                session.require(Right.CHANGE, number)
                annotations.remove(change, number, row)
        return
    if entry.origin == "file":
        ours = [row.annotation.kind for row in annotations.of(session.db, number) if row.origin == "user"]
        if alike or (KINDS[entry.annotation.kind].single and entry.annotation.kind in ours):
            return
    elif any(row.origin == "user" and entry.author == (row.credit or row.author_name) for row in alike):
        return
    session.require(Right.ADD, number)
    credit = "" if entry.author == session.user.name or entry.origin == "file" else entry.author
    edits.put(
        session,
        change,
        number,
        StoredAnnotation(entry.annotation, session.user.id, credit=credit, created=entry.created),
    )


def _store_news(session: Session, change: Change, number: int, entries: list[Entry]) -> None:
    """Add what the document does not say yet in any form. Of several titles and the like, the first counts."""
    from humlens.exchange.sheets import fields_of

    if not entries:
        return
    with at_line(entries[0].line):
        session.require(Right.METADATA, number)
    held = [row.annotation for row in annotations.of(session.db, number)]
    held += fields_of(documents.metadata_of(session.db, number))
    news = [entry for entry in entries if not any(_covers(known, entry.annotation) for known in held)]
    settled = {entry.annotation.kind for entry in entries if entry not in news and KINDS[entry.annotation.kind].single}
    for entry in news:
        if entry.annotation.kind not in settled:
            with at_line(entry.line):
                session.require(Right.ADD, number)
                edits.put(session, change, number, StoredAnnotation(entry.annotation, session.user.id))
            settled |= {entry.annotation.kind} if KINDS[entry.annotation.kind].single else set()


def _store_collections(session: Session, change: Change, batch: ImportBatch, matched: list[tuple[int, Record]]) -> None:
    """A collection that exists keeps its order and gains what it lacks. A saved search that exists stays."""
    items = sorted((name, at, number) for number, record in matched for name, at in record.collections.items())
    for name, group in groupby(items, itemgetter(0)):
        known = set(collections.items_of(session.db, collections.own_id(session.db, session.user.id, name) or 0))
        new = [number for _, _, number in group if number not in known]
        if new:
            collections.put(session, change, name, new, None)
    taken = {fold(collection.name) for collection in collections.collections_of(session)}
    for name, query in batch.searches.items():
        if fold(name) not in taken:
            collections.save_search(session, change, name, query)


def _store_key(session: Session, change: Change, number: int, record: Record) -> None:
    if record.key is None:
        return
    with at_line(record.line):
        name = str(parse_key(record.key)) if record.key else None
        known = scalars.choice_of(session.db, number, key.SCALAR.name)
        if not known or known.value != name:
            session.require(Right.CHANGE, number)
            scalars.choose(change, number, key.SCALAR.name, scalars.Choice(name, session.user.id))


def _store_history(session: Session, change: Change, number: int, record: Record) -> None:
    if not (record.history and session.has(Right.ADD, number)):
        return
    sql = f"SELECT h.created, {journal.AUTHOR}, h.action, h.summary FROM {journal.STEPS} WHERE h.document = ?"
    known = {tuple(row) for row in session.db.run(sql, number)}
    for past in record.history:
        if past.created and (past.created, past.author, past.action, past.summary) not in known:
            change.record(
                annotations.STEP, number, past.action, past.summary, None, credit=past.author, created=past.created
            )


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
        lines += [
            entry.line
            for entry in record.entries
            if named(last_level(entry.annotation.kind, entry.annotation.value)) in terms
        ]
    return max(lines, default=0) or max(batch.statements.values(), default=1)
