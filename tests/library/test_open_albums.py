"""Others add their own photos to an open album, and nobody else can share those through it."""

import pytest
from harness import names, photo

from humlens import NotFoundError


@pytest.fixture
def his(library, people, tmp_path):
    """A photo of Bob's, beside Ann's album Party, which is open to the family."""
    ann, bob, _ = people
    library.add_to_group("family", "bob", "cat")
    ann.collect("Party")
    ann.share(collection="Party", to="family", open=True)
    return bob.upload(photo(tmp_path / "his.jpg", 9)).id


def test_only_its_owner_shares_a_photo_through_an_open_album(people, his):
    ann, bob, cat = people
    bob.collect("ann/Party", his)
    assert [(share.kind, share.name, share.documents) for share in bob.shares()] == [("contribution", "ann/Party", 1)]
    assert bob.show(his).collections == ["ann/Party"]
    ann.uncollect("Party", his)
    ann.undo()
    assert names(cat.find()) == ["his.jpg"]
    ann.uncollect("Party", his)
    bob.share(his, to="ann")
    ann.collect("Party", his)
    assert names(cat.find()) == []
    bob.collect("ann/Party", his, position=1)
    assert names(cat.find()) == []


def test_an_open_album_is_not_made_anew_under_its_old_name(people, his):
    ann, bob, _ = people
    ann.rename_collection("Party", "Parties")
    with pytest.raises(NotFoundError, match="Did you mean 'ann/Parties'"):
        bob.collect("ann/Party", his)


def test_the_duplicate_that_stays_takes_its_place_in_an_open_album(people, his, tmp_path):
    ann, bob, _ = people
    bob.collect("ann/Party", his)
    bob.resolve_duplicates([his, bob.upload(photo(tmp_path / "large.jpg", 9, (640, 480))).id])
    assert names(ann.find("in:Party")) == ["large.jpg"]
