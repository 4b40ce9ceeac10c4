"""Naming the texture at each pixel, after training on a few examples of each."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from humlens.errors import MediaError, UsageError
from humlens.vision.texture.grids import named

from . import model_file
from .device import Array
from .features import Recipe, Surface
from .prototypes import Lesson, Prototypes

if TYPE_CHECKING:
    from .votes import Votes

MOST_CLASSES = 256


class TextureClassifier:
    """`tolerant` lets the default method know a texture also when it is turned, rescaled or lit differently.

    `patch`, `colour` and `parts` (see `texture_features`) and `purity` (τ) are options of the published method.
    After `fit`, `classes_` holds the names in sorted order.
    """

    def __init__(
        self,
        method: str = "default",
        *,
        tolerant: bool = True,
        patch: int = 4,
        colour: str | None = None,
        parts: Sequence[str] | None = None,
        purity: float = 0.95,
    ) -> None:
        self._recipe = recipe = Recipe.of(method, parts, colour, patch)
        if not recipe.parts and (patch, purity) != (4, 0.95):
            raise UsageError("The patch size and the purity are options of the published method.")
        if not 0 < purity <= 1:
            raise UsageError(f"The purity is above 0 and at most 1, not {purity!r}.")
        self.method, self.tolerant, self.purity = method, tolerant, purity
        self.classes_ = np.empty(0, str)
        self.model = self.new_model()

    def new_model(self) -> "Prototypes | Votes":
        """The method with these options, not yet fitted."""
        if not self._recipe.parts:
            return Prototypes(self.tolerant)
        from .votes import Votes

        return Votes(self._recipe, self.purity)

    def fit(self, pictures: Iterable[Array], names: Sequence[Any]) -> Self:
        """Each picture shows one texture, and several may share a name. They are taken one at a time."""
        lessons = [self.model.lesson(surface, turn, count) for surface, turn, count in examples(pictures, names)]
        return self.fit_lessons(lessons, names)

    def fit_lessons(self, lessons: Sequence[Lesson], names: Sequence[Any]) -> Self:
        """Fit on what `model.lesson` has kept of the pictures."""
        classes, numbers = np.unique(names, return_inverse=True)
        self.model.fit(
            [[lessons[i] for i in np.flatnonzero(numbers == number).tolist()] for number in range(len(classes))]
        )
        self.classes_ = classes
        return self

    def labels(self, picture: Array) -> np.ndarray:
        """The number in `classes_` of each pixel's texture: (height, width)."""
        self._check_fitted()
        return self.model.labels(Surface(picture))

    def predict(self, picture: Array) -> np.ndarray:
        """The name of each pixel's texture: (height, width). Past 256 MB it holds references to shared strings."""
        return named(self.labels(picture), self.classes_)

    def to_bytes(self) -> bytes:
        """The contents of a model file."""
        self._check_fitted()
        options = {"method": self.method, "tolerant": self.tolerant, "purity": self.purity, **vars(self._recipe)}
        return model_file.encode({"classes": self.classes_.tolist(), "options": options}, self.model.to_arrays())

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Raises `FileExistsError` rather than replace a file unasked."""
        contents = self.to_bytes()
        with Path(path).open("wb" if overwrite else "xb") as file:
            file.write(contents)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Raises `MediaError` for a file that is no model, is damaged or is of another format."""
        about, arrays = model_file.read(Path(path))
        try:
            self = cls(**about["options"])
            self.classes_ = np.array(about["classes"])
            self.model.restore(arrays)
            self.predict(np.zeros((16, 16), np.uint8))
        except (LookupError, ValueError, TypeError) as error:
            raise MediaError(f"The parts of the texture model {path} do not fit together. Train anew.") from error
        return self

    def _check_fitted(self) -> None:
        if not len(self.classes_):
            raise UsageError("The classifier has not been trained. Call fit, or TextureClassifier.load.")


def examples(pictures: Iterable[Array], names: Sequence[Any]) -> Iterator[tuple[Surface, int, int]]:
    """Each picture with its number among those of its name, and how many those are."""
    if isinstance(names, str) or np.ndim(names) != 1 or not len(names):
        raise UsageError("Training needs a list of pictures, and a list with a name for each.")
    counts, seen, pictures = Counter(names), Counter[Any](), iter(pictures)
    if len(counts) > MOST_CLASSES:
        raise UsageError(f"There are {len(counts):,} classes, and at most {MOST_CLASSES} can be learnt.")
    for name in names:
        if (picture := next(pictures, None)) is None:
            raise UsageError(f"There are {len(names)} names but only {seen.total()} pictures.")
        yield Surface(picture), seen[name], counts[name]
        seen[name] += 1
    if next(pictures, None) is not None:
        raise UsageError(f"There are more pictures than the {len(names)} names.")
