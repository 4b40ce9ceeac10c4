"""Many tunes side by side, laid out for searching."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from humlens.jit import kernel
from humlens.music.humming.tunes import NOTE

RATE = 8
"""Frames in a second."""
BLOCK = 64
"""Each tune has a whole number of blocks of this many frames. A block stands for the best passage that ends in it."""
OCTAVE = 256
"""Pitch is one byte that wraps at the octave, so no octave error, of singer or transcriber, costs anything."""

# How unlikely it is that a hum starts here.
OPENING, PHRASE, ANY_NOTE, MID_NOTE = 0, 2, 3, 4
_LONGEST_NOTE_SECONDS = 4.0  # with the rest that follows it; an interlude is cut to this


class Repertoire:
    """Tune `t` has the notes from `note_bounds[t]` to `note_bounds[t + 1]`, and likewise `frame_bounds`.

    For each note, `clock` is its onset in frames from its tune's first note. For each frame, `pitches` is that of
    the latest note, and `entries` one of `OPENING` to `MID_NOTE`.
    """

    def __init__(self, tunes: Sequence[bytes]) -> None:
        self.notes = np.frombuffer(b"".join(tunes), NOTE)
        self.note_bounds = np.array([0, *accumulate(len(notes) // NOTE.itemsize for notes in tunes)])
        self.clock = _clock(self.notes, self.note_bounds)
        last = self.note_bounds[1:] - 1
        self.ends = self.clock[last] + RATE * np.minimum(self.notes["length"][last] / 1000, _LONGEST_NOTE_SECONDS)
        self.frame_bounds = BLOCK * np.cumsum([0, *(self.ends // BLOCK + 1).astype(np.int64).tolist()])
        self.pitches, self.entries = _frames(self.notes, self.note_bounds, self.clock, self.frame_bounds)

    def __len__(self) -> int:
        return len(self.ends)

    def seconds(self, tune: int, first: float, last: float) -> tuple[float, float]:
        """The times in a tune's recording of the note that starts nearest frame `first`, and of frame `last`."""
        span = slice(*self.note_bounds[tune : tune + 2])
        clock, notes = self.clock[span], self.notes[span]
        start = int(notes["start"][abs(clock - first).argmin()])
        final = max(int(np.searchsorted(clock, last)) - 1, 0)
        end = notes["start"][final] + min(notes["length"][final], 1000 * (last - clock[final]) / RATE)
        return start / 1000, round(max(start, float(end)) / 1000, 3)


@kernel
def _clock(notes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    clock = np.empty(len(notes), np.float32)
    for tune in range(len(bounds) - 1):
        now = clock[bounds[tune]] = 0.0
        for note in range(bounds[tune] + 1, bounds[tune + 1]):
            now += RATE * min((notes[note]["start"] - notes[note - 1]["start"]) / 1000, _LONGEST_NOTE_SECONDS)
            clock[note] = now
    return clock


@kernel
def _frames(
    notes: np.ndarray, bounds: np.ndarray, clock: np.ndarray, frame_bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    pitches, entries = np.empty(frame_bounds[-1], np.uint8), np.empty(frame_bounds[-1], np.uint8)
    for tune in range(len(bounds) - 1):
        first, entry, usual = frame_bounds[tune], OPENING, 0.4 * RATE
        frame = first
        for note in range(bounds[tune], bounds[tune + 1]):
            last = note + 1 == bounds[tune + 1]
            stop = frame_bounds[tune + 1] if last else first + int(clock[note + 1] + 0.5)
            pitch = notes[note]["cents"] * OCTAVE // 1200 % OCTAVE
            while frame < stop:
                pitches[frame], entries[frame], entry = pitch, entry, MID_NOTE
                frame += 1
            if not last:  # a phrase starts after a rest or a long note
                lasted = clock[note + 1] - clock[note]
                rest = lasted / RATE - notes[note]["length"] / 1000
                entry = min(entry, PHRASE if lasted > 1.5 * usual or rest > 0.2 else ANY_NOTE)
                usual += 0.2 * (lasted - usual)
    return pitches, entries
