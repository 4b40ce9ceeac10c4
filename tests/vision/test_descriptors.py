import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import photo, picture
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from PIL import Image, ImageDraw

from humlens.errors import UsageError
from humlens.media.pictures import read_picture
from humlens.vision import mpeg7
from humlens.vision.mpeg7.browsing import DIRECTIONS, REGULARITIES, SCALES

STEPS_ALLOWED = {
    "DominantColor": 1,
    "ScalableColor": 0,
    "ColorLayout": 1,
    "ColorStructure": 0,
    "HomogeneousTexture": 1,
    "EdgeHistogram": 0,
    "RegionShape": 1,
}


def numbers(xml):
    return {
        element.get("{http://www.w3.org/2001/XMLSchema-instance}type").removesuffix("Type"): np.array(
            re.findall(r"-?\d+", " ".join(element.itertext())), int
        )
        for element in ElementTree.fromstring(xml).iterfind(".//{*}Descriptor")
    }


def star(points, turn=0.0, radius=100, size=(300, 260)):
    angles = turn + np.arange(2 * points) * np.pi / points
    corners = 150 + 130j + radius * np.exp(1j * angles) * np.tile([1, 0.45], points)
    image = Image.new("1", size)
    ImageDraw.Draw(image).polygon([(z.real, z.imag) for z in corners], 1)
    return np.asarray(image)


def stripes(degrees, wavelength):
    down, across = np.mgrid[:256, :256]
    phase = (down * np.cos(np.radians(degrees)) + across * np.sin(np.radians(degrees))) / wavelength
    return (128 + 100 * np.sin(2 * np.pi * phase)).astype(np.uint8)


def test_values_agree_with_the_reference_software(data):
    references = sorted((data / "mpeg7-values").glob("*.xml"))
    assert len(references) == 20
    for reference in references:
        ours = numbers(mpeg7.to_xml(mpeg7.describe(read_picture(reference.with_suffix(".png")))))
        for name, theirs in numbers(reference.read_bytes()).items():
            assert abs(ours[name] - theirs).max() <= STEPS_ALLOWED.get(name, 1), (reference.name, name)


def test_contour_peaks_agree_with_the_reference_software(data):
    for reference in sorted((data / "mpeg7-values").glob("shape*.xml")):
        theirs, peaks = np.zeros(24, np.uint8), re.findall(r'peakX="(\d+)" peakY="(\d+)"', reference.read_text())
        theirs[[0, 1, 2, 3, 5]] = numbers(reference.read_bytes())["ContourShape"]
        theirs[6 : 6 + 2 * len(peaks)] = np.array(peaks, int).ravel()
        ours = mpeg7.contour_shape(read_picture(reference.with_suffix(".png")))
        assert mpeg7.contour_shape_distance(ours, theirs) < 0.25  # unrelated shapes are 1.25 apart


def test_64_bins_of_color_structure_agree_with_a_second_extractor(data):
    for line in (data / "mpeg7-reference/expected/CSD.txt").read_text().splitlines():
        name, *theirs = line.split()
        ours = mpeg7.color_structure(read_picture(data / "mpeg7-reference/images" / name), bins=64)
        assert np.median(abs(ours - np.array(theirs, int))) <= 1


@settings(max_examples=25)
@given(st.integers(1, 90), st.integers(1, 90), st.sampled_from([1, 2, 256]), st.booleans())
def test_any_picture_has_finite_descriptors_at_no_distance_from_themselves(height, width, levels, grey):
    pixels = np.random.default_rng(height).integers(0, levels, (height, width, 3)) * (255 // max(levels - 1, 1))
    pixels = (pixels[..., 0] if grey else pixels).astype(np.uint8)
    with np.errstate(divide="raise", invalid="raise"):
        for name, values in mpeg7.describe(pixels).items():
            assert mpeg7.DESCRIPTORS[name].distance(values, values) == pytest.approx(0, abs=2e-3), name
        assert all(np.isfinite(values).all() for values in mpeg7.describe(pixels, quantised=False).values())


@pytest.mark.parametrize("name", [name for name in mpeg7.DESCRIPTORS if name != "TextureBrowsing"])
def test_a_retouched_picture_is_nearer_than_another(name):
    def drawn(seed, points):
        return np.where(star(points)[..., None], np.asarray(picture(seed, (300, 260))) // 3, 100 * seed + 50).astype(
            np.uint8
        )

    descriptor = mpeg7.DESCRIPTORS[name]
    original, retouched, other = map(descriptor.extract, (drawn(1, 5), drawn(1, 5) + 1, drawn(2, 3)))
    near, far = (float(descriptor.distance(each, original)) for each in (retouched, other))
    assert near < far / 2
    assert descriptor.distance(np.array([other, other]), original) == pytest.approx([far, far])


def test_unquantised_values_mean_what_they_say():
    flag = np.zeros((128, 128, 3), np.uint8)
    flag[:, :32], flag[:, 32:] = (200, 30, 30), (20, 60, 220)
    values = mpeg7.describe(flag, quantised=False)
    assert np.array(sorted(values["DominantColor"].tolist())) == pytest.approx(
        np.array([[0.25, 200, 30, 30], [0.75, 20, 60, 220]]), abs=0.6
    )
    assert values["ScalableColor"][0] == pytest.approx(1)
    assert np.sort(values["ColorStructure"])[-3:] == pytest.approx([0, 32 / 121, 96 / 121])
    assert values["HomogeneousTexture"][0] == pytest.approx(0.25 * 86 + 0.75 * 100)
    assert mpeg7.edge_histogram(stripes(90, 16), quantised=False).reshape(16, 5)[:, 0].min() > 0.7


def test_spread_tells_scattered_and_shaded_colours_from_flat_ones():
    flag = np.zeros((100, 100, 3), np.uint8)
    flag[:, :50], flag[:, 50:] = (200, 30, 30), (20, 60, 220)
    random = np.random.default_rng(0)
    scattered = random.permutation(flag.reshape(-1, 3)).reshape(flag.shape)
    exact = mpeg7.dominant_color(flag, quantised=False, spread=True)
    pairs = 100 * 49 + 99 * 50 + 2 * 99 * 49  # across, down and diagonal, in each half
    assert exact[:, 4:] == pytest.approx(np.tile([0, 0, 0, 4 * pairs / 80_000], (2, 1)), abs=1e-3)
    assert mpeg7.dominant_color(flag, spread=True)[:, 4:].tolist() == [[0, 0, 0, 29]] * 2
    assert mpeg7.dominant_color(scattered, spread=True)[:, 4:].tolist() == [[0, 0, 0, 1]] * 2
    noise = random.integers(0, 256, flag.shape, np.uint8)
    spread, plain = mpeg7.dominant_color(noise, spread=True), mpeg7.dominant_color(noise)
    assert spread[:, 4:7].all()
    assert (spread[:, :4] == plain).all()
    assert mpeg7.dominant_color_distance(spread, plain) == pytest.approx(0, abs=2e-3)


def test_discarded_bit_planes_leave_the_high_bits_or_only_the_sign():
    pixels = np.asarray(picture(1, (80, 60)))
    full = mpeg7.scalable_color(pixels)
    assert (mpeg7.scalable_color(pixels, discarded=3)[:16] == np.trunc(full[:16] / 8)).all()
    assert (mpeg7.scalable_color(pixels, discarded=8) == (full >= 0)).all()
    with pytest.raises(UsageError, match="not 5"):
        mpeg7.scalable_color(pixels, discarded=5)


def test_the_optional_parts_are_valid_xml(mpeg7_schema):
    values = mpeg7.describe(np.asarray(picture(1, (80, 60))), ["DCD", "SCD"], spread=True, discarded=3)
    xml = mpeg7.to_xml(values, discarded=3)
    mpeg7_schema.assertValid(etree.fromstring(xml.encode()))
    assert 'numOfBitplanesDiscarded="3"' in xml
    assert xml.count("<ColorVariance>") == len(values["DominantColor"])


@pytest.mark.parametrize(
    ("degrees", "wavelength", "scale"), [(0, 4, "fine"), (60, 8, "medium"), (150, 30, "veryCoarse")]
)
def test_texture_browsing_names_stripes(degrees, wavelength, scale):
    regularity, direction, coarseness, second, _ = mpeg7.texture_browsing(stripes(degrees, wavelength))
    assert (REGULARITIES[regularity], DIRECTIONS[direction]) == ("highlyRegular", f"{degrees}Degree")
    assert (SCALES[coarseness], DIRECTIONS[second]) == (scale, "noDirectionality")


def test_texture_browsing_tells_a_weave_from_noise():
    weave = mpeg7.texture_browsing(stripes(0, 8) // 2 + stripes(90, 16) // 3)
    noise = mpeg7.texture_browsing(np.random.default_rng(0).integers(0, 256, (256, 256), np.uint8))
    assert list(weave) == [3, 1, 1, 4, 2]
    assert list(noise[[0, 1, 3]]) == [0, 0, 0]
    assert mpeg7.texture_browsing_distance(weave, noise) == pytest.approx(0.6 * 3 + 0.1 * (3 + 1 + 3 + 2))


def test_homogeneous_texture_can_ignore_rotation():
    first, second = (mpeg7.homogeneous_texture(stripes(degrees, 6)) for degrees in (30, 120))
    distance = mpeg7.homogeneous_texture_distance
    assert distance(first, second, any_rotation=True) < distance(first, second) / 3


@settings(max_examples=15)
@given(st.integers(3, 8), st.floats(0, 6.3), st.integers(60, 125))
def test_shape_descriptors_ignore_turn_and_size(points, turn, radius):
    original, changed = star(points), star(points, turn, radius)
    assert mpeg7.region_shape(changed, quantised=False) == pytest.approx(
        mpeg7.region_shape(original, quantised=False), abs=0.025
    )
    heights = mpeg7.contour_shape(changed, quantised=False)[5::2]
    assert heights[:points] == pytest.approx(mpeg7.contour_shape(original, quantised=False)[5], abs=0.04)


def test_a_disc_has_the_least_circularity_and_no_peaks():
    disc = np.hypot(*np.ogrid[-100:101, -100:101]) < 90
    circularity, eccentricity, *rest = mpeg7.contour_shape(disc, quantised=False)
    assert (circularity, eccentricity) == pytest.approx((4 * np.pi, 1), rel=0.06)
    assert not any(rest)


@pytest.mark.parametrize(("shape", "ground"), [(0, 255), (255, 0), ((200, 0, 0), (0, 110, 0)), (220, 255)])
def test_a_silhouette_is_found_on_any_plain_ground(shape, ground):
    pixels = np.where(star(5)[..., None], np.full(3, shape), ground).astype(np.uint8)
    assert (mpeg7.silhouette(pixels) == star(5)).all()


def test_a_pale_part_belongs_to_the_silhouette():
    pixels = np.where(star(5), np.where(np.arange(300) < 150, 0, 215), 255).astype(np.uint8)
    assert (mpeg7.silhouette(pixels) == star(5)).all()


@pytest.mark.parametrize("name", mpeg7.DESCRIPTORS)
def test_what_is_no_picture_is_refused(name):
    for wrong in (
        np.zeros((9, 9, 3)),
        np.zeros((0, 5), np.uint8),
        np.zeros(9, np.uint8),
        np.zeros((9, 9, 4), np.uint8),
    ):
        with pytest.raises(UsageError, match="uint8 array"):
            mpeg7.describe(wrong, [name])


def test_describe_prints_xml_that_the_schema_accepts(cli, media, mpeg7_schema):
    Image.fromarray(star(5)).save(media / "star.png")
    Image.new("RGB", (1, 1)).save(media / "dot.png")
    for path in (photo(media / "a.jpg", 1), media / "star.png", media / "dot.png"):
        xml = cli("describe", path).stdout
        mpeg7_schema.assertValid(etree.fromstring(xml.encode()))
        assert set(numbers(xml)) == set(mpeg7.DESCRIPTORS)


def test_describe_prints_json_and_names_what_is_wrong(cli, media):
    Image.fromarray(star(5)).save(media / "star.png")
    found = cli.json("describe", media / "star.png", "--only", "region-shape", "--find-shape")
    assert found == {"RegionShape": mpeg7.region_shape(star(5)).tolist()}
    raw = cli("describe", media / "star.png", "--only", "RSD", "--unquantised")
    assert json.loads(raw.stdout)["RegionShape"] == pytest.approx(mpeg7.region_shape(~star(5), quantised=False))
    assert "--find-shape" in raw.stderr
    wrong = cli("describe", media / "star.png", "--only", "ColorLayot")
    assert (wrong.returncode, "ColorLayout" in wrong.stderr) == (2, True)
    (media / "bad.jpg").write_text("no picture")
    broken = cli("describe", media / "bad.jpg")
    assert (broken.returncode, "bad.jpg" in broken.stderr) == (3, True)
