"""The field for how many people a picture is known to show."""

from humlens.model.analysis import parse_number
from humlens.search.fields import Field
from humlens.search.fields.ranges import between
from humlens.search.scope import Scope, Sql


def _people(scope: Scope, value: str) -> Sql:
    """Those whose face the user's own library has recognised count too."""
    said = "SELECT term FROM annotations WHERE document = d.n AND context = 'who' AND NOT removed"
    recognised = f"SELECT term FROM faces WHERE document = d.n AND +owner = {scope.user.id} AND term NOT NULL"
    return between(f"(SELECT count(*) FROM ({said} UNION {recognised}))", lambda end: (parse_number(end),) * 2, value)


FIELDS = [Field("people", "people:2..", "How many people are named in it", _people)]
