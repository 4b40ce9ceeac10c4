"""The field for a cell of the collection's map."""

import json
import re

from humlens.catalogue.rights import Right
from humlens.errors import UsageError
from humlens.search.fields import Field
from humlens.search.scope import Scope, Sql


def _cell(scope: Scope, value: str) -> Sql:
    from humlens.search.browse.map import members

    found = re.fullmatch(r"(\w+)/(\d{1,3}),(\d{1,3})", value)
    if not found:
        raise UsageError(f"A cell is a map's space, a row and a column, as in meaning/2,5, not '{value[:60]}'.")
    numbers = members(scope, found[1].lower(), int(found[2]), int(found[3]))
    return Sql("d.n IN (SELECT value FROM json_each(?))", (json.dumps(numbers),))


FIELDS = [Field("cell", "cell:colour/2,5", "A cell of the map, by row and column", _cell, Right.CONTENT)]
