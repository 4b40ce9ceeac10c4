"""What is there twice is resolved, and what belongs together stands under one hit."""

import random

import pytest
from harness import dng, names, photo, picture
from PIL import Image, ImageDraw, ImageFont

from humlens import UsageError


def receipt(path, seed, size=(900, 1600), **options):
    """Only the amounts depend on the seed."""
    rng, image = random.Random(seed), Image.new("RGB", (900, 1600), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(34)
    pen.rectangle([250, 60, 650, 220], "black")
    for line in range(18):
        pen.text((80, 300 + 64 * line), f"Item number {line}", "black", font)
        pen.text((700, 300 + 64 * line), f"{rng.uniform(10, 99):.2f}", "black", font)
    image.resize(size, Image.Resampling.LANCZOS).save(path, **options)


def groups(library):
    return [names(group.files) for group in library.duplicates()]


def test_two_receipts_of_one_layout_are_no_duplicates_but_a_smaller_copy_is(library, media):
    receipt(media / "monday.jpg", 1), receipt(media / "tuesday.jpg", 2)
    receipt(media / "sent.jpg", 1, (450, 800), quality=60)
    library.add(media, quick=True, jobs=1)
    assert groups(library) == [["monday.jpg", "sent.jpg"]]


def test_the_one_with_most_pixels_is_kept_with_all_that_was_said(library, media):
    original = picture(1, (1800, 1200))
    original.save(large := media / "large.jpg", quality=40)
    original.resize((900, 600)).save(small := media / "small.png", compress_level=0)
    other = photo(media / "other.jpg", 2)
    library.add(media, quick=True, jobs=1)
    assert small.stat().st_size > large.stat().st_size
    library.tag(small, "dog", region=(90, 60, 90, 60))
    library.annotate(small, "caption", "Small"), library.annotate(large, "caption", "Large")
    library.collect("Best", small, other)
    assert groups(library) == [["large.jpg", "small.png"]]
    library.resolve_duplicates([small, large])
    assert (small.exists(), groups(library), names(library.find("in:Best"))) == (False, [], ["large.jpg", "other.jpg"])
    assert (library.show(large).caption, library.show(large).tags[0].region) == ("Large", [180, 120, 180, 120])
    library.undo()
    assert (names(library.find("in:Best")), library.show(large).tags) == (["small.png", "other.jpg"], [])


@pytest.mark.parametrize(
    "files",
    [
        ["a-edited.jpg", "a.jpg"],
        ["b_edited.png", "b.jpg"],
        ["IMG_E1234.jpg", "IMG_1234.jpg"],
        ["00002IMG_00002_BURST20190714120000123_COVER.jpg", "00001IMG_00001_BURST20190714120000123.jpg"],
        ["20190714_120000_001.jpg", "20190714_120000_002.jpg", "20190714_120000_003.jpg"],
    ],
)
@pytest.mark.parametrize("first", [0, -1])
@pytest.mark.slow
def test_edits_and_bursts_are_one_hit_whichever_is_seen_first(library, media, files, first):
    for name in (files[first], *files):
        photo(media / name, files.index(name))
        library.add(media, quick=True, jobs=1) if name in (files[0], files[-1]) else None
    (hit,) = library.find()
    assert (hit.name, hit.details["stacked"], library.timeline()[0].count) == (files[0], len(files), 1)
    assert set(names(library.find(f"stack:{hit.id}"))) == set(files)
    library.tag(media / files[-1], "dog")
    assert names(library.find("tag:dog")) == names(library.find("dog")) == [files[-1]]
    library.unstack(hit.id)
    library.scan(quick=True, jobs=1)
    assert len(library.find()) == len(files)


def test_a_stack_by_hand_tells_nothing_of_members_that_are_not_shared(people, photos):
    ann, bob, _ = people
    with pytest.raises(UsageError):
        ann.stack(photos[0])
    ann.stack(photos[1], photos[0])
    ann.share(photos[0], to="bob")
    assert set(names(ann.find())) == {"b.jpg", "c.jpg"}
    assert [(hit.name, hit.details.get("stacked")) for hit in bob.find()] == [("a.jpg", None)]
    assert bob.find("is:stacked") == bob.find(f"stack:{ann.show(photos[1]).id}") == []


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("is:untagged", "bc"),
        ("is:unfiled", "ac"),
        ("is:unplaced", "ab"),
        ("is:undated", "bc"),
        ("caption:CAFE", "a"),
        ("format:png", "c"),
        ("format:jpeg", "ab"),
        ("lens:50mm", "b"),
        ("added:2020..", "abc"),
        ("added:..2020", ""),
        ("sort:random", "abc"),
    ],
)
def test_filters_for_tidying(library, media, query, found):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0xA434] = "EF50mm f/1.8"
    a, b, c = photo(media / "a.jpg", 1), photo(media / "b.jpg", 2, exif=exif), photo(media / "c.png", 3)
    library.add(media, quick=True, jobs=1)
    library.tag(a, "dog"), library.annotate(a, "caption", "At the café"), library.annotate(a, "captured", "2020")
    library.collect("Best", b), library.collect("favourites", a), library.annotate(c, "gps", "51,3.7")
    assert "".join(sorted(hit.name[0] for hit in library.find(query))) == found


def test_a_random_order_with_a_number_is_the_same_on_each_page(library, media):
    for seed in range(8):
        photo(media / f"{seed}.jpg", seed, (32, 24))
    library.add(media, quick=True, jobs=1)
    pages = [*library.find("sort:random7", limit=4), *library.find("sort:random7", offset=4)]
    assert pages == library.find("sort:random7")
    assert len({tuple(names(library.find("sort:random"))) for _ in range(5)}) > 1


def test_resolving_keeps_the_date_and_never_takes_a_raw_file_along(library, media):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2020:01:02 03:04:05"
    picture(2, (640, 480)).save(large := media / "large.jpg")
    picture(2, (640, 480)).resize((320, 240)).save(small := media / "small.jpg", exif=exif)
    picture(2, (640, 480)).save(media / "large-edited.jpg", quality=97)
    pair, export = photo(media / "r.jpg", 1), media / "export.jpg"
    dng(media / "r.dng"), picture(1).resize((640, 480)).save(export)
    library.add(media, quick=True, jobs=1)
    assert ["r.jpg", "export.jpg"] in groups(library)
    assert not any({"large.jpg", "large-edited.jpg"} <= {*group} for group in groups(library))
    with pytest.raises(UsageError, match="RAW"):
        library.resolve_duplicates([pair, export], keep=export)
    library.resolve_duplicates([small, large])
    assert library.show(large).captured == "2020-01-02T03:04:05"
    assert library.changes()[0].summary == "Moved small.jpg to the trash"
