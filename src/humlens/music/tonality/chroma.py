"""The default method's hearing: spectral peaks, folded into pitch classes at the recording's own tuning."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from humlens.jit import fast_kernel
from humlens.media.subject import SOUND_RATE
from humlens.music.signals import overlapped

STEP_SECONDS = 0.5
BANDS = 4
"""Overlapping registers, from the bass up. Each reaches from the centre of the one below to that of the one above."""

_LOWEST_CENTRE, _BAND_SEMITONES = 38, 16  # in MIDI notes
_WIDTH, _HOP = 4096, 4000  # so a step has two frames
# Frames hardly overlap, so the window has a flat top: under a Hann window, half the notes would barely count.
_WINDOW = np.insert(np.hanning(2400), 1200, np.ones(_WIDTH - 2400)).astype(np.float32)
_BIN_HZ = SOUND_RATE / _WIDTH
_FIRST_BIN, _LAST_BIN, _BINS = 8, 708, 768  # peaks are taken from 31 Hz to 2.8 kHz
_FINE = 5  # bins in a semitone
_INAUDIBLE = 1e-3  # the peak of a sine at −120 dB
_TUNING_STEPS = 40  # on each side
_PHASES = np.exp(2j * np.pi * np.arange(12 * _FINE) / _FINE).astype(np.complex64)


@dataclass(frozen=True)
class Chromagram:
    """A row for each `STEP_SECONDS` of a recording.

    `chroma` is (steps, BANDS, 12) from C up, each band at about unit length and less its mean. The other fields sum
    over the spectral peaks above the bass, each of which counts by its prominence. `phasor` sums them as angles, a
    turn to the semitone, so its angle is the tuning. `in_tune` is (steps, 12): for each pitch class, what lies on the
    tuning less what lies off it. `sums` has the columns `ALL`, `STRONG` for what stands far out, and `HELD` for what
    was there in the frame before.
    """

    chroma: np.ndarray
    phasor: np.ndarray
    in_tune: np.ndarray
    sums: np.ndarray
    seconds: float


ALL, STRONG, HELD = range(3)


def chromagram(blocks: Iterable[np.ndarray]) -> Chromagram:
    """Measure the pitch classes over time. Only a few blocks are held at once.

    Args:
        blocks: Mono samples at `SOUND_RATE`.

    Returns:
        The chromagram, of about 260 bytes for each step.
    """
    lengths: list[int] = []
    parts = [_tuned(rows) for rows in overlapped(_fine_steps(blocks, lengths), 600, _TUNING_STEPS, _TUNING_STEPS)]
    if not parts:
        return Chromagram(np.zeros((0, BANDS, 12)), np.zeros(0, complex), np.zeros((0, 12)), np.zeros((0, 3)), 0)
    chroma, phasor, in_tune, sums, tuning = map(np.concatenate, zip(*parts, strict=True))
    _settle_quarter_tones(chroma, tuning)
    return Chromagram(chroma, phasor, in_tune, sums, sum(lengths) / SOUND_RATE)


def around(values: np.ndarray, steps: int) -> np.ndarray:
    """For each row, the sum of those within so many steps."""
    totals = np.cumsum(values, axis=0, dtype=np.result_type(values, float))
    totals, rows = np.concatenate([np.zeros_like(totals[:1]), totals]), np.arange(len(values))
    return np.asarray(totals[np.minimum(rows + steps + 1, len(rows))] - totals[np.maximum(rows - steps, 0)])


def _fine_steps(blocks: Iterable[np.ndarray], lengths: list[int]) -> Iterator[np.ndarray]:
    """Rows of BANDS × 60 pitch bins and the three sums. `lengths` collects the numbers of samples."""
    previous = np.zeros(_BINS, np.float32)
    for piece in overlapped(blocks, 40 * _HOP, after=_WIDTH - _HOP):
        lengths.append(len(piece) - _WIDTH + _HOP)
        if short := -lengths[-1] % (2 * _HOP):
            piece = np.concatenate([piece, np.zeros(short, np.float32)])
        spectra = fft.rfft(sliding_window_view(piece, _WIDTH)[::_HOP] * _WINDOW)
        rows = np.zeros((len(spectra) // 2, BANDS * 12 * _FINE + 3), np.float32)
        _gather_peaks(spectra, previous, rows)
        yield rows


@fast_kernel
def _gather_peaks(spectra: np.ndarray, previous: np.ndarray, rows: np.ndarray) -> None:
    """A peak's prominence is the logarithm of its height over the mean around it, so loudness and timbre drop out.

    `previous` holds the prominence in each bin of the frame before.
    """
    heights, current = np.zeros(_BINS, np.float32), np.zeros(_BINS, np.float32)
    totals, bins = np.zeros(_BINS + 1), 12 * _FINE
    for frame in range(len(spectra)):
        spectrum, row = spectra[frame], rows[frame // 2]
        for k in range(_BINS):
            heights[k] = np.sqrt(spectrum[k].real ** 2 + spectrum[k].imag ** 2)
        for k in range(_BINS):
            totals[k + 1] = totals[k] + heights[k]
        for k in range(_FIRST_BIN, _LAST_BIN):
            below, height, above = heights[k - 1], heights[k], heights[k + 1]
            low, high = max(k - 10 - k // 24, 1), k + 11 + k // 24
            floor = (totals[high] - totals[low]) / (high - low) + _INAUDIBLE
            if not (height > floor) & (height > below) & (height >= above):
                continue
            prominence = np.log(np.float32(height / floor))
            offset = 1.5 * (above - below) / (below + 2 * height + above)  # of a sine, within a tenth of a bin
            pitch = 69 + 12 * np.log2(np.float32((k + offset) * (_BIN_HZ / 440)))
            place, register = int(pitch * _FINE), (pitch - _LOWEST_CENTRE) / _BAND_SEMITONES
            part = pitch * _FINE - place
            for band in range(max(int(register), 0), min(int(register + 2), BANDS)):
                amount = prominence * (1 - abs(register - band))
                row[band * bins + place % bins] += amount * (1 - part)
                row[band * bins + (place + 1) % bins] += amount * part
            if register > 0.5:
                current[k] = prominence
                row[BANDS * bins + ALL] += prominence
                row[BANDS * bins + STRONG] += max(prominence - 1, 0)
                row[BANDS * bins + HELD] += min(prominence, previous[k])
        for k in range(_BINS):
            previous[k], current[k] = current[k], 0


def _tuned(rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """Fold rows, less their context, at the tuning that holds around each. That is in semitones, within a half."""
    fine, inner = rows[:, :-3].reshape(len(rows), BANDS, -1), slice(_TUNING_STEPS, -_TUNING_STEPS)
    phasor = fine[:, 1:].sum(axis=1) @ _PHASES
    tuning = np.angle(around(around(phasor, _TUNING_STEPS // 2), _TUNING_STEPS // 2)[inner]) / (2 * np.pi)
    offsets = np.arange(-_FINE, _FINE + 1)
    away = (offsets / _FINE - tuning[:, None]).astype(np.float32)
    near = fine[inner][:, :, (_FINE * np.arange(12)[:, None] + offsets) % (12 * _FINE)]
    chroma = np.einsum("tbpo,to->tbp", near, np.cos(np.pi / 2 * (away / 0.6).clip(-1, 1)) ** 2)
    in_tune = np.einsum("tbpo,to->tp", near[:, 1:], np.cos(2 * np.pi * away) * (abs(away) < 0.5))
    lengths = np.linalg.norm(chroma, axis=2, keepdims=True)
    chroma /= lengths + 0.1 * np.linalg.norm(lengths, axis=1, keepdims=True) + 1e-9
    chroma -= chroma.mean(axis=2, keepdims=True)
    return chroma, phasor[inner], in_tune, rows[inner, -3:].copy(), tuning


def _settle_quarter_tones(chroma: np.ndarray, tuning: np.ndarray) -> None:
    """A tuning near a quarter tone wavers between sharp and flat. Name all notes of such a stretch the same way."""
    edges = np.flatnonzero(np.diff(abs(tuning) > 0.35, prepend=False, append=False))
    for start, end in edges.reshape(-1, 2):
        sharp = np.sin(2 * np.pi * tuning[start:end]).sum() > 0
        strays = start + np.flatnonzero((tuning[start:end] > 0) != sharp)
        chroma[strays] = np.roll(chroma[strays], -1 if sharp else 1, axis=2)
