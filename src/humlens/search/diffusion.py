"""Reordering the nearest hits by how they hang together: a hit among good hits is probably good too."""

import numpy as np

_NEIGHBOURS = 10
_SPREAD = 0.9
_STEPS = 20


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
