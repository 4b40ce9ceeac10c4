"""The published classifiers (2.7): each patch on its own, by a hierarchical SOM or, for LBP, by the L statistic."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from humlens.learn.hierarchy import HierarchicalSOM

from .features import Block, Recipe, Surface, sampled
from .grids import cells, enlarged
from .prototypes import Lesson

_CLASS_PATCHES = 16_000
_HISTOGRAMS = (("lbp",), ("flbp",))


class Votes:
    """`som` is the fitted `HierarchicalSOM`, whose classes are numbers."""

    def __init__(self, recipe: Recipe, purity: float) -> None:
        self.side, self._recipe, self.som = recipe.patch, recipe, HierarchicalSOM(purity=purity)

    def lesson(self, surface: Surface, turn: int, examples: int) -> Lesson:
        share = _CLASS_PATCHES / examples / math.prod(cells(surface.shape, self.side))
        return {"plain": sampled(self.blocks(surface), share)}

    def fit(self, classes: Sequence[Sequence[Lesson]]) -> None:
        vectors = [np.vstack([lesson["plain"] for lesson in lessons]) for lessons in classes]
        if self._recipe.parts in _HISTOGRAMS:
            self._log_models = np.log(np.array([histograms.mean(0) for histograms in vectors]) + 1e-6)
        else:
            self.som.fit(np.vstack(vectors), np.repeat(np.arange(len(vectors)), [len(v) for v in vectors]))

    def blocks(self, surface: Surface) -> Iterator[Block]:
        return self._recipe.blocks(surface)

    def decide(self, block: np.ndarray) -> np.ndarray:
        """The class number of each patch of a block."""
        if self._recipe.parts in _HISTOGRAMS:
            return np.asarray((block @ self._log_models.T).argmax(2))  # L(S, M) = Σ S·log M
        return self.som.predict(block.reshape(-1, block.shape[2])).reshape(block.shape[:2])

    def labels(self, surface: Surface) -> np.ndarray:
        decided = ((core, self.decide(block).astype(np.uint8)[..., None]) for core, block in self.blocks(surface))
        return enlarged(surface.whole(decided, self.side)[..., 0], self.side, surface.shape)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"log_models": self._log_models} if self._recipe.parts in _HISTOGRAMS else self.som.to_arrays()

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        if self._recipe.parts in _HISTOGRAMS:
            self._log_models = arrays["log_models"]
        else:
            self.som = HierarchicalSOM.from_arrays(arrays)
