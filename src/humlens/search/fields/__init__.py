"""The fields of the query language. Each module here lists its own in `FIELDS`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from humlens.catalogue.rights import Right
from humlens.discovery import collect
from humlens.errors import HumlensError
from humlens.search.scope import Scope, Sql


@dataclass(frozen=True)
class Field:
    """`condition` turns what follows the colon into SQL. Documents on which the user lacks `right` never match."""

    name: str
    example: str
    help: str
    condition: Callable[[Scope, str], Sql]
    right: Right = Right.METADATA


@cache
def all_fields() -> dict[str, Field]:
    found: dict[str, Field] = {}
    for field in (field for fields in collect(__name__, "FIELDS") for field in fields):
        if field.name in found or field.name == "sort":
            raise HumlensError(f"Two query fields are called '{field.name}'. Rename the newer field or scalar.")
        found[field.name] = field
    return found
