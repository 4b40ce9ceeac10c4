"""People, events and the levels of tags, as things with an id and a name that can change.

An annotation keeps its value as it was written, and points to the entity that this names. What it is called today is
derived from that entity, so a rename changes one row. The old name stays as an alias for files.

Entities belong to the annotation's author, so that nobody's names or renames show in another user's annotations.
"""

import json
import sqlite3
from functools import cache, partial
from typing import Any

from humlens.catalogue import tags
from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.journal import Change
from humlens.catalogue.triggers import Derivation, Input
from humlens.errors import UsageError
from humlens.ontology.annotations import Annotation
from humlens.text import fold, join_levels

STEP = "entity"

State = dict[str, Any]
"""An entity's `name`, `parent`, `renamed` and `merged_into`."""


def kind_of(annotation: Annotation) -> str:
    """The kind of entity that the last level of an annotation names. All levels before it are tags."""
    if annotation.context == "who":
        return "person"
    return "event" if annotation.kind == "event" else "tag"


def create(db: Database, owner: int, kind: str, name: str, parent: int | None = None) -> int:
    """A new entity, even if another has that name."""
    entity = db.insert("entities", owner=owner, kind=kind, parent=parent, name=name)
    db.insert("aliases", folded=fold(name), parent=parent or 0, entity=entity)
    return entity


def find(
    db: Database, owner: int, kind: str, name: str, parent: int | None = None, *, former: bool = True
) -> int | None:
    """The oldest entity that has this name and parent, or else with `former` one that had them."""
    rows = db.all(
        "SELECT e.id, e.name, e.parent, e.merged_into FROM aliases a CROSS JOIN entities e ON e.id = a.entity "
        "WHERE a.folded = ? AND a.parent = ? AND e.owner = ? AND e.kind = ? ORDER BY e.id",
        fold(name),
        parent or 0,
        owner,
        kind,
    )
    present = [
        row for row in rows if (fold(row["name"]), row["parent"], row["merged_into"]) == (fold(name), parent, None)
    ]
    found = present or (rows if former else [])
    return int(found[0]["id"]) if found else None


def paths_of(db: Database, owner: int, kind: str) -> dict[int, list[str]]:
    """The levels of today's name of each of a user's entities that has not been merged into another."""
    entities = db.column(
        "SELECT id FROM entities WHERE owner = ? AND kind = ? AND merged_into IS NULL ORDER BY id", owner, kind
    )
    return {entity: [row["name"] for row in _path(db, entity)] for entity in entities}


def rename(change: Change, entity: int, name: str, **place: int | None) -> None:
    """Give an entity another name, or another spelling of its name, and perhaps another `parent`."""
    set_state(change, entity, state_of(change.db, entity) | {"name": name, "renamed": 1} | place)


def merge(change: Change, entity: int, into: int) -> None:
    """Make one entity another name for a second."""
    set_state(change, entity, state_of(change.db, entity) | {"merged_into": into})


def state_of(db: Database, entity: int) -> State:
    return dict(db.one("SELECT name, parent, renamed, merged_into FROM entities WHERE id = ?", entity))


def set_state(change: Change, entity: int, after: State, *, forget: bool = False) -> None:
    """The name that it had stays as an alias, unless told to `forget` it, as when a renaming is undone."""
    db, before = change.db, state_of(change.db, entity)
    if after == before:
        return
    old_name = _name_in_words(db, entity)
    db.update("entities", entity, **after)
    new_name = _name_in_words(db, entity)  # which refuses a circle
    if forget:
        db.run("DELETE FROM aliases WHERE folded = ? AND parent = ? AND entity = ?", *_alias(before), entity)
    is_new = db.run("INSERT OR IGNORE INTO aliases (folded, parent, entity) VALUES (?, ?, ?)", *_alias(after), entity)
    item = {"entity": entity, "before": before, "after": after, "new_alias": bool(is_new.rowcount)}
    change.record(STEP, None, "change", f"{old_name} to {new_name}", item)


def _alias(state: State) -> tuple[str, int]:
    return fold(state["name"]), state["parent"] or 0


def _name_in_words(db: Database, entity: int) -> str:
    return "/".join(row["name"] for row in _path(db, entity))


def _path(db: Database, entity: int) -> list[sqlite3.Row]:
    """The entity after those above it, with each that was merged replaced by the one that it went into."""
    path, seen = [], set()
    current: int | None = entity
    while current:
        if current in seen:
            raise UsageError("Nothing can be merged into itself, or into what lies below it.")
        seen.add(current)
        row = db.one("SELECT id, name, parent, renamed, merged_into FROM entities WHERE id = ?", current)
        if not row["merged_into"]:
            path.append(row)
        current = row["merged_into"] or row["parent"]
    return path[::-1]


def find_or_create(db: Database, owner: int, kind: str, levels: list[str], *, former: bool) -> int:
    entity = None
    for name in levels:
        entity = find(db, owner, kind, name, entity, former=former) or create(db, owner, kind, name, entity)
    assert entity
    return entity


def _called(db: Database, entity: int, written: list[str]) -> list[str]:
    """The levels of an entity's name. One that nobody has renamed is spelled as it was written."""
    spellings = {fold(level): level for level in written}
    path = _path(db, entity)
    if [fold(row["name"]) for row in path] == [*map(fold, written)] and not any(row["renamed"] for row in path):
        return written
    return [row["name"] if row["renamed"] else spellings.get(fold(row["name"]), row["name"]) for row in path]


def _link(
    db: Database, author: int, origin: str, kind: str, context: str, value: str, entity: int | None
) -> tuple[int, int]:
    """The entity and today's term of an annotation. A file may carry an old name; whoever types one means it anew."""
    lookup = partial(find_or_create, db, author, former=origin == "file" or entity is not None)
    annotation = Annotation(kind, value, context)
    entity_kind, written = kind_of(annotation), annotation.levels or [value]
    if entity_kind == "tag":
        entity = entity or lookup("tag", written)
        levels = _called(db, entity, written)
    else:
        branch, name = written[:-1], written[-1:]
        entity = entity or lookup(entity_kind, name)
        levels = _called(db, lookup("tag", branch), branch) if branch else []
        levels = [*levels, *_called(db, entity, name)]
    return entity, tags.term(db, annotation.path if levels == written else join_levels(levels))


def _update(db: Database, documents: list[int]) -> None:
    link, changed = cache(partial(_link, db)), []
    for id, term, *written, entity in db.all(
        "SELECT id, term, author, origin, kind, context, value, entity FROM annotations "
        f"WHERE document IN {JSON_LIST} AND +term NOT NULL ORDER BY id",
        json.dumps(documents),
    ):
        linked = link(*written, entity)
        if linked != (entity, term):
            changed.append((id, term, *linked))
    db.run_many("UPDATE annotations SET entity = ? WHERE id = ?", [(entity, id) for id, _, entity, _ in changed])
    db.run_many(
        "UPDATE annotations SET term = ? WHERE id = ?", [(new, id) for id, old, _, new in changed if new != old]
    )


# Every annotation that an entity has a part in shows one of its names as a level, or is linked to it.
_CONCERNED = (
    "SELECT a.document FROM aliases n CROSS JOIN term_levels l ON l.level = n.folded "
    "CROSS JOIN annotations a ON a.term = l.term WHERE n.entity IN ({row}.id, {row}.merged_into) "
    "AND a.author = {row}.owner UNION SELECT document FROM annotations WHERE entity = {row}.id"
)

DERIVATION = Derivation(
    "names",
    (
        Input("annotations", "entity", when="{row}.term NOT NULL"),
        Input("entities", "name parent renamed merged_into", _CONCERNED, updates_only=True),
    ),
    _update,
    reset=tags.refold,
)
