import json

import numpy as np
import pytest
from harness import names
from PIL import Image
from swatches import KINDS, patchwork, swatch

from humlens.vision.texture.mosaics import accuracy


def save(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture).save(path)
    return path


def test_segment_writes_its_pictures_and_replaces_none(cli, media, tmp_path):
    picture, truth = patchwork(KINDS[:3])
    pictures = [save(media / "a.png", picture), save(media / "other" / "a.png", swatch("felt"))]
    (media / "broken.png").write_text("no picture")
    done = cli("segment", *pictures, media / "broken.png", "--u-matrix", "--json", "-o", tmp_path / "out")
    assert done.returncode == 4
    assert "broken.png" in done.stderr
    first, second = json.loads(done.stdout)
    assert (len(first["regions"]), len(second["regions"])) == (3, 1)
    assert accuracy(np.asarray(Image.open(first["labels"])), truth) > 0.97
    assert Image.open(first["overlay"]).size == (256, 256)
    assert len(list((tmp_path / "out").iterdir())) == 6

    again = ("segment", pictures[0], "--regions", 2, "--method", "published", "-o", tmp_path / "out")
    done = cli(*again)
    assert done.returncode == 3
    assert "--overwrite" in done.stderr
    assert "2 regions" in cli(*again, "--overwrite").stdout


def test_train_then_classify(cli, media, tmp_path):
    for kind, count in [("felt", 3), ("weave", 2), ("grain", 1)]:
        for seed in range(count):
            save(media / kind / f"{seed}.PNG", swatch(kind, seed, (128, 128)))
    (media / "felt" / "._0.png").write_text("a resource fork")
    (media / "felt" / "notes.txt").write_text("soft")
    (media / "weave" / "cut.jpg").write_text("no picture")
    done = cli("texture", "train", media, cwd=tmp_path)
    assert done.returncode == 4
    assert "cut.jpg" in done.stderr
    assert "flatters them: grain" in done.stderr
    assert "100.0% of pictures" in done.stdout
    assert "6 pictures" in done.stdout
    assert cli("texture", "train", media, cwd=tmp_path).returncode == 3

    picture, truth = patchwork(["felt", "grain", "weave"])
    (report,) = cli.json("texture", "classify", save(tmp_path / "new.png", picture), cwd=tmp_path)
    assert {found["name"] for found in report["textures"]} == {"felt", "grain", "weave"}
    assert np.mean(np.asarray(Image.open(tmp_path / report["labels"])) == truth) > 0.96

    done = cli("texture", "classify", "--model", "new.png", "new.png", cwd=tmp_path)
    assert (done.returncode, "new.png is not a texture model" in done.stderr) == (3, True)


def test_a_folder_without_classes_is_explained(cli, media):
    save(media / "felt.png", swatch("felt"))
    done = cli("texture", "train", media, cwd=media)
    assert (done.returncode, "subfolder" in done.stderr) == (2, True)


@pytest.mark.usefixtures("no_model")
def test_search_by_texture_before_during_and_after_the_deep_pass(library, media):
    for kind in KINDS:
        for seed in range(2):
            save(media / f"{kind}{seed}.png", swatch(kind, seed))

    def nearest(count):
        return library.find(like=media / "spots0.png", by="texture", limit=count)

    library.add(media, quick=True)
    before = nearest(2)
    library.add(media)
    after = nearest(3)
    assert names(before) == names(after)[:2] == ["spots0.png", "spots1.png"]
    assert after[1].score != before[1].score
    assert [hit.confident for hit in after] == [True, True, False]

    save(media / "spots2.png", swatch("spots", 2))
    library.add(media, quick=True)
    assert sorted(names(nearest(3))) == ["spots0.png", "spots1.png", "spots2.png"]
    judged = library.find(yes=[media / "weave0.png"], no=[media / "felt0.png"], by="texture", limit=2)
    assert names(judged) == ["weave0.png", "weave1.png"]
