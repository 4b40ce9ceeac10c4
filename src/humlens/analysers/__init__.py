"""What is computed for each document. Every module here that defines `ANALYSER` is run by the next scan.

Such a module must be light to import: its function imports what it needs. `docs/extending.md` has an example.
"""

import math
import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, SupportsFloat

from humlens.catalogue import features, scalars
from humlens.catalogue.database import Database
from humlens.catalogue.triggers import Derivation
from humlens.discovery import collect
from humlens.errors import HumlensError
from humlens.media.formats import KINDS
from humlens.media.metadata import Metadata
from humlens.model.analysis import Analysis, Scalar
from humlens.model.documents import Document
from humlens.model.hits import Hit
from humlens.pretrained.model import Model

if TYPE_CHECKING:
    from humlens.media.subject import Subject

Analyse = Callable[["Subject"], Analysis | bytes | SupportsFloat | None]
_TAKEN_KEYS = {*Hit.__annotations__, *Document.__annotations__, *Metadata.__annotations__, "stacked", "start", "region"}


@dataclass(frozen=True)
class Analyser:
    """A function from decoded media to what is stored.

    Attributes:
        name: What its results are stored under: lower-case letters, digits and underscores.
        version: Counts from 1. Raising it makes the next scan run the analyser again on every document.
        kinds: The kinds of documents that it takes: `photo`, `audio`, `video` or `text`.
        analyse: Runs in a worker process, so it must be a function of the module. It returns bytes, a number, an
            `Analysis` with segments, or None if there is nothing to find.
        deep: Whether it is slow, and so waits for the deep pass.
        models: The downloaded models that it needs. It is passed over while one cannot be had.
        scalar: Makes a value of its result searchable.
        derive: Keeps rows of another table in step with its bytes, through a function of `catalogue`.
        configure: Gives the function to use in place of `analyse` on the documents of one owner, by their id.
        detailed: Whether it reads `subject.detailed`. A photo is then decoded once, at that size, for all analysers.
        only: A further condition on the row `d` of `documents`, for those that it takes.
        stamp: For an analyser whose model can be exchanged: gives the bytes that it stores with today's. A document
            that has others is analysed again. No bytes say that the model is unknown for now.
        gather: Works on all the results of one owner, by their id, during and after a deep pass.
    """

    name: str
    version: int
    kinds: Set[str]
    analyse: Analyse
    deep: bool = False
    models: tuple[Model, ...] = ()
    scalar: Scalar | None = None
    derive: features.Derive | None = None
    configure: Callable[[Database, int], Analyse] | None = None
    detailed: bool = False
    only: str = ""
    stamp: Callable[[], bytes] | None = None
    gather: Callable[[Database, int], None] | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9_]+", self.name) or self.version < 1:
            raise HumlensError(f"The analyser '{self.name}' needs a name of lower-case letters, and a version from 1.")
        if not self.kinds or not set(self.kinds) <= KINDS:
            raise HumlensError(f"The analyser '{self.name}' needs a set of kinds from: {', '.join(sorted(KINDS))}.")
        if self.scalar and not re.fullmatch("[a-z]+", self.scalar.name):
            raise HumlensError(f"The scalar '{self.scalar.name}' needs a name of lower-case letters only.")
        if self.scalar and not self.scalar.details and self.scalar.name in _TAKEN_KEYS:
            raise HumlensError(f"Documents have a key '{self.scalar.name}' already. Give the scalar another name.")

    def run(self, subject: "Subject") -> Analysis:
        """A number is stored as its text."""
        found = self.analyse(subject)
        if isinstance(found, Analysis):
            return found
        if found is None or isinstance(found, bytes):
            return Analysis(found)
        return Analysis(repr(float(found)).encode() if math.isfinite(found) else None)

    def for_owner(self, db: Database, owner: int) -> "Analyser":
        return replace(self, analyse=self.configure(db, owner)) if self.configure else self

    @property
    def applies(self) -> str:
        """A condition on the row `d` of `documents`."""
        of_its_kinds = f"d.kind IN ({', '.join(map(repr, sorted(self.kinds)))})"
        return f"({of_its_kinds} AND {self.only})" if self.only else of_its_kinds

    @property
    def pending(self) -> str:
        """A condition on the row `d` of `documents`: it applies, and this version has not seen it yet."""
        lacking = features.lacking(self.name, self.version)
        if self.stamp and (stamp := self.stamp()):
            stored = f"SELECT data FROM features WHERE document = d.n AND analyser = '{self.name}'"
            lacking = f"({lacking} OR coalesce(({stored}) != x'{stamp.hex()}', 0))"
        return f"({self.applies} AND {lacking})"


@cache
def all_analysers() -> tuple[Analyser, ...]:
    found = tuple(collect(__name__, "ANALYSER"))
    names = [analyser.name for analyser in found]
    for name in names:
        if names.count(name) > 1:
            raise HumlensError(f"Two analysers are called '{name}'. Rename the newer one.")
    return found


def all_scalars() -> Iterator[tuple[Scalar, Analyser]]:
    return ((analyser.scalar, analyser) for analyser in all_analysers() if analyser.scalar)


def derivations() -> Iterator[Derivation]:
    """What the analysers add to the registry of derived data."""
    for analyser in all_analysers():
        if analyser.derive:
            yield features.derivation(analyser.name, analyser.version, analyser.derive)
        if analyser.scalar:
            yield scalars.derivation(analyser.scalar, analyser.name, analyser.version, analyser.kinds)
