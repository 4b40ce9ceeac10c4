"""Reordering the nearest hits by how they hang together: a hit among good hits is probably good too."""

import numpy as np

_NEIGHBOURS = 10
_SPREAD = 0.9
_STEPS = 20

_NEIGHBOURS_BY_MEANING = 6
_SPREAD_BY_MEANING = 0.8
_ONE_SIDED = 0.3  # of the weight of a link between mutual neighbours
_OWN_SHARE = 0.25


def diffused_order(vectors: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """The positions of hits, best first, from their vectors and their distances to the example.

    The very nearest hits are seeds, whose strength spreads over the graph of each hit's nearest neighbours.
    """
    if len(vectors) <= 2 * _NEIGHBOURS:
        return np.argsort(distances, kind="stable")
    vectors = vectors - vectors.mean(axis=0)
    products = vectors @ vectors.T
    squares = (products.diagonal() + products.diagonal()[:, None] - 2 * products).clip(0)
    reach = np.partition(squares, _NEIGHBOURS, axis=1)[:, _NEIGHBOURS] + np.float32(1e-6)
    near = squares <= reach[:, None]
    links = (near & near.T) + np.float32(0.1) * (near | near.T)
    links *= np.exp(-np.minimum(squares / np.sqrt(np.outer(reach, reach)), 20))
    np.fill_diagonal(links, 0)
    scale = 1 / np.sqrt(links.sum(axis=1) + 1e-9)
    links = _SPREAD * links.astype(np.float64) * scale * scale[:, None]
    strength = seeds = np.minimum((np.partition(distances, 3)[3] + 1e-6) / (distances + 1e-6), 1) ** 12
    for _ in range(_STEPS):
        strength = seeds + links @ strength
    return np.argsort(distances / strength**0.6, kind="stable")


def diffused_cosines(vectors: np.ndarray) -> np.ndarray:
    """How like the first of some unit vectors each is, once every one has been blended with those around it.

    Blending takes away what is peculiar to one picture, the example included, and leaves what its kind shares.
    """
    cosines = vectors @ vectors.T
    if len(vectors) <= 3 * _NEIGHBOURS_BY_MEANING:
        return np.asarray(cosines[0])
    others = cosines - 2 * np.eye(len(vectors), dtype=np.float32)
    near = others >= np.partition(others, -_NEIGHBOURS_BY_MEANING, axis=1)[:, -_NEIGHBOURS_BY_MEANING, None]
    links = others.clip(0) * ((near & near.T) + np.float32(_ONE_SIDED) * (near | near.T))
    scale = 1 / np.sqrt(links.sum(axis=1) + np.float32(1e-9))
    links *= _SPREAD_BY_MEANING * scale * scale[:, None]
    blended = np.linalg.inv(np.eye(len(vectors), dtype=np.float32) - links) @ vectors
    blended /= np.linalg.norm(blended, axis=1, keepdims=True) + np.float32(1e-9)
    return np.asarray(_OWN_SHARE * cosines[0] + (1 - _OWN_SHARE) * (blended @ blended[0]))
