"""Matching typed notes, which have no rhythm: an alignment of intervals that allows wrong, missing and extra notes."""

import numpy as np

from humlens.jit import kernel
from humlens.music.humming.decoys import chance, decoys
from humlens.music.humming.matches import Matches, Passage
from humlens.music.humming.repertoire import Repertoire
from humlens.music.humming.typed import INTERVALS, WIDEST, Pattern

# Roughly how often tunes move by 0 to 12 semitones, in either direction.
_ODDS = np.array([22, 13, 33, 10, 6, 7, 0.4, 3, 1, 1.5, 0.6, 0.2, 1.2])[abs(INTERVALS)] / np.where(INTERVALS, 2, 1)
_UNIT = 16  # evidence is counted in sixteenths of a nat
_WRONG_STEP, _ODD_NOTE, _OPENING = 4.0, 2.5, 0.5  # nats
_SURE_LEAD, _SURE_SHARE = 6.0, 0.55  # a sure match costs so many nats less than chance, and at most this share of it
_STARTS = 1024  # a path is its evidence times this, plus its first note's position modulo this


def match_pattern(repertoire: Repertoire, tunes: np.ndarray, pattern: Pattern) -> Matches:
    """Search some tunes of a repertoire."""
    allowed = pattern.allowed
    # Row i of the second table is for steps i - 1 and i taken at once.
    pairs = zip(np.roll(allowed, 1, axis=0).astype(int), allowed.astype(int), strict=True)
    single, double = _evidence(allowed), _evidence(np.array([np.convolve(*pair, "same") > 0 for pair in pairs]))
    double = np.minimum(double, single.max(axis=1, keepdims=True))
    tables = [np.ascontiguousarray(table.T) * _STARTS for table in (single, double)]
    bounds, made_up = repertoire.note_bounds, decoys()
    paths, lasts = _aligned(repertoire.notes, bounds[tunes], bounds[tunes + 1], tables[0], tables[1])
    lucky, _ = _aligned(made_up.notes, made_up.note_bounds[:-1], made_up.note_bounds[1:], tables[0], tables[1])
    evidence, perfect = paths // _STARTS / _UNIT, single.max(axis=1).sum() / _UNIT
    costs = perfect - evidence
    usual = chance(costs, perfect - lucky // _STARTS / _UNIT)
    confident = costs <= min(usual - _SURE_LEAD, _SURE_SHARE * usual - _ODD_NOTE)
    if not pattern.contour:
        confident |= costs <= 0  # the very notes that were asked for
    scores = evidence / (perfect + _OPENING)

    def passages(tune: int) -> list[Passage]:
        position = np.searchsorted(tunes, tune)
        last = lasts[position]
        first, final = repertoire.notes[[last - (last - paths[position]) % _STARTS, last]].tolist()
        return [Passage(first[0] / 1000, (final[0] + final[1]) / 1000, round(float(scores[position]), 3))]

    some = evidence > 0
    return Matches(tunes[some], scores[some], confident[some], passages)


def _evidence(allowed: np.ndarray) -> np.ndarray:
    """For each step and interval, how much it speaks for a match: the more, the less often chance would allow it."""
    surprise = -np.log(np.maximum(allowed @ _ODDS / _ODDS.sum(), 1e-3))
    return np.asarray(np.rint(_UNIT * np.where(allowed, surprise[:, None], -_WRONG_STEP)), np.int32)


@kernel
def _aligned(
    notes: np.ndarray, firsts: np.ndarray, stops: np.ndarray, single: np.ndarray, double: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each tune's best path, and the position of its last note. The tables are by interval and then step."""
    steps, odd, never = single.shape[1], int(_ODD_NOTE * _UNIT) * _STARTS, -(1 << 29)
    paths, lasts = np.empty(len(firsts), np.int64), np.empty(len(firsts), np.int64)
    # Cell i + 1 holds the best path over i steps: to this note, to the one before, and to the one before that.
    new, old, older = np.empty(steps + 2, np.int32), np.empty(steps + 2, np.int32), np.empty(steps + 2, np.int32)
    for tune in range(len(firsts)):
        for cell in range(steps + 2):
            new[cell] = old[cell] = older[cell] = never
        paths[tune], lasts[tune] = never, firsts[tune]
        before = earlier = np.int64(0)
        for note in range(firsts[tune], stops[tune]):
            cents = np.int64(notes[note]["cents"])
            near, far = (cents - before + 50) // 100, (cents - earlier + 50) // 100
            near = WIDEST + (near if abs(near) <= WIDEST else near % 12 - 12 * (near < 0))
            far = WIDEST + (far if abs(far) <= WIDEST else far % 12 - 12 * (far < 0))
            new[1] = note % _STARTS + (int(_OPENING * _UNIT) * _STARTS if note == firsts[tune] else 0)
            for step in range(steps):
                extra, missing = older[step + 1] + single[far, step], old[step] + double[near, step]
                wrong = older[step] + double[far, step]
                new[step + 2] = max(old[step + 1] + single[near, step], max(extra, max(missing, wrong)) - odd)
            if new[steps + 1] // _STARTS > paths[tune] // _STARTS:
                paths[tune], lasts[tune] = new[steps + 1], note
            new, old, older, before, earlier = older, new, old, cents, before
    return paths, lasts
