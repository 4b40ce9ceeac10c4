"""Relabelling regions by their next best match until the rules hold (2.9.2).

It always ends: each step either merges two regions, or refuses one of them one more label for good.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from humlens.text import fold

from .graph import Area, Box
from .rules import Rule, Rules


@dataclass(frozen=True)
class Correction:
    rule: str
    before: int
    after: int
    cells: int
    box: Box


class Knowledge:
    """`cell` is a cell's height and width in pixels. With `trusting`, a rule gives way to a confident region."""

    def __init__(self, rules: Rules, classes: Sequence[str], cell: tuple[float, float], *, trusting: bool) -> None:
        self._rules, self._cell, self._trusting = rules, cell, trusting
        self._names = [fold(name) for name in classes]
        self.corrections: list[Correction] = []

    def apply(self, areas: list[Area]) -> list[Area]:
        """The areas that are left, the largest first. The smallest are mended first."""
        for area in sorted(areas, key=lambda area: -area.cells):
            self._merge(area)
        # Size goes first, since that leaves few areas for the rules that compare all pairs.
        sizes = [rule for rule in self._rules.constraints if not rule.relation]
        for rules in (sizes, self._rules.constraints):
            changed = True
            while changed:
                areas, changed = sorted((area for area in areas if area.cells), key=lambda area: area.cells), False
                for area in areas:
                    for rule in rules:
                        if area.cells and self._breaks(area, rule, areas):
                            self._relabel(area, rule)
                            changed = True
        return areas[::-1]

    def _merge(self, area: Area) -> None:
        while self._rules.merge and area.cells and (equal := [n for n in area.borders if n.label == area.label]):
            area, *others = sorted([area, *equal], key=lambda each: -each.cells)
            for other in others:
                area.absorb(other)

    def _among(self, area: Area, labels: frozenset[str]) -> bool:
        return not labels or self._names[area.label] in labels

    def _may_change(self, area: Area, rule: Rule) -> bool:
        return self._names[area.label] not in rule.spares and not (self._trusting and area.confidence >= rule.yields_at)

    def _breaks(self, area: Area, rule: Rule, areas: list[Area]) -> bool:
        """Of two areas that break a rule the enclosed one is to blame, and otherwise the one with less support."""
        if not area.borders or not self._may_change(area, rule):
            return False
        if not rule.relation:
            top, left, bottom, right = area.box
            least = min((bottom - top) * self._cell[0], (right - left) * self._cell[1])
            return self._among(area, rule.subjects) and least < rule.least_pixels
        enclosing = rule.relation in ("inside", "around")
        for other in list(area.borders) if enclosing or rule.relation == "touches" else areas:
            if not other.cells or other.label == area.label:
                continue
            for subject, object_ in ((area, other), (other, area)):
                if (
                    self._among(subject, rule.subjects)
                    and self._among(object_, rule.objects)
                    and subject.stands(rule.relation, object_)
                ):
                    weaker = area.evidence[area.label] <= other.evidence[other.label]
                    if area.stands("inside", other) if enclosing else weaker:
                        return True
        return False

    def _relabel(self, area: Area, rule: Rule) -> None:
        before, cells, box = area.label, area.cells, area.box
        area.refused.add(before)
        left = [label for label in np.argsort(-area.evidence, kind="stable").tolist() if label not in area.refused]
        if not rule.relation:  # a label that no neighbour has leaves it as small as it was
            left = [label for label in left if any(neighbour.label == label for neighbour in area.borders)]
        if left:
            area.label = after = left[0]
            self._merge(area)
        else:
            ((neighbour, _),) = area.borders.most_common(1)
            after = neighbour.label
            neighbour.absorb(area)
            self._merge(neighbour)
        if after != before:
            self.corrections.append(Correction(rule.name, before, after, cells, box))
