"""A hide holds against copies, and against shares that are further away."""

import shutil

import pytest
from harness import dng, names, photo, picture

HIDE = {"content": "hide", "metadata": "hide"}


@pytest.mark.parametrize("shared", ["H", "Holiday pictures", "a/b/c/d"])
@pytest.mark.parametrize("hidden_from", ["bob", "family"])
def test_a_hide_at_any_location_wins(library, people, media, shared, hidden_from):
    ann, bob, _ = people
    library.add_to_group("family", "bob")
    photo(media / shared / "open.jpg", 2)
    secret = photo(media / "Private" / "secret.jpg", 1)
    shutil.copy(secret, media / shared)
    ann.add(media, quick=True, jobs=1)
    ann.share(folder=media / "Private", to=hidden_from, **HIDE)
    ann.share(folder=media / shared, to="bob")
    assert names(bob.find()) == ["open.jpg"]
    secret.unlink()
    ann.scan(quick=True, jobs=1)
    assert names(bob.find()) == ["open.jpg"]
    ann.share(media / shared / "secret.jpg", to="bob")
    assert set(names(bob.find())) == {"open.jpg", "secret.jpg"}


def test_a_share_inside_a_hidden_folder_stands_unless_a_copy_lies_outside_it(people, media):
    ann, bob, _ = people
    photo(media / "Private" / "Fine" / "a.jpg", 1)
    shutil.copy(photo(media / "Private" / "Fine" / "b.jpg", 2), media / "Private")
    ann.add(media, quick=True, jobs=1)
    ann.share(folder=media / "Private", to="bob", **HIDE)
    ann.share(folder=media / "Private" / "Fine", to="bob")
    assert names(bob.find()) == ["a.jpg"]


def test_a_groups_hide_yields_only_to_a_share_that_is_as_near(library, people, photos, media):
    ann, bob, _ = people
    library.add_to_group("family", "bob")
    ann.share(folder=media / "trip" / "private", to="family", **HIDE)
    ann.share(folder=media, to="bob")
    assert set(names(bob.find())) == {"a.jpg", "b.jpg"}
    ann.share(folder=media / "trip" / "private", to="bob")
    assert set(names(bob.find())) == {"a.jpg", "b.jpg", "c.jpg"}


def test_a_hidden_raw_file_stays_hidden_beside_a_shared_photo(people, media):
    ann, bob, _ = people
    shared = photo(media / "Shared" / "a.jpg", 1)
    (media / "Private").mkdir()
    shutil.copy(dng(media / "Private" / "a.dng"), media / "Shared")
    ann.add(media, quick=True, jobs=1)
    ann.share(folder=media / "Private", to="bob", **HIDE)
    ann.share(folder=media / "Shared", to="bob")
    assert ann.show(shared)["companions"]
    assert bob.show(ann.show(shared)["id"])["companions"] == []


def test_a_hidden_raw_file_that_joins_a_shared_photo_brings_its_hide(people, media):
    ann, bob, _ = people
    shared = photo(media / "Shared" / "a.jpg", 1)
    raw = dng(media / "a.dng")
    ann.add(media, quick=True, jobs=1)
    ann.share(raw, to="bob", **HIDE)
    ann.share(shared, to="bob")
    raw.rename(media / "Shared" / "a.dng")
    ann.scan(quick=True, jobs=1)
    assert ann.show(shared)["companions"]
    assert names(bob.find()) == []


def test_a_copy_that_is_edited_takes_the_hide_along(people, media):
    ann, bob, _ = people
    secret = photo(media / "Private" / "secret.jpg", 1)
    (media / "Shared").mkdir()
    copy = shutil.copy(secret, media / "Shared")
    ann.add(media, quick=True, jobs=1)
    ann.share(folder=media / "Private", to="bob", **HIDE)
    ann.share(folder=media / "Shared", to="bob")
    picture(1).save(copy, quality=60)
    ann.scan(quick=True, jobs=1)
    assert (len(ann.find()), len(bob.find())) == (2, 0)


def test_copies_in_two_shared_folders_give_the_lower_right(people, media):
    ann, bob, _ = people
    (media / "A longer name").mkdir()
    copy = shutil.copy(photo(media / "A" / "a.jpg", 1), media / "A longer name")
    ann.add(media, quick=True, jobs=1)
    ann.share(folder=media / "A", to="bob", content="view", metadata="change")
    ann.share(folder=media / "A longer name", to="bob")
    assert bob.show(ann.show(copy).id)["access"]["metadata"] == "see"


@pytest.mark.parametrize("edited", ["IMG_1234-edited.jpg", "IMG_E1234.jpg", "IMG_1234-Edit-Edit.tif"])
def test_an_edited_copy_of_a_hidden_photo_arrives_hidden(people, media, edited):
    ann, bob, _ = people
    secret = photo(media / "IMG_1234.jpg", 1)
    photo(media / "open.jpg", 2)
    ann.add(media, quick=True, jobs=1)
    ann.share(folder=media, to="bob")
    ann.share(secret, to="bob", **HIDE)
    photo(media / edited, 3)
    photo(media / "open-edited.jpg", 4)
    ann.scan(quick=True, jobs=1)
    assert names(bob.find()) == ["open-edited.jpg"]
    ann.unshare(media / edited, to="bob")
    ann.scan(quick=True, jobs=1)
    assert edited in names(bob.find())


def test_a_copy_is_hidden_when_it_joins_its_original_but_not_when_both_move(people, media):
    ann, bob, _ = people
    secrets = [photo(media / "Old" / name, seed) for seed, name in enumerate(["a.jpg", "b(1).jpg"])]
    photo(media / "Old" / "a-edited.jpg", 2)
    exported = photo(media / "Untitled.jpg", 3)
    ann.add(media, quick=True, jobs=1)
    ann.share(folder=media, to="bob")
    ann.share(*secrets, to="bob", **HIDE)
    exported.rename(media / "Old" / "b-edited(1).jpg")
    ann.scan(quick=True, jobs=1)
    assert names(bob.find()) == ["a-edited.jpg"]
    (media / "Old").rename(media / "New")
    ann.scan(quick=True, jobs=1)
    assert names(bob.find()) == ["a-edited.jpg"]
