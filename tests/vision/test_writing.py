"""Reading text: where it is, which way up, how small, and which pictures are not read at all."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from films import BRICK, CAT, COFFEE, ROCKET
from papers import RECEIPT, paper
from PIL import Image

from humlens.analysers import writing
from humlens.errors import UnavailableError
from humlens.media.pictures import Picture, reduced
from humlens.media.subject import Subject
from humlens.vision.writing import networks
from humlens.vision.writing.reading import read_lines
from humlens.vision.writing.sorts import sort_of
from humlens.vision.writing.spelling import spell


def read(image, pixels=None):
    def decode(pixels):
        return Picture(reduced(image, pixels), *image.size)

    return read_lines(decode(pixels), decode)[0]


@pytest.mark.parametrize("angle", [0, 12, 90, 180, 270])
def test_lines_are_read_in_order_whichever_way_the_paper_lies(angle):
    lines = ["Green tea and honey", "Number 4711", "Thank you"]
    turned = paper(lines, (400, 220)).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert [line.text for line in read(turned)] == lines


def test_each_symbol_has_its_place():
    image = paper(["little  WORDS"], (400, 120))
    (line,) = read(image)
    ink = np.flatnonzero((np.asarray(image) < 128).any(axis=(0, 2)))
    corner, along = line.box.corners()[0].real, line.box.length
    assert corner + along * line.edges[line.text.index("W")] == pytest.approx(ink[np.diff(ink).argmax() + 1], abs=10)
    assert corner + along * line.edges[-1] == pytest.approx(ink[-1], abs=10)


def test_small_print_in_a_large_photo_is_kept():
    lines = ["The warranty ends after twelve months", "Keep this receipt for your records", "Serial 90210"]
    assert [line.text for line in read(paper(lines, (4000, 3000), 22, (2000, 1500)), 3_000_000)] == lines


def test_a_long_screenshot_is_read_to_its_end():
    lines = ["first words", *[""] * 130, "last words"]
    assert [line.text for line in read(paper(lines, (300, 4600), 20))] == ["first words", "last words"]


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (2, 3000), (64, 64)])
def test_any_size_is_taken(size):
    assert read(Image.fromarray(np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8))) == []


def test_photos_without_text_are_not_even_decoded_again(model, tmp_path):
    for image in (BRICK, CAT, COFFEE):
        assert writing.analyse(Subject(tmp_path / "not there.jpg", image)) is None
    signed = ROCKET.resize((800, 600))
    signed.paste(paper(["LAUNCH SITE"], (170, 44), 24, (10, 8), "#163", "white"), (60, 300))
    signed.save(tmp_path / "signed.jpg")
    lines, sort = writing.unpack(writing.analyse(Subject(tmp_path / "signed.jpg")))
    assert ([line.text for line in lines], sort) == (["LAUNCH SITE"], "")
    assert np.mean(lines[0].outline, axis=0) == pytest.approx([145 / 800, 322 / 600], abs=0.02)


def test_what_a_camera_took_is_no_screenshot():
    exif, odds = Image.Exif(), {"screenshot": -3, "document": -4, "other": -8}
    exif[0x0110] = "Pixel 8"
    assert sort_of(Picture(CAT, 1080, 2400), odds, 20) == "screenshot"
    assert sort_of(Picture(CAT, 1080, 2400, {"exif": exif.tobytes()}), odds, 20) == "document"
    assert sort_of(Picture(CAT, 1080, 2400, {"exif": b"damaged EXIF"}), odds, 20) == "screenshot"


@pytest.mark.parametrize(
    ("line", "others", "unclear"),
    [
        ("a party with capacity", [], []),
        ("SUPERMARKET", ["super", "market"], []),
        ("EconoLodge", ["econo", "lodge"], ["econolodge"]),
        ("H O T E L", ["hotel"], []),
        ("Joe's H0TEL", ["joes", "h0tel"], ["joes", "h0tel"]),
        ("REDW OOD", ["redwood"], ["redw"]),
        ("Straße 12 東京", [], []),
    ],
)
def test_spellings(model, line, others, unclear):
    _, *found = ([word.text for word in group] for group in spell(line))
    assert found == [others, unclear]


def test_a_hyphen_may_join_a_word(model):
    def others(line, next_line=""):
        return [word.text for word in spell(line, next_line=next_line)[1]]

    assert others("Wi-Fi and e-mail") == ["wifi", "email"]
    assert others("a car pet") == others("in the car -", "pet food") == others("the car-", "Pet food") == []
    assert others("less any deduc-", "tions for damage")[-1] == "deductions"


def test_reading_imports_neither_rapidocr_nor_opencv(tmp_path):
    """So nothing is downloaded, and no graphics library is needed."""
    paper(RECEIPT[:1]).save(tmp_path / "a.png")
    code = (
        "import sys; sys.modules.update(cv2=None)\n"
        "from humlens.media.pictures import open_picture\n"
        "from humlens.vision.writing.reading import read_lines\n"
        "print(read_lines(open_picture(sys.argv[1]), None)[0][0].text, 'rapidocr' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.png"], text=True) == "CORNER SHOP False\n"


def test_missing_model_files_are_named(monkeypatch, tmp_path):
    monkeypatch.setattr(networks, "find_spec", lambda name: SimpleNamespace(origin=str(tmp_path / "__init__.py")))
    with pytest.raises(UnavailableError, match="rapidocr"):
        networks.detector.__wrapped__()
