"""How many pictures each month holds."""

from humlens.catalogue.descriptions import BACKWARDS, UNDATED
from humlens.catalogue.rights import Right
from humlens.model.overviews import Month
from humlens.search import ordinary
from humlens.search.scope import Scope


def months(scope: Scope) -> list[Month]:
    """In the order of an unsorted search, so that the counts add up to each month's offset in it."""
    listed = ordinary.listed(scope)
    query = scope.select(
        f"CASE WHEN {scope.may(Right.METADATA)} THEN iif(d.ordering < '{UNDATED}', substr(d.ordering, 2, 7), '~') END "
        "AS month, count(*)",
        where=f"d.ordering < '1' AND {listed.text}",
        values=listed.values,
        then="GROUP BY month ORDER BY month NULLS LAST",
    )
    rows = scope.db.cached(query.identity, query.all)
    return [_month(key, count) for key, count in rows]


def _month(key: str | None, count: int) -> Month:
    if key in (None, "~"):
        return Month(None, count, undated=bool(key))
    assert key
    return Month(key.translate(BACKWARDS)[: 7 if "-" in key else 4], count)
