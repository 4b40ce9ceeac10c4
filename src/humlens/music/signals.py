"""The one way in for sound: a path, or samples together with their rate."""

import os
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from humlens.errors import MediaError, UsageError
from humlens.media.sound import BLOCK_SECONDS, mono, read_blocks

Sound = str | os.PathLike[str] | np.ndarray
"""A file, or samples as (n,), (n, channels) or (channels, n). Integers count from their type's full scale."""


def blocks_of(sound: Sound, rate: float | None, wanted_rate: int, *, rough: bool = False) -> Iterator[np.ndarray]:
    """Mono float32 blocks at `wanted_rate`. `rate` is that of the samples; there is no default, and a file has none."""
    if isinstance(sound, str | os.PathLike):
        if rate is not None:
            raise UsageError("A file states its own sample rate. Give a rate only with samples.")
        try:
            yield from read_blocks(sound, wanted_rate, rough=rough)
        except MediaError as error:
            raise MediaError(f"{sound}: {error}") from error
        return
    if rate is None or not 1000 <= rate <= 1_000_000:
        raise UsageError("Samples need their rate in Hz, from 1,000 to 1,000,000.")
    samples = mono(_channels(np.asarray(sound)))
    if rate != wanted_rate and len(samples):
        from scipy.signal import resample_poly

        ratio = Fraction(wanted_rate / rate).limit_denominator(2000)
        samples = resample_poly(samples, ratio.numerator, ratio.denominator).astype(np.float32)
    for start in range(0, len(samples), BLOCK_SECONDS * wanted_rate):
        yield samples[start : start + BLOCK_SECONDS * wanted_rate]


def overlapped(blocks: Iterable[np.ndarray], size: int, before: int = 0, after: int = 0) -> Iterator[np.ndarray]:
    """Cut a stream anew along its first axis, into pieces of `size` rows (the last may be shorter), each with
    `before` and `after` rows of context. Context beyond the stream's ends is zero."""
    held: list[np.ndarray] = []
    rows = 0
    for block in blocks:
        held += [block] if held else [np.zeros((before, *block.shape[1:]), block.dtype), block]
        rows += len(block)
        if rows >= size + after:
            joined = np.concatenate(held)
            while rows >= size + after:
                yield joined[: before + size + after]
                joined, rows = joined[size:], rows - size
            held = [joined]
    if rows:
        joined = np.concatenate([*held, np.zeros((after, *held[0].shape[1:]), held[0].dtype)])
        for start in range(0, rows, size):
            yield joined[start : start + before + size + after]


def _channels(samples: np.ndarray) -> np.ndarray:
    if samples.ndim not in (1, 2) or samples.dtype.kind not in "fiu":
        raise UsageError(f"Samples are numbers in one or two dimensions, not {samples.dtype} of shape {samples.shape}.")
    if samples.dtype.kind != "f":
        half = 2.0 ** (8 * samples.itemsize - 1)
        samples = samples / half - (samples.dtype.kind == "u")
    samples = np.atleast_2d(samples.astype(np.float32, copy=False))
    return samples.T if len(samples) > samples.shape[1] > 0 else samples
