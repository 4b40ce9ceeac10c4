"""Made-up tunes. How well a phrase fits them says how well it fits by chance, however small the library is."""

from functools import cache

import numpy as np

from humlens.music.humming.repertoire import Repertoire
from humlens.music.humming.tunes import tune

_RUNNERS_UP = slice(10, 30)
_LEAST_CHANCE = 0.65  # of the decoys' cost, for when the runners-up are all versions of the tune
_TUNES, _NOTES = 600, 96
_SCALE = np.array([0, 2, 4, 5, 7, 9, 11])
_STEPS = {0: 0.22, 1: 0.19, -1: 0.27, 2: 0.08, -2: 0.09, 3: 0.05, -3: 0.04, 4: 0.02, -4: 0.02, 5: 0.02}  # in the scale
_BEATS = {0.5: 0.14, 1: 0.56, 1.5: 0.04, 2: 0.2, 3: 0.03, 4: 0.03}


@cache
def decoys() -> Repertoire:
    rng = np.random.default_rng(0)
    steps, beats = (rng.choice(list(odds), (_TUNES, _NOTES), p=list(odds.values())) for odds in (_STEPS, _BEATS))
    semitones = 60.0 + _SCALE[steps.cumsum(axis=1) % len(_SCALE)]
    lengths = beats * rng.uniform(0.2, 0.5, (_TUNES, 1))
    ends = lengths.cumsum(axis=1)
    return Repertoire([tune(*notes).tobytes() for notes in zip(ends - lengths, ends, semitones, strict=True)])


def chance(costs: np.ndarray, made_up: np.ndarray) -> float:
    """What a good fit by chance costs, from the cost of each tune that was searched and of each decoy."""
    runners_up = np.sort(np.append(costs, made_up))[_RUNNERS_UP]
    return float(max(runners_up.mean(), _LEAST_CHANCE * np.sort(made_up)[_RUNNERS_UP].mean()))
