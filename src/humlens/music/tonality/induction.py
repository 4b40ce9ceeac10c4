"""Pitch induction (dissertation 3.4.2): periodicity pitch images, and the echoic memory that sums them up."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import signal

from humlens.errors import UsageError
from humlens.music.signals import Sound, blocks_of, overlapped
from humlens.music.tonality.ear import NERVE_RATE, RATE, nerve_image

LAGS = np.arange(11, 80)
"""69 delays from 4 to 28.6 ms, in samples of the nerve image."""

_HOP = 55  # a frame is two of these: 40 ms
STEP_SECONDS = _HOP / NERVE_RATE
KEY_HALF_DECAY_SECONDS = 1.5
_ATTENUATION = 1 - (np.arange(len(LAGS)) / (len(LAGS) - 1) - 0.5) ** 2  # 3.22
_SILENCE = 1e-4  # the length of an image of which next to nothing is left


def periodicity_images(nerve: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Blocks of a nerve image become blocks of (frames, 69), a frame every `STEP_SECONDS`.

    3.20 and 3.21: p(t, δ) = Σ e(τ) e(τ − δ), over the channels and over the 40 ms up to t.
    """
    before = _HOP + int(LAGS[-1])
    for piece in overlapped(nerve, 500 * _HOP, before):
        hops, piece = (len(piece) - before) // _HOP + 1, np.ascontiguousarray(piece)
        now, *delayed = (piece[LAGS[-1] - lag :][: hops * _HOP].reshape(hops, -1) for lag in (0, *LAGS))
        sums = np.stack([np.vecdot(now, then) for then in delayed], axis=1)
        if hops > 1:
            yield (sums[:-1] + sums[1:]) * _ATTENUATION


def echo(images: Iterable[np.ndarray], half_decay_seconds: float) -> Iterator[np.ndarray]:
    """3.23 and 3.24: pT(t) = p(t) + 2^(−Δt / T) pT(t − 1)."""
    if not half_decay_seconds > 0:
        raise UsageError("The half-decay time must be above zero.")
    memory = np.zeros((1, len(LAGS)))
    for block in images:
        block, memory = signal.lfilter([1], [1, -(2 ** (-STEP_SECONDS / half_decay_seconds))], block, axis=0, zi=memory)
        yield block


def induced_images(
    sound: Sound, rate: float | None = None, *, half_decay_seconds: float = KEY_HALF_DECAY_SECONDS
) -> Iterator[np.ndarray]:
    """Compute the induced pitch images of a recording.

    Args:
        sound: The path of a file, or mono samples.
        rate: Samples a second, if `sound` is an array.
        half_decay_seconds: 1.5 gives the images of keys, and 0.5 those of chords.

    Returns:
        Blocks of (frames, 69). Each image is centred and of unit length, or zero in silence.
    """
    for block in echo(periodicity_images(nerve_image(blocks_of(sound, rate, RATE))), half_decay_seconds):
        block = block - block.mean(axis=1, keepdims=True)
        lengths = np.linalg.norm(block, axis=1, keepdims=True)
        yield block / np.where(lengths > _SILENCE, lengths, np.inf)
