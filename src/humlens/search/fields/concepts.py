"""The field that applies a saved concept to whatever the library holds now."""

import json
import sqlite3

from humlens.catalogue import saved_concepts
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.search.fields import Field
from humlens.search.scope import Scope, Sql
from humlens.search.spaces import find_space


def _members(scope: Scope, concept: sqlite3.Row) -> tuple[str, int]:
    """The numbers of the documents that the model accepts, as JSON, and how many it cannot judge yet."""
    from humlens.learn.relevance import Relevance
    from humlens.search.feedback import coded, decisions

    for coding in find_space(concept["space"]).codings:
        if (coding.analyser.name, coding.analyser.version) == (concept["analyser"], concept["version"]):
            vectors = coded(scope, coding)
            accepted = decisions(Relevance.from_bytes(concept["model"]), vectors.rows, vectors.visible) > 0
            pictures = scope.count(Sql(coding.analyser.applies), Right.CONTENT)
            return json.dumps(vectors.visible[accepted].tolist()), pictures - len(vectors.visible)
    raise UsageError(
        f"The concept '{concept['name']}' was taught on an older analysis. "
        f"Run 'humlens concept teach \"{concept['name']}\"' to train it again."
    )


def _concept(scope: Scope, name: str) -> Sql:
    try:
        concept = saved_concepts.lookup(scope.db, scope.user, name)
    except NotFoundError as error:
        raise UsageError(str(error)) from None
    members, unjudged = scope.db.cached(("concept", scope.user, concept["id"]), lambda: _members(scope, concept))
    note = f"The concept '{concept['name']}' cannot judge {unjudged:,} of the pictures until a full scan analyses them."
    if unjudged and note not in scope.notes:
        scope.notes.append(note)
    return Sql(
        "coalesce((SELECT relevant FROM judgements WHERE concept = ? AND document = d.n), "
        "d.n IN (SELECT value FROM json_each(?)))",
        (concept["id"], members),
    )


FIELDS = [Field("concept", "concept:sunsets", "What a saved concept accepts", _concept, Right.CONTENT)]
