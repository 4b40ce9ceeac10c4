import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from humlens.errors import UsageError
from humlens.learn import SelfOrganizingMap

SQUARE = np.random.default_rng(0).random((2000, 2))


@pytest.mark.parametrize("init", ["pca", "random"])
@pytest.mark.parametrize("training", ["batch", "sequential"])
def test_a_map_unfolds_over_a_square(training, init):
    som = SelfOrganizingMap(8, 8, training=training, init=init, radius=4, final_radius=0.7).fit(SQUARE)
    assert som.quantisation_error(SQUARE) < 0.06
    assert som.topographic_error(SQUARE) < 0.08
    assert som.hits_.sum() == len(SQUARE)


def test_a_shuffled_map_has_a_high_topographic_error():
    som = SelfOrganizingMap(8, 8).fit(SQUARE)
    np.random.default_rng(0).shuffle(som.weights_)
    assert som.topographic_error(SQUARE) > 0.7


def test_the_winner_is_the_nearest_node_also_far_from_the_origin():
    vectors = (SQUARE + 1000).astype(np.float32)
    som = SelfOrganizingMap(5, 4).fit(vectors)
    distances = np.linalg.norm(vectors[:, None] - som.weights_, axis=2)
    assert np.allclose(distances[np.arange(len(vectors)), som.predict(vectors)], distances.min(1), atol=1e-5)
    assert np.allclose(som.transform(vectors), distances, atol=1e-4)


def test_the_grid_is_hexagonal():
    touching = SelfOrganizingMap(5, 6).fit(SQUARE).neighbours().sum(1).reshape(5, 6)
    assert (touching[1:-1, 1:-1] == 6).all()
    assert touching[0, 0] == 2


def test_the_u_matrix_has_a_ridge_between_two_clusters():
    som = SelfOrganizingMap(4, 10).fit(np.vstack([SQUARE, SQUARE + np.array([10, 0])]))
    plain, expanded = som.u_matrix(), som.u_matrix(expanded=True)
    assert plain[:, 4:6].min() > plain[:, [0, -1]].max()
    assert (expanded[::2, ::2] == plain).all()
    assert (expanded > 0).all()
    assert expanded[0, 1] == pytest.approx(np.linalg.norm(som.weights_[0] - som.weights_[1]))


@pytest.mark.parametrize("vectors", [np.ones((1, 3)), np.zeros((9, 1))])
@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (30, 30)])
def test_degenerate_input_gives_a_finite_map(vectors, shape):
    som = SelfOrganizingMap(*shape).fit(vectors)
    assert som.quantisation_error(vectors) == pytest.approx(0)
    assert np.isfinite(som.u_matrix()).all()
    assert 0 <= som.topographic_error(vectors) <= 1


@pytest.mark.parametrize("options", [{"rows": 0}, {"epochs": 1.5}, {"training": "online"}, {"final_radius": 0}])
def test_wrong_parameters_are_named(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        SelfOrganizingMap(**options).fit(SQUARE)


def test_it_is_a_scikit_learn_estimator():
    check_estimator(SelfOrganizingMap(3, 3, epochs=3), on_skip=None)
