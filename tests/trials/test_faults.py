"""Kills, a full disk, a read-only library, two writers and changing files. `faults` makes and judges each trial."""

import json
from collections import Counter

import pytest
from harness import bag, photo, xmp
from trials.programs import run

from humlens.index.workers import Workers

OPERATIONS = {"add", "tag", "import", "move", "xmp write", "creation", "migration"}


def endings(fault, trials):
    """For each way in which trials ended, how many of each operation did."""
    found = {}
    for key, count in json.loads(run("faults", fault, trials)).items():
        operation, ending = key.split(": ")
        found.setdefault(ending, Counter())[operation] = count
    return found


def test_a_kill_in_each_operation():
    assert set(endings("kill", 14)["killed"]) == OPERATIONS


@pytest.mark.slow
def test_two_hundred_kills():
    killed = endings("kill", 204)["killed"]
    assert set(killed) == OPERATIONS
    assert killed.total() >= 200


@pytest.mark.slow
def test_a_full_disk():
    assert set(endings("full_disk", 35)["refused"]) == OPERATIONS


def test_a_read_only_library():
    assert endings("read_only", 7) == {"refused": Counter(OPERATIONS)}


@pytest.mark.slow
def test_two_writers():
    found = endings("two_writers", 17)
    del found["done+done"]
    # Only a scan may meet trouble: it names a file that is moved from under it.
    assert {pair for pairs in found.values() for pair in pairs} <= {"add+move"}


def test_a_file_that_changes_while_it_is_read():
    assert set(endings("changing_file", 18)["refused"]) == {"add", "move", "xmp write"}


def test_a_scan_that_read_a_sidecar_before_it_was_written_removes_nothing(library, media, monkeypatch):
    path, sidecar = photo(media / "a.jpg", 1), media / "a.jpg.xmp"
    library.add(media, quick=True)
    library.annotate(path, "title", "Ours")
    sidecar.write_bytes(xmp(bag("dc:subject", "theirs")))
    perform = Workers.run

    def overtaken(self, jobs):
        batches = list(perform(self, jobs))
        library.write_xmp()
        return batches

    with monkeypatch.context() as patch:
        patch.setattr(Workers, "run", overtaken)
        library.scan(quick=True)
    library.scan(quick=True)
    said = {(one["value"], one["origin"]) for one in library.annotations(path)}
    assert said == {("Ours", "user"), ("theirs", "file")}
    assert [step.action for step in library.history(path)] == ["add"]
