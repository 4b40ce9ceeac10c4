"""The demo collection, indexed with the real model."""

import pytest
from harness import names, serving

from humlens import Library
from humlens.demo import write_demo

RED_BOAT, YELLOW_BOAT, CAT = "IMG_0014.jpg", "IMG_0015.jpg", "IMG_0004.jpg"


@pytest.fixture(scope="module")
def demo(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("demo")
    with Library(folder / "library") as library:
        assert not library.add(write_demo(folder / "Demo")).failures
        yield library


def sure(hits):
    return names(hit for hit in hits if hit.confident)


def test_words_find_what_a_photo_shows(demo):
    assert sure(demo.find("red boat"))[0] == RED_BOAT
    assert sure(demo.find("yellow boat"))[0] == YELLOW_BOAT
    assert sure(demo.find("cat")) == [CAT]
    assert names(demo.find("Katze"))[0] == CAT


def test_an_absent_thing_gives_only_the_least_bad(demo):
    hits = demo.find("elephant")
    assert hits and not sure(hits)


def test_words_combine_with_or_and_not(demo):
    assert set(sure(demo.find("cat or boat"))) == {CAT, RED_BOAT, YELLOW_BOAT}
    assert set(names(demo.find("kind:photo"))) - set(names(demo.find("kind:photo ^cat"))) == {CAT}
    assert sure(demo.find("boat sort:-name")) == [YELLOW_BOAT, RED_BOAT]


def test_text_answers_for_some_words_and_the_picture_for_the_rest(demo):
    boat, cat = demo.find(f"name:{YELLOW_BOAT}")[0], demo.find("cat")[0]
    for hit in (boat, cat):
        demo.tag(hit.id, "Zwijnaarde")
    assert sure(demo.find("zwijnaarde boat"))[0] == YELLOW_BOAT
    assert CAT not in sure(demo.find("zwijnaarde boat"))


def test_a_photo_finds_its_look_alikes(demo):
    boat = demo.find(f"name:{RED_BOAT}")[0]
    assert sure(demo.find(like=boat.id)) == [RED_BOAT, YELLOW_BOAT]
    assert names(demo.find("cat", like=boat.path))[0] == CAT


def test_music_is_listed_in_track_order_and_served(demo):
    with serving(demo) as client:
        tracks = client.get("/api/search", params={"q": "kind:audio"}).json()
        assert [track["title"] for track in tracks] == ["Ode to Joy", "Frère Jacques", "Greensleeves"]
        part = client.get(f"/api/documents/{tracks[0]['id']}/content", headers={"Range": "bytes=0-3"})
        assert (part.status_code, part.content) == (206, b"RIFF")
