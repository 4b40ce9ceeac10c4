"""A library of each released format opens whole. These tests must pass in every later release."""

import re
import tarfile

import pytest
from harness import names
from released.make_fixture import FOLDER, PASSWORD, TUNE

from humlens import Library
from humlens.analysers import all_analysers
from humlens.analysers.scene import settings
from humlens.catalogue.format import FORMAT_VERSION
from humlens.music.notes import note_name
from humlens.vision.scenes import SceneModel

PHOTOS = {"sunset.jpg", "shapes é.jpg"}
FOUND = {
    "": {*PHOTOS, "song.mp3", "tune.mid", "notes.txt"},
    "tag:animal": {"shapes é.jpg"},
    "who:ann": {"shapes é.jpg"},
    "tag:kept ^tag:old rating:4": {"sunset.jpg"},
    "where:ghent": {"sunset.jpg"},
    "in:pets in:favourites": {"shapes é.jpg"},
    "folder:trips": {"shapes é.jpg"},
    'key:"F# minor" artist:nobody': {"song.mp3"},
}
DERIVED = ("words", "texts", "term_levels", "located", "suggestions", "scene_shares", "scene_relations", "access")


def unpacked(folder, version):
    with tarfile.open(FOLDER / f"format-{version}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return Library(folder)


@pytest.fixture
def latest(tmp_path):
    with unpacked(tmp_path / "latest", FORMAT_VERSION) as library:
        yield library


def tables(library):
    return library.db.column(
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'virtual')"
    )


def assert_features(library, sunset, shapes):
    """Those of an analyser that has since changed wait for a scan, which the fixture has no files for."""

    def ranks(space):
        return [hit.id for hit in library.find(like=sunset, by=space)] == [sunset, shapes]

    typed = " ".join(note_name(int(note)) for note in TUNE[4:16, 2])
    usable = {
        "embedding": lambda: ranks("meaning"),
        "texture": lambda: ranks("texture"),
        "mpeg7": lambda: ranks("mpeg7") and names(library.find("concept:evenings")) == ["sunset.jpg"],
        "concepts": lambda: library.suggestions(sunset),
        "scene": lambda: library.scene(sunset)["regions"] and library.find("scene:sky name:sunset"),
        "melody": lambda: names(library.find(hum=typed))[0] == "song.mp3",
        "key": lambda: library.keys(library.find("name:song")[0].id).detected,
        "words": lambda: names(library.find("kind:text harbour")) == ["notes.txt"],
    }
    stored = dict(library.db.all("SELECT analyser, max(version) FROM features WHERE data NOT NULL GROUP BY 1"))
    today = {analyser.name: analyser.version for analyser in all_analysers()}
    assert [name for name, works in usable.items() if stored[name] == today[name] and not works()] == []


def assert_whole(library):
    assert {query: set(names(library.find(query))) for query in FOUND} == FOUND
    sunset, shapes = (hit.id for hit in library.find("in:favourites"))
    assert library.content(sunset).path.read_bytes().startswith(b"\xff\xd8")
    assert library.thumbnail(shapes).startswith(b"\xff\xd8")
    assert library.show(sunset, original=True)["original"]["Xmp.xmp.Rating"] == ["4"]
    assert [tag["region"] for tag in library.show(sunset)["tags"] if tag["name"] == "sun"] == [[38, 32, 20, 12]]
    assert [step.action for step in library.history(shapes)][:2] == ["remove", "add"]
    assert_features(library, sunset, shapes)
    assert len(library.rules()) == len(library.forgotten()) == 1
    assert "labradoodle" in library.export().text
    assert any(said.property == "isChild" for said in library.statements("Bob", inferred=True))
    assert "script" in [token.name for token in library.tokens()]

    ann = library.sign_in("ann", PASSWORD)
    assert set(names(ann.find())) == {*PHOTOS, "song.mp3", "phone.jpg"}
    assert ann.show(shapes)["access"]["metadata"] == "add"
    assert ann.show(ann.find("name:song")[0].id)["access"]["content"] == "hide"
    assert ann.content(ann.find("name:phone")[0].id).path.is_relative_to(library.folder.resolve())


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_library_of_each_format_opens_whole(tmp_path, version):
    with unpacked(tmp_path / "old", version) as library:
        assert library.check(hashes=True, rebuild=False).problems == []
        assert_whole(library)
        assert "sun" in SceneModel.load(settings(library.db, library.sign_in("ann", PASSWORD).user.id)[0]).classes
        library.tag(library.find("name:notes")[0].id, "today")
        assert names(library.find("tag:today")) == ["notes.txt"]


def test_the_fixture_uses_every_table(latest):
    empty = [name for name in tables(latest) if not latest.db.value(f"SELECT 1 FROM {name}")]
    assert empty == ["unsettled"]  # a change's own list of work, which it empties before it commits


def test_the_schema_changes_only_with_the_format(latest, library):
    """If this fails, raise `FORMAT_VERSION`, write the migration, and add a fixture for the new format."""

    def schema(one):
        rows = one.db.all("SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL")
        return {name: re.sub("--.*", "", sql).split() for name, sql in rows}

    assert schema(library) == schema(latest)


def test_check_rebuilds_all_that_is_derived_and_changes_nothing_else(latest):
    def contents():
        counters = {"library", "revisions", "statement_stamps", "sqlite_sequence", "sqlite_schema"}
        return {
            name: sorted(map(tuple, latest.db.all(f"SELECT * FROM {name}")), key=repr)
            for name in {*tables(latest)} - counters
        }

    assert latest.check().problems == []  # which brings the order of undated photos into this time zone
    before = contents()
    with latest.db.write():
        for table in DERIVED:
            latest.db.run(f"DELETE FROM {table}")
        for damage in (
            "terms SET key = ''",
            "audiences SET seats = 0",
            "locations SET folder_key = '', stem = x''",
            "descriptions SET merged = '{}'",
            "documents SET audience = 0, wheel = NULL, name_key = '', rating = NULL, available = 0",
            "documents SET seats = -1",
        ):
            latest.db.run(f"UPDATE {damage}")
    assert latest.check().problems == []
    assert contents() == before
    assert_whole(latest)


def test_check_names_a_feature_that_cannot_be_read_and_keeps_it(latest):
    with latest.db.write():
        latest.db.run("UPDATE features SET data = x'ff00' WHERE analyser = 'words'")
    assert any("notes.txt" in problem for problem in latest.check().problems)
    assert names(latest.find("kind:text harbour")) == ["notes.txt"]
