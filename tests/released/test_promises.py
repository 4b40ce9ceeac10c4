"""Programs that follow a released manual keep working, and get the same answers about the same library."""

import gzip
import json

import pytest
from released import record

from humlens import Library

PROMISES = json.loads(gzip.decompress((record.FOLDER / "promises-1.json.gz").read_bytes()))


def broken(promised, given, path=""):
    """Where an answer departs from its promise. An object may gain keys."""
    if isinstance(promised, dict) and isinstance(given, dict):
        return [
            fault for name in promised for fault in broken(promised[name], given.get(name, "absent"), f"{path}.{name}")
        ]
    if isinstance(promised, list) and isinstance(given, list) and len(promised) == len(given):
        return [fault for pair in zip(promised, given, strict=True) for fault in broken(*pair, f"{path}[]")]
    return [] if promised == given else [f"{path}: {promised!r} became {given!r}"]


def test_every_released_name_is_there(library):
    today = record.names(library)
    lost = {name: parts for name, parts in PROMISES["names"].items() if name not in today or {*parts} - {*today[name]}}
    assert lost == {}


@pytest.mark.parametrize("from_backup", [False, True])
def test_a_released_library_gives_the_same_answers(tmp_path, from_backup):
    folder = record.unpack("household-1.tar.xz", tmp_path / "old")
    with Library(tmp_path / "restored" if from_backup else folder) as library:
        if from_backup:
            library.restore(folder)
        answers = record.answers(library, PROMISES["secrets"])
    growing = [name for name in answers if name.endswith(("/language", "/kinds", "/properties"))]
    for name in growing:  # these list what Humlens can do, and may list more
        answers[name] = without_additions(PROMISES["answers"][name], answers[name])
    assert broken(PROMISES["answers"], answers) == []


def without_additions(promised, given):
    if isinstance(promised, dict):
        return {name: without_additions(promised[name], given[name]) for name in promised}
    given_by_name = {name_of(item): item for item in given}
    return [item for item in promised if name_of(item) in given_by_name]


def name_of(item):
    return item["name"] if isinstance(item, dict) else item
