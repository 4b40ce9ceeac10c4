"""A melody's notes in the compact form in which they are stored and searched."""

from collections.abc import Sequence

import numpy as np

from humlens.music.notes import Note, hz_to_midi, midi_to_hz

NOTE = np.dtype([("start", "<u4"), ("length", "<u2"), ("cents", "<u2")])
"""Times are in milliseconds, and `cents` is 100 times the MIDI number. A tune is an array of these, by onset."""


def tune(starts: np.ndarray, ends: np.ndarray, semitones: np.ndarray) -> np.ndarray:
    """From seconds and MIDI numbers, which need not be whole."""
    notes = np.empty(len(starts), NOTE)
    notes["start"] = np.rint(1000 * np.maximum(starts, 0))
    notes["length"] = np.rint(1000 * ends - notes["start"]).clip(1, 65535)
    notes["cents"] = np.rint(100 * semitones)
    return notes


def from_notes(notes: Sequence[Note]) -> np.ndarray:
    starts, ends, hz = np.array([(note.start, note.end, note.hz) for note in notes]).reshape(-1, 3).T
    return tune(starts, ends, hz_to_midi(hz))


def to_notes(notes: np.ndarray) -> tuple[Note, ...]:
    return tuple(
        Note(start / 1000, (start + length) / 1000, midi_to_hz(cents / 100)) for start, length, cents in notes.tolist()
    )
