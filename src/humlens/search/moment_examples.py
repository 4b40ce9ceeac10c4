"""An example picture, compared with the moments of videos."""

from collections.abc import Callable

import numpy as np

from humlens.search.moments import Moments, note_unsplit
from humlens.search.scope import Scope
from humlens.search.spaces import Ranking

_SOFTNESS = 0.015  # in cosines
_BY_CHANCE = 0.6  # the closer a cosine is to 1 from here, the less it can owe to a video's length
_BEHIND_THE_BEST = 0.2
_SOFTNESS_OF_MARGINS = 0.05


def with_moments(scope: Scope, ranking: Ranking, query: np.ndarray, mean: np.ndarray, sure_cosine: float) -> Ranking:
    """A ranking by meaning, in which each video has the score of its best frame, less what it owes to their number.

    A score is the cosine with `query` once `mean` is taken from both. Confidence goes by the plain cosine.
    """
    note_unsplit(scope)
    moments = Moments(scope, ranking.numbers)
    if not moments:
        return ranking
    plain, along, centred = moments.dots(query), moments.dots(mean), query - mean
    lengths = np.sqrt(np.maximum(1 - 2 * along + mean @ mean, 1e-6)) * np.linalg.norm(centred)
    cosines = np.minimum((plain - along - mean @ centred) / lengths, 0.999)  # 1 is for the example itself
    scores, confident = ranking.scores.copy(), ranking.confident.copy()
    videos = np.searchsorted(ranking.numbers, moments.numbers)
    best = np.maximum(scores[videos], moments.best(cosines))
    by_chance = np.interp(best, (_BY_CHANCE, 0.999), (1, 0))
    scores[videos] = best - by_chance * (moments.best(cosines) - moments.pooled(cosines, _SOFTNESS))
    confident[videos] |= moments.pooled(plain, _SOFTNESS) >= sure_cosine
    matching = (plain >= sure_cosine) & (cosines >= moments.best_beside(cosines) - _BEHIND_THE_BEST)

    def details(document: int) -> dict[str, object]:
        return ranking.details(document) | moments.details(document, cosines, matching)

    return Ranking(ranking.numbers, scores, confident, details)


def with_judged_moments(scope: Scope, ranking: Ranking, decide: Callable[[np.ndarray], np.ndarray]) -> Ranking:
    """The same for the margins of a learner, which `decide` gives for embeddings."""
    moments = Moments(scope, ranking.numbers)
    if not moments:
        return ranking
    of_moments, margins = moments.judged(decide), ranking.scores.copy()
    videos = np.searchsorted(ranking.numbers, moments.numbers)
    margins[videos] = np.maximum(margins[videos], moments.pooled(of_moments, _SOFTNESS_OF_MARGINS))
    return Ranking(
        ranking.numbers, margins, margins > 0, lambda video: moments.details(video, of_moments, of_moments > 0)
    )
