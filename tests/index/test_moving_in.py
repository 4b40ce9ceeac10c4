"""Shots of several files, albums of music, and what other programs export."""

import json
import shutil

import pytest
from harness import dng, names, photo, recording, tone, video
from PIL import Image

from humlens.devices.device import Listed
from humlens.index.exported import Records
from humlens.media.metadata import Metadata
from humlens.media.shots import File, are_one_shot

NOON = 1084708800  # on 16 May 2004, in UTC


def scan(library, media):
    return library.add(media, quick=True, jobs=1)


def file(name, captured=None, offset=None, **rest):
    return File(name, Metadata(captured=captured, utc_offset=offset, **rest))


@pytest.mark.parametrize(
    ("one", "other", "right"),
    [
        (file("a.jpg", "2023-12-31T20:30:00", "-08:00"), file("a.mov", "2024-01-01T04:30:01", "+00:00"), True),
        (file("a.jpg", "2023-12-31T20:30:00"), file("a.mov", "2024-01-01T04:29:59", "+00:00"), True),
        (file("a.jpg", "2023-12-31T20:30:00", "+01:00"), file("a.mov", "2023-12-31T20:30:00", "+00:00"), True),
        (file("a.jpg", "2022-08-03T09:15:00"), file("a.mov", "2022-08-04T09:15:00", "+00:00"), False),
        (file("a.jpg", "2022-08-03T09:15:00"), file("a.mov", "2022-08-03T09:22:00", "+00:00"), False),
        (file("a.jpg", "2022-08-03T09:15:00"), file("a.nef", "2022-08-03T10:15:00"), False),
        (file("a.jpg", make="Nikon", model="D90"), file("a.nef", make="NIKON CORP", model="NIKON D90"), True),
        (file("a.jpg", make="Nikon", model="D90"), file("a.nef", make="Nikon", model="D750"), False),
        (file("a.png"), file("a.mov"), False),
        (file("a.png"), file("a.dng"), False),
    ],
)
def test_one_shot(one, other, right):
    assert are_one_shot(one, other) == are_one_shot(other, one) == right


def test_a_pixels_pair_is_one_hit_and_an_earlier_false_pair_parts(library, media):
    cover = photo(media / "PXL_20240518_101500123.RAW-01.MP.COVER.jpg", 1)
    dng(media / "PXL_20240518_101500123.RAW-02.ORIGINAL.dng")
    photo(media / "b.png", 2)
    video(media / "b.mov", 3, 1)
    scan(library, media)
    db = library.session.db
    with db.write():
        db.run(
            "UPDATE documents SET stack_parent = (SELECT n FROM documents WHERE name = 'b.png') WHERE name = 'b.mov'"
        )
        db.run("UPDATE documents SET reader_version = 1")
    scan(library, media)
    assert set(names(library.find())) == {cover.name, "b.png", "b.mov"}


def test_albums_of_music(library, media):
    import mutagen

    def song(path, **tags):
        (media / path).parent.mkdir(parents=True, exist_ok=True)
        tagged = mutagen.File(recording(media / path, tone(200 + len(list(media.rglob("*.flac"))), 0.2)))
        tagged.update({"title": path, "artist": "The Band", "artistsort": "Band, The"} | tags)
        tagged.save()

    discs = {"Set/CD1/w.flac": "1", "Set/CD1/n.flac": "2", "Set/Disc 2/d.flac": "1"}
    sides = {"LP/t.flac": "A1", "LP/m.flac": "A2", "LP/f.flac": "B1"}
    for path, track in (discs | sides).items():
        song(path, album=path.split("/")[0], tracknumber=track)
    for year in ("1994", "2001"):
        song(f"{year}/1.flac", album="Twin", tracknumber="1", date=year, artist=["Mara", "Otto"], artistsort=[])
    photo(media / "Set" / "cover.jpg", 1)
    scan(library, media)
    albums = library.albums()
    assert [(album.title, album.year, bool(album.cover)) for album in albums] == [
        ("LP", None, False),
        ("Set", None, True),
        ("Twin", 1994, False),
        ("Twin", 2001, False),
    ]
    assert [[hit.details["title"] for hit in library.album(album.id)[1]] for album in albums[:2]] == [
        [*sides],
        [*discs],
    ]
    assert [artist.name for artist in library.artists()] == ["The Band", "Mara", "Otto"]
    assert not library.find("kind:photo")


LONG = "A very long name that goes on and on and on and on"


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.JPG", "a.json"),
        *(("a.jpg", f"a.jpg{'.supplemental-metadata'[:length]}.json") for length in (1, 2, 7, 14, 22)),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a(2).jpg", "a.jpg.supplemental-me(2).json"),
        (f"{LONG[:47]}.jpg", f"{LONG[:46]}.json"),
        (f"{LONG[:47]}(1).jpg", f"{LONG[:46]}(1).json"),
        ("e\u0301.jpg", "é.jpg.json"),
    ],
)
def test_the_names_of_takeouts_files(name, record):
    files = [Listed(each) for each in (record, "b.jpg.json", "a.jpg(9).json", "a.png.json")]
    assert Records("", files).own(name).name == record


def takeout(path, seed, encoding="utf-8", **record):
    record = {"title": path.name, "photoTakenTime": {"timestamp": str(NOON + seed)}} | record
    photo(path, seed)
    path.with_name(f"{path.name}.supplemental-metadata.json").write_text(
        json.dumps(record, ensure_ascii=False), encoding
    )
    return path


def test_a_takeout(library, media):
    root = media / "Takeout" / "Google Photos"
    year, album = root / "Photos from 2004", root / "Trip_ Berlin"
    said = {"description": "Zoë's bicycle", "geoData": {"latitude": 52.5, "longitude": 13.25}, "favorited": True}
    first = takeout(year / "b.jpg", 0, "utf-8-sig", people=[{"name": "Zoë"}], **said)
    takeout(year / "a.jpg", 1, "utf-16", geoData={"latitude": 0.0, "longitude": 0.0})
    shutil.copytree(year, album)
    (album / "metadata.json").write_text('{"title": "Trip: Berlin"}')
    (year / "metadata.json").write_text('{"title": "Photos from 2004"}')
    takeout(year / "gone.jpg", 2, trashed=True)
    takeout(root / "Locked Folder" / "secret.jpg", 3)
    (year / "notes.pdf").touch()
    report = scan(library, media)
    assert (names(library.find()), report.skipped, len(report.notes)) == (["b.jpg", "a.jpg"], {".pdf": 1}, 2)
    assert names(library.find("in:favourites who:zoë")) == ["b.jpg"]
    assert names(library.find('in:"Trip: Berlin"')) == ["a.jpg", "b.jpg"]
    assert [each.name for each in library.collections()] == ["favourites", "Trip: Berlin"]

    def facts(path):
        return [library.show(path)[field] for field in ("captured", "utc_offset", "caption", "gps")]

    assert facts(first) == ["2004-05-16T14:00:00", "+02:00", "Zoë's bicycle", [52.5, 13.25]]
    assert facts(year / "a.jpg") == ["2004-05-16T12:00:01", "+00:00", None, None]
    library.uncollect("favourites", first)
    library.tag(first, "ours")
    library.write_xmp()
    scan(library, media)
    for record in list(root.rglob("b.*.json")):
        record.unlink()
    scan(library, media)
    assert (facts(first)[2], library.find("in:favourites")) == ("Zoë's bicycle", [])


def test_a_takeout_keeps_the_cameras_time_unless_it_was_changed_and_names_a_broken_file(library, media):
    for seed, taken in enumerate(["2004:05:16 05:00:00", "1999:01:01 00:00:00"]):
        exif = Image.Exif()
        exif[0x8769] = {0x9003: taken}
        photo(takeout(media / f"{seed}.jpg", seed), seed, exif=exif)
    photo(media / "1-edited.jpg", 2)
    photo(media / "3.jpg", 3)
    (media / "3.jpg.json").write_text("{")
    assert ["3.jpg.json" in note for note in scan(library, media).notes] == [True]
    captured = [library.show(media / name)["captured"] for name in ("0.jpg", "1.jpg", "1-edited.jpg", "3.jpg")]
    assert captured == ["2004-05-16T05:00:00", "2004-05-16T12:00:01", "2004-05-16T12:00:01", None]


def test_an_imported_album_never_joins_a_shared_one(people, photos, media):
    ann, bob, _ = people
    ann.collect("Trip", photos[0])
    ann.share(collection="Trip", to="bob")
    takeout(media / "Trip" / "new.jpg", 7)
    (media / "Trip" / "metadata.json").write_text('{"albumData": {"title": "Trip"}}')
    scan(ann, media)
    assert (names(bob.find()), names(ann.find('in:"Trip (2)"'))) == (["a.jpg"], ["new.jpg"])
    (media / "Trip" / "new.jpg.supplemental-metadata.json").rename(media / "Trip" / "other.jpg.json")
    scan(ann, media)
    assert ann.show(media / "Trip" / "new.jpg")["captured_from"] == "Google Takeout"


@pytest.mark.parametrize("groups", [True, False])
def test_osxphotos_and_a_photos_library(library, media, groups):
    tags = {
        "SourceFile": "a.jpg",
        "XMP:Title": "Harbour",
        "XMP:Subject": ["boats", "Ann"],
        "XMP:PersonInImage": ["Ann"],
        "EXIF:DateTimeOriginal": "2019:04:15 14:40:24",
        "EXIF:OffsetTimeOriginal": "-04:00",
        "EXIF:GPSLatitude": 41.5,
        "EXIF:GPSLongitude": -70.25,
        "EXIF:GPSLongitudeRef": "W",
    }
    (media / "a.jpg.json").write_text(json.dumps([{k if groups else k.split(":")[-1]: v for k, v in tags.items()}]))
    for seed, name in enumerate(["originals/0/b.jpg", "resources/derivatives/0/b_1_105_c.jpeg"]):
        photo(media / "Photos Library.photoslibrary" / name, seed)
    path = photo(media / "a.jpg", 5)
    scan(library, media)
    assert names(library.find()) == ["a.jpg", "b.jpg"]
    right = {"title": "Harbour", "keywords": ["boats", "Ann"], "gps": [41.5, -70.25], "utc_offset": "-04:00"}
    assert {name: library.show(path)[name] for name in right} == right


@pytest.fixture
def songs(media):
    paths = ["Band/Été/01 It’s.flac", "Band/Été/02 b.flac", "Other/LP/01.flac"]
    return [recording(media / path, tone(300 + number, 0.2)) for number, path in enumerate(paths)]


def test_playlists_however_they_are_saved(library, media, songs):
    ordered = [songs[2], songs[0], songs[1]]
    below = [path.relative_to(media).as_posix() for path in ordered]
    forms = {
        "relative": ("\n".join(f"../{path}" for path in below), "utf-8"),
        "absolute": ("\r".join(f" {path} " for path in ordered), "utf-8-sig"),
        "windows": ("\r\n\r\n".join("D:\\Music\\" + path.replace("/", "\\").upper() for path in below), "cp1252"),
        "urls": ("#EXTM3U\n" + "\n#EXTINF:1,x\n".join(path.as_uri() for path in ordered), "ascii"),
    }
    (media / "lists").mkdir()
    for name, (text, encoding) in forms.items():
        (media / "lists" / f"{name}.m3u").write_bytes(text.encode(encoding))
    assert scan(library, media).notes == []
    for name in forms:
        assert names(library.find(f"in:{name}")) == [path.name for path in ordered], name


def test_a_playlist_follows_its_file_and_keeps_what_a_user_did(library, media, songs):
    listed = media / "Mix.m3u8"
    listed.write_text(f"{songs[1]}\n{songs[0]}\nLater/LP2/01.flac\n")
    (note,) = scan(library, media).notes
    assert "Later/LP2/01.flac" in note and scan(library, media).notes == []
    library.uncollect("Mix", songs[1])
    library.collect("Mix", songs[2])
    later = recording(media / "Later" / "LP2" / "01.flac", tone(900, 0.2))
    scan(library, media)
    assert [hit.path for hit in library.find("in:mix")] == [str(path) for path in (songs[0], later, songs[2])]
    listed.rename(media / "Renamed.m3u8")
    scan(library, media)
    assert [each.name for each in library.collections()] == ["Mix"]
