"""A melody as files that other programs open. Each function replaces the file at `path`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from humlens.errors import UsageError
from humlens.media.wav import write_samples
from humlens.music.midi_export import midi_bytes
from humlens.music.notes import Melody
from humlens.music.transcription.spectra import RATE

_LONGEST_WAV_SECONDS = 36 * 3600  # the format counts bytes in 32 bits
_FADE_SECONDS = 0.01


def write_midi(melody: Melody, path: Path) -> None:
    path.write_bytes(midi_bytes(melody.notes, tuning=melody.tuning))


def write_pitch(melody: Melody, path: Path) -> None:
    """Rows of `seconds,Hz` without a header. Silence is 0 Hz."""
    np.savetxt(path, np.column_stack([melody.times, melody.hz]), "%.3f", ",")


def write_notes(melody: Melody, path: Path) -> None:
    """Rows of `start,end,Hz` without a header."""
    np.savetxt(path, [(note.start, note.end, note.hz) for note in melody.notes], "%.3f", ",")


def write_sonification(melody: Melody, path: Path) -> None:
    """A WAV file as long as the recording."""
    if len(melody.times) and melody.times[-1] > _LONGEST_WAV_SECONDS:
        raise UsageError(f"A WAV file holds at most {_LONGEST_WAV_SECONDS // 3600} hours. Sonify a part.")
    write_samples(path, RATE, sonify(melody))


def sonify(melody: Melody) -> Iterator[np.ndarray]:
    """The pitch curve as a soft tone that dips where a note starts, in blocks at `RATE`."""
    sounding = melody.hz > 0
    if not len(sounding):
        return
    known = (melody.times[sounding], melody.hz[sounding]) if sounding.any() else (melody.times, melody.hz)
    gate, starts = sounding.astype(float), np.array([-1, *(note.start for note in melody.notes), np.inf])
    phase, count = 0.0, round((melody.times[-1] + _FADE_SECONDS) * RATE)
    for first in range(0, count, 10 * RATE):
        times = np.arange(first, min(first + 10 * RATE, count)) / RATE
        phases = phase + 2 * np.pi / RATE * np.cumsum(np.interp(times, *known))
        after = np.searchsorted(starts, times)
        from_start = np.minimum(times - starts[after - 1], starts[after] - times)
        level = np.interp(times, melody.times, gate) * np.minimum(from_start / _FADE_SECONDS, 1)
        phase, angles = phases[-1] % (2 * np.pi), (phases % (2 * np.pi)).astype(np.float32)
        yield level * (0.4 * np.sin(angles) + 0.15 * np.sin(2 * angles) + 0.07 * np.sin(3 * angles))
