"""The trash takes whole documents and gives them back. Only emptying it deletes, and then it leaves nothing."""

import shutil

import pytest
from harness import bag, dng, names, photo, recording, tone, xmp
from released.archives import unpack

from humlens import HumlensError, Library, NotAllowedError, NotFoundError, UnavailableError, UsageError
from humlens.devices import connected
from humlens.devices.addresses import Address
from humlens.services import trash_files


def visible_files(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file() and trash_files.FOLDER not in path.parts)


def traces(folder, *needles):
    return [path.name for path in folder.rglob("*") if path.is_file() and any(n in path.read_bytes() for n in needles)]


@pytest.fixture
def secret(library, media):
    photo(media / "other.jpg", 2)
    path = photo(
        media / "zanzibar.jpg",
        1,
        xmp=xmp(bag("dc:subject", "biopsy"), 'exif:GPSLatitude="6,10S" exif:GPSLongitude="39,12E"'),
    )
    library.add(media, quick=True, jobs=1)
    library.annotate(path, "person", "Quentyn")
    library.rename("person", "Quentyn", "Quintana")
    library.annotate(path, "comment", "xylophone")
    library.collect("Album", path)
    library.keep(path)
    library.preview(path)
    return path


NEEDLES = b"anzibar", b"biopsy", b"uentyn", b"uintana", b"xylophon"


def test_sidecars_and_companions_go_along_and_come_back(library, media):
    path = photo(media / "trip" / "a.jpg", 1)
    dng(media / "trip" / "a.dng")
    for name in ("a.xmp", "a.jpg.xmp"):
        (media / "trip" / name).write_bytes(xmp(bag("dc:subject", name)))
    photo(media / "b.jpg", 2)
    library.add(media, quick=True, jobs=1)
    before, files = library.show(path), visible_files(media)
    library.trash(path)
    library.scan(quick=True, jobs=1)
    assert (visible_files(media), names(library.find("is:offline or is:online")), library.forgotten()) == (
        ["b.jpg"],
        ["b.jpg"],
        [],
    )
    assert [(item.path, item.files) for item in library.trashed()] == [(str(path), 4)]
    with pytest.raises(NotFoundError):
        library.remember(before.id)
    shutil.rmtree(media / "trip")
    library.untrash(path)
    assert library.show(path) == before
    library.scan(quick=True, jobs=1)
    assert (library.show(path), visible_files(media), [*media.glob(".*")]) == (before, files, [])


def test_a_path_takes_one_copy_and_never_the_last_unasked(library, media):
    first = photo(media / "a.jpg", 1)
    second, third = (shutil.copy(first, media / name) for name in ("b.jpg", "c.jpg"))
    library.add(media, quick=True, jobs=1)
    library.tag(first, "keeper")
    library.trash(first)
    assert library.empty_trash() == 1
    assert (visible_files(media), len(library.find("tag:keeper"))) == (["b.jpg", "c.jpg"], 1)
    third.unlink()
    with pytest.raises(UnavailableError, match="last copy"):
        library.trash(second)


def test_nothing_comes_back_over_another_file(library, media, secret):
    id = library.show(secret).id
    library.trash(id)
    other = photo(secret, 5).read_bytes()
    for bring_back in (lambda: library.untrash(id), library.undo):
        with pytest.raises(HumlensError, match="another file"):
            bring_back()
    assert (secret.read_bytes(), len(library.trashed())) == (other, 1)


def test_a_selection_goes_whole_or_not_at_all(people, media):
    ann, bob, _ = people
    photos = [photo(media / f"{seed}.jpg", seed) for seed in range(3)]
    ann.add(media, quick=True, jobs=1)
    ann.share(photos[0], to="bob", metadata="change")
    with pytest.raises(NotAllowedError):
        bob.trash(ann.show(photos[0]).id)
    photos[2].write_bytes(photos[2].read_bytes() + b"edited")
    with pytest.raises(UnavailableError, match="changed since"):
        ann.trash(*photos)
    assert (len(ann.find()), all(path.exists() for path in photos)) == (3, True)
    ann.trash(photos[0])
    assert (bob.find(), bob.trashed(), bob.empty_trash(), len(ann.trashed())) == ([], [], 0, 1)


def test_a_move_that_was_cut_off_goes_on(library, media, secret, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(trash_files, "_note_arrivals", lambda *arguments: None)
        library.trash(secret)
    library.undo()
    assert (secret.exists(), library.show(secret).available, library.trashed()) == (True, True, [])


def test_a_server_has_a_trash_too(library, media, server):
    with connected(Address(server.url, server.login)) as device:
        device.store(photo(media / "a.jpg", 1), "trip/a.jpg")
        device.store(photo(media / "b.jpg", 2), "b.jpg")
    library.add(server.url, login=server.login, quick=True, jobs=1)
    id = library.find("name:a.jpg")[0].id
    library.trash(id)
    library.scan(quick=True, jobs=1)
    assert names(library.find("is:online or is:offline")) == ["b.jpg"]
    library.undo()
    assert library.content(id).path.read_bytes().startswith(b"\xff\xd8")
    library.trash(id)
    assert library.empty_trash() == 1
    assert library.scan(quick=True, jobs=1).failures == library.trashed() == []


def test_emptying_leaves_no_trace_in_the_library_or_a_backup_brought_up_to_date(library, secret, tmp_path):
    needles = *NEEDLES, library.thumbnail(secret)[-200:-100], secret.read_bytes()[-200:-100]
    library.backup(tmp_path / "backup")
    library.trash(secret)
    library.undo(), library.redo()
    library.empty_trash()
    library.backup(tmp_path / "backup", replace=True)
    assert traces(tmp_path, *needles) == []
    assert (library.check(hashes=True).problems, names(library.find()), library.people()) == ([], ["other.jpg"], [])
    assert library.changes()[0].summary == "Added the collection Album, added 1 item to Album"


def test_a_deleted_file_waits_among_the_missing_until_it_is_purged(library, media, secret):
    library.release(secret)
    id, data = library.show(secret).id, secret.read_bytes()
    with pytest.raises(UsageError, match="neither forgotten nor missing"):
        library.purge(id)
    secret.unlink()
    library.scan(quick=True, jobs=1)
    assert (names(library.find()), library.find("biopsy"), sum(m.count for m in library.timeline())) == (
        ["other.jpg"],
        [],
        1,
    )
    assert names(library.find("is:missing")) == ["zanzibar.jpg"]
    assert ([folder.count for folder in library.folders().folders], library.people()) == ([1], [])
    library.purge(id)
    assert traces(library.folder, *NEEDLES) == []
    secret.write_bytes(data)
    library.scan(quick=True, jobs=1)
    assert library.show(secret).id != id


def test_a_disk_that_is_away_leaves_nothing_missing(library, media, secret):
    media.rename(media.with_name("elsewhere"))
    library.scan(quick=True, jobs=1)
    assert (len(library.find()), library.find("is:missing")) == (2, [])
    with pytest.raises(UnavailableError):
        library.trash(library.find()[0].id)


def test_a_forgotten_document_is_released_and_purged_and_no_scan_learns_of_it_again(library, secret):
    id = library.show(secret).id
    library.forget(id)
    library.release(id)
    assert library.kept().copies == 0
    library.purge(id)
    assert library.scan(quick=True, jobs=1).updated == 0
    assert (secret.exists(), names(library.find()), library.forgotten()) == (True, ["other.jpg"], [])
    assert traces(library.folder, *NEEDLES) == []


def test_the_copy_from_a_migration_goes_with_a_document_that_it_holds(tmp_path):
    with Library(unpack(1, tmp_path / "old")) as library:
        assert traces(library.folder, b"Never mind", b"forgotten.txt")
        library.purge(library.forgotten()[0].id)
        assert traces(library.folder, b"Never mind", b"forgotten.txt") == []
        assert library.check().problems == []


def test_a_copys_sidecar_is_not_lost_with_it_and_its_name_is(library, media):
    kept = photo(media / "a.jpg", 1)
    copy = shutil.copy(kept, media / "zanzibar.jpg")
    (media / "a.jpg.xmp").write_bytes(xmp(bag("dc:subject", "first")))
    (media / "zanzibar.jpg.xmp").write_bytes(xmp(bag("dc:subject", "second"), 'exif:DateTimeOriginal="2019-05-06"'))
    library.add(media, quick=True, jobs=1)
    library.trash(copy)
    library.empty_trash()
    library.scan(quick=True, jobs=1)
    assert (sorted(library.show(kept).keywords), library.show(kept).captured) == (["first", "second"], "2019-05-06")
    assert traces(library.folder, b"zanzibar") == []


@pytest.mark.parametrize("name", ["zanzibar.jpg", "again.jpg"])
def test_a_file_that_is_brought_back_by_hand_is_its_document_again(library, media, secret, name):
    id = library.show(secret).id
    library.trash(id)
    assert library.trashed_thumbnail(id).startswith(b"\xff\xd8")
    next(media.glob(".*/*/zanzibar.jpg")).rename(media / name)
    library.scan(quick=True, jobs=1)
    assert [hit.id for hit in library.find("who:quintana")] == [id]
    library.untrash(id)
    library.empty_trash()
    assert ([hit.id for hit in library.find("who:quintana is:online")], library.trashed()) == ([id], [])


def test_a_sidecar_that_has_become_empty_is_no_fault(library, secret):
    other = secret.with_name("other.jpg")
    library.tag(other, "x"), library.write_xmp("name:other")
    library.untag(other, "x"), library.write_xmp("name:other")
    assert library.scan(quick=True, jobs=1).notes == []


def test_a_missing_track_leaves_its_album_and_what_is_shared(people, media):
    ann, bob, _ = people
    gone, _ = (recording(media / "CD" / f"{hz}.mp3", tone(hz), album="Live", artist="Band") for hz in (220, 330))
    ann.add(media, quick=True, jobs=1)
    ann.share(folder=media / "CD", to="bob")
    gone.unlink()
    ann.scan(quick=True, jobs=1)
    assert [album.tracks for album in ann.albums()] == [1]
    assert [folder.count for folder in ann.folders(media.name).folders] == [1]
    assert [folder.count for folder in bob.folders().shared] == [1]


def test_the_duplicate_that_stays_takes_a_colour_label(library, media):
    kept, other = photo(media / "a.jpg", 1), photo(media / "b.jpg", 1, (160, 120), xmp=xmp("", 'xmp:Label="Red"'))
    library.add(media, quick=True, jobs=1)
    library.resolve_duplicates([kept, other])
    assert names(library.find("label:red")) == ["a.jpg"]
    library.undo()
    assert names(library.find("label:red")) == ["b.jpg"]
