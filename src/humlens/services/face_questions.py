"""The closest calls: pairs of groups that are alike, but not so alike that they were joined."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from humlens.errors import UsageError
from humlens.model.faces import FaceQuestion
from humlens.services import faces
from humlens.session import Session
from humlens.vision.faces import vectors
from humlens.vision.faces.grouping import sums_by
from humlens.vision.faces.line import PUBLISHED

_ASKED_ABOUT = 500  # the clusters that matter most: those with a name, then the largest
_SHOWN_FACES = 4
_COLLAGES = 0.1  # the share of its pictures in which a person may appear twice


@dataclass
class _Group:
    pictures: set[tuple[int, float]] = field(default_factory=set)
    refused: set[int] = field(default_factory=set)


def questions(session: Session, limit: int) -> list[FaceQuestion]:
    """The likeliest first. No unnamed group is in two of them, so that one answer leaves the others standing."""
    if limit < 0:
        raise UsageError("A limit cannot be negative.")
    with session.db.read():
        columns = "f.label, f.cluster, f.model, f.vector, f.clear, f.document, f.start, f.refused, f.hidden, f.apart"
        rows = faces.select(session, columns, then="ORDER BY f.id").all()
        groups: dict[int, _Group] = defaultdict(_Group)
        by_model = defaultdict(list)
        hidden = {row["label"] for row in rows if row["hidden"] and row["label"] > 0}
        for row in rows:
            groups[row["label"]].pictures.add((row["document"], row["start"]))
            groups[row["label"]].refused.update(json.loads(row["refused"]) if row["refused"] != "[]" else ())
            if row["clear"] and not row["apart"] and row["label"] not in hidden:
                by_model[row["model"]].append(row)
        asked: list[tuple[float, int, int]] = []
        used: set[int] = set()
        for likeness, one, other in sorted((pair for some in by_model.values() for pair in _alike(some)), reverse=True):
            if len(asked) < limit and used.isdisjoint((one, other)) and _may_be_one(groups, one, other):
                asked.append((likeness, one, other))
                used |= {label for label in (one, other) if label > 0}
        labels = list({label for _, *pair in asked for label in pair})
        shown = dict(zip(labels, faces.described(session, labels, slice(0, _SHOWN_FACES)), strict=True))
        return [FaceQuestion(shown[one], shown[other], round(likeness, 3)) for likeness, one, other in asked]


def _alike(rows: list[sqlite3.Row]) -> Iterator[tuple[float, int, int]]:
    """A cosine and two labels, the second without a name. A person's clusters, such as their ages, count one by one."""
    keys, parts, sizes = np.unique(
        [(row["label"], row["cluster"]) for row in rows], axis=0, return_inverse=True, return_counts=True
    )
    labels = keys[:, 0]
    directions = vectors.unit(sums_by(parts.ravel(), vectors.from_bytes([row["vector"] for row in rows]), len(keys)))
    important = np.lexsort((-sizes, labels > 0))[:_ASKED_ABOUT]
    important = important[(labels[important] < 0) | (sizes[important] > 1)]
    unnamed = np.flatnonzero(labels > 0)
    cosines = directions[important] @ directions[unnamed].T
    for row, column in zip(*np.nonzero(cosines >= PUBLISHED), strict=True):
        one, other = important[row], unnamed[column]
        if labels[one] != labels[other] and (labels[one] < 0 or sizes[one] >= sizes[other]):
            yield float(cosines[row, column]), int(labels[one]), int(labels[other])


def _may_be_one(groups: dict[int, _Group], one: int, other: int) -> bool:
    first, second = groups[one], groups[other]
    together = len(first.pictures & second.pictures)
    is_answered = other in first.refused or one in second.refused
    return not is_answered and together <= _COLLAGES * min(len(first.pictures), len(second.pictures))
