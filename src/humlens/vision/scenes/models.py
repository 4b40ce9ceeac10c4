"""What has been learnt of a set of classes, for both methods, and its file."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from humlens.errors import MediaError
from humlens.learn.odds import softmax
from humlens.vision.texture import model_file

from .patches import FEATURES

if TYPE_CHECKING:
    from humlens.learn.hierarchy import HierarchicalSOM

OTHER = "other"
SHIPPED = Path(__file__).with_name("outdoor.safetensors")

_SOM = "som "
_BENEFIT_OF_DOUBT = 1.5  # log odds


@dataclass(frozen=True)
class SceneModel:
    """`arrays` holds the default method's `weights` and `bias`, the published method's maps, or both.

    A model that `extends` the shipped one leaves what it calls `other` to that.
    """

    classes: tuple[str, ...]
    arrays: dict[str, np.ndarray]
    extends: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        """The labels that the default method can give, in the order of `probabilities`."""
        return tuple(dict.fromkeys(self.classes + shipped().classes)) if self.extends else self.classes

    def probabilities(self, features: np.ndarray, vector: np.ndarray | None = None) -> np.ndarray:
        """For `patch_features`, each patch's probability of each of `names`. `vector` is the picture's embedding."""
        own = softmax(features @ self.arrays["weights"] + self.arrays["bias"])
        if vector is not None and "outdoors" in self.arrays:
            self._keep_scenery_outdoors(own, vector)
        if not self.extends:
            return np.asarray(own)
        other, every = self.classes.index(OTHER), np.zeros((*own.shape[:-1], len(self.names)), np.float32)
        every[..., : len(self.classes)] = own
        every[..., other] = 0
        every[..., [*map(self.names.index, shipped().classes)]] += own[..., [other]] * shipped().probabilities(
            features, vector
        )
        return every

    def _keep_scenery_outdoors(self, probabilities: np.ndarray, vector: np.ndarray) -> None:
        """Patches know only the few photos that they were trained on, but the whole picture's vector knows rooms,
        pages and faces. As far as it is nearer to captions of those than of the outdoors, scenery becomes `other`."""
        outdoors, elsewhere = (np.logaddexp.reduce(self.arrays[name] @ vector) for name in ("outdoors", "elsewhere"))
        scenery = self.arrays["scenery"]
        moved = probabilities[..., scenery] / (1 + np.exp(outdoors + _BENEFIT_OF_DOUBT - elsewhere))
        probabilities[..., scenery] -= moved
        probabilities[..., self.classes.index(OTHER)] += moved.sum(-1)

    def som(self) -> "HierarchicalSOM":
        """The published classifier. Its classes are positions in `classes`, and it takes vectors times `scale`."""
        from humlens.learn.hierarchy import HierarchicalSOM

        arrays = {name.removeprefix(_SOM): values for name, values in self.arrays.items() if name.startswith(_SOM)}
        return HierarchicalSOM.from_arrays(
            arrays | {name: arrays[name].astype(np.float32) for name in ("weights", "votes")}
        )

    @staticmethod
    def arrays_of(som: "HierarchicalSOM") -> dict[str, np.ndarray]:
        arrays = som.to_arrays()
        arrays |= {name: arrays[name].astype(np.float16) for name in ("weights", "votes")}
        return {_SOM + name: values for name, values in arrays.items()}

    def to_bytes(self) -> bytes:
        return model_file.encode({"classes": self.classes, "extends": self.extends}, self.arrays, kind="scene")

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Raises `FileExistsError` rather than replace a file unasked."""
        with Path(path).open("wb" if overwrite else "xb") as file:
            file.write(self.to_bytes())

    @classmethod
    def load(cls, source: str | os.PathLike[str] | bytes) -> Self:
        """From a file or its contents. Raises `MediaError` if that is no scene model."""
        about, arrays = model_file.read(source if isinstance(source, bytes) else Path(source), kind="scene")
        model = cls(tuple(map(str, about.get("classes", ()))), arrays, bool(about.get("extends")))
        if not model.classes or ("weights" in arrays and arrays["weights"].shape != (FEATURES, len(model.classes))):
            raise MediaError("The parts of the scene model do not fit together. Train anew.")
        return model


@cache
def shipped() -> SceneModel:
    return SceneModel.load(SHIPPED)
