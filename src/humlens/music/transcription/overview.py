"""A recording's salience, kept small enough to draw however long the recording is."""

import numpy as np

from humlens.music.notes import Salience

MOST_FRAMES = 8192


class Overview:
    """Collects blocks of (frames, pitches). Whenever there are too many frames, neighbours merge into their maximum."""

    def __init__(self, hz: np.ndarray, frame_seconds: float) -> None:
        self._hz, self._frame_seconds = hz, frame_seconds
        self._values = np.zeros((MOST_FRAMES, len(hz)), np.float32)
        self._frames, self._merged = 0, 1

    def add(self, block: np.ndarray) -> None:
        while self._frames + len(block) > MOST_FRAMES * self._merged:
            halved = np.maximum(self._values[::2], self._values[1::2])
            self._values, self._merged = np.concatenate([halved, np.zeros_like(halved)]), 2 * self._merged
        np.maximum.at(self._values, (self._frames + np.arange(len(block))) // self._merged, block.astype(np.float32))
        self._frames += len(block)

    def salience(self) -> Salience:
        values = self._values[: -(-self._frames // self._merged)].copy()
        times = (np.arange(len(values)) * self._merged + (self._merged - 1) / 2) * self._frame_seconds
        return Salience(times, self._hz, values)
