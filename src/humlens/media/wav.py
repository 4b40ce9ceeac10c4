"""Writing sound."""

import wave
from collections.abc import Iterable
from pathlib import Path

import numpy as np


def write_samples(path: Path, rate: int, blocks: Iterable[np.ndarray]) -> None:
    """A 16-bit mono WAV file, from blocks of samples between -1 and 1."""
    with path.open("wb") as file, wave.open(file, "wb") as wav:
        wav.setparams((1, 2, rate, 0, "NONE", ""))
        for block in blocks:
            wav.writeframesraw((block * 32767).astype(np.int16).tobytes())
