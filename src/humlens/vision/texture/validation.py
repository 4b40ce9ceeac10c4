"""Training with an honest estimate of how well the classifier will do."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from humlens.errors import UsageError
from humlens.progress import Progress, Watcher, unwatched

from .classifier import TextureClassifier, examples
from .device import Array
from .features import Surface
from .prototypes import Lesson

_TESTED_CELLS = 400_000  # of all pictures together: beyond it, only the middle of each is tested
_NARROWEST_STRIP = 16


@dataclass(frozen=True)
class Validation:
    """`confusion[a][b]` is the share of class a's held-out pixels that were called b, each picture counting alike.

    `accuracy` is the mean of its diagonal, and `picture_accuracy` the share of held-out pictures whose commonest
    name is right. A class of one picture is tested on strips of it, which flatters it: those are `in_strips`. If
    that picture is too small to cut, the class is `untested` and its row is 0. With no class tested, both
    accuracies are None.
    """

    classes: list[Any]
    folds: int
    accuracy: float | None
    picture_accuracy: float | None
    confusion: list[list[float]]
    in_strips: list[Any]
    untested: list[Any]


@dataclass(frozen=True)
class _Part:
    """A picture or a strip. It is tested on its `block` of features in one fold, and teaches in the others."""

    number: int
    fold: int | None
    lesson: Lesson
    block: np.ndarray


def fit_and_validate(
    classifier: TextureClassifier,
    pictures: Iterable[Array],
    names: Sequence[Any],
    *,
    folds: int = 5,
    watcher: Watcher = unwatched,
) -> Validation:
    """Fit the classifier on all pictures, and cross-validate its method with whole pictures left out."""
    if folds < 2:
        raise UsageError(f"Cross-validation needs at least 2 folds, not {folds}.")
    model, classes = classifier.new_model(), np.unique(names).tolist()
    lessons, parts, in_strips = [], [], []
    for done, (surface, turn, count) in enumerate(examples(pictures, names)):
        watcher(Progress("Learning", done, len(names)))
        lessons.append(model.lesson(surface, turn, count))
        number, strips = classes.index(names[done]), list(_strips(surface, folds)) if count == 1 else []
        side = model.side * min(math.isqrt(_TESTED_CELLS // len(names)), 512 // model.side)
        for fold, strip in enumerate(strips):
            _, block = next(model.blocks(_middle(strip, side)))
            parts.append(_Part(number, fold, model.lesson(strip, fold, len(strips)), block))
        if strips:
            in_strips.append(classes[number])
        else:
            _, block = next(model.blocks(_middle(surface, side)))
            parts.append(_Part(number, turn % folds if count > 1 else None, lessons[-1], block))
    classifier.fit_lessons(lessons, names)

    confusion, right = np.zeros((len(classes), len(classes))), []
    used = sorted({part.fold for part in parts if part.fold is not None})
    for fold in used:
        watcher(Progress("Cross-validating", fold, len(used)))
        model.fit([[p.lesson for p in parts if p.number == n and p.fold != fold] for n in range(len(classes))])
        for part in (part for part in parts if part.fold == fold):
            votes = np.bincount(model.decide(part.block).ravel(), minlength=len(classes))
            confusion[part.number] += votes / votes.sum()
            right.append(votes.argmax() == part.number)
    tested = confusion.any(1)
    confusion[tested] /= confusion[tested].sum(1, keepdims=True)
    accuracy = float(confusion.diagonal()[tested].mean()) if right else None
    picture_accuracy = float(np.mean(right)) if right else None
    untested = [name for name, row in zip(classes, confusion, strict=True) if not row.any()]
    return Validation(classes, len(used), accuracy, picture_accuracy, confusion.tolist(), in_strips, untested)


def _strips(surface: Surface, most: int) -> Iterator[Surface]:
    if (count := min(most, max(surface.shape) // _NARROWEST_STRIP)) > 1:
        yield from map(Surface, np.array_split(surface.picture, count, axis=int(np.argmax(surface.shape))))


def _middle(surface: Surface, side: int) -> Surface:
    y, x = (max(length - side, 0) // 2 for length in surface.shape)
    return Surface(surface.picture[y : y + side, x : x + side])
