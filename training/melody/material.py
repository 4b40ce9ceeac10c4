"""All that a training run hears, made on every core."""

import multiprocessing
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from multiprocessing.pool import AsyncResult
from pathlib import Path

import numpy as np
import torch

from training.melody import bank, recordings, scenes
from training.melody.batches import Pool
from training.melody.folds import Recording, labelled

_banks: list[bank.Bank] = []  # workers inherit it


@dataclass(frozen=True)
class Material:
    """It is made in the background, and each method waits for its part."""

    device: torch.device
    sets: list[list[Recording]]
    _synthesised: AsyncResult
    _real: dict[Path, AsyncResult]

    def synthesised(self) -> Pool:
        return Pool(self._synthesised.get(), self.device)

    def real(self, paths: Sequence[Path]) -> Pool:
        return Pool(list(chain.from_iterable(self._real[path].get() for path in paths)), self.device)

    def labelled(self, without_fold: int | None) -> list[Pool]:
        return [self.real([each.path for each in found if each.fold != without_fold]) for found in self.sets]


@contextmanager
def making(notes: Path, count: int, seed: int, sets: Sequence[Path], unlabelled: Sequence[Path]) -> Iterator[Material]:
    """`count` scenes from the bank in the folder `notes`, and the scenes of real recordings."""
    _banks.append(bank.load(notes))
    found = [labelled(folder) for folder in sets]
    paths = [*(recording.path for recording in chain(*found)), *unlabelled]
    with multiprocessing.get_context("fork").Pool() as workers:
        synthesised = workers.starmap_async(_scene, [(seed, number) for number in range(count)], chunksize=8)
        real = {path: workers.apply_async(recordings.scenes_of, (path,)) for path in paths}
        yield Material(torch.device("cuda" if torch.cuda.is_available() else "cpu"), found, synthesised, real)


def _scene(seed: int, number: int) -> scenes.Scene:
    return scenes.synthesised(np.random.default_rng([seed, number]), _banks[-1])
