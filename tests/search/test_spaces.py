import numpy as np
import pytest
from harness import names, photo, picture
from PIL import Image, ImageDraw

from humlens import Library
from humlens.analysers import descriptors
from humlens.errors import UsageError
from humlens.search.diffusion import diffused_order
from humlens.search.spaces import find_space
from humlens.vision import mpeg7


def corners(points, turn=0.0):
    angles = turn + np.arange(2 * points) * np.pi / points
    return [(z.real, z.imag) for z in 120 + 110j + 95 * np.exp(1j * angles) * np.tile([1, 0.45], points)]


def star(points, ink, ground, turn=0.0):
    image = Image.new("RGBA", (240, 220), ground)
    ImageDraw.Draw(image).polygon(corners(points, turn), ink)
    return image


def landscape(sky, land, sun=None, lines=()):
    image = Image.new("RGB", (240, 180), sky)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 90, 240, 180), land)
    if sun:
        draw.ellipse((sun[0] - 28, sun[1] - 28, sun[0] + 28, sun[1] + 28), "#e8d030")
    for line in lines:
        draw.line(line, "black", 3)
    return image


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    media = tmp_path_factory.mktemp("spaces").resolve()
    for points in (3, 5, 7):
        star(points, "black", "white").convert("RGB").save(media / f"star{points} dark.jpg")
        star(points, "white", "black", 0.4).save(media / f"star{points} light.png")
        star(points, "white", (255, 255, 255, 0), 0.8).save(media / f"star{points} clear.png")
        halves = star(points, "white", (0, 0, 0, 0), 1.2)
        halves.paste(
            Image.merge("RGBA", [*Image.new("RGB", halves.size).split(), halves.getchannel("A")]).crop((0, 0, 120, 220))
        )
        halves.save(media / f"star{points} halves.png")
    landscape("#5080d0", "#408030", (45, 40)).save(media / "morning.jpg")
    landscape("#5080d0", "#408030", (195, 40)).save(media / "evening.jpg")
    landscape("#408030", "#5080d0").save(media / "lake.jpg")
    for seed in range(12):
        photo(media / f"photo{seed}.jpg", seed)
    picture(0).convert("CMYK").save(media / "print.jpg", quality=95)
    with Library(tmp_path_factory.mktemp("library")) as opened:
        opened.add(media, quick=True)
        yield opened


def first(library, name):
    return library.find(f'name:"{name}"')[0]


@pytest.mark.parametrize("points", [3, 5, 7])
@pytest.mark.parametrize("style", ["dark", "light", "clear", "halves"])
def test_shapes_are_found_on_any_ground(library, points, style):
    hits = library.find(like=first(library, f"star{points} {style}").id, by="shape", limit=4)
    assert [name[:5] for name in names(hits)] == [f"star{points}"] * 4
    assert all(hit.confident for hit in hits)


@pytest.mark.parametrize("by", ["colour", "texture", "mpeg7", "sketch"])
def test_a_copy_ranks_next_to_its_twin(library, by, tmp_path):
    hits = library.find(like=first(library, "photo0").id, by=by)
    assert names(hits)[:2] == ["photo0.jpg", "print.jpg"]
    assert (hits[0].score, hits[1].confident, hits[-1].confident) == (1, True, False)
    assert library.find(like=photo(tmp_path / "small.png", 7, (240, 180)), by=by)[0].name == "photo7.jpg"
    assert library.find("name:nothing", like=hits[0].id, by=by) == []


def test_icons_find_colours_in_their_places(library):
    assert set(names(library.find(icons=["blue@top", "green@bottom"], limit=2))) == {"morning.jpg", "evening.jpg"}
    assert library.find(icons=["green@top", "blue@bottom"])[0].name == "lake.jpg"
    assert library.find(icons=["blue@top", "yellow@0.7,0.1,0.2,0.25"])[0].name == "evening.jpg"


@pytest.mark.parametrize("ground", ["white", (0, 0, 0, 0)])
def test_a_sketch_finds_by_its_lines_or_its_patches(library, tmp_path, ground):
    lines, patches = (Image.new("RGBA", (400, 300), ground) for _ in range(2))
    ImageDraw.Draw(lines).line((0, 155, 400, 145), "black", 3)
    ImageDraw.Draw(lines).ellipse((30, 25, 115, 110), None, "black", 3)
    ImageDraw.Draw(patches).rectangle((0, 0, 400, 120), "royalblue")
    ImageDraw.Draw(patches).ellipse((280, 20, 370, 110), "yellow")
    for sketch, wanted in ((lines, "morning.jpg"), (patches, "evening.jpg")):
        sketch.save(tmp_path / "sketch.png")
        assert library.find(sketch=tmp_path / "sketch.png")[0].name == wanted


def test_a_drawn_outline_with_a_gap_finds_solid_shapes(library, tmp_path):
    sketch, path = Image.new("RGB", (240, 220), "white"), corners(5, 0.2)
    ImageDraw.Draw(sketch).line([*path, tuple(0.88 * np.array(path[0]) + 0.12 * np.array(path[-1]))], "navy", 2)
    sketch.save(tmp_path / "sketch.png")
    assert [name[:5] for name in names(library.find(sketch=tmp_path / "sketch.png", by="shape", limit=4))] == [
        "star5"
    ] * 4


def test_wrong_sketches_and_icons_are_refused(library, tmp_path):
    Image.new("RGB", (99, 99), "white").save(tmp_path / "blank.png")
    with pytest.raises(UsageError, match="blank"):
        library.find(sketch=tmp_path / "blank.png")
    for icon, message in [("blew@top", "no colour"), ("red@topp", "mean 'top'"), ("red@10,20,30,40", "fractions")]:
        with pytest.raises(UsageError, match=message):
            library.find(icons=[icon])


def test_stored_descriptors_are_the_extractors_own(library):
    hit = first(library, "star5 light")
    data = library.session.db.value(
        "SELECT data FROM features JOIN documents ON n = document WHERE analyser = 'mpeg7' AND id = ?", hit.id
    )
    stored, fresh = (
        descriptors.stored_descriptors(data),
        mpeg7.describe(np.asarray(Image.open(hit.path).convert("RGB"))),
    )
    for name in ("ColorLayout", "ColorStructure", "ScalableColor", "EdgeHistogram", "ContourShape"):
        assert (stored[name] == fresh[name][: len(stored[name])]).all()
    assert (stored["DominantColor"][:2] == fresh["DominantColor"]).all()


def test_an_older_library_catches_up_on_the_next_scan(media, tmp_path):
    paths = [photo(media / f"{seed}.jpg", seed) for seed in range(3)]
    with Library(tmp_path / "old") as old:
        old.add(media, quick=True)
        with old.session.db.write():
            old.session.db.run("UPDATE features SET version = 1, data = substr(data, 1, 348) WHERE analyser = 'mpeg7'")
        before = old.find(like=paths[0], by="shape")
        assert (before, before.unanalysed) == ([], 3)
        old.scan(quick=True)
        assert len(old.find(like=paths[0], by="shape")) == 3


def test_diffusion_follows_a_chain_of_neighbours():
    along = np.arange(40) / 10
    chain, apart = np.column_stack([along, 0 * along]), np.column_stack([along / 40, 2 + along / 40])
    vectors = np.vstack([chain, apart]).astype(np.float32)
    distances = np.linalg.norm(vectors, axis=1)
    assert (np.argsort(distances)[:28] >= 40).any()
    assert (diffused_order(vectors, distances)[:28] < 40).all()


@pytest.mark.parametrize("by", ["colour", "texture", "shape", "mpeg7", "meaning"])
def test_every_space_of_pictures_can_hold_a_concept(by):
    assert find_space(by).codings
