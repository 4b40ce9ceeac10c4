"""The query language, on stored text and fields."""

import shutil
import unicodedata
from contextlib import suppress

import pytest
from harness import names, photo, picture, recording, tone, xmp
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from humlens import Library
from humlens.errors import NotFoundError, UsageError
from humlens.search.query import quoted
from humlens.text import fold

PHOTOS = {
    "2020/italy/rome.jpg": ("2020-06-30T23:59:59", 5, ["Places/Italy/Rome", "work"]),
    "2020/italy/holiday2020.jpg": ("2020-07-01T00:00:00", 3, ["Places/Italy", "Straße"]),
    "2021/Łódź.jpg": ("2021-12-31T12:00:00", 4, ["work", "Αθήνα", "New York"]),
    "old/scan.jpg": ("1920", 0, ["東京タワーの夜", unicodedata.normalize("NFD", "서울"), "🎂"]),
}
SONGS = {
    "b.mp3": {"title": "So What", "artist": "Miles Davis", "album": "Kind of Blue", "track": 1, "year": 1959},
    "a.mp3": {"title": "Blue in Green", "artist": "Miles Davis", "album": "Kind of Blue", "track": 3, "year": 1959},
    "c.mp3": {"title": "One", "artist": "U2", "album": "Achtung Baby", "genre": "Rock"},
}
ALL = {"rome", "holiday2020", "Łódź", "scan", "a", "b", "c"}


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    media = tmp_path_factory.mktemp("media")
    for seed, (name, (taken, rating, _)) in enumerate(PHOTOS.items()):
        camera = Image.Exif()
        camera[0x010F] = "NIKON" if seed else "Canon"
        photo(
            media / name,
            seed,
            exif=camera,
            xmp=xmp(attributes=f'exif:DateTimeOriginal="{taken}" xmp:Rating="{rating}"'),
        )
    for i, (name, tags) in enumerate(SONGS.items()):
        recording(media / name, tone(200 + i, 1 + i), **tags)
    with Library(tmp_path_factory.mktemp("library")) as library:
        library.add(media, quick=True, name="disk")
        for name, (*_, tags) in PHOTOS.items():
            library.tag(media / name, *tags)
        library.tag(media / "old/scan.jpg", "Ann", context="who", region=(10, 20, 60, 40))
        yield library


def stems(hits):
    return [name.rpartition(".")[0] for name in names(hits)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("strasse", "holiday2020"),
        ("LODZ", "Łódź"),
        ("ΑΘΗΝΑ", "Łódź"),
        ("タワー", "scan"),
        ("서울", "scan"),
        ("🎂", "scan"),
        ("u2", "c"),
        ("holidays", "holiday2020"),
        ("miles - green", "a"),
        ('"blue in green"', "a"),
        ('"green kind"', ""),
        ("“new york”", "Łódź"),
        ("tag:italy", "rome holiday2020"),
        ("tag:places/italy/rome", "rome"),
        ("tag:ital", ""),
        ('TAG:"new york"', "Łódź"),
        ("who:ann", "scan"),
        ("what:ann", ""),
        ("name:olida", "holiday2020"),
        ("name:%", ""),
        ("taken:2020-06", "rome"),
        ("taken:2020-07-01..2021", "holiday2020 Łódź"),
        ("taken:..1950", "scan"),
        ("rating:4..", "rome Łódź"),
        ("year:1959", "a b"),
        ("duration:0:02", "a"),
        ("camera:canon", "rome"),
        ("folder:2020/italy", "rome holiday2020"),
        ("folder:ital", ""),
        ("kind:audio artist:davis title:so", "b"),
        ("genre:rock or album:blue ^title:what", "a c"),
        ("(genre:rock OR album:blue) and ^title:one", "a b"),
        ("source:disk kind:photo ^tag:work", "holiday2020 scan"),
        ("^(kind:photo or miles)", "c"),
        ("^rating:1..", "scan a b c"),
        ("is:offline", ""),
        ("-tag:work -(kind:audio or rating:3)", "scan"),
        ("(tag:work or", "rome Łódź"),
        ("tag:work) ^", "rome Łódź"),
        ("^", ""),
        ("xD ,", ""),
        ("weekday:wed..fri", "holiday2020 Łódź"),
        ("hour:23..0", "rome holiday2020"),
        ("people:1..", "scan"),
        ("in:favourites", ""),
    ],
)
def test_matches(filled, query, expected):
    assert set(stems(filled.find(query))) == set(expected.split())


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "Łódź holiday2020 rome scan c b a"),
        ("kind:photo sort:taken", "scan rome holiday2020 Łódź"),
        ("sort:-rating,name", "rome Łódź holiday2020 scan a b c"),
    ],
)
def test_order_and_pages(filled, query, expected):
    assert stems(filled.find(query)) == expected.split()
    page = filled.find(query, limit=2, offset=1)
    assert (stems(page), page.total) == (expected.split()[1:3], len(expected.split()))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("takn:2020", "'taken'"),
        ("tag: dog", "needs a value"),
        ("taken:01/02/2024", "year first"),
        ("taken:2021..2019", "backwards"),
        ("rating:many", "not a number"),
        ("kind:foto", "'photo'"),
        ("sort:nam", "'name'"),
        ("a or sort:name", "cannot stand"),
        ("in:nothing", "no collection"),
        ("source:dsk", "'disk'"),
        ('tag:"a', "never closed"),
        ("weekday:8", "no day of the week"),
        ("hour:24", "no hour"),
        ("a," * 1000, "terms"),
        (" ".join(f"Easter to {day} May," for day in range(1, 31)), "terms"),
        ("(" * 3000, "nest"),
        ("a " * 1000, "terms"),
        ("a" * 10**7, "characters"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_explained(filled, query, message):
    with pytest.raises(UsageError, match=message):
        filled.find(query)


def test_the_largest_query_runs(filled):
    assert stems(filled.find(" or ".join(["zebra"] * 299 + ["lodz"]))) == ["Łódź"]
    assert stems(filled.find("^(" * 10 + "lodz" + ")" * 10)) == ["Łódź"]


ATOMS = st.sampled_from(["tag:work", "kind:audio", "rating:4..", "italy", "year:1959", "miles"])
TREES = st.recursive(
    ATOMS, lambda inner: st.tuples(st.just("^"), inner) | st.tuples(inner, st.sampled_from([" ", " or "]), inner)
)


@given(TREES)
def test_and_or_and_not_are_those_of_sets(filled, tree):
    def evaluate(node):
        if isinstance(node, str):
            return node, set(stems(filled.find(node)))
        if len(node) == 2:
            text, found = evaluate(node[1])
            return f"^({text})", ALL - found
        (left, first), (right, second) = evaluate(node[0]), evaluate(node[2])
        return f"({left}){node[1]}({right})", first & second if node[1] == " " else first | second

    text, expected = evaluate(tree)
    assert set(stems(filled.find(text))) == expected


@given(
    st.lists(
        st.sampled_from([*"()^\" :.*-\\'\0\udce9", "or", "tag:", "taken:", "sort:", "folder:", "in:", "9"])
        | st.text(max_size=3)
    )
)
def test_any_text_gives_hits_or_a_usage_error(filled, pieces):
    with suppress(UsageError):
        assert set(stems(filled.find("".join(pieces)))) <= ALL


@given(st.text(min_size=1, max_size=20).filter(lambda text: fold(text).strip("/ ")))
def test_any_tag_finds_its_document(filled, tag):
    song = filled.find("u2")[0].id
    filled.tag(song, tag)
    assert song in [hit.id for hit in filled.find(f"tag:{quoted(tag)}")]
    filled.untag(song, tag)


@given(st.text())
def test_folding_ignores_unicode_form(text):
    assert fold(unicodedata.normalize("NFD", text)) == fold(unicodedata.normalize("NFC", text)) == fold(fold(text))


def test_regions_of_tags(filled):
    scan = filled.find("name:scan")[0].id
    assert [tag["region"] for tag in filled.show(scan)["tags"] if tag["name"] == "Ann"] == [[10, 20, 60, 40]]
    with pytest.raises(UsageError, match="covers nothing"):
        filled.tag(scan, "x", region=(400, 0, 10, 10))
    with pytest.raises(NotFoundError, match="'Ann'"):
        filled.untag(scan, "🎂", "Anne")
    assert filled.find("tag:🎂")


def test_collections_keep_their_order(filled):
    a, b, c = (hit.id for hit in filled.find("kind:audio sort:name"))
    filled.collect("Road trip", c, a)
    filled.collect("road TRIP", b, position=2)
    assert stems(filled.find('in:"road trip"')) == ["c", "b", "a"]
    filled.collect("Road trip", a, position=1)
    filled.uncollect("Road trip", b)
    filled.rename_collection("Road trip", "Car")
    assert stems(filled.find("in:car")) == ["a", "c"]
    filled.delete_collection("car")
    assert "Car" not in [collection.name for collection in filled.collections()]


def test_saved_searches(filled):
    filled.save_search("Best", "rating:4.. sort:taken")
    assert stems(filled.find("in:best")) == ["rome", "Łódź"]
    assert stems(filled.find("kind:photo ^in:best")) == ["holiday2020", "scan"]
    for wrong in ("in:best", "takn:2020"):
        with pytest.raises(UsageError):
            filled.save_search("Best", wrong)
    assert stems(filled.find("in:best camera:nikon")) == ["Łódź"]


def test_an_example_combines_with_filters_and_may_come_from_outside(filled, tmp_path):
    outside = photo(tmp_path / "example.png", 2, size=(640, 480))
    hits = filled.find(like=outside, by="colour")
    assert (stems(hits)[0], hits[0].confident, hits[-1].confident) == ("Łódź", True, False)
    assert set(stems(filled.find("italy", like=outside, by="color"))) == {"rome", "holiday2020"}
    with pytest.raises(UsageError, match="audio"):
        filled.find(like=filled.find("u2")[0].id, by="colour")


def test_duplicates(library, media):
    shutil.copy(photo(media / "a.jpg", 1, quality=95), media / "copy of a.jpg")
    picture(1).resize((200, 150)).save(media / "small a.jpg", quality=60)
    for seed in range(2, 30):
        photo(media / f"{seed}.jpg", seed)
    for title in ("one", "two"):
        recording(media / f"{title}.mp3", title=title)
    library.add(media, quick=True)
    groups = {
        (group.exact, frozenset(name.removeprefix("copy of ") for name in names(group.files)))
        for group in library.duplicates()
    }
    assert groups == {
        (True, frozenset({"a.jpg"})),
        (False, frozenset({"a.jpg", "small a.jpg"})),
        (False, frozenset({"one.mp3", "two.mp3"})),
    }
