"""Pictures that show the same: the cosine of embeddings, after taking away what the user's pictures share.

Diffusion then reorders the nearest. It runs among all that the user may see, so a filter changes no hit's score.
"""

import numpy as np

from humlens.analysers.embedding import ANALYSER
from humlens.errors import UnavailableError
from humlens.pretrained.registry import SIGLIP
from humlens.search.diffusion import diffused_cosines
from humlens.search.examples import Example
from humlens.search.moment_examples import with_moments
from humlens.search.scope import Scope
from humlens.search.spaces import Ranking, Space
from humlens.search.vectors import CODING, EXACT, Vectors, among, best, decode, visible_pictures

_SURE_COSINE = 0.72
_SAME_PICTURE = 0.995
_SAMPLE = 2048
_PRIOR_PICTURES = 30  # the mean of a handful of pictures says little, and is shrunk towards zero


def centre(scope: Scope, vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the vectors that the user may see, and by document number each one's dot product with it."""

    def compute() -> tuple[np.ndarray, np.ndarray]:
        visible = visible_pictures(scope)
        sample = visible[:: -(-len(visible) // _SAMPLE)]
        mean = vectors.rough(sample).sum(axis=0) / np.float32(len(sample) + _PRIOR_PICTURES)
        along = np.zeros(visible[-1] + 1, np.float32)
        along[visible] = vectors.rough_dots(visible, mean)
        return mean, along

    return scope.db.cached(("centre", scope.user), compute, annotations=False)


def rank(scope: Scope, example: Example, candidates: np.ndarray) -> Ranking:
    vectors = Vectors(scope.db)
    numbers = visible_pictures(scope)
    wanted = among(numbers, candidates)
    if not wanted.any():
        return Ranking.empty()
    if not example.stored(scope, ANALYSER) and not SIGLIP.is_ready():
        raise UnavailableError("The model is missing. Run 'humlens model' to fetch it, or search by colour.")
    (query,) = decode(example.feature(scope, ANALYSER))
    mean, along = centre(scope, vectors)
    along, centred = along[numbers], query - mean

    def cosines(dots: np.ndarray, along: np.ndarray) -> np.ndarray:
        lengths = np.sqrt(np.maximum(1 - 2 * along + mean @ mean, 1e-6))
        return np.asarray((dots - mean @ centred) / (lengths * np.linalg.norm(centred)))

    dots = vectors.rough_dots(numbers, centred)
    scores = cosines(dots, along)
    top = best(scores, EXACT)
    exact = vectors.exact(numbers[top])
    scores[top] = cosines(exact @ centred, exact @ mean)
    confident = dots + along >= _SURE_COSINE
    # Diffusion decides the order. The k-th hit gets the k-th best score, and as many are confident as were.
    reordered = top[_diffused_order(exact - mean, centred, scores[top])]
    scores[reordered], confident[reordered] = np.sort(scores[top])[::-1], np.sort(confident[top])[::-1]
    by_pictures = Ranking(numbers[wanted], np.minimum(scores[wanted], 1), confident[wanted])
    return with_moments(scope, by_pictures, query, mean, _SURE_COSINE)


def _diffused_order(nearest: np.ndarray, example: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """The positions of the nearest, best first. The example and its copies stay ahead, and count only once."""
    is_other = cosines < _SAME_PICTURE
    vectors = np.vstack([example, nearest[is_other]])
    likeness = cosines + 1
    likeness[is_other] = diffused_cosines(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))[1:]
    return np.argsort(-likeness, kind="stable")


SPACE = Space(ANALYSER, rank, (CODING,))
