"""Pictures of like texture: by the deep pass's signature, and until a picture has one by MPEG-7's descriptors."""

import numpy as np

from humlens.analysers.texture import ANALYSER
from humlens.search.blends import Blend, rank_codes
from humlens.search.examples import Example
from humlens.search.scope import Scope
from humlens.search.spaces import Coding, Ranking, Space
from humlens.search.table import table

_UNRELATED = 72  # the usual distance between the signatures of unrelated photos
_SURE = 0.55
_MPEG7 = Blend(EdgeHistogram=1, HomogeneousTexture=0.8, sure=_SURE)


def _codes(rows: np.ndarray) -> tuple[np.ndarray, ...]:
    return rows.view(np.int8), np.ones(len(rows), np.float32)


def rank(scope: Scope, example: Example, candidates: np.ndarray) -> Ranking:
    """Both kinds of distance are in units of that between unrelated photos, so they can stand in one list."""
    signatures = table(scope.db, ANALYSER, _codes)
    signed = signatures.held(candidates)
    if not len(signed):
        return _MPEG7.rank(scope, example, candidates)
    query = np.frombuffer(example.feature(scope, ANALYSER), np.int8)[None]

    def distances(numbers: np.ndarray) -> np.ndarray:
        return np.asarray(np.linalg.norm(signatures.arrays[0][numbers] - query.astype(float), axis=1) / _UNRELATED)

    found = rank_codes(signatures, signed, query, distances, _SURE)
    if len(signed) == len(candidates):
        return found
    rest = _MPEG7.rank(scope, example, candidates[~signatures.filled[candidates]])
    numbers = np.r_[signed, rest.numbers]
    order = np.argsort(numbers, kind="stable")
    return Ranking(
        numbers[order], np.r_[found.scores, rest.scores][order], np.r_[found.confident, rest.confident][order]
    )


SPACE = Space(_MPEG7.space.analyser, rank, (Coding(ANALYSER, _codes), _MPEG7.coding))
