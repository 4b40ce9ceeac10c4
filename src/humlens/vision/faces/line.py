"""The line between people: how alike two vectors must be to count as one person's."""

from dataclasses import dataclass
from typing import Any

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
    """Two groups are one person if the mean cosine of their faces reaches `cosine`, and is not mere chance.

    `strangers` is the usual cosine of two people in a library of so many `faces`. Strangers' cosines lie in a bell
    curve around it, and a link must be in the outermost share `chance` of that: four standard deviations out.
    """

    cosine: float = PUBLISHED
    strangers: float = 0
    faces: int = 1
    chance: float = 3e-5

    def margin(self, sizes: Any) -> Any:
        """How far above `strangers` a link must be, if the larger of its groups has some size.

        Among very many faces, each has strangers who are that far out. So a group that holds few of them asks more.
        """
        passing = np.minimum(_WRONG_LINKS * sizes / self.faces, self.chance)
        return (self.cosine - self.strangers) * ndtri(passing) / ndtri(_PASSING)

    def admits(self, cosines: np.ndarray, margins: Any, lengths: Any) -> np.ndarray:
        """`lengths` is the product of those of the two groups' mean vectors, by which chance varies less."""
        return np.asarray((cosines >= self.cosine) & (cosines >= self.strangers + margins * lengths))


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
