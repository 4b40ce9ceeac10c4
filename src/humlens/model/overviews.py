"""Overviews of a library. Each entry comes with the query that lists it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Month:
    """`month` is as in `2024-06`, or just the year for pictures dated no more precisely.

    It is None for the pictures that are `undated`, and for those whose dates are hidden.
    """

    month: str | None
    count: int
    undated: bool = False


@dataclass(frozen=True)
class Folder:
    """`count` includes what lies deeper, and `cover` is the id of a document with a thumbnail."""

    name: str
    path: str
    count: int
    cover: str | None


@dataclass(frozen=True)
class Listing:
    """The folders right inside one, and the query for all the documents below it.

    At the top, `folders` are the user's sources, and `shared` is what others share with them.
    """

    folders: list[Folder]
    query: str | None
    shared: list[Folder] = field(default_factory=list)


@dataclass(frozen=True)
class FacetValue:
    """`term` is what to add to a query to keep only the documents that have this value."""

    value: str
    count: int
    term: str


@dataclass(frozen=True)
class Facet:
    """The values that one query field takes."""

    field: str
    title: str
    values: list[FacetValue]


@dataclass(frozen=True)
class Completion:
    """`term` replaces what was typed. A field alone has `help` and no `value`."""

    term: str
    field: str
    value: str | None = None
    count: int | None = None
    help: str | None = None


@dataclass(frozen=True)
class Cell:
    """`cover` is the id of its most typical picture, and `query` lists all of them."""

    row: int
    column: int
    count: int
    cover: str
    query: str


@dataclass(frozen=True)
class Map:
    """A hexagonal sheet of `side` by `side` cells, with odd rows half a cell to the right. Empty cells are left out."""

    by: str
    side: int
    cells: list[Cell]
