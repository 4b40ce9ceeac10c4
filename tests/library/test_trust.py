"""What was hidden stays hidden, and what was shared stays shared, while folders and sources change."""

import os
import shutil

import pytest
from harness import bag, names, photo, recording, xmp

from humlens.devices import local
from humlens.errors import NotAllowedError, NotFoundError, UnavailableError, UsageError
from humlens.index import jobs
from humlens.storage import files


def known(library):
    return sorted(names(library.find(limit=None)))


def guests(library, link):
    return sorted(hit.name for hit in library.visit(link.rpartition("/")[2]).documents)


def said(library):
    return sorted((share.name, share.content, share.documents) for share in library.shares())


def scan(library):
    library.scan(quick=True, jobs=1)


@pytest.fixture
def link(library, people, photos, media):
    """Ann shares `trip` with the family and with guests, and hides `trip/private`."""
    library.add_to_group("family", "bob")
    people[0].share(media / "trip", to="family")
    people[0].share(media / "trip" / "private", to="family", content="hide")
    return people[0].link(media / "trip")


def test_a_source_comes_back_with_its_shares_hides_links_and_patterns(people, link, media):
    ann, bob, _ = people
    ann.register(media, exclude=["*.png"])
    before = said(ann)
    ann.remove_source("media")
    assert known(bob) == guests(ann, link) == ann.sources() == []
    assert [share.documents for share in ann.shares()] == [0, 0]
    assert [source.name for source in ann.sources(removed=True)] == ["media"]
    photo(media / "trip" / "skipped.png", 9)
    ann.add(media, quick=True, jobs=1)
    assert known(bob) == guests(ann, link) == ["b.jpg"]
    assert said(ann) == before and len(ann.find("is:online")) == 3


@pytest.mark.parametrize("way", ["outer", "inner", "moved"])
def test_the_folder_of_a_removed_source_comes_back_another_way(people, link, media, way):
    ann, bob, _ = people
    ann.remove_source("media")
    root = {"outer": media.parent, "inner": media / "trip", "moved": media.with_name("new disk")}[way]
    if way == "moved":
        media.rename(root)
    ann.add(root, quick=True, jobs=1)
    assert known(bob) == guests(ann, link) == ["b.jpg"]
    ann.share(root, to="bob")
    assert "c.jpg" not in known(bob)


def test_a_hide_in_a_removed_source_holds_for_a_copy_until_it_is_withdrawn(people, link, photos, media, tmp_path):
    ann, bob, _ = people
    ann.remove_source("media")
    (other := tmp_path / "other").mkdir()
    for path in photos:
        shutil.copy(path, other)
    ann.add(other, quick=True, jobs=1)
    assert known(bob) == []
    ann.share(other, to="bob")
    assert known(bob) == ["a.jpg", "b.jpg"]
    hidden = {"folder": media / "trip" / "private", "to": "family"}
    assert ann.unshare(**hidden, dry_run=True).exposed == ["bob"] and "c.jpg" not in known(bob)
    assert ann.unshare(**hidden).exposed == ["bob"] and "c.jpg" in known(bob)


def test_shares_hides_and_links_follow_a_renamed_folder(people, link, media):
    ann, bob, _ = people
    (media / "2022").mkdir()
    trip = (media / "trip").rename(media / "2022" / "Ghent")
    photo(trip / "private" / "new.jpg", 8)
    scan(ann)
    assert known(bob) == guests(ann, link) == ["b.jpg"]
    assert said(ann) == [("media/2022/Ghent", "view", 3), ("media/2022/Ghent/private", "hide", 2)]
    (trip / "private").rename(trip / "mine")
    scan(ann)
    assert said(ann)[1:] == [("media/2022/Ghent/mine", "hide", 2)] and known(bob) == ["b.jpg"]


@pytest.mark.parametrize("meanwhile", ["renamed", "taken in", "removed and added"])
def test_a_hidden_photo_comes_out_of_the_trash_into_its_hidden_folder(people, link, photos, media, meanwhile):
    ann, bob, _ = people
    trip = media / "trip"
    photo(trip / "private" / "d.jpg", 8)
    scan(ann)
    id = ann.show(photos[2]).id
    ann.trash(id)
    if meanwhile == "renamed":
        trip = trip.rename(media / "Ghent")
    elif meanwhile == "removed and added":
        ann.remove_source("media")
    ann.add(media.parent if meanwhile == "taken in" else media, quick=True, jobs=1)
    ann.untrash(id)
    assert ann.content(id).path == trip / "private" / "c.jpg"
    assert known(bob) == guests(ann, link) == ["b.jpg"] and len(ann.shares()) == 2


@pytest.mark.parametrize("where", ["among private files", "into a known folder", "into a hidden folder"])
def test_a_share_does_not_follow_where_that_would_expose_something(people, link, photos, media, where):
    ann, bob, _ = people
    photo(media / "diary" / "d.jpg", 8)
    scan(ann)
    if where == "among private files":
        (media / "trip").rename(media / "all")
        photos[0].rename(media / "all" / "a.jpg")
    elif where == "into a known folder":
        shutil.copytree(media / "trip", media / "diary", dirs_exist_ok=True)
        shutil.rmtree(media / "trip")
    else:
        ann.share(media / "diary", to="family", content="hide")
        (media / "trip").rename(media / "diary" / "trip")
    scan(ann)
    assert known(bob) == guests(ann, link) == []
    assert ("media/trip", "view", 0) in said(ann) and ann.links()[0].documents == 0
    ann.share(media, to="bob")
    assert "c.jpg" not in known(bob)


def test_a_link_leaves_out_what_is_hidden_from_anyone_unless_it_names_it(people, photos, media):
    ann = people[0]
    ann.collect("all", *photos)
    ann.save_search("photos", "kind:photo")
    wide = [ann.link(media), ann.link(collection="all"), ann.link(query="kind:photo"), ann.link(collection="photos")]
    named = ann.link(photos[2])
    ann.share(photos[2], to="cat", content="hide")
    ann.share(photos[1], to="cat", content="view", metadata="hide")
    assert [guests(ann, link) for link in wide] == [["a.jpg", "b.jpg"]] * 4
    assert guests(ann, named) == ["c.jpg"] and len(ann.links(photos[2])) == 1
    assert [(link.kind, link.covers, link.documents, link.left_out) for link in ann.links()] == [
        ("folder", "media", 2, 1),
        ("collection", "all", 2, 1),
        ("query", "kind:photo", 2, 1),
        ("query", "kind:photo", 2, 1),
        ("documents", "c.jpg", 1, 0),
    ]
    assert ann.unshare(photos[2], to="cat").exposed == ["a guest link"] * 4


def test_a_hide_from_everyone_beats_shares_as_near_and_holds_for_later_users(library, people, photos, media):
    ann, bob, _ = people
    ann.share(photos[0], to="bob")
    links = [ann.link(photos[0]), ann.link(media)]
    assert ann.share(photos[0], to="everyone", content="hide").known == 0
    ann.share(media / "trip", to="*", content="hide")
    library.add_user("dan")
    ann.share(media / "trip", to="dan")
    assert known(bob) == guests(ann, links[0]) == guests(ann, links[1]) == [] and ann.audience(photos[1]) == {}
    assert ann.share(photos[1], to="dan").known == 1 and len(ann.find()) == 3
    with pytest.raises(UsageError):
        ann.share(photos[1], to="everyone")
    assert ann.unshare(photos[0], to="*").exposed == ["bob", "a guest link", "a guest link"]


def test_hiding_the_content_hides_the_details_unless_they_are_granted(people, photos):
    ann, bob, _ = people
    ann.share(photos[0], to="bob")
    ann.share(photos[0], to="bob", content="hide")
    assert known(bob) == []
    ann.share(photos[0], to="bob", content="hide", metadata="see")
    assert known(bob) == ["a.jpg"]


def test_an_upload_is_private_unless_a_shared_folder_is_chosen(people, photos, media, tmp_path):
    ann, bob, _ = people
    ann.share(media, to="bob")
    ann.link(media, name="All")
    for seed, source in ((10, "uploads"), (11, "uploads-2")):
        assert {each.seen_by == [] for each in ann.destinations()} == {True}
        id = ann.upload(photo(tmp_path / f"{seed}.jpg", seed)).id
        assert (ann.audience(id), ann.links(id), ann.show(id).locations[0].source) == ({}, [], source)
        ann.share(folder=source, to="cat")
    (chosen,) = ann.destinations(source="media")
    assert (chosen.path, chosen.seen_by) == ("media/Uploads", ["bob", "the guest link 'All'"])
    ann.upload(photo(tmp_path / "shown.jpg", 12), source="media")
    assert known(bob) == ["a.jpg", "b.jpg", "c.jpg", "shown.jpg"]


def test_users_add_again_what_they_removed_and_nothing_else(library, people, photos, media, tmp_path):
    ann = library.authenticate(people[0].token())
    ann.upload(photo(tmp_path / "up.jpg", 9))
    ann.share(folder="media", to="bob")
    ann.upload(photo(tmp_path / "private.jpg", 10))
    for source in ann.sources():
        ann.remove_source(source.name)
    for refused in (media / "trip", tmp_path):
        with pytest.raises(NotAllowedError):
            ann.register(refused)
    with pytest.raises(NotAllowedError):
        library.authenticate(people[1].token()).register(media)
    assert ann.register(media, "uploads") == ["media", "uploads"]
    scan(ann)
    assert len(ann.find("is:online")) == 5
    assert [(source.owner, source.name) for source in library.sources(everyone=True)] == [("ann", "media")]
    with pytest.raises(NotAllowedError):
        ann.sources(everyone=True)


def test_adding_a_folder_that_its_source_skips_is_explained(library, media):
    photo(media / "Scans" / "a.jpg", 1)
    library.register(media, exclude=["scans"])
    with pytest.raises(UsageError, match="pattern 'scans'"):
        library.add(media / "Scans", quick=True)


@pytest.mark.parametrize("take_back", ["position", "tag", "date"])
def test_a_detail_that_was_taken_back_is_not_in_what_others_get(people, media, take_back):
    ann, bob, _ = people
    stated = 'exif:GPSLatitude="51,3.01N" exif:GPSLongitude="3,43.2E" exif:DateTimeOriginal="2011-05-01T10:00:00"'
    path = photo(media / "a.jpg", 1, xmp=xmp(bag("dc:subject", "Zanzibar"), stated))
    ann.add(media, quick=True, jobs=1)
    id = ann.show(path).id
    ann.share(id, to="bob")
    guest = ann.guest(ann.link(id, originals=True).rpartition("/")[2])
    ann.annotate(id, "rating", "4")
    ann.annotate(id, "title", "Home")
    assert bob.content(id).path == guest.content(id).path == path and bob.show(id, original=True).original
    {
        "position": lambda: ann.unannotate(id, "gps"),
        "tag": lambda: ann.untag(id, "Zanzibar"),
        "date": lambda: ann.annotate(id, "captured", "2012"),
    }[take_back]()
    for other in (bob, guest):
        assert b"xmpmeta" not in other.content(id).path.read_bytes()
    assert bob.show(id, original=True).original == {} and ann.content(id).path == path
    ann.undo()
    assert bob.content(id).path == path


def test_shared_folders_are_listed_without_what_is_above_them_or_hidden(people, link, photos, media):
    ann, bob, cat = people
    photo(media / "trip" / "day 1" / "d.jpg", 8)
    scan(ann)
    (trip,) = bob.folders("").shared
    assert (trip.name, trip.count, cat.folders("").shared) == ("ann/trip", 2, [])
    ann.share(photos[2], photos[0], to="bob")
    assert [(folder.name, folder.count) for folder in bob.folders("").shared] == [("ann", 4), ("ann/trip", 3)]
    (day,) = bob.folders(trip.path).folders
    assert names(bob.find(bob.folders(day.path).query)) == ["d.jpg"]
    for path in ("~ann/trip/private", "~ann/media", "~cat"):
        with pytest.raises(NotFoundError):
            bob.folders(path)


def test_others_add_their_own_photos_to_an_open_album(library, people, photos, tmp_path):
    ann, bob, cat = people
    library.add_to_group("family", "bob", "cat")
    his = bob.upload(photo(tmp_path / "his.jpg", 9)).id
    ann.collect("Party")
    ann.share(collection="Party", to="family", open=True)
    link = ann.link(collection="Party")
    assert [(album.name, album.open) for album in bob.collections()] == [("ann/Party", True)]
    bob.collect("ann/Party", his)
    ann.collect("Party", photos[0])
    assert names(ann.find("in:Party")) == names(cat.find("in:ann/Party")) == ["his.jpg", "a.jpg"]
    assert guests(ann, link) == ["a.jpg"] and set(bob.audience(his)) == {"ann", "cat"}
    for change in (cat.collect, cat.uncollect):
        with pytest.raises(NotAllowedError):
            change("ann/Party", his)
    bob.undo()
    assert bob.audience(his) == {}
    bob.redo()
    bob.share(folder="uploads", to="cat", content="hide")
    assert set(bob.audience(his)) == {"ann"}
    ann.delete_collection("Party")
    assert bob.audience(his) == {}
    ann.undo()
    assert bob.collections()[0].open and set(bob.audience(his)) == {"ann"}
    ann.share(collection="Party", to="family", open=False)
    bob.uncollect("ann/Party", his)
    with pytest.raises(NotAllowedError):
        bob.undo()
    assert "his.jpg" not in known(ann)


@pytest.mark.parametrize("way", ["preview", "content", "stream"])
def test_a_link_that_appears_after_the_test_for_one_is_not_followed(people, media, tmp_path, monkeypatch, way):
    ann, bob, _ = people
    path = recording(media / "a.mp3") if way == "stream" else photo(media / "a.jpg", 1)
    outside = shutil.copy(path, tmp_path)
    ann.add(media, quick=True, jobs=1)
    ann.share(path, to="bob", content="view", metadata="hide" if way == "content" else "see")
    local_file = files.local_file

    def swapping(*arguments, **options):
        found = local_file(*arguments, **options)
        path.unlink()
        path.symlink_to(outside)
        return found

    monkeypatch.setattr(files, "local_file", swapping)
    with pytest.raises(UnavailableError):
        getattr(bob, way)(bob.find()[0].id)


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="needs names for open files")
def test_a_job_reads_the_file_that_it_opened_whatever_takes_its_place(media, tmp_path):
    path, outside = photo(media / "a.jpg", 1), photo(tmp_path / "outside.jpg", 2)
    content, stat = path.read_bytes(), path.stat()
    with jobs.unchanged(jobs.Job(path, stat.st_size, stat.st_mtime_ns, ())) as held:
        aside = path.rename(media / "aside")
        path.symlink_to(outside)
        assert held.path.read_bytes() == content
        aside.replace(path)


def test_without_names_for_open_files_a_swap_is_noticed_afterwards(media, tmp_path, monkeypatch):
    monkeypatch.setattr(local, "_OPEN_FILES", tmp_path / "absent")
    path = photo(media / "a.jpg", 1)
    with pytest.raises(OSError, match="replaced"), local.pinned(path):
        photo(media / "b.jpg", 2).replace(path)


def test_a_deleted_photo_leaves_guest_links_and_their_counts(people, photos, media):
    ann = people[0]
    ann.collect("All", *photos)
    ann.share(photos[1], to="everyone", content="hide")
    links = [ann.link(media), ann.link(collection="All"), ann.link(*photos)]
    photos[2].unlink()
    ann.scan(quick=True, jobs=1)
    assert [guests(ann, link) for link in links] == [["a.jpg"]] * 3
    assert [(link.documents, link.left_out) for link in ann.links()] == [(1, 1)] * 3
    assert [album.size for album in ann.collections()] == [2]


@pytest.mark.parametrize(("real", "named"), [("a.wav", "a.mp3"), ("a.flac", "a.m4a")])
def test_guests_get_a_recording_whose_suffix_is_wrong(library, media, real, named):
    path = recording(media / real, title="Secret").rename(media / named)
    library.add(media, quick=True, jobs=1)
    guest = library.guest(library.link(path).rpartition("/")[2])
    copy = guest.content(library.show(path).id).path.read_bytes()
    assert copy[:4] == path.read_bytes()[:4] and b"Secret" not in copy
