"""The learned model: how likely each pitch is to be the lead's, whether the lead sounds, and whether a note starts."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from humlens.learn.networks import open_network
from humlens.learn.odds import softmax
from humlens.music.transcription.spectra import PITCH_MIDI, compress

WEIGHTS = Path(__file__).with_name("salience.onnx")
_STRIDE = 4  # the network takes frames in multiples of this
_SILENCE_KEPT = 12  # frames


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Probabilities for each 20 ms frame: `pitch` is (frames, len(PITCH_MIDI)), and each row sums to 1."""

    pitch: np.ndarray
    voicing: np.ndarray
    onset: np.ndarray


def beliefs(power: np.ndarray, weights: Path = WEIGHTS) -> Beliefs:
    """Run the network on `spectra.band_power` of a passage of up to about half a minute."""
    frames = len(power)
    pitch = np.full((frames, len(PITCH_MIDI)), 1 / len(PITCH_MIDI), np.float32)
    events = np.zeros((2, frames), np.float32)
    heard = np.flatnonzero(power[:, 0].any(axis=1))
    if len(heard):  # digital silence at either end costs no time
        first, end = max(heard[0] - _SILENCE_KEPT, 0), min(heard[-1] + _SILENCE_KEPT, frames)
        levels = np.pad(compress(power[first:end]), ((0, (first - end) % _STRIDE), (0, 0), (0, 0)))
        logits, *others = (out[0, : end - first] for out in _network(weights).run(None, {"levels": levels[None]}))
        pitch[first:end] = softmax(logits)
        events[:, first:end] = 0.5 + 0.5 * np.tanh(np.array(others) / 2)
    return Beliefs(pitch, *events)


@cache
def _network(weights: Path) -> Any:
    return open_network(weights, fixed_shapes=False)
