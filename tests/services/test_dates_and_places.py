"""Clocks, zones and positions are corrected, removed, and written to sidecars."""

import io
import os

import pytest
from harness import names, photo, xmp
from PIL import Image

from humlens import Library, UsageError

TRACK = """<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><name>Belém</name><trkseg>
<trkpt lat="38.70" lon="-9.20"><time>2022-08-04T22:20:00Z</time></trkpt>
<trkpt lat="38.72" lon="-9.10"><time>2022-08-04T22:40:00Z</time></trkpt>
</trkseg></trk></gpx>"""


@pytest.fixture
def dated(library, media):
    exif = Image.Exif()
    exif[0x0110] = "Slow"
    exif.get_ifd(0x8769)[0x9003] = "2022:08:04 23:30:00"
    path = photo(media / "IMG_20200101_101010.jpg", 1, exif=exif)
    photo(media / "undated.jpg", 2)
    library.add(media, quick=True, jobs=1)
    return path


def time_of(library, path):
    return library.show(path).captured, library.show(path).utc_offset


@pytest.mark.parametrize(
    ("shift", "time"),
    [("+1h", "2022-08-05T00:30:00"), ("−2d 30min", "2022-08-02T23:00:00"), ("+1y6mo", "2024-02-04T23:30:00")],
)
def test_a_clock_is_shifted_where_there_is_one(library, dated, shift, time):
    library.annotate(library.matches("kind:photo"), "captured", shift)
    assert (time_of(library, dated), names(library.find("is:undated"))) == ((time, None), ["undated.jpg"])


@pytest.mark.parametrize(
    ("kind", "value"), [("captured", "+1"), ("captured", "+9999999y"), ("zone", "Mars"), ("gps", "Xq")]
)
def test_nonsense_is_refused(library, dated, kind, value):
    with pytest.raises(UsageError):
        library.annotate(dated, kind, value)


def test_a_correction_reaches_the_sidecar_and_is_undone_even_then(library, media, dated, tmp_path):
    library.annotate(dated, "zone", "Europe/Lisbon")
    library.annotate(dated, "captured", "+1h")
    library.annotate(dated, "gps", "Santiago, Chile")
    library.annotate(dated, "comment", "Nice")
    assert [remark.reason for remark in library.write_xmp().left_out] == ["a sidecar has no place for the comment Nice"]
    assert library.write_xmp().written == []
    with Library(tmp_path / "fresh") as fresh:
        fresh.add(media, quick=True, jobs=1)
        assert time_of(fresh, dated) == ("2022-08-05T00:30:00", "+01:00")
        assert fresh.show(dated).gps == library.show(dated).gps == pytest.approx([-33.46, -70.65], abs=0.1)
    library.scan(quick=True, jobs=1)
    for _ in range(4):
        library.undo()
    assert (time_of(library, dated), library.show(dated).gps) == (("2022-08-04T23:30:00", None), None)
    library.write_xmp()
    assert b"2022" not in dated.with_suffix(".jpg.xmp").read_bytes()


def test_a_detail_of_the_file_is_removed_and_given_back(library, dated):
    library.unannotate(dated, "captured")
    library.annotate(dated, "model", "")
    assert (library.show(dated).captured, library.show(dated).model) == (None, None)
    assert len(library.write_xmp().left_out) == 2
    assert library.import_(io.BytesIO(library.export().text.encode())).change is None
    library.undo(), library.undo()
    assert (library.show(dated).captured, library.show(dated).model) == ("2022-08-04T23:30:00", "Slow")


@pytest.mark.parametrize(
    "saved",
    [
        TRACK.encode(),
        b"\xef\xbb\xbf" + TRACK.replace("\n", "\r\n").encode(),
        TRACK.replace("UTF-8", "UTF-16").encode("utf-16"),
        TRACK.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        ("\n" + TRACK.replace("1/1", "1/0").replace("00Z", "00.000Z")).encode(),
        TRACK.replace("22:20:00Z", "23:20:00+01:00").replace("40:00Z", "40:00").encode(),
    ],
)
def test_a_track_places_photos_by_the_zone_where_it_lies(library, dated, saved):
    result = library.geotag(library.matches("kind:photo"), io.BytesIO(saved))
    assert (result.placed, result.skipped, library.show(dated).gps) == (1, 1, pytest.approx([38.71, -9.15]))


def test_a_photo_off_the_track_is_not_placed(library, dated):
    assert library.geotag(dated, io.BytesIO(TRACK.encode()), zone="+05:00").change is None
    with pytest.raises(UsageError, match="no GPX track"):
        library.geotag(dated, io.BytesIO(TRACK.encode()[:-20]))


def test_a_later_short_sidecar_is_merged(library, media, dated):
    library.annotate(dated, "title", "Ours")
    library.tag(dated, "ours")
    library.write_xmp()
    os.utime(dated.with_suffix(".jpg.xmp"), (1e9, 1e9))
    library.scan(quick=True, jobs=1)
    dated.with_suffix(".xmp").write_bytes(xmp(attributes='dc:title="Theirs" xmp:Label="Red"'))
    library.scan(quick=True, jobs=1)
    library.tag(dated, "more")
    library.write_xmp()
    library.scan(quick=True, jobs=1)
    assert (library.show(dated).title, sorted(library.show(dated).keywords)) == ("Theirs", ["more", "ours"])
    assert names(library.find("label:red")) == [dated.name]
