"""What happens to an export later: an upgrade, a move, the trash, and folders that only resemble a Takeout."""

import json
import struct
import subprocess

import pytest
from harness import names, photo, program, recording, tone, video
from index.test_moving_in import scan, takeout
from PIL import Image

from humlens.devices import connected
from humlens.devices.addresses import Address


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_the_first_scan_after_an_upgrade_dates_sorts_and_finds_by_names(library, media):
    for seed, name in enumerate(["IMG-20190714-WA0003.jpg", "Ann's bike.jpg"]):
        photo(media / name, seed)
    (media / "Bob's list.txt").write_text("milk")
    scan(library, media)
    db = library.session.db
    described = "SELECT name, captured, ordering FROM documents ORDER BY n"
    right = [tuple(row) for row in db.all(described)]
    with db.write():
        db.run("UPDATE documents SET reader_version = 1")
    with db.write():  # as the first release left them
        db.run("UPDATE documents SET captured = NULL, ordering = name")
        db.run("UPDATE words SET name = ''")
    scan(library, media)
    assert [tuple(row) for row in db.all(described)] == right
    assert names(library.find("name:WA0003 year:2019")) == ["IMG-20190714-WA0003.jpg"]
    assert db.value("SELECT count(*) FROM words WHERE words MATCH 'anns OR bobs'") == 2


@pytest.fixture
def shot(library, media):
    """A Live Photo and its edited copy, which have one JSON file between them."""
    picture = takeout(media / "a.jpg", 1, description="At the clinic")
    video(media / "a.mov", 2, 1)
    edited = photo(media / "a-edited.jpg", 3)
    scan(library, media)
    return picture, edited


def test_a_json_file_goes_to_the_trash_with_the_last_file_that_needs_it(library, media, shot):
    picture, edited = shot
    before = files_in(media)
    library.trash(picture, edited)
    assert [*media.glob("a*")] == []
    library.undo()
    assert (sorted(path.name for path in media.iterdir()), len(before)) == (before, 4)
    library.trash(edited)
    library.empty_trash()
    assert files_in(media) == ["a.jpg", "a.jpg.supplemental-metadata.json", "a.mov"]
    library.trash(picture)
    library.empty_trash()
    assert files_in(media) == []


def test_a_json_file_moves_along(library, media, shot, tmp_path):
    before = files_in(media)
    photo(tmp_path / "disk" / "other.jpg", 9)
    scan(library, tmp_path / "disk")
    library.move(shot[0], "disk", folder="new")
    assert files_in(media) == ["a-edited.jpg", "a.jpg.supplemental-metadata.json"]
    assert files_in(tmp_path / "disk" / "new") == before[1:]
    library.move(shot[1], "disk", folder="new")
    assert (files_in(media), files_in(tmp_path / "disk" / "new")) == ([], before)


def test_another_programs_json_files_stay_and_make_no_album(library, media):
    sprites = photo(media / "game" / "sprites.png", 1)
    (media / "game" / "sprites.json").write_text('{"frames": []}')
    photo(media / "book" / "page.jpg", 2)
    (media / "book" / "metadata.json").write_text('{"title": "A book"}')
    (media / "book" / "package.json").write_text("{}")
    scan(library, media)
    library.trash(sprites)
    library.empty_trash()
    assert (files_in(media / "game"), library.collections()) == (["sprites.json"], [])


def test_a_clip_of_another_shot_takes_nothing_from_a_pictures_json_file(library, media):
    takeout(media / "a.jpg", 1, description="At the clinic", favorited=True)
    clip = video(media / "a.mov", 2, 7)
    takeout(media / "b.jpg", 3, trashed=True)
    video(media / "b.mov", 4, 1)
    scan(library, media)
    assert (sorted(names(library.find())), names(library.find("in:favourites"))) == (["a.jpg", "a.mov"], ["a.jpg"])
    assert library.show(clip)["caption"] is None


def test_albums_of_one_title_stay_apart(library, media):
    for seed, (folder, title) in enumerate([("Trip", "Trip"), ("Trip(1)", "Trip"), ("Class(5)", "Class(5)")]):
        takeout(media / folder / "a.jpg", seed)
        (media / folder / "metadata.json").write_text(json.dumps({"title": title}))
    scan(library, media)
    assert {each.name: each.size for each in library.collections()} == {"Class(5)": 1, "Trip": 1, "Trip (2)": 1}


def test_a_takeout_on_a_server(library, media, server):
    takeout(media / "a.jpg", 1)
    photo(media / "b.jpg", 2)
    (media / "metadata.json").write_text('{"title": "Trip"}')
    with connected(Address(server.url, server.login)) as device:
        for path in media.iterdir():
            device.store(path, f"Trip(1)/{path.name}")
        library.add(server.url, login=server.login, quick=True, jobs=1)
        library.trash(library.find('in:"Trip (2)" name:a.jpg')[0].id)
        assert sorted(file.name for file in device.list("Trip(1)")) == ["b.jpg", "metadata.json"]


def test_the_locked_folder_is_known_by_the_years_beside_it(library, media):
    takeout(media / "Old phone" / "Locked Folder" / "secret.jpg", 1)
    photo(media / "Old phone" / "Trash" / "gone.jpg", 2)
    photo(media / "Street" / "Trash" / "litter.jpg", 3)
    scan(library, media)
    takeout(media / "Old phone" / "Photos from 2004" / "a.jpg", 4)
    assert len(scan(library, media).notes) == 2
    assert sorted(names(library.find("is:online or is:offline"))) == ["a.jpg", "litter.jpg"]


def test_a_playlist_never_takes_over_a_shared_collection(people, media):
    ann, bob, _ = people
    shared, private = (recording(media / f"{number}.flac", tone(300 + number, 0.2)) for number in range(2))
    scan(ann, media)
    ann.collect("Mix", shared)
    ann.share(collection="Mix", to="bob")
    for listed in ([shared], [shared, private]):
        (media / "Mix.m3u").write_text("\n".join(map(str, listed)))
        scan(ann, media)
    assert (names(bob.find()), len(ann.find('in:"Mix (2)"'))) == (["0.flac"], 2)


def test_the_next_part_of_a_takeout_finds_its_album_after_a_rename(library, media):
    album = media / "Google Photos" / "Trip"
    takeout(album / "a.jpg", 1)
    (album / "metadata.json").write_text('{"title": "Trip"}')
    scan(library, media)
    library.rename_collection("Trip", "Berlin")
    takeout(album / "b.jpg", 2)
    scan(library, media)
    assert {one.name: one.size for one in library.collections() if one.size} == {"Berlin": 2}


def test_a_picture_that_only_its_json_file_dates_does_not_take_a_clip_of_another_day(library, media):
    takeout(media / "a.jpg", 1)
    video(media / "a.mov", 2, 1, creation_time="2021-03-04T05:06:07Z")
    scan(library, media)
    assert set(names(library.find())) == {"a.jpg", "a.mov"}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-8-sig"])
def test_a_playlist_in_any_encoding_of_unicode(library, media, encoding):
    recording(media / "Zoë.mp3")
    (media / "Mix.m3u").write_bytes("#EXTM3U\r\nZoë.mp3\r\n".encode(encoding))
    assert scan(library, media).notes == []
    assert names(library.find("in:Mix")) == ["Zoë.mp3"]


def test_the_frames_of_an_iphones_burst_stand_under_one_hit(library, media):
    for seed, burst in enumerate([b"0A1B2C3D-1", b"0A1B2C3D-1", b"0A1B2C3D-2"]):
        exif = Image.Exif()
        exif[0x010F] = "Apple"
        exif.get_ifd(0x8769)[0x927C] = b"Apple iOS\0\0\x01MM" + struct.pack(">HHHIII11s", 1, 11, 2, 11, 32, 0, burst)
        path = photo(media / f"IMG_000{seed}.jpg", seed, exif=exif)
    assert subprocess.check_output([program("exiftool"), "-s3", "-BurstUUID", path]).strip() == burst
    scan(library, media)
    assert set(names(library.find())) == {"IMG_0000.jpg", "IMG_0002.jpg"}
