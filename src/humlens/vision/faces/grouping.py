"""Grouping faces by person, with average linkage.

The mean cosine between the faces of two groups is the dot product of their mean vectors. So a group stands in for
its faces, and a batch of new faces need only be linked with the few groups that are near it.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from humlens.vision.faces.line import Line

NEW = -1

_BATCH = 1024
_NEIGHBOURS = 3
_COLUMNS = 4096
_FIRST_SWEEP_MARGIN = 0.12


@dataclass(frozen=True)
class Faces:
    """Unit `vectors` as (n, length) float32, a number for the picture that each is in, and whether each is `clear`."""

    vectors: np.ndarray
    pictures: np.ndarray
    clear: np.ndarray


def group(faces: Faces, known: np.ndarray, line: Line) -> np.ndarray:
    """A label for each face. Clear faces with one label in `known` stay together, and those that are `NEW` join in.

    Only clear faces make groups. Each other face then joins one or stays alone, so it never links two.
    No group has two faces of one picture.
    """
    labels = np.arange(len(known))
    clear = np.flatnonzero(faces.clear)
    is_old = known[clear] != NEW
    _, first, inverse = np.unique(known[clear[is_old]], return_index=True, return_inverse=True)
    labels[clear[is_old]] = clear[is_old][first][inverse]
    groups = _Groups(faces, labels)
    # The surest links come first, so that the order in which faces arrive matters little.
    fresh = groups.sweep(clear[~is_old], replace(line, cosine=line.cosine + _FIRST_SWEEP_MARGIN))
    fresh = groups.sweep(fresh[np.argsort(-groups.sizes[fresh], kind="stable")], line)
    groups.attach_unclear(known, fresh, line)
    return groups.labels


def sums_by(labels: np.ndarray, vectors: np.ndarray, count: int) -> np.ndarray:
    """The sum of the vectors with each label below `count`."""
    ones = np.ones(len(labels), np.float32)
    return np.asarray(sparse.csr_array((ones, (labels, np.arange(len(labels)))), (count, len(labels))) @ vectors)


class _Groups:
    """A group's label is the position of one of its faces. `sizes` and `means` are of clear faces, by label."""

    def __init__(self, faces: Faces, labels: np.ndarray) -> None:
        self.faces, self.labels = faces, labels
        self.sizes = np.bincount(labels[faces.clear], minlength=len(labels))
        self.means = sums_by(labels, faces.vectors, len(labels))
        self.means /= np.maximum(self.sizes, 1)[:, None]
        _, self.pictures, crowd = np.unique(faces.pictures, return_inverse=True, return_counts=True)
        self.in_company = np.flatnonzero(faces.clear & (crowd[self.pictures] > 1))

    def sweep(self, fresh: np.ndarray, line: Line) -> np.ndarray:
        """Link some groups with each other and with all the rest. Returns the groups that they are then in."""
        is_placed = self.sizes > 0
        is_placed[fresh] = False
        changed = np.zeros(len(self.labels), bool)
        for start in range(0, len(fresh), _BATCH):
            batch = fresh[start : start + _BATCH]
            _, near, _ = self._nearest(self.means[batch], np.flatnonzero(is_placed & (self.sizes > 0)), line)
            changed[batch] = is_placed[batch] = True
            changed[self._link(np.r_[np.unique(near), batch], line)] = True
        return np.flatnonzero(changed & (self.sizes > 0))

    def _nearest(self, vectors: np.ndarray, groups: np.ndarray, line: Line) -> tuple[np.ndarray, ...]:
        """For each vector, the nearest few groups above the line: its row, the group, and their mean cosine."""
        found = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.float32))]
        for start in range(0, len(groups), _COLUMNS):
            some = groups[start : start + _COLUMNS]
            cosines = (vectors @ self.means[some].T).ravel()
            above = np.flatnonzero(cosines >= line.cosine)
            found.append((above // len(some), some[above % len(some)], cosines[above]))
        rows, near, cosines = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((-cosines, rows))
        best = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < _NEIGHBOURS]
        return rows[best], near[best], cosines[best]

    def _link(self, groups: np.ndarray, line: Line) -> np.ndarray:
        """Merge pairs that are each other's nearest until none is left. Returns the groups that have grown."""
        means, sizes = self.means[groups], self.sizes[groups]
        cosines = means @ means.T
        np.fill_diagonal(cosines, -np.inf)
        cosines[self._together(groups)] = -np.inf  # which every mean with it keeps
        lengths, margins = np.linalg.norm(means, axis=1), line.margin(sizes)

        def nearest(one: int) -> int | None:
            above = np.flatnonzero(cosines[one] >= line.cosine)
            least = np.minimum(margins[above], margins[one])
            above = above[line.admits(cosines[one, above], least, lengths[above] * lengths[one])]
            return int(above[cosines[one, above].argmax()]) if len(above) else None

        into = np.arange(len(groups))
        waiting = np.flatnonzero(cosines.max(axis=1) >= line.cosine).tolist()
        while waiting:
            one = waiting[-1]
            if into[one] != one or (other := nearest(one)) is None:
                waiting.pop()
                continue
            while (third := nearest(other)) is not None and cosines[other, third] > cosines[one, other]:
                one, other = other, third
            one, other = sorted((one, other))
            share = np.float32(sizes[other] / (sizes[one] + sizes[other]))
            cosines[one] = cosines[:, one] = (1 - share) * cosines[one] + share * cosines[other]
            cosines[:, other] = -np.inf
            means[one] += share * (means[other] - means[one])
            sizes[one], sizes[other] = sizes[one] + sizes[other], 0
            lengths[one], margins[one] = np.linalg.norm(means[one]), line.margin(sizes[one])
            into[into == other] = one
            waiting.append(one)
        grown = groups[sizes > self.sizes[groups]]
        self.means[groups], self.sizes[groups] = means, sizes
        relabel = np.arange(len(self.labels))
        relabel[groups] = groups[into]
        self.labels = relabel[self.labels]
        return np.asarray(grown)

    def _together(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pairs among some groups that have faces in one picture, by position."""
        position = np.full(len(self.labels), -1)
        position[groups] = np.arange(len(groups))
        rows = position[self.labels[self.in_company]]
        cells = rows[rows >= 0], self.pictures[self.in_company[rows >= 0]]
        appears = sparse.csr_array((np.ones(len(cells[0])), cells), (len(groups), len(self.labels)))
        one, other = (appears @ appears.T).nonzero()
        return one, other

    def attach_unclear(self, known: np.ndarray, changed: np.ndarray, line: Line) -> None:
        """One that has a group stays in it. One that has none is tried against the groups that have `changed`."""
        clear = self.faces.clear
        now_called = dict(zip(known[clear].tolist(), self.labels[clear].tolist(), strict=True)) | {NEW: NEW}
        unclear = np.flatnonzero(~clear)
        homes = np.array([now_called.get(label, NEW) for label in known[unclear].tolist()], int)
        offers = [
            (np.inf, face, home) for face, home in zip(unclear.tolist(), homes.tolist(), strict=True) if home != NEW
        ]
        offers += self._offers(unclear[known[unclear] == NEW], np.flatnonzero(self.sizes), line)
        offers += self._offers(unclear[(known[unclear] != NEW) & (homes == NEW)], changed, line)
        taken = set(zip(self.labels[clear].tolist(), self.pictures[clear].tolist(), strict=True))
        for _, face, home in sorted(offers, reverse=True):
            if self.labels[face] == face and (home, self.pictures[face]) not in taken:
                self.labels[face] = home
                taken.add((home, self.pictures[face]))

    def _offers(self, faces: np.ndarray, groups: np.ndarray, line: Line) -> list[tuple[float, int, int]]:
        offers: list[tuple[float, int, int]] = []
        for start in range(0, len(faces), _BATCH):
            batch = faces[start : start + _BATCH]
            rows, near, cosines = self._nearest(self.faces.vectors[batch], groups, line)
            sure = line.admits(cosines, line.margin(self.sizes[near]), np.linalg.norm(self.means[near], axis=1))
            offers += zip(cosines[sure].tolist(), batch[rows[sure]].tolist(), near[sure].tolist(), strict=True)
        return offers
