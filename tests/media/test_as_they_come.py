"""Pictures, videos and recordings as cameras and programs really write them."""

import io
import struct
import subprocess

import av
import mido
import numpy as np
import pytest
from harness import bag, dng, names, photo, picture, program, recording, tone, video, xmp
from PIL import Image, ImageCms, PngImagePlugin

from humlens.errors import MediaError, UsageError
from humlens.media import readers
from humlens.media.dates import moment_in_name
from humlens.media.midi import read_score
from humlens.media.pictures import open_picture
from humlens.media.sound import read_blocks
from humlens.media.strip import bare_name, strip
from humlens.media.transcode import converted


def exiftool(path, *tags):
    subprocess.run([program("exiftool"), "-q", "-m", "-overwrite_original", *tags, path], check=True)
    return path


def ffmpeg(source, target, *options):
    command = [program("ffmpeg"), "-nostdin", "-v", "error", "-f", "lavfi", "-i", source, *options, target]
    subprocess.run(command, check=True)
    return target


def exif(inner=None, gps=None, **outer):
    tags, numbers = Image.Exif(), {"make": 0x10F, "model": 0x110, "changed": 0x132, "caption": 0x10E, "turn": 0x112}
    tags.update({numbers[name]: value for name, value in outer.items()})
    tags.update({number: value for number, value in {0x8769: inner, 0x8825: gps}.items() if value})
    return tags.tobytes()


def metadata(path):
    return readers.read(path).metadata


def difference(image, other):
    return np.abs(np.asarray(image.resize((32, 32)), float) - np.asarray(other.resize((32, 32)))).mean()


def seconds_in(data):
    with av.open(io.BytesIO(data)) as container:
        return sum(frame.samples / frame.sample_rate for frame in container.decode(audio=0))


@pytest.mark.parametrize(
    ("name", "moment"),
    [
        ("IMG-20190714-WA0003.jpg", ("2019-07-14", None)),
        ("WhatsApp Image 2019-07-14 at 9.05.30 PM (1).jpeg", ("2019-07-14T21:05:30", None)),
        ("signal-2019-07-14-120530.jpg", ("2019-07-14T12:05:30", None)),
        ("signal-2019-07-14-12-05-30-123.jpg", ("2019-07-14T12:05:30", None)),
        ("Screenshot_20190714-120530_Maps.png", ("2019-07-14T12:05:30", None)),
        ("Bildschirmfoto 2019-07-14 um 12.05.30.png", ("2019-07-14T12:05:30", None)),
        ("VID_20190714_120530.mp4", ("2019-07-14T12:05:30", None)),
        ("IMG20190714120530.jpg", ("2019-07-14T12:05:30", None)),
        ("PXL_20190714_120530123.MP.jpg", ("2019-07-14T12:05:30", "+00:00")),
        ("IMG_20190714.jpg", ("2019-07-14", None)),
        ("2019-07-14 Beach 003.jpg", ("2019-07-14", None)),
        *((name, None) for name in ("20190714.jpg", "10153201907141205_n.jpg", "DSC20190714.jpg", "2019-02-30.jpg")),
    ],
)
def test_dates_in_names(name, moment):
    assert moment_in_name(name) == moment


def test_each_date_says_where_it_came_from_and_the_undated_stand_together(library, media):
    made = PngImagePlugin.PngInfo()
    made.add_text("Creation Time", "Sun 21 Oct 2018 02:05:09 PM CEST")
    tokyo = {1: "N", 2: (35, 41, 0), 3: "E", 4: (139, 42, 0), 7: (20, 0, 0), 29: "2017:03:01"}
    cases = {
        "2001-01-01 a.jpg": ({"exif": exif({0x9003: "2020:05:05 10:00:00"})}, "2020-05-05T10:00:00", "EXIF"),
        "2019-07-14 b.jpg": ({"exif": exif(changed="2024:01:01 10:00:00")}, "2019-07-14", "file name"),
        "c.png": ({"pnginfo": made}, "2018-10-21T14:05:09", "PNG creation time"),
        "d.jpg": ({"exif": exif(gps=tokyo)}, "2017-03-02T05:00:00", "GPS time, in the position's zone"),
        "e.jpg": ({"exif": exif(changed="2016:01:01 10:00:00")}, "2016-01-01T10:00:00", "EXIF time of change"),
        "f.jpg": ({}, None, None),
    }
    for seed, (name, (options, *_)) in enumerate(cases.items()):
        photo(media / name, seed, **options)
    library.add(media, quick=True, jobs=1)
    for name, (_, *right) in cases.items():
        assert [library.show(media / name)[field] for field in ("captured", "captured_from")] == right
    assert names(library.find()) == list(cases)
    assert vars(library.timeline()[-1]) == {"month": None, "count": 1, "undated": True}


def test_a_video_has_the_wall_time_of_its_zone_or_its_position(library, media):
    utc = {"creation_time": "2024-01-01T04:30:00Z"}
    exiftool(video(media / "a.mp4", 1, 1, **utc), "-UserData:DateTimeOriginal=2024:01:01 10:00:00+05:30")
    video(media / "b.mp4", 2, 1, location="+34.0522-118.2437/", **utc)
    video(media / "c.mp4", 3, 1, **utc)
    samsung = ("-metadata", "com.samsung.android.utc_offset=+0900", "-metadata", "creation_time=2024-01-01T04:30:00Z")
    ffmpeg("testsrc2=d=1:r=5", media / "d.mp4", "-movflags", "use_metadata_tags", *samsung)
    video(media / "VID_20240101_053000.mp4", 4, 1, **utc)
    library.add(media, quick=True, jobs=1)
    shown = [library.show(path) for path in sorted(media.iterdir())]
    assert [each["captured"] + (each["utc_offset"] or "") for each in shown] == [
        "2024-01-01T05:30:00",
        "2024-01-01T10:00:00+05:30",
        "2023-12-31T20:30:00-08:00",
        "2024-01-01T04:30:00+00:00",
        "2024-01-01T13:30:00+09:00",
    ]


def test_a_videos_keywords(media):
    tags = "-XMP-dc:Subject=x", "-Keys:Keywords=a, b", "-Microsoft:Category=w", "-Microsoft:SharedUserRating=75"
    found = metadata(exiftool(video(media / "a.mp4", 1, 1), *tags))
    assert (found.keywords, found.rating) == (["a", "b", "w", "x"], 4)


def test_a_camcorders_time(media):
    note = "17ee8c60-f84d-11d9-8cd6-0800200c9a66+MDPM" + "#" * 11
    path = ffmpeg(
        "testsrc2=d=1:r=5:s=64x48", media / "a.mts", "-bsf:v", f"h264_metadata=sei_user_data={note}", "-c:v", "h264"
    )
    path.write_bytes(path.read_bytes().replace(b"#" * 11, bytes.fromhex("02 18 2a 20 11 12 19 24 18 31 45")))
    assert metadata(path).moment == ("2011-12-24T18:31:45", "-05:00")


def test_written_places_and_windows_text(library, media):
    tags = "-IPTC:City=Lisbon", "-IPTC:Country-PrimaryLocationName=Portugal", "-IPTC:Caption-Abstract=Gran’s – 5 €"
    path = exiftool(photo(media / "a.jpg", 1), "-charset", "iptc=Latin", *tags, "-XPAuthor=Ann", "-RatingPercent=99")
    library.add(media, quick=True, jobs=1)
    shown = library.show(path)
    assert (shown["place"], shown["caption"], shown["creator"]) == ("Portugal/Lisbon", "Gran’s – 5 €", ["Ann"])
    assert names(library.find("where:lisbon where:portugal rating:5")) == ["a.jpg"]


@pytest.mark.parametrize(
    ("tags", "caption"),
    [
        (["-Make=Minolta Co., Ltd.", "-ImageDescription=Minolta DSC"], None),
        (["-ImageDescription=DCIM\\100GOPRO"], None),
        (["-Make=HUAWEI", "-ImageDescription=cof"], None),
        (["-UserComment=filter: 0; touch: 1; mode: 2;"], None),
        (["-Make=Canon", "-ImageDescription=My new Canon"], "My new Canon"),
        (["-ImageDescription=SONY DSC", "-UserComment=At the lake"], "At the lake"),
        (["-UserComment=Été à 東京"], "Été à 東京"),
        (["-XPComment=From Windows"], "From Windows"),
    ],
)
def test_captions(media, tags, caption):
    assert metadata(exiftool(photo(media / "a.jpg", 1), *tags)).caption == caption


def test_a_keywords_levels_are_one_tag_and_leave_together(library, media):
    path, sidecar = photo(media / "a.jpg", 1), media / "a.jpg.xmp"
    sidecar.write_bytes(xmp(bag("dc:subject", "Bands", "AC/DC", "loud") + bag("lr:hierarchicalSubject", "Bands|AC/DC")))
    library.add(media, quick=True, jobs=1)
    assert [tag["name"] for tag in library.show(path)["tags"]] == ["loud", "Bands/AC\\/DC"]
    assert not library.find("tag:dc")
    library.untag(path, "Bands/AC\\/DC")
    library.write_xmp()
    library.scan(quick=True, jobs=1)
    assert library.show(path)["keywords"] == ["loud"]
    assert b"Bands" not in sidecar.read_bytes()


def test_names_sort_by_number_and_are_found_without_punctuation(library, media):
    for number, artist in ((10, "R.E.M."), (2, "AC/DC"), (1, "Guns N' Roses")):
        recording(media / f"Take {number}.flac", tone(200 + number), artist=artist, title=f"Don't {number}")
    library.add(media, quick=True, jobs=1)
    assert (
        names(library.find("sort:name")) == names(library.find("sort:title")) == [f"Take {n}.flac" for n in (1, 2, 10)]
    )
    for query in ("rem", "artist:rem", "r.e.m.", '"dont 10"'):
        assert [hit.name for hit in library.find(query) if hit.confident] == ["Take 10.flac"]


@pytest.mark.parametrize("suffix", [".heic", ".avif", ".webp", ".jpg"])
def test_a_padded_profile_costs_no_tag(media, suffix):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes() + bytes(4)
    options = {"exif": exif({0x9003: "2025:04:12 10:20:30"}), "xmp": xmp(bag("dc:subject", "kept"))}
    found = metadata(photo(media / f"a{suffix}", 1, icc_profile=profile, **options))
    assert (found.captured, found.keywords) == ("2025-04-12T10:20:30", ["kept"])


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("lost", [2, 300])
def test_a_jpeg_without_its_end(media, lost, progressive):
    path = photo(media / "a.jpg", 1, progressive=progressive)
    path.write_bytes(path.read_bytes()[:-lost])
    assert difference(open_picture(path).image, picture(1)) < 6


def test_formats_of_pictures(media):
    planes = np.moveaxis(np.asarray(picture(1)), -1, 0)
    for depth, values in ((8, planes), (16, (planes.astype(">u2") * 257).astype(">u2"))):
        head = b"8BPS" + struct.pack(">H6xHIIHH", 1, 3, 240, 320, depth, 3) + bytes(14)
        (media / f"{depth}.psd").write_bytes(head + values.tobytes())
    photo(media / "a.dng", 1, format="JPEG")
    photo(media / "a.jxl", 1, exif=exif(model="Camera"))
    for path in media.iterdir():
        assert difference(readers.read(path).image, picture(1)) < 4, path
    assert metadata(media / "a.jxl").model == "Camera"
    (media / "huge.jxl").write_bytes(b"\xff\x0a" + (3 << 1 | 99_999 << 3 | 1 << 33).to_bytes(20, "little"))
    with pytest.raises(MediaError, match="more than"):
        open_picture(media / "huge.jxl")


@pytest.mark.parametrize("turn", [2, 4, 5, 6, 7])
def test_raw_and_heic_files_stand_upright(media, turn):
    right = open_picture(photo(media / "a.jpg", 1, exif=exif(turn=turn))).image
    for path in (
        dng(media / "a.dng", turn, preview=picture(1).resize((640, 480))),
        exiftool(photo(media / "bare.heic", 1), f"-Orientation#={turn}"),
        photo(media / "both.heic", 1, exif=exif(turn=turn)),
    ):
        found = open_picture(path, pixels=100_000)
        assert (found.width > found.height, difference(found.image, right) < 6) == (turn < 5, True), path


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_video_keeps_its_colours(media, transfer):
    to_hdr = f"zscale=tin=bt709:pin=bt709:t={transfer}:p=bt2020:m=2020_ncl:r=tv:npl=203,format=yuv420p10le"
    colours = "-color_trc", transfer, "-color_primaries", "bt2020", "-colorspace", "bt2020nc"
    path = ffmpeg(f"color=0xc81e1e:s=64x48:r=5:d=1,format=gbrp,{to_hdr}", media / "a.mp4", *colours)
    with av.open(io.BytesIO(b"".join(converted(path, 0, pictures=True)[1]))) as stream:
        played = next(stream.decode(video=0)).to_image()
    for image in (readers.read(path).image, played):
        red, *others = np.asarray(image).mean(axis=(0, 1))
        assert red > 170 and max(others) < 0.3 * red


def test_a_damaged_packet_does_not_cost_the_poster(media):
    path = video(media / "a.mp4", 1, 3)
    data = bytearray(path.read_bytes())
    with av.open(path) as container:
        packet = list(container.demux(video=0))[2]
        data[packet.pos : packet.pos + packet.size] = b"\xff" * packet.size
    path.write_bytes(data)
    assert difference(readers.read(path).image, picture(1)) < 8


def test_motion_photos_and_live_photos_play(library, media, tmp_path):
    inside = photo(media / "inside.jpg", 1)
    inside.write_bytes(inside.read_bytes() + b"MotionPhoto_Data" + video(tmp_path / "a.mp4", 1).read_bytes() + b"SEFT")
    beside, still = photo(media / "beside.jpg", 2), photo(media / "still.jpg", 3)
    video(media / "beside.mov", 2)
    library.add(media, quick=True, jobs=1)
    assert [library.show(path)["motion"] for path in (inside, still)] == [True, None]
    for path in (inside, beside):
        with av.open(io.BytesIO(b"".join(library.stream(path)[1]))) as clip:
            assert len(list(clip.decode(video=0))) == 20
    with pytest.raises(UsageError, match="cannot be played"):
        library.stream(still)


@pytest.mark.parametrize("suffix", [".ogg", ".opus", ".mp3"])
def test_joined_recordings_that_change_their_form_are_whole(media, suffix):
    parts = [
        ffmpeg(f"sine=d={seconds}", media / f"{seconds}{suffix}", "-ac", channels, "-ar", rate, *options).read_bytes()
        for seconds, channels, rate in ((2, "1", "24000"), (3, "2", "48000"))
        for options in [("-write_xing", "0", "-id3v2_version", "0") if suffix == ".mp3" else ()]
    ]
    (path := media / f"joined{suffix}").write_bytes(b"".join(parts))
    strip(path, bare := media / f"bare{suffix}")
    lengths = [
        metadata(path).duration,
        metadata(bare).duration,
        sum(map(len, read_blocks(path, 8000))) / 8000,
        seconds_in(b"".join(converted(path, 0, pictures=False)[1])),
        seconds_in(b"".join(converted(path, 1, pictures=False)[1])) + 1,
    ]
    assert lengths == pytest.approx([5] * 5, abs=0.3)


def test_a_vbr_mp3_without_a_header_has_its_length(media):
    source = "anoisesrc=d=8:seed=1,volume='gte(t,3)':eval=frame"
    path = ffmpeg(source, media / "a.mp3", "-q:a", "2", "-write_xing", "0")
    assert metadata(path).duration == pytest.approx(8, abs=0.1)


def dsf(path):
    """A second of silence in one channel."""
    form = struct.pack("<4sQ6IQ2I", b"fmt ", 52, 1, 0, 1, 1, 2822400, 1, 2822400, 4096, 0)
    samples = b"\x69" * 4096 * 87
    head = struct.pack("<4s3Q", b"DSD ", 28, 92 + len(samples), 0)
    path.write_bytes(head + form + struct.pack("<4sQ", b"data", 12 + len(samples)) + samples)
    return path


@pytest.mark.parametrize("suffix", [".wv", ".mka", ".wav", ".dsf"])
def test_formats_of_recordings(media, suffix):
    path = media / f"a{suffix}"
    if suffix == ".dsf":
        dsf(path)
    else:
        tags = [part for tag in ("artist=One; Two", "track=7", "date=1999") for part in ("-metadata", tag)]
        found = metadata(ffmpeg("sine=d=1", path, *tags))
        assert (found.artist, found.track, found.year) == (["One", "Two"], 7, 1999)
    strip(path, bare := media / f"bare {bare_name(path.name)}")
    assert (metadata(bare).artist, metadata(bare).duration) == ([], pytest.approx(1, abs=0.1))


@pytest.mark.parametrize("oddity", ["key", "tempo", "chunk", "riff", "padding"])
def test_odd_midi_files_have_their_notes(media, oddity):
    odd = {"key": "00ff5902 7f09", "tempo": "00ff5101 07"}.get(oddity, "")
    track = bytes.fromhex(f"{odd} 00903c40 8360 3c00 00ff2f00") + (b"\0" if oddity == "padding" else b"")
    chunk = b"XFIH\0\0\0\2hi" if oddity == "chunk" else b""
    data = b"MThd" + struct.pack(">I3H", 6, 0, 1, 480) + chunk + b"MTrk" + len(track).to_bytes(4) + track
    if oddity == "riff":
        data = struct.pack("<4sI8sI", b"RIFF", len(data) + 12, b"RMIDdata", len(data)) + data
    (media / "a.mid").write_bytes(data)
    with pytest.raises((OSError, EOFError, LookupError, mido.KeySignatureError)):
        mido.MidiFile(media / "a.mid")
    assert read_score(media / "a.mid").parts[0].notes.tolist() == [pytest.approx((0, 0.5, 60, 64))]
