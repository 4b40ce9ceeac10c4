"""The classification tree for keys (dissertation 3.4.5), and the key clusters that its upper levels give (3.4.6)."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from humlens.errors import MediaError, UsageError
from humlens.learn.tree import ClassificationTree
from humlens.music.signals import Sound
from humlens.music.tonality.induction import KEY_HALF_DECAY_SECONDS, LAGS, STEP_SECONDS, induced_images
from humlens.music.tonality.names import KEYS, Key, parse_key
from humlens.music.tonality.published import assignments, stretches
from humlens.music.tonality.templates import COMPONENTS, RANK, cadence_templates, shepard_basis

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CLUSTER_COUNTS = (2, 4, 8, 16)
_FORMAT = "humlens key tree 1"
_LARGEST_FILE_BYTES = 64 << 20
_IMAGES_OF_A_CLIP = 20
_NAMES = np.array([str(key) for key in KEYS])


@dataclass(frozen=True)
class Cluster:
    """`number` counts from 1, from the left of the tree. `keys` says how many training cases of each key fell in it."""

    number: int
    keys: dict[Key, float]

    def __str__(self) -> str:
        return f"C{self.number}"

    def to_json(self) -> dict[str, object]:
        return {"name": str(self), "keys": {str(key): round(cases, 2) for key, cases in self.keys.items()}}


@dataclass(frozen=True)
class ClusterSpan:
    """A stretch of a recording, in seconds. `cluster` is None in silence."""

    start: float
    end: float
    cluster: Cluster | None

    def to_json(self) -> dict[str, object]:
        return vars(self) | {"cluster": self.cluster and str(self.cluster)}


class KeyTree:
    """A fitted `ClassificationTree` over Shepard-normalised vectors, whose labels are names such as `A minor`."""

    def __init__(self, tree: ClassificationTree) -> None:
        self.tree, self.components = tree, tree.features
        self._numbers = np.array([parse_key(tree.label_of(leaf)).number for leaf in tree.root.leaves])
        self._features = [f"pc{len(LAGS) - i}" for i in range(self.components)]

    @classmethod
    def train(
        cls,
        clips: Iterable[tuple[str | os.PathLike[str], Key | str]] = (),
        *,
        cadences: bool = False,
        components: int | None = None,
        tree: ClassificationTree | None = None,
    ) -> Self:
        """Grow a tree on files with their keys, on the 264 cadences, or on both. `tree` holds the settings.

        Each clip counts once, however long it is, and stays in one fold of the pruning.
        """
        components = COMPONENTS if components is None else components
        if not 2 <= components <= RANK:
            raise UsageError(f"A key tree splits on 2 to {RANK} components, not {components}.")
        labelled = [(path, parse_key(str(key))) for path, key in clips]
        cases = [(_images_of(path), key) for path, key in labelled]
        if cadences:
            cases += [(images[key.number, None], key) for images in cadence_templates() for key in KEYS]
        if len({key for _, key in cases}) < 2:
            raise UsageError("A key tree needs clips in at least two keys.")
        sizes = np.array([len(images) for images, _ in cases])
        groups = np.repeat(np.arange(len(cases)), sizes)
        vectors = _directions(np.concatenate([images for images, _ in cases]), components)
        labels = _NAMES[[key.number for _, key in cases]][groups]
        return cls((tree or ClassificationTree()).fit(vectors, labels, weights=1 / sizes[groups], groups=groups))

    def classify(self, images: np.ndarray) -> np.ndarray:
        """For each of (n, 69) images, its key's place in `KEYS`."""
        return np.asarray(self._numbers[self.tree.apply(_directions(images, self.components))])

    def _cut(self, count: int) -> ClassificationTree:
        if count not in CLUSTER_COUNTS:
            raise UsageError(f"A tree is cut into 2, 4, 8 or 16 clusters, not {count}.")
        return self.tree.cut(CLUSTER_COUNTS.index(count) + 1)

    def clusters(self, count: int) -> list[Cluster]:
        """Table 3.7. There are fewer than `count` if a branch ends above the cut."""
        keys = [parse_key(name) for name in self.tree.classes]
        return [
            Cluster(number, {keys[i]: float(leaf.cases[i]) for i in np.argsort(-leaf.cases) if leaf.cases[i]})
            for number, leaf in enumerate(self._cut(count).root.leaves, 1)
        ]

    def cluster(self, images: np.ndarray, count: int) -> np.ndarray:
        """For each of (n, 69) images, its place in `clusters(count)`."""
        return self._cut(count).apply(_directions(images, self.components))

    def cluster_timeline(self, sound: Sound, rate: float | None = None, *, count: int = 8) -> list[ClusterSpan]:
        clusters = self.clusters(count)
        numbers = assignments(induced_images(sound, rate), lambda images: self.cluster(images, count))
        return [ClusterSpan(start, end, clusters[n] if n >= 0 else None) for start, end, n in stretches(numbers)]

    def __str__(self) -> str:
        return self.tree.text(self._features)

    def draw(self) -> "Figure":
        from humlens.learn.tree_plot import draw_tree

        return draw_tree(self.tree, self._features)

    def to_json(self) -> dict[str, object]:
        return {"format": _FORMAT, "tree": self.tree.to_json()}

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Raises `FileExistsError` rather than replace a file unasked."""
        with Path(path).open("w" if overwrite else "x", encoding="utf-8") as file:
            json.dump(self.to_json(), file)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            if Path(path).stat().st_size > _LARGEST_FILE_BYTES:
                raise ValueError(f"it is larger than {_LARGEST_FILE_BYTES >> 20} MB")
            fields = json.loads(Path(path).read_bytes())
            if fields["format"] != _FORMAT or not 1 <= fields["tree"]["features"] <= RANK:
                raise ValueError(f"its format is not '{_FORMAT}'")
            return cls(ClassificationTree.from_json(fields["tree"]))
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise MediaError(f"{path} is not a key tree ({error}). 'humlens keytree train' makes one.") from error


@cache
def cadence_tree(components: int | None = None) -> KeyTree:
    """The dissertation's tree: the twoing rule on the 264 cadences, pruned by tenfold cross-validation.

    Args:
        components: How many principal components of the Shepard basis to work in.

    Returns:
        The tree.
    """
    return KeyTree.train(cadences=True, components=components)


def _directions(images: np.ndarray, components: int) -> np.ndarray:
    """Shepard-normalised vectors at unit length. Those of real music are shorter than any cadence's."""
    vectors = shepard_basis().project(images, components)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12))


def _images_of(path: str | os.PathLike[str]) -> np.ndarray:
    """Images from all over a clip, at least a half-decay time apart. The last one is among them."""
    stride = round(KEY_HALF_DECAY_SECONDS / STEP_SECONDS)
    images = [image for block in induced_images(path) for image in block[::-stride][::-1].copy() if image.any()]
    if not images:
        raise MediaError(f"{path} is silent, so no key can be learned from it. Leave it out.")
    images = images[2:] or images[-1:]  # the memory has to fill first
    return np.array(images[:: -(-len(images) // _IMAGES_OF_A_CLIP)])
