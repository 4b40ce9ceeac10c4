"""The melody of a MIDI file: the top line of the part that is likeliest to carry the tune."""

import re

import numpy as np

from humlens.media.midi import Part, Score
from humlens.music.humming.tunes import NOTE, tune

_CHORD_SECONDS = 0.04  # notes that start as close as this are one chord
_OVERLAP_SECONDS = 0.2  # a player's legato
_SPAN = 13  # semitones
_LEAD_NAME = re.compile(r"melod|\b(vocals?|voice|vox|lead|solo|sopran[oe]?|tune|theme|canto|chant|gesang)\b", re.I)
_BACKING_NAME = re.compile(r"bass|drum|perc|chord|accomp|back|harmon[yi]\b|counter|rhythm|arp\b|\b(pad|left)\b", re.I)
_BASS_PROGRAMS, _PAD_PROGRAMS = range(32, 40), range(88, 104)


def lead(score: Score) -> np.ndarray:
    """The tune, which is empty if only drums play."""
    lines = [(part, top_line(part.notes)) for part in score.parts if not part.drums]
    if not lines:
        return np.empty(0, NOTE)
    _, line = max(lines, key=lambda pair: _likelihood(pair[0], pair[1], score))
    return tune(line["start"], line["end"], line["number"].astype(float))


def top_line(notes: np.ndarray) -> np.ndarray:
    """The highest note of each chord, without those that start beneath a note that is still held."""
    chords = np.cumsum(np.diff(notes["start"], prepend=0) > _CHORD_SECONDS)
    highest = np.lexsort((notes["number"], chords))[np.append(np.diff(chords) > 0, True)]
    kept, held_until, held_number = [], 0.0, 0
    for position, (start, end, number, _) in zip(highest, notes[highest].tolist(), strict=True):
        # A step down under a lingering note is the tune going on; a leap down is the accompaniment.
        if number >= held_number - 2 or held_until - start < _OVERLAP_SECONDS:
            kept.append(position)
            held_until, held_number = end, number
    line = notes[kept]
    if len(line) < 0.8 * len(notes):  # the part accompanies itself, and that shows through the tune's rests
        around = np.lib.stride_tricks.sliding_window_view(np.pad(line["number"], 6, mode="edge"), 13)
        line = line[line["number"] > np.percentile(around, 70, axis=1) - _SPAN]
    line["end"][:-1] = np.minimum(line["end"][:-1], line["start"][1:])
    return np.asarray(line)


def _likelihood(part: Part, line: np.ndarray, score: Score) -> float:
    """Tunes are single lines in a singable register and pace, mostly in steps, and heard for much of the piece."""
    if len(line) < 4:
        return -100.0 + len(line)
    numbers = line["number"].astype(float)
    leaps, pitch = abs(np.diff(numbers)), numbers.mean()
    pace = np.median(np.diff(line["start"]))
    heard = len(np.unique(line["start"] // 2)) / (score.duration // 2 + 1)
    figures = len(np.unique(np.lib.stride_tricks.sliding_window_view(numbers, 4), axis=0))
    sung = 0.0
    if len(score.syllables) >= 8:
        nearest = np.searchsorted(line["start"], score.syllables - 0.05).clip(max=len(line) - 1)
        sung = 2 * np.sum(abs(line["start"][nearest] - score.syllables) < 0.05) / (len(line) + len(score.syllables))
    named = -1 if _BACKING_NAME.search(part.name) else bool(_LEAD_NAME.search(part.name))
    return float(
        3 * named
        + 5 * sung
        - 2 * (part.program in _BASS_PROGRAMS or part.program in _PAD_PROGRAMS)
        + 1.5 * len(line) / len(part.notes)
        + 2 * np.mean((leaps > 0) & (leaps <= 2))
        - 2 * np.mean(leaps > 7)
        + 0.12 * (min(pitch, 76) - max(pitch - 84, 0))
        - max(abs(np.log2(max(pace, 0.01) / 0.4)) - 0.8, 0)
        + 2 * np.log(min(heard, 0.6))
        + 0.5 * np.log(min(figures, 40))
        + part.notes["velocity"].mean() / 60
    )
