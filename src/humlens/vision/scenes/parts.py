"""A picture as 16 parts of like patches, each a unit vector, by which a material or thing is found anywhere."""

import numpy as np
from scipy import ndimage

from humlens.media.regions import Region

from .models import SceneModel, shipped
from .patches import SIDE

PARTS = 16
LENGTH = 128

_CLASS_WEIGHT = 0.6
_LEAST_PATCHES = 2
_NEARLY_AS_GOOD = 0.06


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def appearance(features: np.ndarray, model: SceneModel | None = None) -> np.ndarray:
    """(14, 14, 128): each patch's principal components, less what its place alone gives, and its class."""
    model = model or shipped()
    components = unit(features @ model.arrays["projection"].astype(np.float32) - model.arrays["places"])
    return unit(np.dstack([components, _CLASS_WEIGHT * np.sqrt(model.probabilities(features))]))


def cluster_parts(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the patches' `appearance`: each part's int8 vector, zero for a speck, and each patch's part, (14, 14)."""
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.spatial.distance import squareform

    patches = patches.reshape(-1, LENGTH)
    distances = np.sqrt(np.maximum(2 - 2 * patches @ patches.T, 0))
    which = fcluster(ward(squareform(distances, checks=False)), PARTS, "maxclust") - 1
    members = which == np.arange(PARTS)[:, None]
    vectors = unit(members @ patches) * (members.sum(1, keepdims=True) >= _LEAST_PATCHES)
    return np.rint(127 * vectors).astype(np.int8), which.astype(np.uint8).reshape(SIDE, SIDE)


def region_vector(patches: np.ndarray, region: Region) -> np.ndarray:
    """The unit vector of a box, given in fractions. Each patch counts by how much of it is covered."""
    left, top, width, height = np.multiply(region, SIDE)
    edges = np.arange(SIDE + 1)
    cover = np.outer(np.diff(edges.clip(top, top + height)), np.diff(edges.clip(left, left + width)))
    return unit(np.tensordot(cover, patches, 2)).astype(np.float32)


def matching_box(part_scores: np.ndarray, part_of_patch: np.ndarray) -> Region:
    """Where in a picture a query matches best, in fractions: its best part, with those that join it and match too."""
    patches = part_scores[part_of_patch].reshape(SIDE, SIDE)
    blobs, _ = ndimage.label(patches >= patches.max() - _NEARLY_AS_GOOD)
    return box_around(blobs == np.bincount(blobs[patches == patches.max()]).argmax())


def box_around(patches: np.ndarray) -> Region:
    """In fractions, around the true ones of (14, 14) patches."""
    down, across = ndimage.find_objects(patches.astype(np.uint8))[0]
    return across.start / SIDE, down.start / SIDE, (across.stop - across.start) / SIDE, (down.stop - down.start) / SIDE
