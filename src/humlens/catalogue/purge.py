"""Deleting all that the catalogue holds of some documents, down to the bytes of its file."""

import json
import secrets
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from humlens.catalogue import documents, trash, word_index
from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.trash import Entry
from humlens.errors import HumlensError
from humlens.ontology.terms import DOCUMENTS

_OF = f"WHERE document IN {JSON_LIST}"
_ENTITY_KEYS = ("entity", "before.parent", "after.parent", "before.merged_into", "after.merged_into")
_NOT_SCRUBBED = "It is deleted, but traces may remain in the catalogue's file"
_KEPT_TABLES = ("documents", "descriptions", "revisions")
_DERIVED_COLUMNS = "modified captured year rating duration"


def purge(db: Database, numbers: list[int], *, keep_hash: bool) -> None:
    """A bare row stays, since caches count on the numbers. With `keep_hash`, scans pass over the same file."""
    listed = json.dumps(numbers)
    ids = [documents.get(db, number).id for number in numbers]
    _drop_steps(db, listed, ids)
    db.run(f"DELETE FROM failures WHERE (source, path) IN (SELECT source, path FROM locations {_OF})", listed)
    db.run(f"DELETE FROM annotations WHERE kind = 'thumbnail' AND value IN {JSON_LIST}", json.dumps(ids))
    db.run(f"DELETE FROM statements WHERE object IN {JSON_LIST}", json.dumps([DOCUMENTS[id] for id in ids]))
    db.run(  # such a model is trained again when it is next used
        "UPDATE saved_concepts SET model = x'', basis = '[]' "
        f"WHERE EXISTS (SELECT 1 FROM json_each(basis) j WHERE j.value IN {JSON_LIST})",
        listed,
    )
    db.run(f"UPDATE descriptions SET embedded = '{{}}', merged = '{{}}', exported = NULL {_OF}", listed)
    for _ in range(2):  # deriving may write rows again, such as the hides that a document takes along
        for table, column in _tables_about_documents(db):
            db.run(f'DELETE FROM {table} WHERE "{column}" IN {JSON_LIST}', listed)
        db.derive()
    for table in word_index.TABLES:
        db.run(f"DELETE FROM {table} WHERE rowid IN {JSON_LIST}", listed)
    for number in numbers:
        _blank(db, number, keep_hash)
    db.derive()
    _drop_unused_names(db)


def _tables_about_documents(db: Database) -> list[tuple[str, str]]:
    """Found by their foreign keys, so that no new table is overlooked."""
    rows = db.all(
        'SELECT t.name, k."from" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k '
        "WHERE t.type = 'table' AND k.\"table\" = 'documents'"
    )
    return [(table, column) for table, column in rows if table not in _KEPT_TABLES]


def _blank(db: Database, number: int, keep_hash: bool) -> None:
    columns = db.all("SELECT name, \"notnull\" FROM pragma_table_info('documents') WHERE name LIKE 'folded%'")
    blank: dict[str, object] = dict.fromkeys(_DERIVED_COLUMNS.split())
    blank |= {name: "" if required else None for name, required in columns}
    blank |= {"name": "", "name_order": "", "ordering": ""}
    blank |= {"content_hash": secrets.token_bytes(32), "stack_parent": None, "purged": 1}
    if not keep_hash:
        blank |= {"file_hash": secrets.token_bytes(32), "size": 0}
    db.update("documents", number, forgotten=None, **blank)


def _drop_steps(db: Database, listed: str, ids: list[str]) -> None:
    """Steps about no single document can name one too. Those about several say only how many."""
    db.run(
        "DELETE FROM history WHERE document IS NULL AND json_array_length(item, '$.documents') = 1 "
        f"AND json_extract(item, '$.documents[0]') IN {JSON_LIST}",
        listed,
    )
    numbers = set(json.loads(listed))
    drop_from_trash_steps(db, lambda entry: entry.document in numbers)
    mentions = "EXISTS (SELECT 1 FROM json_each(?) j WHERE instr(item, j.value))"
    may_point = "(kind = 'statement' OR summary LIKE 'thumbnail %')"
    db.run(f"DELETE FROM history WHERE {may_point} AND {mentions}", json.dumps(ids))


def drop_from_trash_steps(db: Database, is_gone: Callable[[Entry], bool]) -> None:
    """The journal holds the paths of copies that went to the trash. A step that has nothing left to undo goes."""
    for step, text in db.all("SELECT id, item FROM history WHERE kind = ?", trash.STEP):
        item = json.loads(text)
        left = [entry for entry in item["entries"] if not is_gone(Entry(**entry))]
        if not left:
            db.run("DELETE FROM history WHERE id = ?", step)
        elif left != item["entries"]:
            db.update("history", step, item=json.dumps(item | {"entries": left}))


def _drop_unused_names(db: Database) -> None:
    """The tags, people and places that nothing has any longer, unless an undo could bring them back."""
    db.run(
        "WITH RECURSIVE used (id) AS (SELECT entity FROM annotations WHERE entity NOT NULL "
        "UNION SELECT json_extract(item, '$.entity') FROM history WHERE kind = 'annotation' "
        "UNION SELECT e.id FROM aliases n JOIN entities e ON e.id = n.entity JOIN term_levels l ON l.level = n.folded "
        "WHERE EXISTS (SELECT 1 FROM annotations a WHERE a.term = l.term AND a.author = e.owner) "
        "UNION SELECT coalesce(e.merged_into, e.parent) FROM entities e JOIN used USING (id) "
        "UNION SELECT e.parent FROM entities e JOIN used USING (id) "
        "UNION SELECT e.id FROM entities e JOIN used ON used.id = e.merged_into) "
        "UPDATE entities SET kind = 'unused' WHERE id NOT IN (SELECT id FROM used WHERE id NOT NULL)"
    )
    unused = "(SELECT id FROM entities WHERE kind = 'unused')"
    named = " OR ".join(f"json_extract(item, '$.{key}') IN {unused}" for key in _ENTITY_KEYS)
    db.run(f"DELETE FROM history WHERE kind = 'entity' AND ({named})")
    db.run(f"DELETE FROM aliases WHERE entity IN {unused}")
    db.run("DELETE FROM entities WHERE kind = 'unused'")
    used = " UNION ".join(f"SELECT term FROM {table} WHERE term NOT NULL" for table in ("annotations", "located"))
    db.run(f"DELETE FROM term_levels WHERE term NOT IN ({used})")
    db.run(f"DELETE FROM terms WHERE id NOT IN ({used})")


def scrub(db: Database) -> None:
    """Write the catalogue's file anew: deleted rows linger in free pages, in the indexes of words and in the log."""
    with db.write():
        for table in word_index.TABLES:
            db.run(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")
    try:
        db.run("VACUUM")
        is_busy = db.value("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.OperationalError as error:
        raise HumlensError(f"{_NOT_SCRUBBED}: {error}. Empty the trash again when the disk has room.") from error
    if is_busy:
        raise HumlensError(f"{_NOT_SCRUBBED}, since another program is reading it. Empty the trash again later.")


def holds_any(catalogue: Path, ids: list[str]) -> bool:
    """Whether another catalogue, such as one that a migration set aside, has one of some documents."""
    with closing(sqlite3.connect(f"{catalogue.absolute().as_uri()}?immutable=1", uri=True)) as other:
        return bool(other.execute(f"SELECT 1 FROM documents WHERE id IN {JSON_LIST}", [json.dumps(ids)]).fetchone())


def purged_ids(db: Database) -> list[str]:
    return db.column("SELECT id FROM documents WHERE purged")


def is_purged(db: Database, document: int) -> bool:
    return bool(db.value("SELECT purged FROM documents WHERE n = ?", document))
