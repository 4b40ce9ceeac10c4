"""Matching a pitch contour: scan everything, align the shortlist, and weigh each fit against chance."""

from dataclasses import dataclass, replace

import numpy as np

from humlens.errors import UsageError
from humlens.music.humming.alignment import align
from humlens.music.humming.decoys import chance, decoys
from humlens.music.humming.matches import Matches, Passage
from humlens.music.humming.phrases import Phrase, phrases
from humlens.music.humming.pitch import Contour
from humlens.music.humming.repertoire import BLOCK, RATE, Repertoire
from humlens.music.humming.scanning import Passages, scan

_SHORTLIST, _BLOCKS_FOR_A_PLACE, _DECOY_SHORTLIST = 2500, 20, 300
_ALL_TEMPOS = (0.38, 0.55, 0.8, 1.15, 1.65, 2.4)
# In phrases times blocks. Past the first, the extreme tempos are dropped; past the second, a long query is thinned.
_LITTLE_WORK, _MUCH_WORK = 200_000, 3_000_000

_COST_FLOOR = 8
_SURE, _SURE_FOR_EACH_DOUBLING = 0.27, 0.04
_SCORE_WIDTH = 0.2
_JOIN_SECONDS = 2


@dataclass(frozen=True, eq=False)
class Fit:
    """A phrase's best passage in each of some tunes, ascending. `evidence` is the log of chance's cost over its own."""

    phrase: Phrase
    passages: Passages
    evidence: np.ndarray


def match(repertoire: Repertoire, tunes: np.ndarray, contour: Contour, *, exhaustive: bool = False) -> Matches:
    """Search some tunes of a repertoire. `exhaustive` aligns every passage instead of a shortlist."""
    pieces = phrases(contour)
    if not pieces:
        raise UsageError(
            "No tune can be heard in the query. It needs five to ten seconds of humming, singing or music."
        )
    blocks = int(np.diff(repertoire.frame_bounds)[tunes].sum()) // BLOCK
    work = len(pieces) * blocks
    tempos: tuple[float, ...] = _ALL_TEMPOS if work <= _LITTLE_WORK else _ALL_TEMPOS[1:-1]
    if len(pieces) > 2 and work > _MUCH_WORK and not exhaustive:
        pieces, tempos = pieces[::2], (1.0,)
    shortlist = None if exhaustive else _SHORTLIST + blocks // _BLOCKS_FOR_A_PLACE
    fits = [_fit(repertoire, tunes, phrase, tempos, shortlist) for phrase in pieces]
    sure = _SURE + _SURE_FOR_EACH_DOUBLING * np.log2(len(fits))
    found = np.unique(np.concatenate([fit.passages.tunes for fit in fits]))
    scores = np.zeros((len(fits), len(found)))
    for row, fit in zip(scores, fits, strict=True):
        row[np.searchsorted(found, fit.passages.tunes)] = 1 / (1 + np.exp((sure - fit.evidence) / _SCORE_WIDTH))

    def passages(tune: int) -> list[Passage]:
        column = scores[:, np.searchsorted(found, tune)]
        shown = np.flatnonzero(column >= min(0.5, column.max()))
        joined = _joined([_passage(repertoire, fits[row], tune, float(column[row])) for row in shown])
        return sorted(joined, key=lambda passage: -passage.score)

    # One phrase is enough for a match, as a borrowed one is; a cover, which has them all, ranks higher.
    best = scores.max(axis=0)
    return Matches(found, (best + scores.mean(axis=0)) / 2, best >= 0.5, passages)


def _best_passages(
    repertoire: Repertoire, tunes: np.ndarray, phrase: Phrase, tempos: tuple[float, ...], shortlist: int | None
) -> Passages:
    """The best passage of each tune that has one on the shortlist, with its exact cost."""
    passages = scan(repertoire, tunes, phrase, tempos, shortlist)
    passages = replace(passages, costs=align(repertoire, passages, phrase))
    order = np.lexsort((passages.firsts, passages.costs, passages.tunes))
    return passages[order[np.diff(passages.tunes[order], prepend=-1) > 0]]


def _fit(
    repertoire: Repertoire, tunes: np.ndarray, phrase: Phrase, tempos: tuple[float, ...], shortlist: int | None
) -> Fit:
    passages = _best_passages(repertoire, tunes, phrase, tempos, shortlist)
    made_up = _best_passages(decoys(), np.arange(len(decoys())), phrase, tempos, _DECOY_SHORTLIST)
    ratios = (chance(passages.costs, made_up.costs) + _COST_FLOOR) / (passages.costs + _COST_FLOOR)
    return Fit(phrase, passages, np.log(ratios))


def _passage(repertoire: Repertoire, fit: Fit, tune: int, score: float) -> Passage:
    found, phrase = fit.passages, fit.phrase
    position = np.searchsorted(found.tunes, tune)
    first, stop = int(found.firsts[position]), int(found.stops[position])
    return Passage(
        *repertoire.seconds(tune, first, stop),
        score=round(score, 3),
        query_start=round(phrase.start, 2),
        query_end=round(phrase.start + phrase.seconds, 2),
        semitones=round((float(found.keys[position]) + 6) % 12 - 6, 1),
        tempo=round((stop - first) / (RATE * phrase.seconds), 2),
    )


def _joined(passages: list[Passage]) -> list[Passage]:
    """Passages in the query's order, with those that go on from the one before in both tunes made one."""
    joined = passages[:1]
    for passage in passages[1:]:
        last = joined[-1]
        assert passage.query_start is not None and last.query_end is not None and passage.tempo
        gap = passage.query_start - last.query_end
        if gap <= _JOIN_SECONDS and abs(passage.start - last.end - gap * passage.tempo) <= _JOIN_SECONDS:
            end, score = max(last.end, passage.end), max(last.score, passage.score)
            joined[-1] = replace(last, end=end, query_end=passage.query_end, score=score)
        else:
            joined.append(passage)
    return joined
