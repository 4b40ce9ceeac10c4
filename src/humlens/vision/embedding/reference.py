"""What is usual among pictures, windows and words, as `training/thing_reference.py` measures it.

It is fixed, so that no library's contents go into it, and a library of dogs alone still has dogs.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

FILE = Path(__file__).with_name("reference.npz")
DIRECTIONS = 512


@dataclass(frozen=True)
class Reference:
    """Vectors of 768 values, in the model's space.

    Attributes:
        picture: The mean of everyday photos.
        window: The mean of their windows.
        words: The mean of the names of everyday things, as being anywhere in a picture.
        subjects: The same, as being its subject.
        directions: (768, 512), orthonormal. They span what windows differ in most, and each has a like share of that.
        broad: A row for each word that covers many kinds, less `words`, of unit length.
        lifts: For each of those, the log odds by which the model underrates it.
    """

    picture: np.ndarray
    window: np.ndarray
    words: np.ndarray
    subjects: np.ndarray
    directions: np.ndarray
    broad: np.ndarray
    lifts: np.ndarray


@cache
def reference() -> Reference:
    with np.load(FILE) as stored:
        arrays = {name: array.astype(np.float32) for name, array in stored.items()}
    arrays["directions"] /= np.linalg.norm(arrays["directions"], axis=0)  # they are stored in 8 bits
    return Reference(**arrays)
