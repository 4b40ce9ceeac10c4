"""An audit from end to end."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from humlens.audit import experiment, statistics
from humlens.audit.collection import Collection, extracted, pictures_in
from humlens.audit.features import QUICK, REFERENCE, Feature, Source, feature_from
from humlens.audit.findings import Audit, Findings
from humlens.audit.sensitivity import sensitivities
from humlens.audit.structure import structure
from humlens.errors import UsageError
from humlens.progress import Progress, Watcher, unwatched
from humlens.text import readable

_ALL = "MPEG-7"
_LEAK = 0.05  # of accuracy
_FEW_PICTURES = 100


def examine(
    folder: str | os.PathLike[str],
    features: Sequence[Source] | Mapping[str, Source] = (),
    *,
    compare: str | os.PathLike[str] | None = None,
    watch: Watcher = unwatched,
) -> Audit:
    """Judge features on a folder's pictures, beside MPEG-7.

    Args:
        folder: The pictures. Its subfolders are classes.
        features: Built-in names, functions of a picture, arrays or files of values, perhaps by name. The default is the
            built-in ones that need no model.
        compare: A second folder of similar pictures.
        watch: Is told how far the work has come.

    Returns:
        The statistics and findings.
    """
    root, second = Path(folder).expanduser(), Path(compare).expanduser() if compare else None
    files, others = pictures_in(root), pictures_in(second) if second else []
    chosen = _features(features, files)
    collection = extracted(root, files, chosen, watch)
    compared = extracted(second, others, [f for f in chosen if f.extract], watch) if second else None
    matrices = {name: statistics.normalised(matrix) for name, matrix in collection.matrices.items()}
    if not any(matrix.any() for matrix in matrices.values()):
        raise UsageError(f"The pictures in {root} are all alike, so no feature can be judged on them.")
    reference = {feature.name: matrices[feature.name] for feature in REFERENCE}
    together = np.hstack(list(reference.values()))
    effects = sensitivities(collection, chosen, watch)
    outcomes = experiment.experiment({_ALL: together, **matrices}, collection.classes, watch)
    findings = []
    for name, matrix in matrices.items():
        rest = {other: values for other, values in reference.items() if other != name}
        findings.append(
            Findings(
                name,
                name in reference,
                statistics.moments(matrix),
                statistics.clusters(matrix),
                _factors(matrix),
                {other: statistics.explained(matrix, values) for other, values in rest.items()},
                statistics.explained(matrix, np.hstack(list(rest.values()))),
                effects.get(name, {}),
                _agreement(name, collection, compared),
                experiment.mean_accuracy(outcomes, name) if outcomes else None,
                name not in effects and experiment.follows_file_order(matrix, collection.classes),
            )
        )
        watch(Progress("Judging", len(findings), len(matrices)))
    return Audit(
        readable(str(root)),
        readable(str(second)) if second else None,
        list(map(readable, collection.files)),
        list(map(readable, collection.failures + (compared.failures if compared else []))),
        _warnings(collection, outcomes),
        [replace(each, known=max(each.known, *each.resemblance.values())) for each in findings],
        _factors(together),
        structure(matrices),
        outcomes,
    )


def _features(sources: Sequence[Source] | Mapping[str, Source], files: list[str]) -> list[Feature]:
    if isinstance(sources, Mapping):
        own = [feature_from(source, files, name) for name, source in sources.items()]
    else:
        own = [feature_from(source, files) for source in sources or QUICK]
    features, taken = [], {_ALL, *experiment.controls(1, np.random.default_rng())}
    for feature in [*REFERENCE, *own]:
        names = (f"{feature.name} {number}".removesuffix(" 1") for number in range(1, len(taken) + 2))
        features.append(replace(feature, name=next(name for name in names if name not in taken)))
        taken.add(features[-1].name)
    return features


def _factors(matrix: np.ndarray) -> statistics.Factors:
    if not statistics.varies(matrix).any():
        return statistics.factors(np.zeros((0, 0)))
    return statistics.factors(statistics.varimax(statistics.principal_loadings(matrix)))


def _agreement(name: str, collection: Collection, compared: Collection | None) -> statistics.Agreement:
    matrix = collection.matrices[name]
    if compared and name in compared.matrices:
        if compared.matrices[name].shape[1] != matrix.shape[1]:
            raise UsageError(f"{name} gives another number of values for the pictures in {compared.folder}.")
        return statistics.agreement(matrix, compared.matrices[name])
    return statistics.agreement(*np.array_split(np.random.default_rng(0).permutation(matrix), 2))


def _warnings(collection: Collection, outcomes: list[experiment.Outcome]) -> list[str]:
    warnings = []
    if len(collection.files) < _FEW_PICTURES:
        warnings.append(
            f"With only {len(collection.files)} pictures, factors are undercounted and all figures are rough."
        )
    if outcomes:
        ordered = experiment.mean_accuracy(outcomes, experiment.STEP_IN_ORDER)
        shuffled = experiment.mean_accuracy(outcomes, experiment.STEP_SHUFFLED)
        if ordered > max(shuffled, 0.5) + _LEAK:
            warnings.append(
                f"File order leaks the labels: the random step, which never sees a picture, gets {ordered:.0%} right "
                f"in file order and {shuffled:.0%} shuffled. Distrust any feature that depends on a file's position."
            )
    return warnings
