"""Regions on a grid of cells, each modelled as a heavy-tailed Gaussian over its cells' features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from humlens.learn.kohonen import sums_by

_LEAST_VARIANCE = 0.002
_TAIL = 8  # Student's ν


def whitening(covariance: np.ndarray, floor: float) -> np.ndarray:
    """The matrix that row vectors are multiplied by to get unit covariance. `floor` is added to each variance."""
    variances, axes = np.linalg.eigh(covariance)
    return np.asarray(axes / np.sqrt(variances.clip(0) + floor), np.float32)


def scatter(vectors: np.ndarray) -> np.ndarray:
    """The mean outer product of the rows."""
    return np.asarray(vectors.T @ vectors / max(len(vectors), 1))


def renumbered(labels: np.ndarray) -> np.ndarray:
    """The same regions, numbered from 0 without gaps."""
    return np.asarray((np.cumsum(np.bincount(labels.ravel()) > 0) - 1)[labels])


@dataclass(frozen=True)
class Gaussians:
    """The number of vectors, the mean and the covariance of each region."""

    sizes: np.ndarray
    means: np.ndarray
    covariances: np.ndarray

    @classmethod
    def of(cls, vectors: np.ndarray, labels: np.ndarray, prior: float) -> "Gaussians":
        """`labels` has a number for each vector, and no gaps. Each covariance leans on that of all regions, as if
        it had `prior` vectors more.
        """
        sizes = np.bincount(labels)
        means = (sums_by(labels, vectors, len(sizes)) / sizes[:, None]).astype(np.float32)
        order = np.argsort(labels.astype(np.uint16), kind="stable")
        parts = np.split(vectors[order], np.cumsum(sizes)[:-1])
        sums = np.array([len(part) * scatter(part - mean) for part, mean in zip(parts, means, strict=True)], float)
        covariances = (sums + prior * sums.sum(0) / len(labels)) / (sizes + prior)[:, None, None]
        return cls(sizes, means, covariances + _LEAST_VARIANCE * np.eye(vectors.shape[1]))

    def costs(self, vectors: np.ndarray) -> np.ndarray:
        """The negative log likelihood of each vector in each region: (vectors, regions)."""
        inverses, volumes = self._factors
        squares = np.empty((len(inverses), len(vectors)), np.float32)
        extended = np.vstack([vectors.T, np.ones(len(vectors))], dtype=np.float32)
        for region, inverse in enumerate(inverses):
            white = inverse @ extended
            np.einsum("ij,ij->j", white, white, out=squares[region])
        return np.asarray(((_TAIL + vectors.shape[1]) / 2 * np.log(_TAIL + squares)).T + volumes)

    @cached_property
    def _factors(self) -> tuple[np.ndarray, np.ndarray]:
        """For each region, the matrix that whitens a vector with a 1 appended, and the log of its volume."""
        roots = np.linalg.cholesky(self.covariances)
        inverses = np.linalg.inv(roots)
        matrices = np.concatenate([inverses, -inverses @ self.means[..., None]], 2, dtype=np.float32)
        return matrices, np.log(np.diagonal(roots, 0, 1, 2)).sum(1, dtype=np.float32)


def bounded(costs: np.ndarray, scale: float) -> np.ndarray:
    """Costs above each cell's least, growing only slowly past `scale`, so that no odd cell outweighs its neighbours."""
    return np.asarray(scale * np.log1p((costs - costs.min(-1, keepdims=True)) / scale))
