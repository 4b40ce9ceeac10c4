"""The dissertation's first two steps: segmentation by a map, and the hierarchical map's vote for each region."""

import numpy as np

from humlens.vision.texture.features import Recipe, Surface
from humlens.vision.texture.segmentation import cluster_patches

from .graph import components
from .models import SceneModel

PATCH = 4
PIXELS = 512 * 384
"""Larger pictures are reduced to this, since the texture of a material changes with its size."""

_RECIPE = Recipe.of("published", colour="cov", patch=PATCH)
_CLUSTERS = 12  # which gives the dissertation's map of 10x10 nodes


def texture_vectors(picture: np.ndarray) -> np.ndarray:
    """Smoothed Gabor and enhanced grating responses, and colour, as (rows, columns, 67)."""
    surface = Surface(picture)
    return surface.whole(_RECIPE.blocks(surface), PATCH)


def segments(vectors: np.ndarray) -> np.ndarray:
    """Connected regions of like texture, numbered from 0."""
    rows, columns = grid = vectors.shape[:2]
    if rows * columns < 4 * _CLUSTERS or np.ptp(vectors, axis=(0, 1)).max() < 1e-4:
        return np.zeros(grid, np.int32)
    whole = (slice(0, rows), slice(0, columns))
    return components(cluster_patches(lambda: [(whole, vectors)], grid, _CLUSTERS, "som").labels)


def votes(vectors: np.ndarray, model: SceneModel) -> np.ndarray:
    """Each patch's vote, as (rows, columns, classes). Its best matching units rank the classes that get no vote."""
    som = model.som()
    flat = vectors.reshape(-1, vectors.shape[2]) * model.arrays["scale"]
    top = som.children_[som.children_[:, 1] > 0, 0].min(initial=len(som.weights_))
    nodes, labels = som.weights_[:top], som.votes_[:top].argmax(1)
    distances = (flat**2).sum(1, keepdims=True) - 2 * flat @ nodes.T + (nodes**2).sum(1)
    scores = np.zeros((len(flat), len(model.classes)), np.float32)
    for index, label in enumerate(som.classes_.tolist()):
        scores[:, label] = 1e-4 / (1 + np.maximum(distances[:, labels == index], 0).min(1, initial=np.inf))
    scores[np.arange(len(flat)), som.predict(flat)] = 1
    return scores.reshape(*vectors.shape[:2], -1)
