"""Notes and melodies, and the units of pitch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

Pitch = TypeVar("Pitch", float, np.ndarray)

NAMES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")


def hz_to_midi(hz: Pitch) -> Pitch:
    """Convert frequencies to MIDI numbers: 440 Hz is 69.

    Args:
        hz: A frequency, or an array of them.

    Returns:
        Semitones, not rounded.
    """
    midi: Pitch = 69 + 12 * np.log2(hz / 440)
    return midi


def midi_to_hz(midi: Pitch) -> Pitch:
    """The inverse of `hz_to_midi`.

    Args:
        midi: A MIDI number, or an array of them.

    Returns:
        Frequencies in Hz.
    """
    hz: Pitch = 440 * 2 ** ((midi - 69) / 12)
    return hz


def hz_to_cents(hz: Pitch) -> Pitch:
    """The dissertation's scale (equation 3.3), on which 440 Hz is 5700."""
    cents: Pitch = 100 * (hz_to_midi(hz) - 12)
    return cents


def cents_to_hz(cents: Pitch) -> Pitch:
    midi: Pitch = cents / 100 + 12
    return midi_to_hz(midi)


def note_name(midi: int) -> str:
    """60 is "C4"."""
    return f"{NAMES[midi % 12]}{midi // 12 - 1}"


@dataclass(frozen=True)
class Note:
    """From `start` to `end` in seconds, at the pitch that was sung or played."""

    start: float
    end: float
    hz: float

    def number(self, tuning: float = 440.0) -> int:
        """The nearest MIDI note when A4 is at `tuning` Hz."""
        return min(127, max(0, round(hz_to_midi(self.hz * 440 / tuning))))

    def described(self, tuning: float = 440.0) -> dict[str, float]:
        """For JSON, with its MIDI number."""
        return vars(self) | {"hz": round(self.hz, 2), "midi": self.number(tuning)}


def estimate_tuning(notes: Sequence[Note]) -> float:
    """The frequency of A4, within a quarter tone of 440 Hz, at which the notes lie nearest to whole semitones."""
    pull = sum((note.end - note.start) * np.exp(2j * np.pi * hz_to_midi(note.hz)) for note in notes)
    return round(midi_to_hz(69 + float(np.angle(pull)) / (2 * np.pi)), 2)


@dataclass(frozen=True, eq=False)
class Salience:
    """How strongly each pitch suggests itself as the melody: `values` (len(times), len(hz)) from 0 to 1."""

    times: np.ndarray
    hz: np.ndarray
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Melody:
    """The pitch `hz` (0 where the lead is silent) at evenly spaced `times` in seconds, and the notes, in order and
    never overlapping. `tuning` is the frequency of A4. `salience` is there only on request."""

    times: np.ndarray
    hz: np.ndarray
    notes: tuple[Note, ...]
    tuning: float = 440.0
    salience: Salience | None = None
