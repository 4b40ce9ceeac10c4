import numpy as np
import pytest

from humlens.errors import UsageError
from humlens.learn import HierarchicalSOM, SelfOrganizingMap

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.random((8000, 2))
CHEQUERS = (POINTS * 5).astype(int).sum(1) % 2
BLOBS = np.repeat([[0, 0], [10, 0], [30, 0]], 200, axis=0) + RANDOM.normal(size=(600, 2))
BLOB_NAMES = np.repeat(["a", "b", "c"], 200)


def test_impure_nodes_get_maps_of_their_own():
    flat, deep = (HierarchicalSOM(purity=purity).fit(POINTS[:6000], CHEQUERS[:6000]) for purity in (0.01, 0.95))
    assert len(flat.weights_) == 16
    assert flat.score(POINTS[6000:], CHEQUERS[6000:]) < 0.7 < 0.85 < deep.score(POINTS[6000:], CHEQUERS[6000:])
    assert np.allclose(deep.predict_proba(POINTS).sum(1), 1)


def test_it_stops_where_classes_cannot_be_told_apart():
    som = HierarchicalSOM().fit(np.ones((100, 3)), [0] * 60 + [1] * 40)
    assert len(som.weights_) == 16
    assert som.predict([[5, 5, 5]]) == 0


def test_a_region_ranks_all_classes():
    som = HierarchicalSOM().fit(BLOBS, BLOB_NAMES)
    assert som.ranking(BLOBS[400:]) == [("c", 1), ("b", 0), ("a", 0)]
    assert som.ranking(BLOBS[150:350]) == [("b", 0.75), ("a", 0.25), ("c", 0)]


def test_arrays_restore_it_and_a_loop_is_refused():
    som = HierarchicalSOM().fit(POINTS, CHEQUERS)
    assert (HierarchicalSOM.from_arrays(som.to_arrays()).predict(POINTS) == som.predict(POINTS)).all()
    som.children_[20] = (0, 16)
    with pytest.raises(UsageError):
        HierarchicalSOM.from_arrays(som.to_arrays())


@pytest.mark.parametrize("count", [3, None])
def test_clustering_the_nodes_finds_the_blobs(count):
    som = SelfOrganizingMap(6, 6).fit(BLOBS)
    clusters = som.cluster_nodes(count)[som.labels_]
    assert len(set(zip(clusters, BLOB_NAMES, strict=True))) == len(set(clusters)) == 3
