"""What the dissertation's two methods share: a key for every induced image, and a vote for the whole."""

from collections.abc import Callable, Iterable

import numpy as np

from humlens.music.tonality.estimates import KeyEstimate, KeySpan
from humlens.music.tonality.induction import STEP_SECONDS
from humlens.music.tonality.names import KEYS
from humlens.music.tonality.tracking import ranked, runs

Classifier = Callable[[np.ndarray], np.ndarray]


def assignments(images: Iterable[np.ndarray], classify: Classifier) -> np.ndarray:
    """The class of every image in a stream of blocks, or −1 in silence."""
    parts = [np.where(block.any(axis=1), classify(block), -1).astype(np.int16) for block in images]
    return np.concatenate([np.zeros(0, np.int16), *parts])


def stretches(numbers: np.ndarray) -> list[tuple[float, float, int]]:
    return runs(numbers, STEP_SECONDS, len(numbers) * STEP_SECONDS)


def vote(numbers: np.ndarray) -> KeyEstimate | None:
    """The key that is assigned most often, with the whole sequence of assignments as its timeline."""
    counts = np.bincount(numbers[numbers >= 0], minlength=len(KEYS))
    if not counts.any():
        return None
    timeline = tuple(KeySpan(start, end, KEYS[n] if n >= 0 else None) for start, end, n in stretches(numbers))
    return ranked(counts / counts.sum(), timeline)
