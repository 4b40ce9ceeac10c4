"""From scores to probabilities, without the time that importing SciPy takes."""

import numpy as np


def softmax(scores: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
