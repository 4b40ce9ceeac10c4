"""Who changed what, in order."""

import json
from typing import Any

from humlens.catalogue.database import Database
from humlens.catalogue.rights import Right, permits
from humlens.model.annotations import Step
from humlens.model.users import User
from humlens.ontology.terms import DOCUMENTS


class Change:
    """Records the steps of one action. It gets its `id` with the first, so an action that changes nothing has none."""

    def __init__(self, db: Database, author: int, undoes: int | None = None) -> None:
        self.db, self.author, self._undoes = db, author, undoes
        self.id: int | None = None
        self.steps = 0

    def record(self, document: int | None, action: str, summary: str, item: dict[str, Any] | None, **more: str) -> None:
        self.id = self.id or self.db.insert("changes", author=self.author, undoes=self._undoes)
        self.steps += 1
        columns: dict[str, Any] = {"action": action, "summary": summary, "item": item and json.dumps(item), **more}
        self.db.insert("history", change=self.id, step=self.steps, document=document, **columns)


def tells_nothing(user: User, term: str) -> str:
    """A condition on the SQL value `term`, an RDF term: it is no document, or one that the user knows of."""
    prefix = DOCUMENTS[""][:-1]
    return (
        f"(substr({term}, 1, {len(prefix)}) IS NOT '{prefix}' OR EXISTS (SELECT 1 FROM documents d "
        f"WHERE d.id = rtrim(substr({term}, {len(prefix) + 1}), '>') AND {permits(user, Right.KNOW)}))"
    )


def readable_by(user: User) -> str:
    """A condition on a step `h`, its change `c` and its document `d`: what was removed stays with author and owner."""
    named = (
        f"iif(json_extract(h.item, '$.kind') = 'thumbnail', '{DOCUMENTS[''][:-1]}' || json_extract(h.item, '$.value'), "
        "json_extract(h.item, '$.triple[2]'))"
    )
    return (
        f"(CASE WHEN h.document IS NULL THEN c.author = {user.id} "
        f"ELSE {permits(user, Right.METADATA)} AND {user.id} IN (c.author, d.owner) "
        f"AND {tells_nothing(user, named)} END)"
    )


STEPS = (
    "history h JOIN changes c ON c.id = h.change JOIN users u ON u.id = c.author "
    "LEFT JOIN documents d ON d.n = h.document"
)
AUTHOR = "coalesce(nullif(h.credit, ''), u.name)"


def steps(db: Database, user: User, document: int | None, limit: int) -> list[Step]:
    """The latest first."""
    rows = db.all(
        f"SELECT c.id, d.id, {AUTHOR}, h.created, h.action, h.summary, c.undone FROM {STEPS} "
        f"WHERE {readable_by(user)} {f'AND h.document = {document}' if document else ''} ORDER BY h.id DESC LIMIT ?",
        limit,
    )
    return [Step(row[0], row[1], row[2], row[3], row[4], row[5], bool(row[6])) for row in rows]
