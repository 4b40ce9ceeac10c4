"""A picture as windows, each with a vector of its own, so that a small thing is not drowned by the rest.

A window is a group of like patches that lie close together. Its vector is stored along 512 directions: the mean of a
picture's windows in four bits for each, and what each window adds to that in one bit.
"""

import numpy as np
import simsimd

from humlens.media.regions import Region
from humlens.vision.embedding import DIMENSIONS
from humlens.vision.embedding.reference import DIRECTIONS, reference

WINDOWS = 24
SIDE = 14

_WEIGHT_OF_PLACE = 2  # of a patch's place, in picture widths, beside its unit token
_MEAN_PLANES = 4
_QUERY_PLANES = 5
_PLANES = _MEAN_PLANES + WINDOWS
_BLUR = 0.8  # in patches
_PART_OF_THE_PEAK = 0.55

RECORD = np.dtype(
    [
        ("signs", np.uint8, (_PLANES, DIRECTIONS // 8)),
        ("scales", "<f2", _PLANES),
        ("window_of_patch", np.uint8, (SIDE, SIDE)),
    ]
)
"""What is stored of one picture: 2,044 bytes. Much more would take a page of the catalogue to itself."""


def cut(tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From a picture's (14, 14, 768) tokens: its windows' unit vectors, and the window that each patch is in."""
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.spatial.distance import squareform

    from humlens.vision.embedding.head import pooled

    tokens = tokens.reshape(-1, DIMENSIONS)
    looks = tokens - tokens.mean(axis=0)
    looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1e-9
    places = np.indices((SIDE, SIDE), np.float32).reshape(2, -1).T * (_WEIGHT_OF_PLACE / SIDE)
    products = looks @ looks.T + places @ places.T
    distances = np.sqrt((products.diagonal() + products.diagonal()[:, None] - 2 * products).clip(0))
    window_of_patch = fcluster(ward(squareform(distances, checks=False)), WINDOWS, "maxclust") - 1
    # Ties may leave fewer groups than windows. The first ones then stand twice.
    members = window_of_patch == np.arange(WINDOWS)[:, None] % (window_of_patch.max() + 1)
    shares = (members / members.sum(axis=1, keepdims=True)).astype(np.float32)
    return pooled(shares @ tokens), window_of_patch.astype(np.uint8).reshape(SIDE, SIDE)


def _planes(vector: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """A vector as a sum of `count` vectors of +1 and -1, each with half the scale of the one before."""
    scales = 1.35 * np.sqrt(np.mean(vector**2)) / 2 ** np.arange(count)
    signs = []
    for scale in scales:
        signs.append(vector > 0)
        vector = vector - np.where(signs[-1], scale, -scale)
    return np.array(signs), scales


def encode(vectors: np.ndarray, window_of_patch: np.ndarray) -> bytes:
    """One `RECORD`, from what `cut` gives."""
    vectors = (vectors - reference().window) @ reference().directions
    mean_signs, mean_scales = _planes(vectors.mean(axis=0), _MEAN_PLANES)
    added = vectors - vectors.mean(axis=0)
    scales = (added**2).sum(axis=1) / (abs(added).sum(axis=1) + 1e-9)  # with these, dot products have no bias
    record = np.zeros((), RECORD)
    record["signs"] = np.packbits(np.vstack([mean_signs, added > 0]), axis=1)
    record["scales"] = np.concatenate([mean_scales, scales])
    record["window_of_patch"] = window_of_patch
    return record.tobytes()


def dots(records: np.ndarray, query: np.ndarray) -> np.ndarray:
    """A query's dot product with each window of some records, less that with the usual window, as (records, 24)."""
    if not len(records):
        return np.zeros((0, WINDOWS), np.float32)
    query_signs, query_scales = _planes(query @ reference().directions, _QUERY_PLANES)
    signs = np.ascontiguousarray(records["signs"]).reshape(-1, DIRECTIONS // 8)
    differing = np.asarray(simsimd.cdist(signs, np.packbits(query_signs, axis=1), "hamming", dtype="bin8"))
    agreement = DIRECTIONS * query_scales.sum() - 2 * differing @ query_scales
    by_plane = agreement.astype(np.float32).reshape(-1, _PLANES) * records["scales"]
    return np.asarray(by_plane[:, _MEAN_PLANES:] + by_plane[:, :_MEAN_PLANES].sum(axis=1, keepdims=True))


def box(record: np.ndarray, scores: np.ndarray) -> Region:
    """In fractions of the picture: around the best of a record's windows, and those beside it that score well too."""
    by_patch = scores[record["window_of_patch"]]
    blur = np.exp(-0.5 * (np.subtract.outer(np.arange(SIDE), np.arange(SIDE)) / _BLUR) ** 2)
    blur /= blur.sum(axis=1, keepdims=True)
    heat = blur @ by_patch @ blur.T
    heat -= np.median(heat)
    peak = np.where(by_patch == by_patch.max(), heat, -np.inf)
    inside = _joined(peak == peak.max(), heat >= _PART_OF_THE_PEAK * peak.max())
    (top, bottom), (left, right) = ((int(along.min()), int(along.max()) + 1) for along in np.nonzero(inside))
    return left / SIDE, top / SIDE, (right - left) / SIDE, (bottom - top) / SIDE


def _joined(start: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """The patches of `start`, and those that can be reached from them over `allowed` ones."""
    beside = abs(np.subtract.outer(np.arange(SIDE), np.arange(SIDE))) <= 1
    while ((grown := start | (beside @ start | start @ beside) & allowed) != start).any():
        start = grown
    return start
