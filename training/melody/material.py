"""All that a training run hears, made on every core."""

import multiprocessing
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from training.melody import bank, recordings, scenes
from training.melody.scenes import Scene

_banks: list[bank.Bank] = []  # workers inherit it


def synthesised(notes: Path, count: int, seed: int) -> list[Scene]:
    """From the bank in the folder `notes`. A scene depends only on the seed and its number."""
    _banks.append(bank.load(notes))
    with multiprocessing.get_context("fork").Pool() as workers:
        return workers.starmap(_scene, [(seed, number) for number in range(count)], chunksize=4)


def real(paths: Sequence[Path]) -> dict[Path, list[Scene]]:
    with multiprocessing.get_context("fork").Pool() as workers:
        return dict(zip(paths, workers.map(recordings.scenes_of, paths), strict=True))


def _scene(seed: int, number: int) -> Scene:
    return scenes.synthesised(np.random.default_rng([seed, number]), _banks[-1])
