"""A new file at an old path is the same document only if it holds the same sound or picture."""

import shutil

import numpy as np
import pytest
from harness import babble, names, photo, recording, tone, video
from PIL import ExifTags, Image


def tagged(library, path):
    library.add(path.parent, quick=True, jobs=1)
    library.tag(path, "keepsake")
    return library.show(path)["id"]


def id_now(library, path):
    library.scan(quick=True, jobs=1)
    return library.show(path)["id"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (babble(1, 3), babble(2, 9)),
        (babble(1, 3), babble(2, 3)),
        (tone(300, 3), tone(330, 3)),
        (np.r_[babble(1, 22), babble(2, 8)], np.r_[babble(1, 22), babble(3, 8)]),
        (np.zeros(3 * 48000), babble(2, 9)),
    ],
    ids=["longer", "as long", "a near tone", "the same jingle first", "after silence"],
)
@pytest.mark.parametrize("tags", [{"title": "New Recording"}, {}])
def test_another_recording_is_a_new_private_document(library, media, first, second, tags):
    memo = recording(media / "memo.m4a", first, **tags)
    before = tagged(library, memo)
    library.add_user("bob")
    library.share(memo, to="bob")
    recording(memo, second, **tags)
    assert id_now(library, memo) != before
    assert (library.show(memo)["keywords"], library.audience(memo)) == ([], {})


@pytest.mark.parametrize(
    "edited",
    [0.4 * babble(1, 6), babble(1, 6)[60_000:], babble(1, 4), babble(1, 9)],
    ids=["quieter", "start trimmed", "end trimmed", "continued"],
)
def test_a_recording_saved_again_keeps_its_corrections(library, media, edited):
    song = recording(media / "song.mp3", babble(1, 6), title="Tarck")
    before = tagged(library, song)
    library.annotate(song, "title", "Track")
    recording(song, edited, title="Tarck")
    assert id_now(library, song) == before
    assert library.show(song)["title"] == "Track"


def test_a_photo_edited_after_its_date_was_corrected_is_the_same(library, media):
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = "Camera"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2020:01:02 03:04:05"
    before = tagged(library, photo(media / "a.jpg", 1, exif=exif))
    library.annotate(before, "captured", "2021-05-06T07:08:09")
    assert id_now(library, photo(media / "a.jpg", 2, exif=exif)) == before


def test_two_songs_with_one_cover_stay_apart(library, media):
    song = video(media / "a.mp4", 1, sound=babble(1, 2))
    before = tagged(library, song)
    assert id_now(library, video(media / "b.mp4", 1, sound=babble(2, 2))) != before
    assert id_now(library, video(song, 1, sound=babble(3, 2))) != before
    assert [hit.available for hit in library.find("tag:keepsake is:missing")] == [False]


@pytest.mark.parametrize("suffix", [".wav", ".ogg", ".flac", ".mp3", ".mts"])
@pytest.mark.parametrize("known_elsewhere", [False, True])
def test_a_file_scanned_while_it_is_copied_ends_as_one_document(library, media, tmp_path, suffix, known_elsewhere):
    whole = tmp_path / f"whole{suffix}"
    video(whole, 1, 9) if suffix == ".mts" else recording(whole, babble(1, 9))
    if known_elsewhere:
        shutil.copy(whole, media)
    library.add(media, quick=True, jobs=1)
    data, take = whole.read_bytes(), media / f"take{suffix}"
    for share in (0.6, 0.8):
        take.write_bytes(data[: round(share * len(data))])
        library.scan(quick=True, jobs=1)
    library.tag(take, "early")
    take.write_bytes(data)
    library.scan(quick=True, jobs=1)
    assert [(hit.available, library.show(hit.id)["keywords"]) for hit in library.find()] == [(True, ["early"])]
    assert library.show(take)["duration"] == pytest.approx(9, abs=0.2)


def test_a_file_that_was_filled_with_silence_before_the_copying(library, media):
    take = recording(media / "take.wav", np.pad(babble(1, 3), (0, 6 * 48000)))
    before = tagged(library, take)
    assert id_now(library, recording(take, babble(1, 9))) == before


@pytest.mark.parametrize("scanned_first", [False, True])
def test_memos_turn_no_photo_into_cover_art(library, media, scanned_first):
    photo(media / "front.jpg", 1), photo(media / "back.jpg", 2)
    if scanned_first:
        library.add(media, quick=True, jobs=1)
    memo = recording(media / "memo.m4a", tone(300))
    recording(media / "03-04-2020.m4a", tone(500), album="Voice Memos")
    library.add(media, quick=True, jobs=1)
    assert set(names(library.find("kind:photo is:online"))) == {"front.jpg", "back.jpg"}
    assert not library.show(memo)["thumbnail"]


def test_what_has_been_a_photo_stays_one_in_an_albums_folder(library, media):
    before = tagged(library, photo(media / "cover.jpg", 1))
    song = recording(media / "song.mp3", album="Songs")
    assert id_now(library, media / "cover.jpg") == before
    assert library.show(song)["thumbnail"]
    (media / "moved").mkdir()
    for name in ("cover.jpg", "song.mp3"):
        (media / name).rename(media / "moved" / name)
    assert id_now(library, media / "moved" / "cover.jpg") == before
    assert not library.find("is:offline")


def test_a_recording_that_was_never_heard_keeps_its_tags_but_not_its_shares(library, media):
    """A library of format 1 has no excerpts until it has been scanned again."""
    memo = recording(media / "memo.m4a", babble(1, 3), title="Memo")
    before = tagged(library, memo)
    library.add_user("bob")
    library.share(memo, to="bob")
    with library.session.db.write():
        library.session.db.run("DELETE FROM features WHERE analyser = 'excerpts'")
    assert id_now(library, recording(memo, babble(2, 3), title="Memo")) == before
    assert library.audience(memo) == {}


def test_an_album_tag_alone_turns_no_postcard_into_cover_art(library, media):
    photo(media / "front.jpg", 1), photo(media / "back.jpg", 2)
    recording(media / "grandma.m4a", album="Family stories")
    library.add(media, quick=True, jobs=1)
    assert set(names(library.find("kind:photo"))) == {"front.jpg", "back.jpg"}
