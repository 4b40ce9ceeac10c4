import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from swatches import KINDS, grating, patchwork, swatch

from humlens.errors import UsageError
from humlens.vision import segment
from humlens.vision.texture import damage
from humlens.vision.texture.mosaics import accuracy, mosaic
from humlens.vision.texture.potts import smooth_labels


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_the_number_of_regions_is_found(count):
    picture, truth = patchwork(KINDS[:count], count, (320, 384))
    found = segment(picture)
    assert found.max() + 1 == count
    assert accuracy(found, truth) > 0.98
    assert (np.diff(np.bincount(found.ravel())) <= 0).all()


@pytest.mark.parametrize("count", [1, 2, 4, 7])
def test_a_given_number_is_met(count):
    assert len(np.unique(segment(patchwork(KINDS[:4])[0], count))) == count


def test_borders_follow_the_pixels():
    y, x = np.indices((200, 300))
    truth = np.uint8(np.hypot(y - 90, x - 211) < 47) + 2 * ((abs(y - 83) < 40) & (abs(x - 77) < 43))
    assert accuracy(segment(np.uint8([200, 60, 130])[truth]), truth) > 1 - 10 / truth.size


@pytest.mark.parametrize("pair", ["black and white", "gratings"])
def test_pictures_without_any_noise(pair):
    truth = np.uint8(np.hypot(*(np.indices((320, 320)) - 140)) < 70)
    stripes = grating(8, 0, 320)
    found = segment(mosaic([stripes, stripes.T], truth) if pair == "gratings" else truth * 255)
    assert found.max() == 1
    assert accuracy(found, truth) > 0.995


def test_colour_alone_makes_regions():
    felt, truth = swatch("felt", shape=(256, 256)).clip(30, 220), patchwork(KINDS[:2])[1]
    picture = mosaic([np.dstack([felt + 20, felt - 10, felt]), np.dstack([felt - 20, felt + 10, felt])], truth)
    assert accuracy(segment(picture), truth) > 0.99


def test_one_texture_in_two_places_is_one_region():
    picture = np.hstack([swatch("felt"), swatch("weave"), swatch("felt", 1)])
    assert accuracy(segment(picture), np.tile(np.repeat([0, 1, 0], 192), (192, 1))) > 0.98


def test_a_gradient_is_one_region():
    assert not segment(np.uint8(np.add.outer(np.arange(200), np.arange(300)) * 0.4)).any()


def test_noise_and_jpeg_change_little():
    picture, truth = patchwork(KINDS[:3])
    assert accuracy(segment(damage.gaussian_noise(picture, 0.01, np.random.default_rng(0))), truth) > 0.96
    assert accuracy(segment(damage.jpeg(picture, 20)), truth) > 0.96


def test_fine_textures_in_a_large_picture():
    picture, truth = patchwork(KINDS[:3], 1, (1100, 1500))
    assert accuracy(segment(picture), truth) > 0.99


@pytest.mark.parametrize("clustering", ["som", "kmeans"])
@pytest.mark.parametrize("count", [3, None])
def test_the_published_method(clustering, count):
    picture, truth = patchwork(["stripes", "felt", "grain"], 2, (320, 320))
    assert accuracy(segment(picture, count, method="published", clustering=clustering), truth) > 0.85


@pytest.mark.parametrize("method", ["default", "published"])
@pytest.mark.parametrize(("level", "count"), [(0, None), (255, 3)])
def test_a_blank_is_one_region(method, level, count):
    assert not segment(np.full((40, 70, 3), level, np.uint8), count, method=method).any()


@settings(max_examples=40)
@given(
    st.integers(1, 70),
    st.integers(1, 70),
    st.sampled_from([None, 1, 2, 5, 100]),
    st.sampled_from(["default", "default", "published"]),
    st.sampled_from([0.002, 0.5]),
)
def test_any_small_picture_gets_labels_without_gaps(height, width, count, method, share):
    picture = np.uint8(np.random.default_rng(height).random((height, width)) < share) * 255
    found = segment(picture, count, method=method)
    assert found.shape == picture.shape
    assert len(np.unique(found)) == found.max() + 1 <= (count or 100)


@pytest.mark.parametrize("options", [{"regions": 0}, {"regions": 2.5}, {"clustering": "kmeans"}, {"patch": 8}])
def test_wrong_options_are_refused(options):
    with pytest.raises(UsageError):
        segment(swatch("felt"), **options)


@pytest.mark.parametrize("seed", range(5))
def test_potts_labels_come_close_to_the_least_energy(seed):
    costs = np.random.default_rng(seed).random((12, 2))

    def energies(labels):
        grid = labels.reshape(-1, 3, 4)
        straight = (grid[:, 1:] != grid[:, :-1]).sum((1, 2)) + (grid[..., 1:] != grid[..., :-1]).sum((1, 2))
        slanted = ((grid[:, 1:, 1:] != grid[:, :-1, :-1]) * 1 + (grid[:, 1:, :-1] != grid[:, :-1, 1:])).sum((1, 2))
        return costs[np.arange(12), labels].sum(-1) + 0.4 * (0.414 * straight + 0.293 * slanted)

    least = energies(np.array(list(itertools.product([0, 1], repeat=12)))).min()
    assert energies(smooth_labels(costs, np.ones((3, 4), bool), 0.4))[0] < least * 1.03
