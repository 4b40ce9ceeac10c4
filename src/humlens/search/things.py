"""Words against what pictures show: every picture as a whole, and the likeliest again by their windows.

Whether a thing is there at all, and in what surroundings, is judged among all that the user may see and nothing else.
So a filter takes no hit's confidence away, and no private photo gives any.
"""

import json
from dataclasses import dataclass
from itertools import compress

import numpy as np

from humlens.analysers import embedding
from humlens.analysers.windows import ANALYSER
from humlens.catalogue import documents
from humlens.catalogue.rights import Right
from humlens.media.regions import region_pixels
from humlens.search.moment_words import in_moments
from humlens.search.scope import Scope, Sql
from humlens.search.vectors import Vectors, among, best, visible_pictures
from humlens.vision.embedding import windows
from humlens.vision.embedding.things import WITNESSES, Thing, by_surroundings, combined, is_in_one_place

LOOKED_INTO = 4096
"""Of how many photos a search reads the windows. A thing that fills a window seldom leaves the whole far behind."""

_HUGE_LIBRARY, _LOOKED_INTO_THERE = 300_000, 1536  # where the whole pictures take most of the time that there is
_FEW = 256  # beyond a filter
_CLEAR = 1.0  # log odds
_DOUBT = 0.01
_WITHIN_REACH = -6.0  # the log odds of a window below which surroundings make no difference that matters
_LARGEST_OUTLINE = 0.45  # of the picture. Around more, a box says nothing
_ODDS_FOR_A_SCORE = 3  # so that the scores of clear hits still differ


def shown(scope: Scope, text: str, numbers: np.ndarray, *, as_subject: bool = False) -> np.ndarray:
    """How strongly each document shows what the words name: 0 if it cannot be seen, and from 0.5 up it does.

    Where a window finds it, the scope learns where. For a thing `as_subject`, only whole pictures count.
    """
    pictures = visible_pictures(scope)
    wanted, seen = _overlap(scope, pictures, numbers)
    strength = np.zeros(len(numbers), np.float32)
    if seen.any():
        odds = _odds(scope, Thing.named(text), pictures, wanted, as_subject)
        strength[seen] = 1 / (1 + np.exp(odds[wanted] / -_ODDS_FOR_A_SCORE))
        _note_what_waits(scope)
    return strength


def _overlap(scope: Scope, pictures: np.ndarray, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of the pictures are among the numbers, and which of the numbers among the pictures."""

    def compute() -> tuple[np.ndarray, np.ndarray]:
        return among(pictures, numbers), among(numbers, pictures)

    everything = numbers is scope.numbers()
    return scope.db.cached(("embedded", scope.user), compute, annotations=False) if everything else compute()


def _odds(scope: Scope, thing: Thing, pictures: np.ndarray, wanted: np.ndarray, as_subject: bool) -> np.ndarray:
    """A photo without windows, such as one that an older release analysed, takes part with its whole picture."""
    vectors = Vectors(scope.db)
    dots = vectors.dots(pictures, thing.vector)
    in_whole = thing.in_whole(dots)
    moments = in_moments(scope, thing, pictures)
    videos = np.searchsorted(pictures, moments.videos)
    in_whole[videos] = np.maximum(in_whole[videos], moments.odds)
    if not thing.is_name:
        return moments.discount(pictures, _if_proven(thing, in_whole, in_whole))

    looked, records = _with_windows(scope, pictures, _likeliest(dots, wanted))
    window_dots = windows.dots(records, thing.anywhere)
    in_windows = thing.in_a_window(vectors.rough_dots(pictures[looked], thing.anywhere), window_dots)
    clearest = in_whole.copy()
    clearest[videos] = np.maximum(in_whole[videos], moments.evidence)
    clearest[looked] = np.maximum(in_whole[looked], in_windows)
    near = in_windows > _WITHIN_REACH
    so_far = combined(in_whole[looked[near]], in_windows[near])
    in_windows[near] += by_surroundings(vectors.rough(pictures[looked[near]]), so_far)
    odds = combined(in_whole)
    if not as_subject:
        odds[looked] = combined(in_whole[looked], in_windows)
    clear = best(in_whole, WITNESSES)
    subjects = vectors.rough(pictures[clear[in_whole[clear] >= _CLEAR]]), moments.vectors[moments.best_odds >= _CLEAR]
    if not thing.is_the_subject(np.vstack(subjects)):
        odds = _if_proven(thing, odds, clearest)
    found = (odds[looked] >= 0) & (clearest[looked] > in_whole[looked])
    found[found] = is_in_one_place(clearest[looked[found]], window_dots[found])
    scope.findings.append(_Found(scope, pictures[looked[found]], records[found], window_dots[found]).where)
    return moments.discount(pictures, odds)


def _if_proven(thing: Thing, odds: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """Unless the best of the evidence proves that the thing is there, the odds are lowered until none is sure."""
    lacking = thing.proof(len(odds)) - float(np.logaddexp.reduce(evidence[best(evidence, WITNESSES)]))
    return np.asarray(odds - max(odds.max() + lacking + _DOUBT, 0)) if lacking > 0 else odds


def _likeliest(dots: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The ascending positions of the best that are wanted, and of the very best of all."""
    count = LOOKED_INTO if len(dots) <= _HUGE_LIBRARY else _LOOKED_INTO_THERE
    if wanted.all() or len(dots) <= count:
        return np.sort(best(dots, count))
    return np.union1d(np.flatnonzero(wanted)[best(dots[wanted], count)], best(dots, _FEW))


def _with_windows(scope: Scope, pictures: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of the chosen positions that have windows, and their records, which are too large to hold in memory."""
    stored = scope.db.column(
        "SELECT f.data FROM json_each(?) j LEFT JOIN features f "
        "ON f.document = j.value AND f.analyser = ? AND +f.version = ?",
        *(json.dumps(pictures[chosen].tolist()), ANALYSER.name, ANALYSER.version),
    )
    size = windows.RECORD.itemsize
    present = [len(data or b"") == size for data in stored]
    return chosen[present], np.frombuffer(b"".join(compress(stored, present)), windows.RECORD)


def _note_what_waits(scope: Scope) -> None:
    """Photos that the model has not seen at all have a note of their own."""
    if scope.unanalysed(ANALYSER):
        waiting = scope.count(Sql(f"{ANALYSER.pending} AND NOT {embedding.ANALYSER.pending}"), Right.CONTENT)
        if waiting:
            scope.note(f"Small things may be missed in {waiting:,} of the photos until a full scan ('humlens scan').")


@dataclass(frozen=True)
class _Found:
    """The ascending `numbers` of the photos in which a window shows the thing, their records and windows' scores."""

    scope: Scope
    numbers: np.ndarray
    records: np.ndarray
    scores: np.ndarray

    def where(self, document: int) -> dict[str, object]:
        """Pixels would tell a photo's size, which is part of its metadata."""
        position = np.searchsorted(self.numbers, document)
        if document not in self.numbers[position : position + 1]:
            return {}
        box = windows.box(self.records[position], self.scores[position])
        if box[2] * box[3] > _LARGEST_OUTLINE:
            return {}
        details: dict[str, object] = {"region_fractions": [round(part, 4) for part in box]}
        if self.scope.has(Right.METADATA, document):
            metadata = documents.metadata_of(self.scope.db, document)
            details["region"] = region_pixels(box, metadata.width or 0, metadata.height or 0)
        return details
