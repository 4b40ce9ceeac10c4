import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from humlens.errors import UsageError
from humlens.learn import ClassificationTree, Stopping
from humlens.learn.pruning import WeakestLinks
from humlens.learn.splitting import gini, twoing

seeds = st.integers(0, 10_000)
quick = settings(max_examples=15)


def blobs(seed, count=120, classes=3):
    """Overlapping classes along the first feature, and two features of noise."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    return rng.normal(size=(count, 3)) + np.outer(labels, [1.5, 0, 0]), labels


def grown(*cases, rule="twoing", weights=None, **options):
    return ClassificationTree(rule, folds=0, **options).fit(*cases, weights=weights)


def test_the_rules_are_the_printed_formulas():
    left, right = np.array([[3.0, 1, 0]]), np.array([[1.0, 1, 4]])
    assert twoing(left, right)[0] == pytest.approx(0.4 * 0.6 * (7 / 12 + 1 / 12 + 4 / 6) ** 2)
    assert gini(left, right)[0] == pytest.approx(0.64 - (4 * 0.375 + 6 * 0.5) / 10)


@quick
@given(seeds)
def test_gini_splits_as_scikit_learn_does(seed):
    vectors, labels = blobs(seed)
    weights = np.random.default_rng(seed).uniform(1, 2, len(labels))
    theirs = DecisionTreeClassifier(max_depth=2).fit(vectors, labels, weights)
    ours = grown(vectors, labels, rule="gini", weights=weights, stopping=Stopping(depth=2))
    assert np.array_equal(ours.predict(vectors), theirs.predict(vectors))


@quick
@given(seeds)
def test_the_rules_agree_on_two_classes_and_a_full_tree_is_perfect(seed):
    vectors, labels = blobs(seed, classes=2)
    trees = [grown(vectors, labels, rule=rule) for rule in ("gini", "twoing")]
    assert str(trees[0]) == str(trees[1])
    assert np.array_equal(trees[0].predict(vectors), labels)


def test_gini_isolates_a_class_where_twoing_halves():
    labels = np.repeat(np.arange(4), [40, 30, 20, 10])
    vectors = np.stack([labels == 0, np.isin(labels, [0, 3])], axis=1)
    assert [grown(vectors, labels, rule=rule).root.feature for rule in ("gini", "twoing")] == [0, 1]


@quick
@given(seeds)
def test_weights_multiply_cases(seed):
    vectors, labels = blobs(seed, 60)
    times = np.random.default_rng(seed).integers(0, 4, 60)
    assert str(grown(vectors, labels, weights=times)) == str(grown(vectors.repeat(times, axis=0), labels.repeat(times)))


def test_priors_and_costs_tip_the_verdict():
    vectors, labels = np.zeros((10, 1)), ["common"] * 8 + ["rare"] * 2
    settings = [{}, {"priors": {"common": 0.4, "rare": 0.6}}, {"costs": {("rare", "common"): 5}}]
    assert [grown(vectors, labels, **options).predict([[0]])[0] for options in settings] == ["common", "rare", "rare"]


def test_priors_costs_and_weights_can_stand_in_for_each_other():
    vectors, labels = blobs(0, classes=2)
    ways = [{"priors": {0: 1, 1: 3}}, {"costs": {(1, 0): 3}}, {"weights": 1 + 2 * labels}]
    first, *others = (grown(vectors, labels, stopping=Stopping(depth=3), **way).predict(vectors) for way in ways)
    assert all(np.array_equal(first, other) for other in others)


def test_stopping_rules():
    cases = blobs(0)
    for stopping, least in ((Stopping(minimum_n=15), 15), (Stopping(fraction=0.5), 20)):
        root = grown(*cases, stopping=stopping).root
        assert all(node.cases.sum() > least for node, _ in root.walk() if node.children)
        assert all(leaf.cases.sum() <= least or np.count_nonzero(leaf.cases) == 1 for leaf in root.leaves)
    assert 1 < len(grown(*cases, stopping=Stopping(least_gain=0.1)).root.leaves) < 6


@quick
@given(seeds, st.floats(0, 0.1))
def test_pruning_is_optimal(seed, alpha):
    def risk(node):
        return node.mass.sum() - node.mass.max() + alpha

    def least(node):
        return min(risk(node), sum(map(least, node.children))) if node.children else risk(node)

    root = grown(*blobs(seed)).root
    assert sum(map(risk, WeakestLinks(root, 1 - np.eye(3)).pruned(alpha).leaves)) == pytest.approx(least(root))


def test_pruning_helps_on_unseen_cases():
    cases, (vectors, labels) = blobs(0, 300), blobs(1, 3000)
    full, tested = grown(*cases), grown(*cases).prune(*blobs(2, 300))
    best, simple = (ClassificationTree(standard_errors=errors).fit(*cases) for errors in (0, 1))
    errors = {tree: np.mean(tree.predict(vectors) != labels) for tree in (full, tested, best, simple)}
    assert len(simple.root.leaves) <= len(best.root.leaves) < len(full.root.leaves) / 3
    assert max(errors[tested], errors[best], errors[simple]) < errors[full]
    assert min(subtree.cost for subtree in best.subtrees) == pytest.approx(errors[best], abs=0.07)


def test_groups_keep_copies_from_vouching_for_each_other():
    rng = np.random.default_rng(0)
    vectors, labels, groups = (
        a.repeat(5, axis=0) for a in (rng.random((60, 2)), rng.integers(0, 2, 60), np.arange(60))
    )
    leaky, honest = (ClassificationTree().fit(vectors, labels, groups=g).subtrees[0].cost for g in (None, groups))
    assert leaky < 0.1 < 0.3 < honest


def test_a_tree_survives_json():
    tree = ClassificationTree().fit(*blobs(0))
    assert str(ClassificationTree.from_json(json.loads(json.dumps(tree.to_json())))) == str(tree)


def test_bad_input_is_refused():
    for attempt in (
        lambda: ClassificationTree("entropy"),
        lambda: ClassificationTree().predict([[0]]),
        lambda: grown([[np.nan]], [0]),
        lambda: grown([[0], [1]], [0]),
        lambda: grown([[0], [1]], [0, 1], weights=[-1, 1]),
        lambda: grown([[0], [1]], [0, 1], priors={0: 1}),
        lambda: grown([[0], [1]], [0, 1], costs={(0, 2): 1}),
        lambda: grown([[0], [1]], [0, 1]).predict([[0, 0]]),
    ):
        with pytest.raises(UsageError):
            attempt()
