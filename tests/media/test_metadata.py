"""Dates, places, text and sidecars, as cameras and other programs write them."""

import json
import os
import shutil

import numpy as np
import pytest
from harness import CODECS, bag, names, photo, picture, recording, tone, video, xmp
from PIL import Image

from humlens.media import readers
from humlens.media.dates import parse_moment
from humlens.media.pictures import to_jpeg
from humlens.media.sound import read_blocks


def exif(taken=None, zone=None, edited=None, edited_zone=None, gps=None):
    tags = Image.Exif()
    inner = {0x9003: taken, 0x9011: zone, 0x9010: edited_zone}
    tags[0x8769] = {tag: value for tag, value in inner.items() if value}
    tags.update({tag: value for tag, value in {0x0132: edited, 0x8825: gps}.items() if value})
    return tags


def read(media, **options):
    return readers.read(photo(media / "a.jpg", 1, **options)).metadata


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024:01:28 18:58:08", ("2024-01-28T18:58:08", None)),
        ("2019-07-24T11:25:40.25+0300", ("2019-07-24T11:25:40", "+03:00")),
        ("2019-07-24T11:25Z", ("2019-07-24T11:25:00", "+00:00")),
        ("1920:06:01 00:00:00", ("1920-06-01T00:00:00", None)),
        ("1920", ("1920", None)),
        ("1975:07:00 00:00:00", ("1975-07", None)),
        ("0000:00:00 00:00:00", None),
        ("4501:01:01 00:00:00", None),
        ("2023:02:30 10:00:00", None),
        ("    :  :     :  :  ", None),
    ],
)
def test_moments(text, moment):
    assert parse_moment(text) == moment


def test_a_time_takes_no_zone_and_no_date_from_a_later_edit(media):
    later = {"edited": "2024:05:05 10:00:00", "edited_zone": "+09:00"}
    metadata = read(media, exif=exif("2011:03:12 15:36:11", **later))
    assert (metadata.captured, metadata.utc_offset) == ("2011-03-12T15:36:11", None)
    assert read(media, exif=exif("0000:00:00 00:00:00", **later)).captured is None
    assert read(media, exif=exif("2011:03:12 15:36:11", "-05:00", **later)).utc_offset == "-05:00"


def test_places(media):
    def place(north, east):
        return read(media, exif=exif(gps={1: "S", 2: north, 3: "W", 4: east})).gps

    assert place((33, 30, 0), (70, 45, 0)) == [-33.5, -70.75]
    assert place((0, 0, 0), (0, 0, 0)) is None
    assert place((200, 0, 0), (1, 0, 0)) is None
    assert read(media, xmp=xmp(attributes='exif:GPSLatitude="51,3.0N" exif:GPSLongitude="3,45.0W"')).gps == [
        51.05,
        -3.75,
    ]


def test_hierarchical_keywords_do_not_hide_flat_ones(library, media):
    photo(
        media / "a.jpg", 1, xmp=xmp(bag("dc:subject", "flat", "AC/DC") + bag("lr:hierarchicalSubject", "Places|Ghent"))
    )
    library.add(media, quick=True)
    shown = library.show(media / "a.jpg", original=True)
    assert shown["keywords"] == ["flat", "AC/DC", "Places/Ghent"]
    assert shown["original"]["Xmp.lr.hierarchicalSubject"] == ["Places|Ghent"]
    assert all(library.find(query) for query in ("tag:flat", "tag:ac/dc", "tag:places", "tag:ghent"))


def test_both_names_of_a_sidecar_and_the_ambiguous_one(library, media):
    for seed, name in enumerate(["short.jpg", "long.JPG", "both.jpg", "both.png", "marked.jpg", "broken.jpg"]):
        photo(media / name, seed)
    for name in ("short", "long.jpg", "both"):
        (media / f"{name}.XMP").write_bytes(xmp(bag("dc:subject", "seen")))
    (media / "marked.xmp").write_bytes(b"\xef\xbb\xbf\r\n" + xmp(bag("dc:subject", "seen")))
    (media / "broken.xmp").write_bytes(xmp(bag("dc:subject", "seen"))[:-30])
    report = library.add(media, quick=True)
    assert set(names(library.find("tag:seen"))) == {"short.jpg", "long.JPG", "marked.jpg"}
    assert len(library.find()) == 6
    assert [sum(name in note for note in report.notes) for name in ("both.XMP", "broken.xmp")] == [1, 1]


def test_a_removed_keyword_stays_removed_and_outside_edits_arrive(library, media):
    path, sidecar = photo(media / "a.jpg", 1), media / "a.jpg.xmp"
    sidecar.write_bytes(xmp(bag("dc:subject", "old", "kept", "dropped")))
    library.add(media, quick=True)
    library.untag(path, "OLD")
    library.tag(path, "mine")
    sidecar.write_bytes(xmp(bag("dc:subject", "old", "kept", "new"), 'xmp:Rating="4"'))
    library.scan(quick=True)
    assert (set(library.show(path)["keywords"]), library.show(path)["rating"]) == ({"kept", "new", "mine"}, 4)

    moved = path.rename(media / "without its sidecar.jpg")
    library.scan(quick=True)
    assert set(library.show(moved)["keywords"]) == {"kept", "new", "mine"}


def test_media_folders_are_never_written(library, media):
    path = photo(media / "a.jpg", 1)
    (media / "a.xmp").write_bytes(xmp(bag("dc:subject", "old")))

    def state():
        return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in media.iterdir()}

    before = state()
    library.add(media, quick=True)
    library.tag(path, "new")
    library.untag(path, "old")
    library.scan(quick=True)
    assert (state(), library.show(path)["keywords"]) == (before, ["new"])


@pytest.mark.parametrize("suffix", sorted(CODECS.keys() - {".webm"}))
def test_sound_formats_with_tags_and_art(media, suffix):
    tags = {"title": "Träumerei", "artist": "Schumann", "album": "Kinderszenen", "track": 7, "year": 1959}
    path = recording(media / f"a{suffix}", tone(seconds=2))
    before = readers.read(path).content_hash
    recording(path, tone(seconds=2), art=to_jpeg(picture(1)), **tags)
    reading = readers.read(path)
    assert {name: getattr(reading.metadata, name) for name in tags} == tags | {"artist": ["Schumann"]}
    assert reading.metadata.duration == pytest.approx(2, abs=0.5)
    assert reading.image.size == (320, 240)
    assert reading.content_hash == before != readers.read(recording(path, tone(500, 2))).content_hash


def test_a_long_mix_arrives_in_blocks(media):
    sizes = [len(block) for block in read_blocks(recording(media / "a.wav", tone(440, 95, 8000), 8000), 16000)]
    assert sum(sizes) == pytest.approx(95 * 16000, abs=100)
    assert max(sizes) <= 11 * 16000


def test_a_video_is_searched_by_its_poster_frame(library, media):
    video(media / "film.mp4", 7, creation_time="2020-05-01T10:00:00Z", location="+51.0500+003.7200/")
    for seed in range(6, 9):
        photo(media / f"{seed}.jpg", seed)
    library.add(media, quick=True)
    shown = library.show(media / "film.mp4")
    assert (shown["kind"], shown["width"], shown["duration"], shown["gps"]) == ("video", 320, 2, [51.05, 3.72])
    assert names(library.find(like=media / "7.jpg", by="colour"))[:2] == ["7.jpg", "film.mp4"]


def test_a_playlist_disguised_as_a_song_opens_nothing_else(library, media):
    recording(media / "real.wav")
    (media / "fake.mp3").write_text("ffconcat version 1.0\nfile real.wav\n")
    assert names(library.add(media, quick=True).failures) == ["fake.mp3"]


@pytest.mark.parametrize(
    ("folder", "fields"),
    [("camera-files", "width height captured utc_offset make model title rating"), ("tagged-audio", "title album")],
)
def test_real_files_agree_with_exiftool(library, media, data, folder, fields):
    expected = json.loads((data / folder / "expected.json").read_text("utf-8"))
    for name in expected:
        if not name.endswith(".xmp"):
            shutil.copyfile(data / folder / name, media / name)
    failed = set(names(library.add(media, quick=True).failures))
    assert failed <= {"sample.cr2", "sample.nef", "full.wma", "test.m4a"}  # cut short on purpose
    for name in set(os.listdir(media)) - failed:
        shown, wanted = library.show(media / name), expected[name]
        stated = [field for field in fields.split() if wanted[field] is not None]
        assert {field: shown[field] for field in stated} == {field: wanted[field] for field in stated}, name
        assert set(wanted.get("keywords", [])) <= set(shown["keywords"]), name
        if wanted.get("gps") and any(wanted["gps"]):
            assert np.allclose(shown["gps"], wanted["gps"], atol=1e-5), name
