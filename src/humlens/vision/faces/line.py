"""The line between people: how alike two vectors must be to count as one person's."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

PUBLISHED = 0.363
"""The cosine from which OpenCV takes two of SFace's vectors for one person's."""

_PASSING = 1e-3  # the share of strangers' pairs that the line is taken to let through
_WRONG_LINKS = 0.01  # for each face
_FEWEST_PAIRS = 100
_FACES_OF_A_PICTURE = 8


@dataclass(frozen=True)
class Line:
    """`strangers` is the usual cosine of two people in a library of so many `faces`."""

    cosine: float = PUBLISHED
    strangers: float = 0
    faces: int = 1

    def against_chance(self, sizes: np.ndarray) -> np.ndarray:
        """The cosine with a group's direction that no stranger is likely to reach by chance, for groups of some sizes.

        Among many faces, each has a few strangers above the line. The fewer of a library's faces a group holds, the
        less likely a face is to belong to it, and the further out in the strangers' bell curve it must be.
        """
        passing = np.minimum(_WRONG_LINKS * sizes / self.faces, _PASSING)
        return np.asarray(self.strangers + (self.cosine - self.strangers) * ndtri(passing) / ndtri(_PASSING))


def line_of(vectors: np.ndarray, pictures: np.ndarray) -> Line:
    """The published line, or a higher one if the people who appear together are more alike, as relatives are.

    Two faces in one picture are two people. Quartiles keep the odd mirror or collage from counting.
    """
    order = np.argsort(pictures, kind="stable")
    pairs = [(order[:-gap], order[gap:]) for gap in range(1, _FACES_OF_A_PICTURE)]
    together = [(one[same], other[same]) for one, other in pairs for same in [pictures[one] == pictures[other]]]
    cosines = np.concatenate([np.einsum("ij,ij->i", vectors[one], vectors[other]) for one, other in together])
    if len(cosines) < _FEWEST_PAIRS:
        return Line(faces=max(len(vectors), 1))
    low, median, high = np.quantile(cosines, [0.25, 0.5, 0.75])
    deviation = (high - low) / (2 * ndtri(0.75))
    own = median - ndtri(_PASSING) * deviation
    return Line(max(PUBLISHED, float(own)), float(median), len(vectors))
