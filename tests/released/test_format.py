"""A library of each released format opens whole. These tests must pass in every later release."""

import re
import sqlite3
from contextlib import closing

import pytest
from harness import names
from released.archives import RELEASED, contents, tables, unpack
from released.make_fixture import PASSWORD, TUNE

from humlens import Library
from humlens.analysers import all_analysers
from humlens.catalogue.scenes import settings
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
DERIVED = [
    "words",
    "texts",
    "term_levels",
    "located",
    "scalars",
    "suggestions",
    "scene_shares",
    "scene_relations",
    "access",
]


@pytest.fixture
def latest(tmp_path):
    with Library(unpack(RELEASED[-1], tmp_path / "latest")) as library:
        yield library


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
    stored = dict(library.session.db.all("SELECT analyser, max(version) FROM features WHERE data NOT NULL GROUP BY 1"))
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


@pytest.mark.parametrize("version", RELEASED)
def test_a_library_of_each_format_opens_whole(tmp_path, version):
    with Library(unpack(version, tmp_path / "old")) as library:
        assert library.check(hashes=True, rebuild=False).problems == []
        assert_whole(library)
        assert (
            "sun" in SceneModel.load(settings(library.session.db, library.sign_in("ann", PASSWORD).user.id)[0]).classes
        )
        library.tag(library.find("name:notes")[0].id, "today")
        assert names(library.find("tag:today")) == ["notes.txt"]


def test_the_fixture_uses_every_table(latest):
    empty = [name for name in tables(latest) if not latest.session.db.value(f"SELECT 1 FROM {name}")]
    newer = {"playlists", "former_locations", "contributions", "trash", "trashed_files", "series", "chosen_series"}
    newer |= {"segment_pictures", "written", "written_unclearly", "imported_albums"}
    newer |= {"faces", "face_verdicts", "face_settings"}
    assert set(empty) <= newer  # which format 1 did not have


def test_a_migrated_catalogue_has_the_schema_of_a_new_one(latest, library):
    """If this fails, the schema has changed without its migration."""

    def schema(one):
        db = one.session.db
        shapes = {
            name: [
                sorted(tuple(row)[1:] for row in db.all("SELECT * FROM pragma_table_xinfo(?)", name)),
                sorted((tuple(row)[2:] for row in db.all("SELECT * FROM pragma_foreign_key_list(?)", name)), key=repr),
                db.value("SELECT wr FROM pragma_table_list(?)", name),
            ]
            for name in tables(one)
        }
        others = db.all("SELECT name, coalesce(sql, '') FROM sqlite_schema WHERE type != 'table'")
        return shapes | {name: re.sub('--.*|"', "", sql).split() for name, sql in others}

    assert schema(library) == schema(latest)


def test_check_rebuilds_all_that_is_derived_and_changes_nothing_else(latest):
    assert latest.check().problems == []  # which brings the order of undated photos into this time zone
    before = contents(latest)
    with latest.session.db.write():
        for table in DERIVED:
            latest.session.db.run(f"DELETE FROM {table}")
        for damage in (
            "terms SET folded = ''",
            "audiences SET permission_bits = 0",
            "locations SET folded_folder = '', stem = x''",
            "descriptions SET merged = '{}'",
            "documents SET audience = 0, folded_name = '', rating = NULL, available = 0",
            "documents SET permission_bits = -1",
        ):
            latest.session.db.run(f"UPDATE {damage}")
    assert latest.check().problems == []
    assert contents(latest) == before
    assert_whole(latest)


def test_check_names_a_feature_that_cannot_be_read_and_keeps_it(latest):
    with latest.session.db.write():
        latest.session.db.run("UPDATE features SET data = x'ff00' WHERE analyser = 'words'")
    assert any("notes.txt" in problem for problem in latest.check().problems)
    assert names(latest.find("kind:text harbour")) == ["notes.txt"]


def test_an_event_that_was_typed_with_a_person_is_listed_after_the_upgrade(tmp_path):
    folder = unpack(1, tmp_path / "old")
    with closing(sqlite3.connect(folder / "catalogue.sqlite")) as old, old:
        old.execute("""UPDATE annotations SET details = '{"event": "Fair 1/5"}' WHERE kind = 'person'""")
    with Library(folder) as library:
        assert names(library.find('event:"Fair 1/5"')) == ["shapes é.jpg"]
        assert library.check(rebuild=False).problems == []
