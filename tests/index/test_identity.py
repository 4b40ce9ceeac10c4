"""A document is not its path: what moves, copies, edits and unplugged disks do to ids and annotations."""

import os
import random
import shutil

import pytest
from harness import bag, dng, names, photo, picture, recording, retag, tone, video, xmp
from PIL import Image

from humlens.errors import NotFoundError


@pytest.fixture
def kept(library, media):
    """A tagged photo beside another. Gives its path and id."""
    path = photo(media / "a.jpg", 1)
    photo(media / "other.jpg", 2)
    library.add(media, quick=True)
    library.tag(path, "keepsake")
    return path, library.show(path)["id"]


def keepsakes(library):
    library.scan(quick=True)
    return [
        (hit.id, hit.name, hit.available) for hit in library.find("tag:keepsake sort:name (is:online or is:offline)")
    ]


def test_a_move_and_a_change_of_case(library, media, kept):
    (media / "sorted").mkdir()
    moved = kept[0].rename(media / "sorted" / "a.jpg")
    assert keepsakes(library) == [(kept[1], "a.jpg", True)]
    moved.rename(moved.with_name("A.JPG"))
    assert keepsakes(library) == [(kept[1], "A.JPG", True)]
    assert (len(library.find()), len(library.show(kept[1])["locations"])) == (2, 1)


def test_swapped_names(library, media, kept):
    kept[0].rename(media / "spare")
    (media / "other.jpg").rename(kept[0])
    (media / "spare").rename(media / "other.jpg")
    assert keepsakes(library) == [(kept[1], "other.jpg", True)]
    assert len(library.find()) == 2


def test_a_copy_is_the_same_document(library, media, kept):
    copy = shutil.copy(kept[0], media / "copy.jpg")
    assert keepsakes(library) == [(kept[1], "a.jpg", True)]
    assert library.show(copy)["id"] == kept[1]
    kept[0].unlink()
    assert keepsakes(library) == [(kept[1], "copy.jpg", True)]


def test_a_photo_retagged_and_moved_at_once(library, media, kept):
    photo(media / "b.jpg", 1, xmp=xmp(bag("dc:subject", "outside")))
    kept[0].unlink()
    assert keepsakes(library) == [(kept[1], "b.jpg", True)]
    assert set(library.show(kept[1])["keywords"]) == {"keepsake", "outside"}


def test_a_song_retagged_and_moved_to_a_new_source(library, media, tmp_path):
    song = recording(media / "track01.mp3", title="Unknown")
    library.add(media, quick=True)
    library.tag(song, "keepsake")
    library.collect("Party", song)
    identity = library.show(song)["id"]
    (tmp_path / "music").mkdir()
    retag(song.rename(tmp_path / "music" / "01 So What.mp3"), title="So What")
    library.add(tmp_path / "music", quick=True)
    assert [(hit.id, hit.details["title"]) for hit in library.find()] == [(identity, "So What")]
    assert library.find("in:party tag:keepsake")


def test_a_retagging_that_keeps_size_and_time_is_noticed(library, media):
    song = recording(media / "a.flac", title="one")
    library.add(media, quick=True)
    before = song.stat()
    retag(song, title="two")
    os.utime(song, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert song.stat().st_size == before.st_size
    library.scan(quick=True)
    assert library.show(song)["title"] == "two"


@pytest.mark.parametrize(
    "edit", [lambda image: image.rotate(90, expand=True), lambda image: image.crop((30, 20, 290, 220))]
)
def test_an_edit_in_place_keeps_the_document(library, kept, edit):
    before = library.thumbnail(kept[1])
    edit(picture(1)).save(kept[0])
    assert keepsakes(library) == [(kept[1], "a.jpg", True)]
    assert library.thumbnail(kept[1]) != before


def test_an_edited_copy_splits_off_with_its_annotations(library, media, kept):
    copy = shutil.copy(kept[0], media / "copy.jpg")
    library.scan(quick=True)
    picture(1).convert("L").save(copy)
    original, split = keepsakes(library)
    assert original == (kept[1], "a.jpg", True)
    assert split[0] != kept[1]
    library.untag(copy, "keepsake")
    assert keepsakes(library) == [original]


def test_two_copies_retagged_alike_stay_one_document(library, media, kept):
    copy = shutil.copy(kept[0], media / "copy.jpg")
    library.scan(quick=True)
    shutil.copy(photo(kept[0], 1, xmp=xmp(bag("dc:subject", "outside"))), copy)
    assert [(id, available) for id, _, available in keepsakes(library)] == [(kept[1], True)]


def test_a_different_picture_at_an_old_path_inherits_nothing(library, kept):
    old = kept[0].read_bytes()
    photo(kept[0], 3)
    assert keepsakes(library) == [(kept[1], "a.jpg", False)]
    assert library.show(kept[0])["keywords"] == []
    kept[0].write_bytes(old)
    assert keepsakes(library) == [(kept[1], "a.jpg", True)]


def test_a_different_song_at_an_old_path_inherits_nothing(library, media):
    library.add(recording(media / "01.mp3", title="One").parent, quick=True)
    library.tag(media / "01.mp3", "keepsake")
    recording(media / "01.mp3", tone(300), title="Another")
    assert [available for *_, available in keepsakes(library)] == [False]


def test_an_unplugged_disk_an_empty_mount_point_and_a_new_mount_path(library, media, kept, tmp_path):
    elsewhere = media.rename(tmp_path / "elsewhere")
    assert keepsakes(library) == [(kept[1], "a.jpg", False)]
    media.mkdir()
    assert keepsakes(library) == [(kept[1], "a.jpg", False)]
    assert [source.reachable for source in library.sources()] == [False]
    assert library.thumbnail(kept[1])
    assert names(library.find(like=kept[1], region=(0, 0, 300, 230), by="colour"))[0] == "a.jpg"
    library.add(elsewhere, quick=True)
    assert [(hit.id, hit.path) for hit in library.find("tag:keepsake")] == [(kept[1], str(elsewhere / "a.jpg"))]
    assert len(library.find()) == 2


def test_a_forgotten_file_stays_forgotten_until_remembered(library, media, kept):
    library.forget(kept[0])
    moved = kept[0].rename(media / "moved.jpg")
    assert keepsakes(library) == []
    assert library.status().documents == 1
    with pytest.raises(NotFoundError):
        library.show(kept[1])
    assert [item.id for item in library.forgotten()] == [kept[1]]
    library.remember(moved)
    assert keepsakes(library) == [(kept[1], "moved.jpg", True)]


def test_a_removed_source_comes_back_whole(library, media, kept):
    library.remove_source("media")
    assert (library.find(), library.sources()) == ([], [])
    library.add(media, quick=True)
    assert keepsakes(library) == [(kept[1], "a.jpg", True)]


def test_sources_inside_each_other_double_nothing(library, media):
    inner = photo(media / "2020" / "italy" / "a.jpg", 1).parent
    photo(inner / "skipped.png", 2)
    library.add(inner, quick=True, exclude=["*.png"])
    library.add(media, quick=True)
    library.add(inner.parent, quick=True)
    assert [source.path for source in library.sources()] == [str(media)]
    assert (names(library.find("folder:2020/italy")), library.duplicates()) == (["a.jpg"], [])


def test_a_raw_and_its_jpeg_are_one_hit(library, media):
    library.add(dng(media / "IMG_1.dng").parent, quick=True)
    library.tag(media / "IMG_1.dng", "keepsake")
    library.collect("Best", media / "IMG_1.dng")
    (media / "IMG_1.xmp").write_bytes(xmp(bag("dc:subject", "developed"), 'xmp:Rating="5"'))
    jpeg = photo(media / "IMG_1.JPG", 9)
    library.scan(quick=True)
    assert names(library.find()) == names(library.find("tag:keepsake tag:developed rating:5 in:best")) == [jpeg.name]
    assert names(library.show(jpeg)["companions"]) == ["IMG_1.dng"]
    assert library.find("^tag:developed") == []

    (media / "sorted").mkdir()
    for file in list(media.glob("IMG*")):
        file.rename(media / "sorted" / file.name)
    assert [name for _, name, _ in keepsakes(library)] == [jpeg.name]
    (media / "sorted" / jpeg.name).unlink()
    assert [found[1:] for found in keepsakes(library)] == [("IMG_1.dng", True)]
    assert names(library.find("in:best")) == ["IMG_1.dng"]

    photo(media / "apart.jpg", 9)
    assert [name for _, name, _ in keepsakes(library)] == ["apart.jpg", "IMG_1.dng"]
    assert names(library.find("in:best")) == ["apart.jpg"]


def test_a_live_photo_is_one_hit_but_a_long_film_is_not_its_part(library, media):
    for seed, (stem, seconds) in enumerate([("live", 3), ("film", 8)]):
        photo(media / f"{stem}.jpg", seed)
        video(media / f"{stem}.mov", seed, seconds)
    library.add(media, quick=True)
    assert set(names(library.find())) == {"live.jpg", "film.jpg", "film.mov"}
    library.forget(media / "live.jpg")
    assert set(names(library.find())) == {"film.jpg", "film.mov"}


def test_cover_art_is_no_photo(library, media):
    song = recording(media / "album" / "01.flac")
    library.add(media, quick=True)
    photo(media / "album" / "Cover.jpg", 1, size=(200, 200))
    photo(media / "book" / "cover.jpg", 2)
    library.scan(quick=True)
    assert [hit.path for hit in library.find()] == [str(media / "book" / "cover.jpg"), str(song)]
    (media / "art.jpg").write_bytes(library.thumbnail(song))
    assert Image.open(media / "art.jpg").size == (200, 200)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_any_shuffling_of_files_keeps_each_pictures_id_and_tag(library, media, seed):
    rng, holds = random.Random(seed), {f"{number}.png": number for number in range(6)}
    for name, number in holds.items():
        photo(media / name, number)
    library.add(media, quick=True)
    ids = {number: library.show(media / name)["id"] for name, number in holds.items()}
    for number, id in ids.items():
        library.tag(id, f"picture {number}")
    for _ in range(3):
        for _ in range(4):
            old, new = rng.choice(sorted(holds)), f"{rng.randrange(9)}.png"
            if old != new:
                rng.choice([os.replace, shutil.copyfile])(media / old, media / new)
                holds[new] = holds[old]
                holds = {name: number for name, number in holds.items() if (media / name).exists()}
        library.scan(quick=True)
        assert {hit.id: hit.available for hit in library.find("is:online or is:offline")} == {
            ids[n]: n in holds.values() for n in ids
        }
        for name, number in holds.items():
            assert library.show(media / name)["keywords"] == [f"picture {number}"]
