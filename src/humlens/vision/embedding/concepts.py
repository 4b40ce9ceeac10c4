"""Which of the taxonomy's concepts a picture's vector is close to.

`concepts.npz` holds the model's vector of a sentence about each, as `training/concept_vectors.py` makes them.
"""

from functools import cache
from pathlib import Path

import numpy as np

from humlens.vision.embedding.towers import logits

FILE = Path(__file__).with_name("concepts.npz")
PROMPT = "this is a picture of {}."
_MOST = 5
_EVEN_ODDS_LOGIT = -5.4
_LOGITS_PER_ODDS = 1.5
_BEHIND_THE_BEST = 3.0


@cache
def _concepts() -> tuple[list[str], np.ndarray]:
    with np.load(FILE) as stored:
        names, vectors = stored["names"].tolist(), stored["vectors"].astype(np.float32)
    return names, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def best_cosines(vectors: np.ndarray) -> np.ndarray:
    """For each of some pictures, that of the concept that is closest to it."""
    return np.asarray((vectors @ _concepts()[1].T).max(axis=1))


def suggest(vector: np.ndarray) -> dict[str, float]:
    """The few likeliest concepts by their name in the ontology, each with a confidence from 0.5 to 1."""
    names, vectors = _concepts()
    scores = logits(vectors @ vector)
    least = max(_EVEN_ODDS_LOGIT, scores.max() - _BEHIND_THE_BEST)
    confidences = 1 / (1 + np.exp((_EVEN_ODDS_LOGIT - scores) / _LOGITS_PER_ODDS))
    return {names[i]: round(float(confidences[i]), 3) for i in np.argsort(-scores)[:_MOST] if scores[i] >= least}
