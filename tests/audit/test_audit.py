import json
import re

import numpy as np
import pytest
from harness import photo
from PIL import Image

from humlens import audit
from humlens.audit import statistics
from humlens.audit.experiment import STEP_IN_ORDER, STEP_SHUFFLED, experiment, mean_accuracy
from humlens.audit.sensitivity import CHANGES
from humlens.errors import UsageError
from humlens.vision import mpeg7

COUNT = 60


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root, rng = tmp_path_factory.mktemp("classes"), np.random.default_rng(0)
    for i in range(COUNT):
        (root / f"class{i % 3}").mkdir(exist_ok=True)
        pixels = rng.integers(0, 130, (4, 5, 3)) + rng.integers(0, 50, 3) + 70 * np.eye(3)[i % 3]
        Image.fromarray(pixels.astype(np.uint8)).resize((80, 72)).save(root / f"class{i % 3}" / f"{i:02}.png")
    return root


@pytest.fixture(scope="module")
def found(folder):
    rng = np.random.default_rng(1)
    features = {
        "flat": lambda picture: [1, 2, 3],
        "copy": lambda picture: 2.0 * mpeg7.color_layout(picture),
        "hash": lambda picture: np.random.default_rng(picture.sum()).random(8),
        "mean <b>$colour$": lambda picture: [*picture.mean(axis=(0, 1)), 7],
        "step": np.arange(COUNT)[:, None] * rng.random((COUNT, 300)),
    }
    return audit.examine(folder, features)


def test_verdicts_name_each_features_fault(found):
    features = {feature.name: feature for feature in found.features}
    assert sum(len(feature.moments.means) for feature in found.features if feature.reference) == 314
    assert features["flat"].verdict.startswith("Useless: it is the same")
    assert features["copy"].verdict.startswith("Nothing new")
    assert features["copy"].resembles == "ColorLayout"
    assert re.match("Useless here|Unstable", features["hash"].verdict)
    assert features["hash"].resembles is None
    assert features["step"].verdict.startswith("Suspect")


def test_sensitivity_tells_what_moves_a_feature(found):
    feature = next(feature for feature in found.features if feature.name.startswith("mean"))
    assert feature.moments.constant == [3]
    assert list(feature.sensitivity) == list(CHANGES)
    assert feature.sensitivity["rotation by 90°"].shift == pytest.approx(0, abs=1e-9)
    assert feature.sensitivity["rotation by 90°"].recognised == 1
    assert feature.sensitivity["JPEG"].shift < 0.1 < 0.5 < feature.sensitivity["monochrome"].shift


def test_every_element_is_in_the_tree_the_clusters_and_the_map(found):
    elements = sum(feature.factors.elements for feature in found.features)
    assert len(found.structure.tree) + 1 == len(found.structure.owners) == elements
    assert sum(sum(cluster.values()) for cluster in found.structure.k_means) == elements
    assert sum(sum(node.elements.values()) for node in found.structure.map) == elements


def test_the_random_step_wins_only_in_file_order(found):
    assert {(each.training, each.kernel) for each in found.experiment if each.feature == "MPEG-7"} == {
        (share, kernel) for share in (0.01, 0.1) for kernel in ("linear", "polynomial", "radial")
    }
    assert mean_accuracy(found.experiment, STEP_IN_ORDER) > 0.65
    assert mean_accuracy(found.experiment, STEP_SHUFFLED) == pytest.approx(0.5, abs=0.06)
    assert any("leaks the labels" in warning for warning in found.warnings)


def test_classes_that_alternate_leak_nothing():
    outcomes = experiment({}, np.tile(["a", "b", "c"], 40))
    assert mean_accuracy(outcomes, STEP_IN_ORDER) == pytest.approx(0.5, abs=0.04)


def test_the_report_needs_no_other_file_and_keeps_names_as_text(found):
    page = audit.to_html(found)
    assert [source[:22] for source in re.findall(r'(?:src|href)="([^"]*)', page)] == ["data:image/png;base64,"] * 6
    assert "mean &lt;b&gt;$colour$" in page
    assert "<b>" not in page


def test_factors_recover_a_known_structure():
    rng = np.random.default_rng(0)
    matrix = rng.standard_normal((500, 3)).repeat(4, axis=1) + 0.2 * rng.standard_normal((500, 12))
    loadings = statistics.varimax(statistics.principal_loadings(np.column_stack([matrix, np.ones(500)])))
    assert np.sort(abs(loadings), axis=1) == pytest.approx(np.tile([0, 0, 1], (12, 1)), abs=0.08)
    factors = statistics.factors(loadings)
    assert (factors.elements, factors.count, factors.redundancy) == (12, 3, 4)
    assert (factors.explained, factors.first) == pytest.approx((0.97, 0.32), abs=0.02)


def test_moments_clusters_and_agreement_of_known_elements():
    even = np.linspace(0, 1, 1000)
    matrix = np.column_stack([even, even**1.05, 1 - even])
    moments = statistics.moments(matrix)
    assert (moments.means[0], moments.deviations[0]) == pytest.approx((0.5, 12**-0.5), abs=1e-3)
    assert moments.distributions[0] == pytest.approx([0.1] * 10, abs=2e-3)
    assert statistics.clusters(matrix).count == 2
    assert statistics.clusters(matrix).greatest_distance == pytest.approx(1 / 3, abs=0.01)
    assert statistics.agreement(matrix[::2], matrix[1::2]).distributions > 0.99
    assert statistics.agreement(matrix[:500], matrix[500:]).distributions == 0


def test_the_verb_writes_both_reports_and_overwrites_neither(cli, media, tmp_path):
    for seed in range(9):
        photo(media / f"{seed}.jpg", seed, (80, 72))
        photo(tmp_path / "others" / f"{seed}.jpg", 50 + seed, (80, 72))
    (media / "bad.jpg").write_text("no picture")
    (tmp_path / "mine.py").write_text("def brightness(picture):\n    return picture.mean()\n")
    (tmp_path / "table.csv").write_text("Title\nx;y\n" + "".join(f"{i % 3},5;{i % 4}\n" for i in range(10)))
    words = ["audit", media, "--feature", "mine.py:brightness", "--feature", "table.csv", "--compare", "others"]
    done = cli(*words, cwd=tmp_path)
    assert (done.returncode, "bad.jpg" in done.stderr) == (4, True), done.stderr
    report = json.loads((tmp_path / "audit.json").read_text(), parse_constant=pytest.fail)
    assert [feature["name"] for feature in report["features"][8:]] == ["brightness", "table"]
    assert (len(report["files"]), report["experiment"], report["compared_with"]) == (9, [], "others")
    assert report["features"][8]["verdict"] in done.stdout
    (tmp_path / "audit.html").write_text("mine")
    assert cli(*words, cwd=tmp_path).returncode == 3
    assert (tmp_path / "audit.html").read_text() == "mine"


@pytest.mark.parametrize(
    ("feature", "cause"),
    [
        (lambda picture: 1 / 0, "fails on class0/00.png: ZeroDivisionError"),
        (lambda picture: None, "not a finite number"),
        (lambda picture: np.ones(1 + picture.sum() % 2), "values for class0/00.png but"),
        (lambda picture: picture, "not 1 to 4,096"),
        (np.zeros((3, 2)), "each of 60 pictures"),
        ("outlin", "Did you mean 'outline'"),
        ("nowhere.py:f", "cannot be loaded"),
    ],
)
def test_a_faulty_feature_is_refused_with_the_cause(folder, feature, cause):
    with pytest.raises(UsageError, match=cause):
        audit.examine(folder, [feature])


def test_too_few_or_identical_pictures_are_refused(media):
    with pytest.raises(UsageError, match="at least 8"):
        audit.examine(media)
    for i in range(8):
        photo(media / f"{i}.png", 0, (40, 40))
    with pytest.raises(UsageError, match="all alike"):
        audit.examine(media)
