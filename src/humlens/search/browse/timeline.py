"""How many pictures each month holds."""

from humlens.catalogue.documents import BACKWARDS
from humlens.catalogue.rights import Right, listed, permits
from humlens.model.overviews import Month
from humlens.search.scope import Scope


def months(scope: Scope) -> list[Month]:
    """In the order of an unsorted search, so that the counts add up to each month's offset in it."""
    sql = (
        f"SELECT CASE WHEN {permits(scope.user, Right.METADATA)} THEN substr(d.place, 2, 7) END AS month, count(*) "
        f"FROM documents d WHERE d.place < '1' AND {listed(scope.user)} GROUP BY month ORDER BY month NULLS LAST"
    )
    rows = scope.db.cached(sql, lambda: scope.db.all(sql))
    return [Month(month and month.translate(BACKWARDS)[: 7 if "-" in month else 4], count) for month, count in rows]
