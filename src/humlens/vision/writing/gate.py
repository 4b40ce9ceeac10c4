"""Whether and where a picture holds text, and what sort of picture it is, from what the embedding has computed.

`gate.npz` holds a linear classifier of the patches' tokens, and the model's vectors of a few sentences about each sort.
`python -m training.writing` makes it.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from humlens.media.regions import Region
from humlens.vision.embedding.towers import ForwardPass, logits

FILE = Path(__file__).with_name("gate.npz")

_POSSIBLE, _CERTAIN = -1.2, 1.5  # log odds
_REACH = 1.5  # patches


@dataclass(frozen=True)
class Hint:
    """Text is `certain`, or else may be in the `region`, in fractions of the picture."""

    certain: bool
    region: Region


@cache
def _stored() -> dict[str, np.ndarray]:
    with np.load(FILE) as stored:
        return dict(stored)


def hint(seen: ForwardPass) -> Hint | None:
    """None for a picture that is not worth reading."""
    odds = seen.tokens @ _stored()["weights"] + _stored()["bias"]
    second, first = np.sort(odds, axis=None)[-2:]
    if (first + second) / 2 < _POSSIBLE:
        return None
    patches = np.argwhere(odds >= min(second, 0))[:, ::-1]
    corner = np.maximum(patches.min(axis=0) - _REACH, 0) / len(odds)
    extent = np.minimum(patches.max(axis=0) + 1 + _REACH, len(odds)) / len(odds) - corner
    return Hint(bool((first + second) / 2 >= _CERTAIN), (corner[0], corner[1], extent[0], extent[1]))


def sorts(seen: ForwardPass) -> dict[str, float]:
    """The model's log odds for `screenshot`, `document` and `other`."""
    odds, names = logits(_stored()["vectors"] @ seen.vector), _stored()["sorts"]
    return {str(name): float(odds[names == name].max()) for name in np.unique(names)}
