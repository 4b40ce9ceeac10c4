"""Deleting a group, closing or deleting an album, and resolving duplicates bring nothing hidden into view."""

import pytest
from harness import names, photo

from humlens import NotFoundError, UsageError


def seen(library):
    return sorted(names(library.find()))


def guest_of(owner, *documents, **target):
    return owner.guest(owner.link(*documents, **target).rpartition("/")[2])


def test_a_deleted_groups_hides_hold_until_their_owner_withdraws_them(library, people, photos, media):
    ann, bob, cat = people
    private = media / "trip" / "private"
    library.add_to_group("family", "bob")
    ann.share(photos[0], to="family", metadata="change")
    ann.share(folder=private, to="family", content="hide")
    ann.share(folder=media, to="bob")
    ann.share(folder=media, to="cat")
    guest = guest_of(ann, folder=media)
    library.delete_group("family")
    assert seen(bob) == seen(guest) == ["a.jpg", "b.jpg"]
    assert "c.jpg" in seen(cat)
    assert ann.audience(photos[0])["bob"]["metadata"] == "see"
    assert library.groups() == []

    library.add_to_group("family", "cat")
    assert "c.jpg" in seen(cat)
    library.delete_group("family")
    assert [share.to for share in ann.shares() if share.content == "hide"] == ["family (deleted)"]
    with pytest.raises(NotFoundError):
        ann.share(folder=private, to="family (deleted)")
    assert ann.unshare(folder=private, to="family (deleted)").exposed == ["bob", "a guest link"]
    assert "c.jpg" in seen(guest)


def test_an_album_that_comes_back_gives_a_deleted_group_nothing(library, people, photos):
    ann, bob, _ = people
    library.add_to_group("family", "bob")
    ann.collect("Trip", *photos)
    ann.share(collection="Trip", to="family", open=True)
    ann.delete_collection("Trip")
    library.delete_group("family")
    ann.undo()
    assert (seen(bob), bob.collections(), ann.shares()) == ([], [], [])


def test_opening_or_closing_an_album_changes_no_other_right(people, photos):
    ann, _, cat = people
    ann.collect("Trip", *photos)
    ann.share(collection="Trip", to="bob", content="hide", metadata="add")
    for is_open in (True, False):
        ann.share(collection="Trip", to="bob", open=is_open)
        assert [(share.content, share.metadata, share.open) for share in ann.shares()] == [("hide", "add", is_open)]
    with pytest.raises(UsageError, match="nothing to close"):
        ann.share(collection="Trip", to="cat", open=False)
    assert seen(cat) == []


def test_a_hide_from_a_removed_user_is_listed_and_can_be_withdrawn(library, people, photos, media):
    ann, *_ = people
    ann.share(photos[0], to="bob", content="hide")
    guest = guest_of(ann, folder=media)
    library.remove_user("bob")
    assert [share.to for share in ann.shares()] == ["bob"]
    assert "a.jpg" not in seen(guest)
    ann.unshare(photos[0], to="bob")
    assert "a.jpg" in seen(guest)


@pytest.mark.parametrize("hidden_from", ["bob", "everyone"])
def test_deleting_a_hidden_album_leaves_its_photos_hidden(people, photos, media, hidden_from):
    ann, bob, _ = people
    ann.share(folder=media, to="bob")
    ann.collect("Secret", *photos[:2])
    ann.share(collection="Secret", to=hidden_from, content="hide")
    guest, before = guest_of(ann, folder=media), ann.shares()
    ann.delete_collection("Secret")
    assert seen(bob) == seen(guest) == ["c.jpg"]
    for step in (ann.undo, ann.redo, ann.undo):
        step()
        assert seen(bob) == seen(guest) == ["c.jpg"]
    assert ann.shares() == before


@pytest.mark.parametrize("hidden", ["kept", "other"])
def test_the_duplicate_that_stays_is_hidden_if_any_of_them_was(people, media, hidden):
    ann, bob, _ = people
    kept, other = photo(media / "A" / "large.jpg", 1, quality=95), photo(media / "B" / "small.jpg", 1, quality=50)
    ann.add(media, quick=True, jobs=1)
    ann.collect("Trip", other)
    ann.share(collection="Trip", to="bob")
    ann.share(kept.parent if hidden == "kept" else other, to="bob", content="hide")
    guest, before = guest_of(ann, collection="Trip"), (ann.shares(), seen(bob))
    ann.resolve_duplicates([kept, other], keep=kept)
    assert seen(bob) == seen(guest) == []
    ann.undo()
    assert (ann.shares(), seen(bob)) == before
    ann.redo()
    assert seen(bob) == seen(guest) == []


def test_a_folder_that_is_hidden_from_everyone_leaves_a_link_that_names_its_photo(people, photos):
    ann, *_ = people
    guest = guest_of(ann, photos[0], photos[2])
    assert ann.share(folder=photos[2].parent, to="everyone", content="hide").known == 0
    assert seen(guest) == ["a.jpg"]
