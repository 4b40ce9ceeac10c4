import pickle

import numpy as np
import pytest
from swatches import KINDS, patchwork, swatch

from humlens.errors import MediaError, UsageError
from humlens.vision import TextureClassifier
from humlens.vision.texture import damage, model_file
from humlens.vision.texture.validation import fit_and_validate

EXAMPLES = [swatch(kind) for kind in KINDS]


@pytest.fixture(scope="module")
def trained():
    return TextureClassifier().fit(EXAMPLES, KINDS)


def rate(classifier, spoil=np.copy):
    return np.mean([np.mean(classifier.predict(spoil(swatch(kind, 1))) == kind) for kind in KINDS])


def test_each_pixel_of_a_mosaic_gets_its_name(trained):
    picture, truth = patchwork(KINDS, 3, (300, 1200))
    assert np.mean(trained.predict(picture) == np.array(KINDS)[truth]) > 0.98


def test_noise_and_jpeg_after_training_on_clean_pictures(trained):
    random = np.random.default_rng(0)
    assert rate(trained, lambda picture: damage.gaussian_noise(picture, 0.02, random)) > 0.97
    assert rate(trained, lambda picture: damage.uniform_noise(picture, 0.01, random)) > 0.97
    assert rate(trained, lambda picture: damage.jpeg(picture, 15)) > 0.97


def test_tolerance_to_rotation_and_scale(trained):
    def turned(picture):
        return damage.posed(picture, 70, 1.25)

    assert rate(trained, turned) > 0.95 > 0.85 > rate(TextureClassifier(tolerant=False).fit(EXAMPLES, KINDS), turned)


def test_classes_that_differ_only_in_direction_stay_apart():
    classifier = TextureClassifier().fit([swatch("grain"), swatch("grain", 1).T], ["lying", "standing"])
    assert (classifier.predict(swatch("grain", 2)) == "lying").all()
    assert (classifier.predict(swatch("grain", 2).T) == "standing").all()


def test_colour_tells_where_texture_does_not(trained):
    def tinted(seed, tint):
        return np.uint8(swatch("felt", seed)[..., None] * np.array(tint))

    classifier = TextureClassifier().fit([tinted(0, [1, 0.8, 0.8]), tinted(0, [0.8, 0.9, 0.8])], ["red", "green"])
    assert (classifier.predict(tinted(1, [0.8, 0.9, 0.8])) == "green").all()
    assert (trained.predict(tinted(1, [1, 0.8, 0.8])) == "felt").all()


@pytest.mark.parametrize("options", [{}, {"colour": "cov", "patch": 8}, {"parts": ["lbp"]}, {"parts": ["gmrf"]}])
def test_the_published_method_also_after_saving(options, tmp_path):
    TextureClassifier("published", **options).fit(EXAMPLES, KINDS).save(tmp_path / "model")
    assert rate(TextureClassifier.load(tmp_path / "model")) > 0.9


@pytest.mark.parametrize("method", ["default", "published"])
def test_blank_and_tiny_examples(method):
    black, small = np.zeros((16, 16), np.uint8), swatch("felt", shape=(16, 16))
    classifier = TextureClassifier(method).fit([black, small], ["black", "felt"])
    assert (classifier.predict(np.zeros((1, 30), np.uint8)) == "black").all()
    assert (classifier.predict(swatch("felt", 1, (16, 16))) == "felt").all()
    assert (TextureClassifier(method).fit([black], [7]).predict(small) == 7).all()


def test_a_saved_model_answers_alike_and_replaces_nothing(trained, tmp_path):
    picture = patchwork(KINDS)[0]
    trained.save(tmp_path / "model")
    assert (TextureClassifier.load(tmp_path / "model").predict(picture) == trained.predict(picture)).all()
    with pytest.raises(FileExistsError):
        trained.save(tmp_path / "model")


def test_wrong_model_files_are_named(trained, tmp_path, monkeypatch):
    good, misfit = trained.to_bytes(), model_file.encode({"classes": ["a"], "options": {}}, {})
    with monkeypatch.context() as patched:
        patched.setattr(model_file, "VERSION", 99)
        newer = trained.to_bytes()
    flipped = bytearray(good)
    flipped[len(good) // 2] ^= 1
    wrong = [b"", pickle.dumps([1]), good[:-9]]
    cases = [*((contents, "not a texture model") for contents in wrong), (newer, "format 99"), (flipped, "damaged")]
    for contents, message in [*cases, (misfit, "do not fit")]:
        (tmp_path / "odd").write_bytes(contents)
        with pytest.raises(MediaError, match=message) as caught:
            TextureClassifier.load(tmp_path / "odd")
        assert "odd" in str(caught.value)


@pytest.mark.parametrize(("pictures", "names"), [([], []), (EXAMPLES[:1], ["a", "b"]), (EXAMPLES[:2], ["a"])])
def test_pictures_and_names_must_pair_up(pictures, names):
    with pytest.raises(UsageError):
        TextureClassifier().fit(pictures, names)


def test_it_must_be_trained_first():
    with pytest.raises(UsageError, match="not been trained"):
        TextureClassifier().predict(EXAMPLES[0])


def test_validation_leaves_whole_pictures_out():
    """Each picture's twin is in the other class, so only a test on pictures that were learnt could score well."""
    pictures = [swatch(kind, seed, (96, 96)) for kind, seed in [("felt", 0), ("weave", 0), ("weave", 1), ("felt", 1)]]
    assert fit_and_validate(TextureClassifier(), pictures, list("aabb")).accuracy < 0.1
    assert fit_and_validate(TextureClassifier(), pictures, list("abba")).confusion == [[1, 0], [0, 1]]


def test_validation_says_which_classes_had_one_picture():
    pictures = [swatch("felt"), swatch("weave", shape=(20, 20))]
    found = fit_and_validate(TextureClassifier(), pictures, ["felt", "weave"])
    assert (found.in_strips, found.untested, found.accuracy) == (["felt"], ["weave"], 1)
    assert fit_and_validate(TextureClassifier(), pictures[1:], ["weave"]).accuracy is None
