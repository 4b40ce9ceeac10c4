"""How many pictures each month holds."""

from humlens.catalogue.descriptions import BACKWARDS
from humlens.catalogue.rights import Right
from humlens.model.overviews import Month
from humlens.search.scope import Scope


def months(scope: Scope) -> list[Month]:
    """In the order of an unsorted search, so that the counts add up to each month's offset in it."""
    query = scope.select(
        f"CASE WHEN {scope.may(Right.METADATA)} THEN substr(d.ordering, 2, 7) END AS month, count(*)",
        where="d.ordering < '1'",
        then="GROUP BY month ORDER BY month NULLS LAST",
    )
    rows = scope.db.cached(query.identity, query.all)
    return [Month(month and month.translate(BACKWARDS)[: 7 if "-" in month else 4], count) for month, count in rows]
