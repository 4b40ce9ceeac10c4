"""Tunes as people type them: names of notes, or a contour of ups and downs."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from humlens import limits
from humlens.errors import UsageError

WIDEST = 12
INTERVALS = np.arange(-WIDEST, WIDEST + 1)
"""In semitones. A wider one is brought within these by octaves."""

_FEWEST_NOTES = 4
_NAMES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11, "h": 11}
_SYLLABLES = {"do": 0, "ut": 0, "re": 2, "mi": 4, "fa": 5, "sol": 7, "so": 7, "la": 9, "si": 11, "ti": 11}
_DIRECTIONS = {"up": 1, "down": -1, "repeat": 0, "same": 0, "u": 1, "d": -1, "r": 0, "s": 0}
_SIGNS = str.maketrans({"♯": "#", "♭": "b", "♮": None, "é": "e", "–": "-", "—": "-", "↑": "u", "↓": "d", "→": "r"})
_SEPARATORS = r"[\s,;|\-]"
_NOTE = re.compile(rf"(?ai:({'|'.join([*_SYLLABLES, *_NAMES])}))(#*|b*)\d?")
_RUN = re.compile(r"[A-H](?:#|b)?\d?")
_DIRECTION = re.compile("|".join(_DIRECTIONS))
_HELP = "Type notes ('C4 E4 G4 Bb4', 'do re mi fa' or MIDI numbers), or a contour of ups, downs and repeats ('*UURD')."


@dataclass(frozen=True, eq=False)
class Pattern:
    """For each step from a note to the next, which of `INTERVALS` it may be. A `contour` says only the direction."""

    allowed: np.ndarray
    contour: bool


def parse(text: str) -> Pattern:
    if len(text) > limits.QUERY_CHARACTERS:
        raise UsageError(f"A typed tune may have at most {limits.TYPED_NOTES} notes.")
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).strip("\ufeff \t\r\n")
    letters = re.sub(_SEPARATORS, "", text.lower())
    contour = bool(re.fullmatch(rf"\*?(?:{_DIRECTION.pattern})+", letters))
    if contour:
        directions = np.array([_DIRECTIONS[word] for word in _DIRECTION.findall(letters)])
        allowed = directions[:, None] == np.sign(INTERVALS)
    else:
        words = filter(None, re.split(_SEPARATORS, text))
        steps = np.diff([number for word in words for number in _numbers(word)])
        allowed = (steps[:, None] - INTERVALS) % 12 == 0
    if not _FEWEST_NOTES <= len(allowed) + 1 <= limits.TYPED_NOTES:
        raise UsageError(f"A typed tune needs from {_FEWEST_NOTES} to {limits.TYPED_NOTES} notes. {_HELP}")
    return Pattern(allowed, contour)


def _numbers(word: str) -> list[int]:
    """The pitch of a note, or those of capitals that are run together. Octaves do not count."""
    if re.fullmatch("[0-9]{2,3}", word) and int(word) < 128:
        return [int(word)]
    if note := _NOTE.fullmatch(word):
        name, signs = note.groups()
        return [(_NAMES | _SYLLABLES)[name.lower()] + signs.count("#") - signs.count("b")]
    run = word.upper() if word.islower() and "b" not in word else word
    if len(notes := _RUN.findall(run)) > 1 and "".join(notes) == run:
        return [number for name in notes for number in _numbers(name)]
    raise UsageError(f"'{word[:40]}' is not a note. {_HELP}")
