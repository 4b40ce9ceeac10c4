"""What the default method is fitted on and measured by. Synthesised sound is heard once and kept in a folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from joblib import Memory

from humlens.music.signals import blocks_of
from humlens.music.tonality.chroma import Chromagram, chromagram
from humlens.music.tonality.labels import labelled_clips
from training.tonality.keyless import keyless
from training.tonality.rendering import FONTS, RATE, render
from training.tonality.songs import produced, song

Labelled = Sequence[tuple[Chromagram, int]]
"""With the key's place in `KEYS`."""
Keyless = Sequence[tuple[Chromagram, str]]
"""With the kind of sound."""

BATCHES, _BATCH, _SONG_SECONDS = 22, 48, 24


def synthesised(work: Path, seed: int, batches: int = BATCHES) -> tuple[Labelled, Keyless]:
    """48 songs a batch, two in each key, and 240 sounds that have no key."""
    kept = Memory(work, verbose=0).cache
    return [pair for batch in range(batches) for pair in kept(_songs)(seed, batch)], kept(_keyless)(seed)


def _songs(seed: int, batch: int) -> Labelled:
    rng, keys = np.random.default_rng([seed, batch]), [number % 24 for number in range(_BATCH)]
    played = render([song(rng, (key, _SONG_SECONDS)) for key in keys], FONTS[batch % len(FONTS)])
    return [(chromagram([produced(samples, rng)]), key) for samples, key in zip(played, keys, strict=True)]


def _keyless(seed: int) -> Keyless:
    return [(chromagram([samples]), kind) for kind, samples in keyless(np.random.default_rng(seed), 60, 16)]


def recorded(labels: Path) -> Iterator[tuple[Chromagram, int]]:
    for path, key in labelled_clips(labels):
        yield chromagram(blocks_of(path, None, RATE, rough=True)), key.number
