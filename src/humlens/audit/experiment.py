"""The chapter's retrieval experiment: an SVM tells each class from as many other pictures, after few examples."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from humlens.audit import statistics
from humlens.learn.relevance import Relevance
from humlens.progress import Progress, Watcher, unwatched

KERNELS = ("linear", "polynomial", "radial")
TRAINING_SHARES = (0.01, 0.1)
STEP_IN_ORDER, STEP_SHUFFLED = "random step, file order", "random step, shuffled"

_CONTROL_ELEMENTS = 300
_TRIALS = 50
_LEAST_CLASS = 4


@dataclass(frozen=True)
class Outcome:
    """Means over the classes and over several draws, on pictures that were not trained on. Guessing gives 0.5."""

    feature: str
    training: float
    kernel: str
    recall: float
    precision: float
    accuracy: float


def usable_classes(classes: np.ndarray) -> list[str]:
    """None unless there are at least two with enough pictures."""
    names = [
        str(name)
        for name, count in zip(*np.unique(classes, return_counts=True), strict=True)
        if name and count >= _LEAST_CLASS
    ]
    return names if len(names) > 1 else []


def controls(count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Features that never see a picture: algorithm 1, `random()`, and algorithm 2, `i / N · random()` for file i."""
    random = rng.random((count, _CONTROL_ELEMENTS))
    step, shuffled = np.arange(1, count + 1)[:, None] / count * random, rng.permutation(count)
    return {
        "random, file order": random,
        "random, shuffled": random[shuffled],
        STEP_IN_ORDER: step,
        STEP_SHUFFLED: step[shuffled],
    }


def experiment(matrices: Mapping[str, np.ndarray], classes: np.ndarray, watch: Watcher = unwatched) -> list[Outcome]:
    """For normalised matrices and the controls, which all get the same draws. Rows are in file order."""
    rng, names = np.random.default_rng(0), usable_classes(classes)
    if not names:
        return []
    matrices = {**matrices, **controls(len(classes), rng)}
    trials = []
    for name in names * math.ceil(_TRIALS / len(names)):
        inside, outside = (rng.permutation(np.flatnonzero(side)) for side in (classes == name, classes != name))
        trials.append(np.column_stack([inside[: len(outside)], outside[: len(inside)]]))
    outcomes, sample = [], rng.permutation(len(classes))[:128]
    for done, (feature, matrix) in enumerate(matrices.items(), 1):
        matrix = matrix.astype(np.float32)
        population = matrix[sample]
        for share, kernel in product(TRAINING_SHARES, KERNELS):
            scores = [_trial(matrix, population, pairs, share, kernel) for pairs in trials]
            outcomes.append(Outcome(feature, share, kernel, *np.mean(scores, axis=0).tolist()))
        watch(Progress("Training machines", done, len(matrices)))
    return outcomes


def _trial(matrix: np.ndarray, population: np.ndarray, pairs: np.ndarray, share: float, kernel: str) -> list[float]:
    """Each of the `pairs` is a picture of the class and another one. `share` of the collection is trained on."""
    count = int(np.clip(round(share * len(matrix) / 2), 1, len(pairs) // 2))
    training, relevant = matrix[pairs[:count].ravel()], np.tile([True, False], count)
    model = Relevance.fit(kernel, training, relevant, np.ones(2 * count), population)
    found, false = (model.decide(matrix[pairs[count:].ravel()]) > 0).reshape(-1, 2).mean(axis=0)
    return [found, found / (found + false) if found + false else 0.5, (found + 1 - false) / 2]


def mean_accuracy(outcomes: list[Outcome], feature: str, training: float = TRAINING_SHARES[-1]) -> float:
    return float(np.mean([each.accuracy for each in outcomes if (each.feature, each.training) == (feature, training)]))


def follows_file_order(matrix: np.ndarray, classes: np.ndarray) -> bool:
    """Whether a feature tells a picture's place among the files even within its class, as the random step does."""
    both = np.column_stack([np.arange(len(matrix)), matrix.mean(axis=1), matrix[:, 0]])
    for name in np.unique(classes):
        both[classes == name] -= both[classes == name].mean(axis=0)
    place, *others = statistics.standardised(both.round(9)).T if statistics.varies(both)[0] else [both[:, 0]]
    return any(abs(place @ other) / len(place) > max(0.5, 4 / len(place) ** 0.5) for other in others)
