"""The default method's model: a major and a minor profile in each register, and tests for having a key at all."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from humlens.learn.odds import softmax
from humlens.music.tonality.chroma import ALL, BANDS, HELD, STRONG, Chromagram, around

MODEL_FILE = Path(__file__).with_name("profiles.json")
_CUE_STEPS = 12  # on each side
_SURE_STEPS = 60  # confidence grows with the root of the length, up to that of the clips it was fitted on
_ABOVE_TONIC = (np.arange(12) - np.arange(12)[:, None]) % 12


@dataclass(frozen=True)
class Profiles:
    """`weights` is (major and minor, BANDS, semitones above the tonic). All twelve tonics share them.

    `sharpness` turns fits into probabilities, and `lapse` is the chance that the key is not what it seems at all.
    Each row of `tests` weighs the `cues` into the log odds of music against one kind of keyless sound.
    """

    weights: np.ndarray
    sharpness: float
    lapse: float
    tests: np.ndarray

    def fits(self, chroma: np.ndarray) -> np.ndarray:
        """How well (n, BANDS, 12) chroma fits each of `KEYS`, as (n, 24)."""
        by_key = self.weights[:, :, _ABOVE_TONIC].transpose(0, 2, 1, 3).reshape(24, BANDS * 12)
        return np.asarray(chroma.reshape(-1, BANDS * 12) @ by_key.T)

    def probabilities(self, means: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """The probability of each key, as (n, 24), for stretches of so many steps and of that mean chroma."""
        logits = self.sharpness * self.fits(means) * np.sqrt(np.minimum(steps / _SURE_STEPS, 1))[:, None]
        return np.asarray((1 - self.lapse) * softmax(logits) + self.lapse / 24)

    def cues(self, heard: Chromagram) -> np.ndarray:
        """What tells music from speech, noise and drums, over the 12 seconds around each step.

        The columns say how far the two best pitch classes keep to the tuning, and how far the other ten do; how much
        stands far out, and how much is held; how well the best key fits; how long departures from the mean chroma
        last; and 1.
        """
        steps = around(heard.sums[:, ALL] > 0, _CUE_STEPS).clip(1)
        sums = around(heard.sums, _CUE_STEPS)
        total = sums[:, ALL, None] + 1e-6
        in_tune = 20 * np.sort(around(heard.in_tune, _CUE_STEPS), axis=1) / total
        strong, held = np.log(sums[:, [STRONG, HELD]] / total + 0.01).T
        mean = around(heard.chroma, _CUE_STEPS) / steps[:, None, None]
        power = (mean**2).sum(axis=2)
        fit = self.fits(mean).max(axis=1) / np.sqrt(power.sum(axis=1) + 1e-6)
        upper = heard.chroma[:, 1:]
        lasting = around((upper * np.roll(upper, 1, axis=0)).sum(axis=(1, 2)), _CUE_STEPS) / steps
        lasting -= power[:, 1:].sum(axis=1)
        best, others = in_tune[:, -2:].sum(axis=1), in_tune[:, :-2].sum(axis=1)
        return np.stack([best, others, strong, 2 * held, fit / 2, 10 * lasting, np.ones(len(steps))], axis=1)

    def tonal_odds(self, heard: Chromagram) -> np.ndarray:
        """For each step, the log odds of music against the likeliest keyless sound."""
        return np.asarray((self.cues(heard) @ self.tests.T).min(axis=1))

    def to_json(self) -> dict[str, object]:
        return {name: np.round(value, 4).tolist() for name, value in vars(self).items()}


@cache
def shipped_profiles() -> Profiles:
    fields = json.loads(MODEL_FILE.read_bytes())
    return Profiles(**fields | {name: np.array(fields[name]) for name in ("weights", "tests")})
