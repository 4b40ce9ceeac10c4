"""Backing up, restoring and checking."""

import io
import os
import shutil
import tarfile
import threading

import pytest
from harness import Cli, names, photo, serving

from humlens import Library
from humlens.errors import HumlensError


@pytest.fixture
def filled(library, media, tmp_path):
    """Two photos, of which one is tagged and kept, an upload, and a server's login."""
    library.upload(photo(tmp_path / "phone.jpg", 5))
    for seed, name in enumerate(["a.jpg", "b.jpg"]):
        photo(media / name, seed)
    library.add(media, quick=True)
    library.tag(media / "a.jpg", "keepsake")
    library.keep(media / "a.jpg")
    (library.folder / "logins.json").write_text("{}")
    return library


def test_a_backup_restores_whole_without_the_originals(filled, media, tmp_path):
    before = [filled.show(hit.id) for hit in filled.find("source:media")]
    original, uploaded = (media / "a.jpg").read_bytes(), (tmp_path / "phone.jpg").read_bytes()
    assert Cli(filled.folder)("backup", tmp_path / "backup").returncode == 0
    assert not (tmp_path / "backup" / "logins.json").exists()
    filled.close()
    for folder in (media, filled.folder):
        shutil.rmtree(folder)

    restored = Cli(tmp_path / "restored")
    assert restored("restore", tmp_path / "backup").returncode == 0
    with Library(tmp_path / "restored") as library:
        assert [library.show(hit.id) for hit in library.find("source:media")] == before
        assert all(library.thumbnail(hit.id) for hit in library.find())
        assert library.content(library.find("tag:keepsake")[0].id).path.read_bytes() == original
        assert library.content(library.find("phone")[0].id).path.read_bytes() == uploaded
    assert restored("check", "--hashes").returncode == 0


def test_a_backup_made_while_others_write_is_one_moment(filled, media, tmp_path):
    stop, begun = threading.Event(), threading.Event()

    def write():
        for number in range(10**6):
            filled.tag(media / "b.jpg", f"first {number}", f"second {number}")
            begun.set()
            if stop.is_set():
                return

    writer = threading.Thread(target=write)
    writer.start()
    try:
        assert begun.wait(60)
        filled.backup(tmp_path / "backup")
    finally:
        stop.set()
        writer.join()
    with Library(tmp_path / "restored") as library:
        library.restore(tmp_path / "backup")
        tags = library.show(media / "b.jpg")["keywords"]
        assert tags == [f"{word} {number}" for number in range(max(len(tags) // 2, 1)) for word in ("first", "second")]
        assert library.check().problems == []


def test_nothing_is_written_over_unasked(filled, media, tmp_path):
    filled.backup(tmp_path / "backup")
    with Library(tmp_path / "other") as other:
        for attempt, message in [
            (lambda: filled.backup(tmp_path / "backup"), "earlier backup"),
            (lambda: filled.backup(media, replace=True), "other files"),
            (lambda: filled.backup(other.folder, replace=True), "other files"),
            (lambda: other.backup(tmp_path / "backup", replace=True), "other files"),
            (lambda: filled.backup(filled.folder / "inside"), "inside"),
            (lambda: filled.restore(tmp_path / "backup"), "in use"),
            (lambda: other.restore(media), "no finished backup"),
        ]:
            with pytest.raises(HumlensError, match=message):
                attempt()
        filled.tag(media / "b.jpg", "later")
        filled.backup(tmp_path / "backup", replace=True)
        other.restore(tmp_path / "backup")
        assert names(other.find("tag:later")) == ["b.jpg"]


def test_a_backup_over_http(filled, tmp_path):
    with serving(filled) as client:
        with tarfile.open(fileobj=io.BytesIO(client.post("/api/backup").content)) as archive:
            archive.extractall(tmp_path, filter="data")
        assert client.post("/api/check").json()["problems"] == []
    with Library(tmp_path / "restored") as library:
        library.restore(tmp_path / "humlens-backup")
        assert names(library.find("tag:keepsake")) == ["a.jpg"]


def test_check_rebuilds_what_is_derived(filled, media):
    with filled.session.db.write():
        filled.session.db.run("DELETE FROM words")
        filled.session.db.run("UPDATE documents SET folded_name = ''")
        filled.session.db.run("DELETE FROM thumbnails WHERE document = (SELECT n FROM documents WHERE name = 'b.jpg')")
    assert filled.find("keepsake") == []
    assert filled.check().problems == []
    assert names(filled.find("keepsake name:a.jpg")) == ["a.jpg"]
    filled.scan(quick=True)
    assert filled.thumbnail(media / "b.jpg")


def rot(path):
    """Change a byte as a failing disk does: the size and the time stay."""
    stat, data = path.stat(), bytearray(path.read_bytes())
    data[-100] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def test_check_verifies_hashes_on_request_and_discards_nothing(filled, media, cli):
    (copy,) = (filled.folder / "kept").iterdir()
    rot(copy)
    assert filled.check().notes == []
    assert "replaced" in filled.check(hashes=True).notes[0]
    assert copy.read_bytes() == (media / "a.jpg").read_bytes()

    rot(copy)
    (media / "a.jpg").unlink()
    rot(media / "b.jpg")
    damaged, done = copy.read_bytes(), cli("check", "--hashes")
    assert (done.returncode, "kept copy of a.jpg" in done.stdout, "b.jpg" in done.stdout) == (3, True, True)
    assert copy.read_bytes() == damaged
    assert filled.thumbnail(filled.find("tag:keepsake")[0].id)


def test_a_damaged_catalogue_is_reported_and_not_backed_up(filled, cli, tmp_path):
    page = filled.session.db.value("SELECT rootpage FROM sqlite_schema WHERE name = 'thumbnails'")
    size = filled.session.db.value("PRAGMA page_size")
    filled.close()
    with (filled.folder / "catalogue.sqlite").open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    for words in (["check"], ["backup", tmp_path / "backup"]):
        done = cli(*words)
        assert (done.returncode, "damaged" in done.stdout + done.stderr) == (3, True)
