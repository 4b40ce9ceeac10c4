"""The generated references are current, and leave nothing out."""

import re
import runpy

import pytest
from harness import ROOT

from humlens.cli.verbs import find
from humlens.library.search import Search
from humlens.search.fields import all_fields

GENERATOR = runpy.run_path(str(ROOT / "docs" / "generate.py"))


def test_the_references_are_current():
    stale = [name for name, text in GENERATOR["pages"]().items() if (ROOT / "docs" / name).read_text("utf-8") != text]
    assert not stale, "run: python docs/generate.py"


@pytest.mark.parametrize(
    ("thing", "text", "named"),
    [
        (find.command, "help", "humlens find"),
        (find.command.params[1], "help", "humlens find --like"),
        (all_fields()["tag"], "help", "tag:"),
        (Search.find, "__doc__", "Search.find"),
    ],
)
def test_whatever_lacks_help_is_named(thing, text, named, monkeypatch):
    if text == "help":
        monkeypatch.setitem(vars(thing), text, "")
    else:
        monkeypatch.setattr(thing, text, None)
    with pytest.raises(GENERATOR["UndocumentedError"], match=named):
        GENERATOR["pages"]()


def test_a_parameter_or_result_without_help_is_named(monkeypatch):
    whole = Search.find.__doc__
    monkeypatch.setattr(Search.find, "__doc__", whole.replace("limit: ", "limits: "))
    with pytest.raises(GENERATOR["UndocumentedError"], match=r"Search\.find.* limit"):
        GENERATOR["pages"]()
    monkeypatch.setattr(Search.find, "__doc__", whole.partition("Returns:")[0])
    with pytest.raises(GENERATOR["UndocumentedError"], match="does not say what it returns"):
        GENERATOR["pages"]()


def test_every_environment_variable_is_listed():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    read = set(re.findall(r'(?:environ\.get\(|environ\[|envvar=|variable=)"(\w+)"', source))
    assert "HUMLENS_LIBRARY" in read
    assert read <= GENERATOR["VARIABLES"].keys()
