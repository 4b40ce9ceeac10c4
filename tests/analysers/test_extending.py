"""The analyser of docs/extending.md, added to a copy of the package as that page says."""

import re
import shutil

import pytest
from harness import ROOT, Cli, names
from PIL import Image

from humlens import Library

EXAMPLE = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "extending.md").read_text("utf-8"), re.DOTALL)[1]
GREYS = {"night.png": 20, "noon.png": 130, "snow.png": 240}


class Extended:
    """A library that was scanned before the analyser was there, and a command line that has it."""

    def __init__(self, base):
        (base / "media").mkdir()
        for name, grey in GREYS.items():
            Image.new("RGB", (64, 48), (grey,) * 3).save(base / "media" / name)
        with Library(base / "library") as library:
            library.add(base / "media", quick=True, jobs=1)
            library.add_user("bob")
            library.share(base / "media" / "night.png", to="bob", content="hide", metadata="see")
            library.share(base / "media" / "snow.png", to="bob")
        shutil.copytree(ROOT / "src" / "humlens", base / "code" / "humlens", ignore=shutil.ignore_patterns("static"))
        self.file = base / "code" / "humlens" / "analysers" / "brightness.py"
        self.file.write_text(EXAMPLE)
        self.cli, self.env = Cli(base / "library"), {"PYTHONPATH": str(base / "code")}
        self.json("scan", "--quick")

    def json(self, *words):
        return self.cli.json(*words, env=self.env)


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    return Extended(tmp_path_factory.mktemp("extended"))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("brightness:..20", ["night.png"]),
        ("brightness:50", ["noon.png"]),
        ("brightness:none", []),
        ("sort:-brightness", ["snow.png", "noon.png", "night.png"]),
    ],
)
def test_the_value_is_searched_and_sorted_by(extended, query, found):
    assert names(extended.json("find", query)) == found


def test_hits_and_facets_have_the_value(extended):
    assert [hit["brightness"] for hit in extended.json("find", "sort:brightness")] == [7.8, 51, 94.1]
    facet = next(facet for facet in extended.json("browse", "facets") if facet["title"] == "Brightness")
    assert sorted(value["term"] for value in facet["values"]) == ["brightness:10", "brightness:50", "brightness:90"]


def test_the_value_needs_the_right_to_the_content(extended):
    assert names(extended.json("--as", "bob", "find", "brightness:0..")) == ["snow.png"]
    hits = extended.json("--as", "bob", "find", "sort:name")
    assert ["brightness" in hit for hit in hits] == [False, True]


def test_the_library_works_without_the_analyser_again(extended):
    assert all("brightness" not in hit for hit in extended.cli.json("find"))
    assert extended.cli("check").returncode == 0


def test_a_new_version_computes_the_value_again(tmp_path):
    extended = Extended(tmp_path)
    extended.file.write_text(EXAMPLE.replace("version=1", "version=2").replace("round(100 *", "round(1000 *"))
    extended.json("scan", "--quick")
    assert names(extended.json("find", "brightness:70..80")) == ["night.png"]
