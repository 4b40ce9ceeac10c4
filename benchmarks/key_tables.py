"""The dissertation's claims about its key methods (3.4.3 to 3.4.6), measured, and the pictures of docs/key.md.

python benchmarks/key_tables.py LABELS [PICTURES]
"""

import sys
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from humlens.learn import ClassificationTree
from humlens.music import tonality
from humlens.music.tonality import DistanceModel, KeyTree, cadence_tree
from humlens.music.tonality.induction import KEY_HALF_DECAY_SECONDS, STEP_SECONDS
from humlens.music.tonality.templates import cadence_templates

SIZES = (4, 5, 6)


def steadiness(name: str, classifiers: list, clips: list[np.ndarray]) -> np.ndarray:
    """Agreement between the sizes, clip by clip, and how often each changes its mind."""
    agreed, changes = [], []
    for images in clips:
        answers = [classify(images) for classify in classifiers]
        agreed.append(np.mean([np.mean(a == b) for a, b in combinations(answers, 2)]))
        changes.append([np.mean(np.diff(each) != 0) * 60 / STEP_SECONDS for each in answers])
    print(f"{name:22} agreement {np.mean(agreed):.3f}, changes a minute {np.mean(changes, axis=0).round()}")
    return np.array(agreed)


def main(labels: str, pictures: str | None = None) -> None:
    print("variance in 4, 5 and 6 components", tonality.shepard_basis().variance_shares.cumsum()[3:6].round(3))
    for rule in ("twoing", "gini"):
        for size in SIZES:
            full, pruned = (ClassificationTree(rule, folds=folds) for folds in (0, 10))
            for tree in (full, pruned):
                KeyTree.train(cadences=True, components=size, tree=tree)
            print(
                f"{rule}, {size} components: perfect with {len(full.root.leaves)} leaves and depth "
                f"{max(depth for _, depth in full.root.walk())}, pruned to {len(pruned.root.leaves)}, "
                f"cross-validated error {min(subtree.cost for subtree in pruned.subtrees):.3f}"
            )

    labelled, settling = tonality.labelled_clips(labels), round(KEY_HALF_DECAY_SECONDS / STEP_SECONDS)
    clips = [np.concatenate(list(tonality.induced_images(path)))[settling:] for path, _ in labelled]
    distance = steadiness("distance", [DistanceModel(size).classify for size in SIZES], clips)
    tree = steadiness("tree", [cadence_tree(size).classify for size in SIZES], clips)
    steadiness("tree, unscaled", [unscaled_tree(size) for size in SIZES], clips)
    lead = tree - distance
    print(f"the tree leads by {lead.mean():.3f} ± {lead.std() / np.sqrt(len(lead)):.3f}, in {sum(lead > 0)} clips")
    for count in (16, 8, 4, 2):
        steadiness(f"{count} clusters", [partial(matched_clusters, size, count) for size in SIZES], clips)
    if pictures:
        cadence_tree().draw().savefig(Path(pictures, "key-tree.png"), dpi=75)


def unscaled_tree(size: int):
    """The tree as printed, on components that are not brought to unit length."""
    project = partial(tonality.shepard_basis().project, components=size)
    tree = ClassificationTree().fit(project(np.concatenate(cadence_templates())), np.arange(264) % 24)
    return lambda images: tree.predict(project(images))


def matched_clusters(size: int, count: int, images: np.ndarray) -> np.ndarray:
    """Clusters under the numbers of the 4-component tree's, paired so that they share the most cadences."""
    cadences = np.concatenate(cadence_templates())
    shared = np.zeros((count, count))
    np.add.at(shared, tuple(cadence_tree(n).cluster(cadences, count) for n in (size, SIZES[0])), 1)
    return linear_sum_assignment(shared, maximize=True)[1][cadence_tree(size).cluster(images, count)]


if __name__ == "__main__":
    main(*sys.argv[1:])
