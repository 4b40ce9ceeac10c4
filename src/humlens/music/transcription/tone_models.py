"""The fundamental frequency, from a mixture of harmonic tone models fitted by expectation maximisation (3.3.3)."""

from functools import cache

import numpy as np

from humlens.music.notes import hz_to_cents
from humlens.music.transcription.peaks import Pitches

STEP_CENTS = 50
F0_CENTS = np.arange(3000, 9001, STEP_CENTS)  # Fmin to Fmax
WIDTH_CENTS = 50  # W
SUBHARMONICS = 5  # N
SPREAD = 2.7  # H
ITERATIONS = 8


def gaussian(x: np.ndarray, deviation: float) -> np.ndarray:
    """G(x; 0, σ)."""
    return np.asarray(np.exp(-0.5 * (x / deviation) ** 2) / np.sqrt(2 * np.pi * deviation**2))


def tone_model(cents: np.ndarray, f0_cents: np.ndarray | float) -> np.ndarray:
    """p(f|F) = Σ c(h) G(f; F − 1200 log2 h, W), with c(h) = G(h; 0, H) (equation 3.6)."""
    degrees = np.arange(1, SUBHARMONICS + 1)
    distances = np.asarray(cents - f0_cents)[..., None] + 1200 * np.log2(degrees)
    return np.asarray(gaussian(distances, WIDTH_CENTS) @ gaussian(degrees, SPREAD))


def f0_weights(pitches: Pitches, iterations: int = ITERATIONS) -> np.ndarray:
    """The weight w(F) of the tone model at each of `F0_CENTS`, as (frames, 121). An empty frame has none."""
    observed = pitches.evidence / np.where(pitches.power > 0, pitches.power, 1)[:, None]  # 3.4
    cents = np.round(hz_to_cents(np.maximum(pitches.hz, 1))).astype(int)
    models = _models().take(cents, axis=0, mode="clip")
    weights = np.full((len(cents), len(F0_CENTS)), 1 / len(F0_CENTS))
    for _ in range(iterations):  # 3.12
        mixture = np.einsum("tf,tnf->tn", weights, models)
        weights *= np.einsum("tn,tnf->tf", observed / np.maximum(mixture, 1e-100), models)
    return weights


@cache
def _models() -> np.ndarray:
    """Every tone model at every whole cent. The Gaussians' far tails, which underflow slowly, are cut."""
    top = F0_CENTS[-1]
    shape = tone_model(np.arange(-top, top + 1), 0)
    shape[shape < 1e-12] = 0
    return np.asarray(shape[np.arange(top + 1)[:, None] - F0_CENTS + top])
