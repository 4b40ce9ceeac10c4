"""The default classifier.

Each example is also seen noisy, compressed, turned and rescaled. Small self-organising maps split each class's
views into prototypes, and each prototype is a Gaussian on the axes that tell the prototypes apart. A cell takes the
class of its best prototype, unless its neighbours outweigh it.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from humlens.learn import kohonen

from . import damage, energies
from .borders import follow_borders
from .device import on_host
from .features import Block, Surface, sampled
from .grids import Window, blurred, cells
from .partition import Gaussians, bounded, renumbered, scatter, whitening
from .potts import smooth_labels
from .regions import sharpened

View = TypeVar("View")
Lesson = dict[str, np.ndarray]
"""What is kept of one example: vectors for each way of seeing it."""

_SIDE = 8
_CONTEXT = 1.25  # cells
_DIMENSIONS = 32
_STIFFNESS = 12
_CLASS_CELLS = 8000
_MAPS = {"plain": (2, 2), "posed": (2, 3)}  # each other view is one prototype
_POSES = [((turn + 0.5) * 180 / 16, 2 ** (turn * 2 % 5 / 4 - 0.5), 1.25 ** (turn % 3 - 1)) for turn in range(16)]
_DAMAGES: dict[str, Callable[[np.ndarray, np.random.Generator], np.ndarray]] = {
    "faint noise": lambda picture, random: damage.gaussian_noise(picture, 0.003, random),
    "noise": lambda picture, random: damage.gaussian_noise(picture, 0.013, random),
    "strong noise": lambda picture, random: damage.gaussian_noise(picture, 0.045, random),
    "speckle": lambda picture, random: damage.speckle(picture, 0.03, random),
    "JPEG": lambda picture, random: damage.jpeg(picture, 50),
    "strong JPEG": lambda picture, random: damage.jpeg(picture, 12),
    "grey": lambda picture, random: Surface(picture).grey,
}


class Prototypes:
    side = _SIDE

    def __init__(self, tolerant: bool) -> None:
        self._tolerant = tolerant

    def lesson(self, surface: Surface, turn: int, examples: int) -> Lesson:
        """Of a class's example number `turn`. The more `examples` there are, the less is taken from each."""
        random = np.random.default_rng(turn)
        share = _CLASS_CELLS / examples / math.prod(cells(surface.shape, _SIDE))
        lesson = {"plain": self._vectors(surface, share)}

        def some(views: Sequence[View]) -> list[View]:
            """The examples take the views in turn, so that about three get each."""
            count = min(math.ceil(3 * len(views) / examples), len(views))
            return [views[(turn * count + n) % len(views)] for n in range(count)]

        side = 512 if examples == 1 else 256
        for name, spoil in some([view for view in _DAMAGES.items() if view[0] != "grey" or surface.picture.ndim == 3]):
            lesson[name] = self._vectors(Surface(spoil(_crop(surface.picture, side, random), random)), 0.4)
        if self._tolerant:
            views = []
            for degrees, zoom, exposure in some(_POSES):
                part = damage.posed(_crop(surface.picture, round(230 / zoom), random), degrees, zoom)
                part = (_crop(part, 160, random) * exposure).clip(0, 255).astype(np.uint8)
                views.append(self._vectors(Surface(part), 0.6))
            lesson["posed"] = np.vstack(views)
        return lesson

    def _vectors(self, surface: Surface, share: float) -> np.ndarray:
        return sampled(((core, _in_context(block)) for core, block in self.blocks(surface)), share)

    def fit(self, classes: Sequence[Sequence[Lesson]]) -> None:
        """From the lessons of each class."""
        groups = [
            (number, view, np.vstack([lesson[view] for lesson in lessons if view in lesson]))
            for number, lessons in enumerate(classes)
            for view in dict.fromkeys(itertools.chain(*lessons))
        ]
        means = np.array([vectors.mean(0) for *_, vectors in groups])
        within = np.mean([scatter(vectors - mean) for (*_, vectors), mean in zip(groups, means, strict=True)], axis=0)
        self._centre, white = means.mean(0), whitening(within, 1e-3)
        spread = scatter(means - self._centre) + within / 100
        self._axes = white @ np.linalg.eigh(white.T @ spread @ white)[1][:, ::-1][:, :_DIMENSIONS]
        self._axes[np.diag(spread) == 0] = 0  # such as colour, if all examples were grey
        projected, nodes, owners = [], [], list[int]()
        for number, view, vectors in groups:
            projected.append(np.asarray((vectors - self._centre) @ self._axes, np.float32))
            centred = projected[-1] - projected[-1].mean(0)
            rows, columns = _MAPS.get(view, (1, 1))
            won = renumbered(kohonen.best_matching(centred, kohonen.trained(centred, rows, columns, 5)))
            nodes.append(won + len(owners))
            owners += [number] * (won.max() + 1)
        self._models = Gaussians.of(np.vstack(projected), np.concatenate(nodes), 300)
        self._firsts = np.searchsorted(owners, np.arange(len(classes)))

    def blocks(self, surface: Surface) -> Iterator[Block]:
        return surface.tiled(partial(surface.energies_in, patch=_SIDE), _SIDE, energies.HALO)

    def decide(self, block: np.ndarray) -> np.ndarray:
        """The class number of each cell of a block."""
        vectors = (_in_context(block).reshape(-1, len(self._centre)) - self._centre) @ self._axes
        parts = np.array_split(vectors, 1 + len(vectors) // 2048)
        costs = np.vstack([np.minimum.reduceat(self._models.costs(part), self._firsts, axis=1) for part in parts])
        likely = np.unique(costs.argmin(1))
        labels = likely[smooth_labels(bounded(costs[:, likely], 4), np.ones(block.shape[:2], bool), _STIFFNESS)]
        return sharpened(np.moveaxis(block, -1, 0), labels.reshape(block.shape[:2]))

    def labels(self, surface: Surface) -> np.ndarray:
        def decided(window: Window) -> np.ndarray:
            return self.decide(np.moveaxis(on_host(surface.energies_in(window, _SIDE)), 0, -1))[None]

        coarse = surface.whole(surface.tiled(decided, _SIDE, energies.HALO), _SIDE)
        return follow_borders(surface.picture, coarse[..., 0], _SIDE)

    def to_arrays(self) -> dict[str, np.ndarray]:
        models = {name: getattr(self._models, name).astype(np.float32) for name in ("sizes", "means", "covariances")}
        return {"centre": self._centre, "axes": self._axes, "firsts": self._firsts, **models}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._centre, self._axes, self._firsts = arrays["centre"], arrays["axes"], arrays["firsts"]
        self._models = Gaussians(arrays["sizes"], arrays["means"], arrays["covariances"])


def _in_context(block: np.ndarray) -> np.ndarray:
    """Each cell's features averaged with its neighbours', then how directed the texture is and how much it varies."""
    maps = np.ascontiguousarray(np.moveaxis(block, -1, 0))
    envelopes = maps[energies.ENVELOPES].reshape(4, 8, *maps.shape[1:])
    broad = np.concatenate([envelopes.std(1), envelopes.mean(1), maps[[energies.GRAIN.stop - 1, energies.TONE.start]]])
    means = blurred(broad, _CONTEXT)
    variances = (blurred(broad * broad, _CONTEXT) - means**2).clip(0)
    return np.moveaxis(np.concatenate([blurred(maps, _CONTEXT), means[:4], 0.3 * np.log(variances + 1e-3)]), 0, -1)


def _crop(picture: np.ndarray, side: int, random: np.random.Generator) -> np.ndarray:
    y, x = (random.integers(max(length - side, 0) + 1) for length in picture.shape[:2])
    return picture[y : y + side, x : x + side]
