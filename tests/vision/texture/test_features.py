import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.signal import convolve
from skimage.feature import local_binary_pattern
from swatches import grating, swatch

from humlens.errors import UnavailableError, UsageError
from humlens.vision import texture_features
from humlens.vision.texture import colour, energies
from humlens.vision.texture.features import PARTS, Recipe, Surface
from humlens.vision.texture.gabor import ORIENTATIONS, SIGMA, WAVELENGTHS, envelope, gabor
from humlens.vision.texture.grating import subunits
from humlens.vision.texture.grids import blurred, pooled, resampled
from humlens.vision.texture.simple_cells import contrasts

NOISE = np.uint8(np.clip(128 + 150 * gaussian_filter(np.random.default_rng(0).normal(size=(160, 144)), 1), 0, 255))


def published(picture, *parts, **options):
    return texture_features(picture, method="published", parts=parts, **options)


def convolved(values, kernel):
    return convolve(np.pad(values, len(kernel) // 2, "symmetric"), kernel, "valid")


def direct_contrast(grey, wavelength, angle):
    mean = convolved(grey, envelope(SIGMA * wavelength, angle))
    return convolved(grey, gabor(wavelength, angle).real) / (mean + 1 / 255)


def bars(count, wavelength):
    x = np.arange(192) - 96 + count * wavelength / 2
    return np.tile(
        np.uint8(80 + 120 * ((x >= 0) & (x < count * wavelength) & (x % wavelength < wavelength / 2))), (192, 1)
    )


@pytest.mark.parametrize("part", ["grating", "enhanced"])
@pytest.mark.parametrize(("scale", "turn"), [(0, 0), (0, 2), (1, 1), (1, 4), (2, 6), (3, 3)])
def test_a_grating_fires_its_own_cell_and_not_the_one_across(part, scale, turn):
    middle = published(grating(WAVELENGTHS[scale], ORIENTATIONS[turn]), part)[24, 24].reshape(4, 8)
    assert middle[scale, turn] > 0.7
    assert middle[scale, (turn + 4) % 8] < 0.1


@pytest.mark.parametrize(
    "picture",
    [
        bars(1, 11.3),
        bars(1, 5.7),
        np.tile(np.uint8(np.arange(192) > 96) * 150 + 50, (192, 1)),
        np.full((64, 64), 90, "u1"),
    ],
    ids=["a bar", "a thin bar", "an edge", "a blank"],
)
def test_what_is_no_grating_fires_no_grating_cell(picture):
    assert published(picture, "grating", "enhanced").max() == 0
    assert published(picture, "simple").max() > 0.5 or np.ptp(picture) == 0


def test_four_bars_are_a_grating():
    assert published(bars(4, WAVELENGTHS[2]), "grating")[24, 24, 16] > 0.1


def test_equalisation_brings_out_a_faint_grating():
    faint = grating(WAVELENGTHS[1], 0, contrast=1.2)
    plain, enhanced = published(faint, "grating", "enhanced")[24, 24, [8, 40]]
    assert plain < 0.25 < 0.7 < enhanced


def test_simple_cells_answer_to_contrast_and_not_to_light():
    bright = NOISE & 254
    assert abs(published(bright, "smoothed") - published(bright // 2, "smoothed")).max() < 0.01


@pytest.mark.parametrize("patch", [1, 4])
def test_smoothed_responses_agree_with_direct_convolution(patch):
    fast = published(NOISE, "smoothed", patch=patch)
    for scale, turn in [(0, 1), (0, 4), (1, 3), (2, 6), (3, 0), (3, 5)]:
        wavelength, angle = WAVELENGTHS[scale], ORIENTATIONS[turn]
        contrast = direct_contrast(NOISE / 255, wavelength, angle).clip(0)
        direct = convolved(contrast / (contrast + 0.02), envelope(2 * SIGMA * wavelength, angle))
        error = abs(fast[..., 8 * scale + turn] - pooled(direct, patch))
        assert error.max() < 0.03
        assert error.mean() < 0.004


@pytest.mark.parametrize("turn", [0, 3, 6])
def test_subunits_agree_with_equation_2_9_written_out(turn):
    wavelength, angle = WAVELENGTHS[1], ORIENTATIONS[turn]
    grey = (grating(wavelength, angle, 144, 25) + 0.9 * (NOISE[:144] - 128.0)).clip(0, 255) / 255
    contrast, (y, x) = direct_contrast(grey, wavelength, angle), np.indices(grey.shape)
    direct = 0
    for direction in (angle, angle + np.pi):
        peaks = []
        for n in range(-3, 3):
            steps = (n + (np.arange(4)[:, None, None] + 0.5) / 4) * wavelength / 2
            along = map_coordinates(contrast, [y - steps * np.sin(direction), x + steps * np.cos(direction)], order=1)
            peaks.append((along if n % 2 else -along).max(0).clip(0))
        rates = np.array(peaks) / (np.array(peaks) + 0.02)
        direct = direct + ((rates.min(0) >= 0.9 * rates.max(0)) & (np.max(peaks, 0) > 0.005))
    fast = subunits(list(contrasts(np.float32(grey)[None], wavelength))[turn][0])
    assert 0.1 < direct.mean() < 1.5
    assert np.mean(fast[12:-12, 12:-12] == direct[12:-12, 12:-12]) > 0.999


def test_envelopes_agree_with_direct_convolution():
    fast = Surface(NOISE).energies(8)
    for scale, turn in [(0, 0), (0, 3), (1, 5), (2, 2), (3, 7)]:
        level = abs(convolved(NOISE / 255, gabor(WAVELENGTHS[scale], ORIENTATIONS[turn], energies.ASPECT)))
        assert abs(fast[8 * scale + turn] - pooled(np.log(level + 1 / 2040), 8)).mean() < 0.06


@pytest.mark.parametrize(("method", "bound"), [("default", 0.05), ("published", 0.01)])
def test_tiles_leave_no_seam(method, bound):
    surface, recipe = Surface(swatch("spots", shape=(64, 1400))), Recipe.of(method)
    assert len(blocks := list(recipe.blocks(surface))) == 2
    whole = np.moveaxis(recipe.maps(surface, (slice(None), slice(None))), 0, -1)
    assert abs(surface.whole(blocks, 4) - whole)[:, 150:200].max() < bound


@settings(max_examples=12)
@given(st.integers(1, 50), st.integers(1, 50), st.integers(1, 16), st.booleans(), st.sampled_from([0, 1, 255]))
def test_any_size_gives_a_finite_vector_for_each_patch(height, width, patch, rgb, top):
    picture = np.random.default_rng(0).integers(0, top + 1, (height, width, 3)[: 2 + rgb], np.uint8)
    for features in (texture_features(picture, patch=patch), published(picture, *PARTS, patch=patch)):
        assert features.shape[:2] == (-(-height // patch), -(-width // patch))
        assert features.dtype == np.float32
        assert np.isfinite(features).all()


def test_the_sizes_of_the_vectors():
    sizes = {part: published(NOISE[:16, :16], part).shape[2] for part in ("lbp", "flbp", "gmrf", "glcm")}
    assert sizes == {"lbp": 180, "flbp": 256, "gmrf": 73, "glcm": 16}
    assert published(NOISE, colour="hsi").shape == (40, 36, 67)
    assert texture_features(NOISE).shape == (40, 36, energies.COUNT)


def test_grey_as_rgb_is_grey():
    assert (texture_features(np.dstack([NOISE] * 3)) == texture_features(NOISE)).all()


def test_colour_values():
    picture = np.uint8([[[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0], [51, 51, 51]]])
    expected = [[0, 1 / 3, 2 / 3, 0, 0], [1, 1, 1, 0, 0], [1 / 3, 1 / 3, 1 / 3, 0, 0.2]]
    assert np.allclose(colour.hsi(picture)[:, 0], expected)
    assert np.allclose(colour.opponent_values(picture)[:2, 0, :3], [[0.5, -0.5, 0], [-0.25, -0.25, 0.5]])


def test_lbp_is_the_histogram_of_its_window():
    near = local_binary_pattern(NOISE, 8, 1, "uniform")[24:64, 24:64].astype(int)
    joint = published(NOISE, "lbp", patch=8)[5, 5].reshape(10, 18)
    assert np.allclose(joint.sum(1), np.bincount(near.ravel(), minlength=10) / near.size, atol=1e-5)


def test_fuzzy_lbp_of_a_blank_is_even():
    assert np.allclose(published(np.full((16, 16), 7, np.uint8), "flbp"), 1 / 256)


def test_gmrf_and_glcm_find_the_direction_of_a_grain():
    along, across = published(swatch("grain"), "gmrf")[..., :2].mean((0, 1))
    assert along > 0.4 > 0.1 > abs(across)
    contrast = published(swatch("grain"), "glcm")[..., :4].mean((0, 1))
    assert contrast[0] < contrast[2] / 2


def test_resampling_is_a_blur_or_a_mean():
    maps = np.float32(NOISE)
    assert np.allclose(blurred(maps, 2)[12:-12, 12:-12], gaussian_filter(maps, 2)[12:-12, 12:-12], atol=0.05)
    assert np.allclose(resampled(maps, 1, 4, (40, 36)), pooled(maps, 4), atol=1e-3)


@pytest.mark.parametrize(
    ("picture", "options", "named"),
    [
        (NOISE / 255, {}, "uint8"),
        (NOISE[:0], {}, "shape"),
        (NOISE, {"patch": 17}, "patch"),
        (NOISE, {"method": "best"}, "method"),
        (NOISE, {"colour": "hsi"}, "published"),
        (NOISE, {"method": "published", "parts": ["sift"]}, "sift"),
    ],
)
def test_wrong_input_is_named(picture, options, named):
    with pytest.raises(UsageError, match=named):
        texture_features(picture, **options)


def test_a_gpu_without_cupy_is_a_clear_error(monkeypatch):
    monkeypatch.setenv("HUMLENS_DEVICE", "cuda")
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(UnavailableError, match="CuPy"):
        texture_features(NOISE)
