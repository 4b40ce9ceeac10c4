"""k-means that can choose its own k."""

from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples

_JUDGED = 1000


def k_means(vectors: np.ndarray, count: int | None, weights: np.ndarray | None = None, most: int = 12) -> Any:
    """A fitted `KMeans` of `count` clusters, or fewer if fewer vectors differ.

    Without a count, that from 2 to `most` with the best mean silhouette is taken.
    """
    weights = np.ones(len(vectors)) if weights is None else weights
    sample = np.random.default_rng(0).permutation(len(vectors))[:_JUDGED]
    distinct = len(np.unique(vectors[sample], axis=0))

    def fitted(k: int, rows: np.ndarray | slice, starts: int) -> Any:
        return KMeans(k, n_init=starts, random_state=0).fit(vectors[rows], sample_weight=weights[rows])

    def silhouette(k: int) -> float:
        return float(silhouette_samples(vectors[sample], fitted(k, sample, 3).labels_) @ weights[sample])

    count = count or max(range(2, min(most + 1, distinct)), key=silhouette, default=distinct)
    return fitted(min(count, distinct), slice(None), 10 if len(vectors) <= _JUDGED else 3)
