"""Carrying what has been said of some faces to the others of their cluster."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from humlens.vision.faces.line import PUBLISHED

_REFUSAL_MARGIN = 0.1  # one refused face is weaker evidence than the mean of the examples
_MOST_REFUSALS = 200
_MOST_CONFIDENCE = 0.99
_CONFIDENCE_STEP = 0.08  # so much more cosine multiplies the odds by e


@dataclass(frozen=True)
class Claim:
    """What is known of one label in a cluster, as masks over its faces.

    The `examples` are said to have it, the `refused` are said not to, and the `barred` share a picture with it.
    """

    examples: np.ndarray
    refused: np.ndarray
    barred: np.ndarray


def spread(vectors: np.ndarray, claims: Sequence[Claim]) -> tuple[np.ndarray, np.ndarray]:
    """For each face the position of the claim that wins it, or -1, and a confidence from 0 to 1.

    A face goes to the examples that it is most like, unless it is clearly more like a face that was refused for them.
    The confidence is a half where it is on the line, or as like another claim's examples.
    """
    likeness = np.full((len(claims) + 1, len(vectors)), -np.inf, np.float32)
    for row, claim in zip(likeness, claims, strict=False):
        row[:] = vectors @ vectors[claim.examples].mean(axis=0)
        doubt = (vectors @ vectors[claim.refused][:_MOST_REFUSALS].T).max(axis=1, initial=-1)
        row[claim.refused | claim.barred | (doubt > np.maximum(row, PUBLISHED) + _REFUSAL_MARGIN)] = -np.inf
    second, best = np.sort(likeness, axis=0)[-2:]
    winners = np.where(np.isfinite(best), likeness.argmax(axis=0), -1)
    return winners, np.minimum(expit((best - np.maximum(second, PUBLISHED)) / _CONFIDENCE_STEP), _MOST_CONFIDENCE)
