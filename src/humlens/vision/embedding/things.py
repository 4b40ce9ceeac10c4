"""The log odds that a picture shows what some words name, from its vector and from those of its windows.

The weights were fitted on everyday photos whose things are all labelled. From 0 up, four hits in five are right.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from humlens.vision.embedding import concepts
from humlens.vision.embedding.reference import reference
from humlens.vision.embedding.towers import embed_text

PROMPT = "a photo with {} in it."
"""For what is anywhere in a picture. `concepts.PROMPT` is for its subject."""

WITNESSES = 8
"""How many of the best hits show whether a thing is there at all, and in what surroundings."""

_LONGEST_NAME = 4  # in words
_WHOLE, _NAME_BIAS, _SENTENCE_BIAS = 82.0, -5.2, -6.7
_BEST_WINDOW, _MEAN_WINDOW, _BESIDE_WINDOWS, _WINDOW_BIAS = 70.0, -21.0, 35.0, -7.0
_TAKEN_FROM_A_SENTENCE = 0.3  # of what all names share
_PROMINENCE, _NEARLY_SURE = 2.0, 0.7
_FAR = -2.0
_AS_GOOD = 0.003  # in cosines
_SURROUNDINGS, _USUAL_LIKENESS, _GREATEST_LIKENESS, _SURROUNDINGS_BIAS = 6.0, 0.15, 0.35, -0.7
_UNRELATED, _SYNONYMOUS = 0.63, 0.78  # cosines with a broad word
_PROOF_AMONG_250, _PROOF_FOR_MORE = 2.6, 0.5
_LEAST_PROOF, _MOST_PROOF = 0.5, 4.2


@dataclass(frozen=True)
class Thing:
    """What words ask of a picture.

    Attributes:
        vector: Theirs, for whole pictures. What all names share is taken away, since some pictures have more of that
            than others. A sentence keeps most of it.
        anywhere: The same for windows.
        is_name: Whether they are few. A name may fit one window, and a sentence describes the whole picture.
        lift: Log odds to add. No caption says "animal" of a horse, so the model underrates such words.
    """

    vector: np.ndarray
    anywhere: np.ndarray
    is_name: bool
    lift: float = 0

    @classmethod
    def named(cls, text: str) -> Self:
        usual = reference()
        vector, anywhere = embed_text(prompt.format(text.rstrip(" .")) for prompt in (concepts.PROMPT, PROMPT))
        if len(text.split()) > _LONGEST_NAME:
            both = (vector + anywhere - _TAKEN_FROM_A_SENTENCE * (usual.subjects + usual.words)) / 2
            return cls(both, both, is_name=False)
        vector, anywhere = vector - usual.subjects, anywhere - usual.words
        cosines = usual.broad @ anywhere / np.linalg.norm(anywhere)
        lift = np.interp(cosines.max(), (_UNRELATED, _SYNONYMOUS), (0, usual.lifts[cosines.argmax()]))
        return cls(vector, anywhere, True, float(lift))

    def in_whole(self, dots: np.ndarray) -> np.ndarray:
        """From the dot products of `vector` with whole pictures."""
        return np.asarray(_WHOLE * dots + (_NAME_BIAS + self.lift if self.is_name else _SENTENCE_BIAS))

    def in_a_window(self, dots: np.ndarray, window_dots: np.ndarray) -> np.ndarray:
        """For a name: from the dot products of `anywhere` with whole pictures, and from its `windows.dots`."""
        usual = reference()
        bias = _WINDOW_BIAS + self.lift + _BEST_WINDOW * float(self.anywhere @ (2 * usual.window - usual.picture))
        windows = _BEST_WINDOW * window_dots.max(axis=1) + _MEAN_WINDOW * window_dots.mean(axis=1)
        return np.asarray(windows + _BESIDE_WINDOWS * dots + bias)

    def is_the_subject(self, pictures: np.ndarray) -> bool:
        """Whether for any of some pictures, no concept of the taxonomy is a better name. That needs no more proof."""
        own = pictures @ (self.vector + reference().subjects)
        return self.is_name and bool((own >= concepts.best_cosines(pictures) - _AS_GOOD).any())

    def proof(self, pictures: int) -> float:
        """The log of what the odds of the best of so many pictures must add up to, if the thing is among them.

        Among many pictures some look like anything, so a faint likeness counts only beside a clear one, or several.
        """
        needed = _PROOF_AMONG_250 + _PROOF_FOR_MORE * math.log(max(pictures, 1) / 250)
        return min(max(needed, _LEAST_PROOF), _MOST_PROOF) * (1 if self.is_name else 0.5)


def is_in_one_place(in_a_window: np.ndarray, window_dots: np.ndarray) -> np.ndarray:
    """Whether the usual window of each picture is far from showing the thing. Of a brick wall, all show bricks."""
    return np.asarray(in_a_window - _BEST_WINDOW * (window_dots.max(axis=1) - np.median(window_dots, axis=1)) < _FAR)


def combined(in_whole: np.ndarray, in_a_window: np.ndarray | float = -math.inf) -> np.ndarray:
    """A picture of the thing comes before one that merely has it somewhere. Without windows, the sign stays."""
    prominence = _PROMINENCE * np.maximum(in_whole + _NEARLY_SURE, 0)
    return np.asarray(np.maximum(in_whole - _PROMINENCE * _NEARLY_SURE, in_a_window) + prominence)


def by_surroundings(pictures: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """What to add to a window's log odds: a faint fork is likelier in a picture like those with a clear one.

    Args:
        pictures: The unit vectors of whole pictures, among them the best hits.
        odds: Their log odds so far.
    """
    centred = pictures - reference().picture
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    witnesses = np.argsort(-odds, kind="stable")[:WITNESSES]
    likeness = centred @ centred[witnesses].T / np.outer(lengths, lengths[witnesses]) - _USUAL_LIKENESS
    trust = (np.arange(len(odds))[:, None] != witnesses) / (1 + np.exp(-odds[witnesses]))
    mean = (trust * likeness).sum(axis=1) / (trust.sum(axis=1) + 0.5)
    return np.asarray(_SURROUNDINGS * np.minimum(mean, _GREATEST_LIKENESS - _USUAL_LIKENESS) + _SURROUNDINGS_BIAS)
