"""Building the tables of places: ahead of need, once, and whatever the cache folder is like."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from harness import photo
from travels import ROME, taken_at

from humlens.catalogue.geography import building, gazetteer
from humlens.progress import unwatched
from humlens.services.indexer import Indexer

TOWNS = 5000
COUNT = "SELECT count(name) FROM towns"


@pytest.fixture
def file(tmp_path, monkeypatch):
    """Where the tables will lie on a machine that has never had them."""
    monkeypatch.setenv("HUMLENS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(gazetteer, "_connection", None)
    yield tmp_path / "cache" / gazetteer.FILE_NAME
    if gazetteer._connection:
        gazetteer._connection.close()


@pytest.fixture
def builds(file, monkeypatch):
    """Small tables stand in for the real ones. The list grows with each build."""
    made = []

    def small():
        made.append(connection := sqlite3.connect(":memory:", check_same_thread=False))
        with connection:
            connection.execute("CREATE TABLE towns (id INTEGER PRIMARY KEY, name)")
            connection.executemany("INSERT INTO towns VALUES (NULL, ?)", [("Ghent",)] * TOWNS)
        return connection

    monkeypatch.setattr(building, "build", small)
    return made


def test_a_question_that_must_wait_says_so_in_the_log_and_to_the_page(library, builds, monkeypatch, caplog):
    indexer, small, stages = Indexer(library.session), building.build, []

    def watched():
        stages.append((caplog.text, indexer.activity(library.session.user).stage))
        return small()

    monkeypatch.setattr(building, "build", watched)
    assert gazetteer.ask(COUNT) == gazetteer.ask(COUNT) == [(TOWNS,)]
    ((logged, stage),) = stages
    assert stage == "Preparing the names of places" and stage in logged
    assert indexer.activity(library.session.user).stage is None


@pytest.mark.parametrize(("position", "quick", "count"), [(None, True, 0), (None, False, 1), (ROME, True, 1)])
def test_a_scan_builds_them_for_positions_or_in_its_deep_pass(
    position, quick, count, library, media, file, gazetteer_file, monkeypatch, caplog
):
    stages = []

    def real():
        assert stages[-1] == gazetteer.STAGE and not library.session.db.connection.in_transaction
        return gazetteer._opened(gazetteer_file)

    monkeypatch.setattr(building, "build", real)
    monkeypatch.setenv("HUMLENS_MODEL", str(media / "no model"))
    taken_at(media / "a.jpg", position) if position else photo(media / "a.jpg", 1)
    for _ in range(2):
        library.add(media, quick=quick, jobs=1, watcher=lambda now: stages.append(now.stage))
    assert stages.count(gazetteer.STAGE) == file.exists() == count
    assert not caplog.text


def test_two_that_need_them_at_once_build_them_once(file, builds):
    both_found_none = threading.Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(gazetteer.prepare, [lambda now: both_found_none.wait(60)] * 2))
    assert (gazetteer.ask(COUNT), len(builds)) == ([(TOWNS,)], 1)


def test_what_a_killed_build_has_left_is_replaced(file, builds):
    file.parent.mkdir()
    file.with_name(f"{file.name}.partial").write_bytes(b"half a table")
    file.with_name(f"{file.name}.lock").touch()
    assert gazetteer.ask(COUNT) == [(TOWNS,)]
    assert [path for path in file.parent.iterdir() if path.stat().st_size] == [file]


@pytest.mark.parametrize("is_cut", [True, False])
def test_damaged_tables_are_built_again(file, builds, is_cut):
    gazetteer.prepare(unwatched)
    whole = file.read_bytes()
    file.write_bytes(whole[:20480] + (b"" if is_cut else bytes(4096) + whole[24576:]))
    assert gazetteer.ask(COUNT) == [(TOWNS,)]
    with closing(sqlite3.connect(file)) as stored:
        assert stored.execute(COUNT).fetchall() == [(TOWNS,)]


def test_without_a_cache_folder_they_stay_in_memory(file, builds, caplog):
    file.parent.write_text("No folder can be made here.")
    gazetteer.prepare(unwatched)
    assert not builds
    assert gazetteer.ask(COUNT) == gazetteer.ask(COUNT) == [(TOWNS,)]
    assert len(builds) == 1 and "Set HUMLENS_CACHE" in caplog.text
