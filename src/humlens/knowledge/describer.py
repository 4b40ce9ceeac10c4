"""Documents as triples. Each module of `sections` lists in `SECTIONS` what it can say."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.rights import Right
from humlens.catalogue.view import Query, View
from humlens.discovery import collect
from humlens.ontology.terms import DOCUMENTS, HL, TYPE, Triple, literal
from humlens.ontology.vocabulary import Vocabulary

Described = Iterator[tuple[int, Iterable[Triple]]]
"""Triples, each batch with the number of its document."""


@dataclass(frozen=True)
class Section:
    """It is read only if one of its classes and properties is wanted: the `names` in `hl:`, and any `more`.

    One without either is always read, and whole. Every node must be given its class.
    """

    describe: "Callable[[Describer], Described]"
    names: str = ""
    more: Callable[[Vocabulary], Iterable[str]] = lambda vocabulary: ()
    automatic: bool = False

    def terms(self, vocabulary: Vocabulary) -> set[str]:
        return {*(HL[name] for name in self.names.split()), *self.more(vocabulary)}


@cache
def _sections() -> list[Section]:
    return [section for some in collect(f"{__package__}.sections", "SECTIONS") for section in some]


@dataclass
class Describer:
    """Describes what a user may see of some documents, or of all.

    `wanted` are the classes and properties to keep, or None for all. `withdrawn` adds what was taken off, and
    `automatic` what the analysers found.
    """

    view: View
    vocabulary: Vocabulary
    numbers: Collection[int] | None = None
    wanted: set[str] | None = None
    withdrawn: bool = False
    automatic: bool = True

    def describe(self) -> dict[int, list[Triple]]:
        described: dict[int, list[Triple]] = defaultdict(list)
        wanted = self.wanted
        for section in _sections():
            if section.automatic and not self.automatic:
                continue
            if wanted is None or not (terms := section.terms(self.vocabulary)):
                for number, triples in section.describe(self):
                    described[number] += triples
            elif not wanted.isdisjoint(terms):
                for number, triples in section.describe(self):
                    if kept := [t for t in triples if (t[2] if t[1] == TYPE else t[1]) in wanted]:
                        described[number] += kept
        return described

    def triples(self) -> list[Triple]:
        return [triple for triples in self.describe().values() for triple in triples]

    def rows(self, columns: str, tables: str, right: Right, where: str = "1", then: str = "") -> Query:
        """Rows about the documents `d` on which the user has a right. Each begins with its number and its node."""
        node = f"'{DOCUMENTS[''][:-1]}' || d.id || '>'"
        values = []
        if self.numbers is not None:
            where, values = f"({where}) AND d.n IN {JSON_LIST}", [json.dumps([*self.numbers])]
        return self.view.select(
            f"d.n, {node}, {columns}", tables=tables, where=where, then=then, values=values, right=right
        )


def part(parent: str, link: str, node: str, kind: str, /, **values: str | int) -> list[Triple]:
    """A node of a class that hangs on another, with values of properties in `hl:`."""
    return [
        (parent, link, node),
        (node, TYPE, kind),
        *((node, HL[name], literal(value)) for name, value in values.items()),
    ]
