"""A library is made only on purpose, and a damaged one is never taken for new."""

import sqlite3

import pytest
from harness import photo, recording

from humlens import HumlensError, Library
from humlens.index import installation


@pytest.mark.parametrize("words", [["find", "boat"], ["status"], ["scan"], ["check"], ["token"], ["serve"]])
def test_a_mistyped_library_is_an_error(cli, tmp_path, words):
    done = cli(*words)
    assert (done.returncode, "There is no library" in done.stderr) == (3, True)
    assert not (tmp_path / "library").exists()


@pytest.mark.parametrize("size", [0, 1, 600, None])
def test_a_catalogue_that_is_cut_or_gone_is_left_as_it_is(tmp_path, size):
    Library(tmp_path).close()
    catalogue, log = tmp_path / "catalogue.sqlite", tmp_path / "catalogue.sqlite-wal"
    if size is None:
        catalogue.unlink()
    else:
        catalogue.write_bytes(catalogue.read_bytes()[:size])
    if size != 600:
        log.write_bytes(b"the last changes")
    with pytest.raises(HumlensError, match=r"damaged|malformed"):
        Library(tmp_path)
    assert size == 600 or log.read_bytes() == b"the last changes"
    assert size is None or catalogue.stat().st_size == size


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(HumlensError, match=r"SQLite 3\.35 or newer"):
        Library(tmp_path)


@pytest.mark.parametrize(
    "use",
    [
        lambda library: library.relate("Ann", "isMother", "Bob"),
        lambda library: library.add_concept("labradoodle", "dog"),
        lambda library: library.save_search("Pets", "tag:animal"),
        lambda library: library.set_password("a long enough phrase"),
        lambda library: library.token(),
    ],
)
def test_restore_refuses_a_library_that_holds_anything(library, tmp_path, use):
    library.backup(tmp_path / "backup")
    with Library(tmp_path / "other") as other:
        use(other)
        with pytest.raises(HumlensError, match="in use"):
            other.restore(tmp_path / "backup")


def test_failed_files_are_tried_again_after_an_upgrade(library, media, monkeypatch):
    song, picture = recording(media / "a.mp3"), photo(media / "a.jpg", 1)
    broken = media.parent / "broken"
    broken.mkdir()
    (broken / "sitecustomize.py").write_text(
        "import av, humlens.vision.likeness as likeness\n"
        "def fail(*arguments, **options): raise TypeError('an unexpected keyword')\n"
        "av.open = likeness.fingerprint = fail\n"
    )
    with monkeypatch.context() as patch:
        patch.syspath_prepend(broken)
        assert len(library.add(media, quick=True, jobs=1).failures) == 2
    library.scan(quick=True, jobs=1)
    assert {failure.path for failure in library.status().failures} == {str(song), str(picture)}
    monkeypatch.setattr(installation, "fingerprint", lambda: "the next release")
    library.scan(quick=True, jobs=1)
    assert (library.status().failures, len(library.find())) == ([], 2)
