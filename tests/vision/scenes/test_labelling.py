"""Both methods on pictures, the command line, and the library."""

import json
import shutil

import numpy as np
import pytest
from harness import Cli, names, picture, serving
from PIL import Image
from skimage import data as samples

from humlens import Library
from humlens.errors import UsageError
from humlens.media.pictures import read_picture
from humlens.vision import label_scene
from humlens.vision.scenes.edges import enlarge, follow_edges

FIVE = ["sky", "water", "grass", "tree", "building"]


def test_borders_follow_the_picture_to_the_pixel_at_any_size():
    y, x = np.mgrid[:1200, :1600]
    truth = y > 600 + 60 * np.sin(x / 90)
    large = np.where(truth[..., None], (60, 120, 40), (120, 170, 240)) + np.random.default_rng(0).integers(
        -6, 7, (1200, 1600, 3)
    )
    large = large.astype(np.uint8)
    small = np.asarray(Image.fromarray(large).reduce(5))
    blurred = np.tile(1 / (1 + np.exp((120 - np.arange(240, dtype=np.float32))[:, None] / 8)), 320)
    labels = follow_edges(small, np.dstack([1 - blurred, blurred])).astype(np.uint8)
    assert (enlarge(labels, small, large) != truth).sum() < 1600 / 10


def test_an_indoor_photo_is_not_outdoor_scenery(model):
    workshop = samples.stereo_motorcycle()[0]  # not among the training pictures
    assert np.isin(label_scene(workshop).labels, ["sky", "water", "grass", "tree"]).mean() < 0.05


def test_photos_that_were_never_trained_on(model, data):
    horses = label_scene(read_picture(data / "corel1k" / "horses" / "701.jpg"))
    assert {"grass", "animal"} <= {region.label for region in horses.regions if region.share > 0.05}
    assert horses.labels.shape == (256, 384)


@pytest.mark.parametrize("method", ["default", "published"])
@pytest.mark.parametrize("shape", [(1, 1), (3, 500, 3), (64, 48, 3)])
def test_any_size_and_a_blank_picture(model, method, shape):
    for values in (np.zeros(shape, np.uint8), np.random.default_rng(0).integers(0, 256, shape, np.uint8)):
        scene = label_scene(values, method=method)
        assert scene.labels.shape == shape[:2]
        assert json.dumps(scene.to_json(), allow_nan=False)


def test_without_the_model_the_published_method_stands_in_and_says_so(no_model):
    with pytest.warns(UserWarning, match="published method"):
        assert label_scene(np.asarray(picture(1))).method == "published"


def test_the_verb_writes_a_map_an_overlay_and_regions(cli, tmp_path, no_model):
    Image.fromarray(samples.rocket()).save(tmp_path / "rocket.jpg")
    done = cli("scene", "rocket.jpg", cwd=tmp_path)
    assert done.returncode == 0
    assert "published method" in done.stderr
    assert "least size: " in done.stdout
    report, numbers = (
        json.loads((tmp_path / "rocket.scene.json").read_text()),
        Image.open(tmp_path / "rocket.scene.png"),
    )
    assert {report["classes"][n] for n in np.unique(numbers)} == {region["label"] for region in report["regions"]}
    assert Image.open(tmp_path / "rocket.scene-overlay.jpg").height > numbers.height == 427
    assert cli("scene", "rocket.jpg", cwd=tmp_path).returncode == 3


def halves(split, offset):
    """Brick on the left and gravel on the right, with its mask."""
    mask = np.tile(np.arange(192) >= split, (160, 1))
    window = slice(offset, offset + 160), slice(offset, offset + 192)
    return np.where(mask, samples.gravel()[window], samples.brick()[window]), mask.astype(np.uint8)


@pytest.mark.parametrize("method", ["default", "published"])
def test_classes_from_masks(cli, media, tmp_path, model, method):
    for folder in ("images", "labels"):
        (media / folder).mkdir()
    for split, offset in ((60, 0), (130, 150)):
        values, mask = halves(split, offset)
        Image.fromarray(values).save(media / "images" / f"{split}.jpg", quality=95)
        Image.fromarray(mask + 1).save(media / "labels" / f"{split}.png")
    (media / "classes.txt").write_bytes("\ufeff0 void\r\n1 Mäuerchen\r\n\r\n2\tloose gravel\r\n3 unused\r\n".encode())
    assert cli("scene", "train", media, "--method", method, cwd=tmp_path).returncode == 0
    values, mask = halves(96, 320)
    found = label_scene(values, method=method, model=tmp_path / "scene.safetensors")
    assert (found.labels == np.array(["Mäuerchen", "loose gravel"])[mask]).mean() > 0.85


@pytest.fixture(scope="module")
def outdoors(tmp_path_factory, model, data):
    """A library of photos that no shipped weight has seen."""
    folder = tmp_path_factory.mktemp("outdoors")
    (folder / "photos").mkdir()
    for name in ("horses/701", "horses/702", "horses/703", "beach/121", "mountains/801", "food/901", "buses/301"):
        shutil.copyfile(data / "corel1k" / f"{name}.jpg", folder / "photos" / f"{name.replace('/', '')}.jpg")
    with Library(folder / "library") as library:
        assert not library.add(folder / "photos", jobs=1).failures
        yield library


def one(library, name):
    return library.find(f"name:{name}")[0].id


def test_filters_agree_with_the_stored_regions(outdoors):
    scenes = {hit.name: outdoors.scene(hit.id) for hit in outdoors.find()}
    grass = {name: sum(r["share"] for r in s["regions"] if r["label"] == "grass") for name, s in scenes.items()}
    much = {name for name, share in grass.items() if share > 0.3}
    assert much
    assert set(names(outdoors.find("scene:Grass>30%"))) == much <= set(names(outdoors.find("scene:grass")))
    assert set(names(outdoors.find("scene:grass<=30%"))) == scenes.keys() - much
    assert "food901.jpg" not in names(outdoors.find(" or ".join(f"scene:{label}" for label in FIVE)))
    under = names(outdoors.find("scene:sky/above/water"))
    assert under == names(outdoors.find("scene:water/below/sky")) != []
    assert outdoors.find("scene:grass/above/sky") == []
    assert "'grass'" in outdoors.find("scene:gras").notes[0]
    for wrong in ("scene:sky>lots", "scene:sky/near/water", "scene:sky/water"):
        with pytest.raises(UsageError):
            outdoors.find(wrong)


def test_a_region_finds_its_thing_and_says_where(outdoors):
    example = one(outdoors, "horses701")
    animal = next(region for region in outdoors.scene_pixels(example).regions if region.label == "animal")
    hits = outdoors.find(like=example, region=animal.box)
    assert (hits[0].id, {name[:6] for name in names(hits[:3])}) == (example, {"horses"})
    assert not hits[-1].confident
    left, top, width, height = hits[1].details["region"]
    assert (outdoors.scene_pixels(hits[1].id).labels[top : top + height, left : left + width] == "animal").mean() > 0.3


def test_regions_show_in_sparql_exports_and_http(outdoors):
    cli = Cli(outdoors.folder)
    asked = '?r a hl:SceneRegion; hl:sceneLabel "sky"; hl:areaShare ?s; hl:above ?o; hl:position [hl:spline ?line]'
    assert cli.json("sparql", f"ASK {{ {asked} }}")["boolean"]
    assert "SceneRegion" in cli("export", "--format", "turtle", "name:beach").stdout
    with serving(outdoors) as client:
        for pixels in (False, True):
            regions = client.get(f"/api/documents/{one(outdoors, 'beach')}/scene", params={"pixels": pixels}).json()[
                "regions"
            ]
            assert all(0 <= n <= 1 for region in regions for corner in region["outline"] for n in corner)
        assert client.put("/api/scenes/rules", content=b"not turtle").status_code == 400


def test_a_class_from_tagged_regions_joins_the_shipped_ones(outdoors):
    for name in ("horses701", "horses702"):
        document = one(outdoors, name)
        box = next(region.box for region in outdoors.scene_pixels(document).regions if region.label == "animal")
        outdoors.tag(document, "Pony", region=box)
    outdoors.use_scenes(outdoors.learn_scenes("Pony"))
    assert outdoors.find("scene:sky").notes
    assert outdoors.scan(jobs=1).analysed == 7
    assert set(names(outdoors.find("scene:pony>10%"))) == {"horses701.jpg", "horses702.jpg", "horses703.jpg"}
    assert outdoors.find("scene:sky")
    outdoors.use_scenes(None)
    outdoors.scan(jobs=1)
    assert outdoors.find("scene:pony") == []
