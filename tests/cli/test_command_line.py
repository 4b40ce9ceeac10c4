"""Streams, exit statuses and formats of the command line."""

import os
import sqlite3
import subprocess
import sys

import pytest
from harness import names, photo, recording

LATIN_1 = os.fsdecode(b"caf\xe9.jpg")


@pytest.fixture
def filled(library, media):
    photo(media / "a.jpg", 1)
    photo(media / LATIN_1, 2)
    recording(media / "song.mp3", title="Two\nlines \x1b[31m", artist="Someone")
    library.add(media, quick=True)


def test_a_first_session(cli, media):
    photo(media / "a.jpg", 1)
    (media / "cut.jpg").write_bytes(b"\xff\xd8\xff")
    done = cli("add", media, "--quick")
    assert (done.returncode, done.stdout) == (4, "1 added, 0 updated, 0 unchanged, 1 failed.\n")
    assert "cut.jpg" in done.stderr
    assert cli("tag", "a.jpg", "Places/Ghent", "--context", "where", cwd=media).returncode == 0
    (hit,) = cli.json("find", "where:ghent")
    assert hit.keys() >= {"id", "path", "available", "score", "confident"}
    assert "Places/Ghent" in cli("show", hit["id"]).stdout
    assert "cut.jpg" in cli("status").stdout
    assert [source["reachable"] for source in cli.json("sources")] == [True]


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("find tag:nothing", 0),
        ("find takn:2020", 2),
        ("find --region 1,2", 2),
        ("frobnicate", 2),
        ("show nothing", 3),
        ("add /no/such/folder", 3),
        ("--as nobody status", 3),
    ],
)
def test_exit_statuses(library, cli, words, status):
    done = cli(*words.split())
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr
    assert "Traceback" not in done.stderr


def test_paths_and_playlists(cli, media, filled):
    paths = {str(media / "a.jpg"), str(media / LATIN_1)}
    assert set(cli("find", "kind:photo", "--paths").stdout.splitlines()) == paths
    assert set(cli("find", "kind:photo", "-0").stdout.split("\0")) == paths | {""}
    assert names(cli.json("find", "name:café")) == [LATIN_1]
    header, label, path = cli("find", "--m3u").stdout.splitlines()
    assert (header, path) == ("#EXTM3U", str(media / "song.mp3"))
    assert label.startswith("#EXTINF:1,Someone - Two lines")
    assert "\x1b" not in cli("find").stdout


def test_forget_asks_first_and_can_be_undone(cli, library, media, filled):
    for answer, status, left in [("", 3, 3), ("n\n", 3, 3), ("y\n", 0, 2)]:
        assert (cli("forget", media / "a.jpg", stdin=answer).returncode, len(library.find())) == (status, left)
    assert names(cli.json("forget", "--list")) == ["a.jpg"]
    cli("forget", "--undo", media / "a.jpg")
    assert len(library.find()) == 3


def test_a_token_is_all_that_is_printed_and_is_not_stored(cli, library):
    token = cli("token").stdout.removesuffix("\n")
    assert library.authenticate(token)
    assert not any(token.encode() in file.read_bytes() for file in library.folder.iterdir() if file.is_file())


@pytest.mark.parametrize("words", [["--help"], ["find", "tag:x", "taken:2020", "kind:audio"], ["scan", "--quick"]])
def test_light_commands_load_nothing_heavy(cli, filled, words):
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", *cli.command[1:], *words], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in imports.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "numba", "onnxruntime", "PIL", "fastapi"}


def test_a_library_from_a_newer_release_is_refused_untouched(cli, library):
    file = library.folder / "catalogue.sqlite"
    library.session.db.run("PRAGMA user_version = 1000")
    library.close()
    before = file.read_bytes()
    done = cli("status")
    assert (done.returncode, file.read_bytes()) == (3, before)
    assert "newer" in done.stderr


def test_another_programs_database_is_refused(cli, tmp_path):
    (tmp_path / "library").mkdir()
    sqlite3.connect(tmp_path / "library" / "catalogue.sqlite").execute("CREATE TABLE theirs (x)").connection.close()
    assert "not a Humlens catalogue" in cli("status").stderr
