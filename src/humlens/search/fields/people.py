"""The field for how many people a picture is known to show."""

from humlens.model.analysis import parse_number
from humlens.search.fields import Field
from humlens.search.fields.ranges import between
from humlens.search.scope import Scope, Sql

_COUNT = "(SELECT count(DISTINCT term) FROM annotations WHERE document = d.n AND context = 'who' AND NOT removed)"


def _people(scope: Scope, value: str) -> Sql:
    return between(_COUNT, lambda end: (parse_number(end),) * 2, value)


FIELDS = [Field("people", "people:2..", "How many people are named in it", _people)]
