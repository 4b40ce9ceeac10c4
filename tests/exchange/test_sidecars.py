import json
import subprocess

import numpy as np
import pytest
from harness import bag, dng, photo, program, xmp
from PIL import Image, ImageOps

from humlens import Library
from humlens.ontology.positions import Position


def exiftool(*words):
    return subprocess.run([program("exiftool"), *map(str, words)], capture_output=True, check=True).stdout


def read(path):
    return json.loads(exiftool("-j", "-n", "-struct", path))[0]


def beside(path):
    return path.with_name(f"{path.name}.xmp")


def test_all_that_a_sidecar_holds(library, photos, tmp_path, media):
    a = photos[0]
    library.tag(a, "Places/Belgium/Ghent", "<Zoë & co>")
    library.annotate(a, "person", "Ann", position=Position(box=(32, 24, 64, 48)))
    said = {"title": "Quay", "caption": "In\nMay", "copyright": "© Ann", "creator": "Ann", "claimer": "Studio"}
    for kind, value in (said | {"rating": 4, "terms": "Ask first"}).items():
        library.annotate(a, kind, value)
    before = library.annotations(a)
    assert (library.write_xmp(dry_run=True).written, beside(a).exists()) == ([str(beside(a))], False)
    assert library.write_xmp().written == [str(beside(a))]
    expected = {
        "Subject": ["Ghent", "<Zoë & co>", "Ann"],
        "HierarchicalSubject": ["Places|Belgium|Ghent", "People|Ann"],
        "Title": "Quay",
        "Description": "In\nMay",
        "Rights": "© Ann",
        "Rating": 4,
        "UsageTerms": "Ask first",
        "Creator": ["Ann"],
        "Owner": ["Studio"],
    }
    assert expected.items() <= read(beside(a)).items()
    library.scan(quick=True)
    assert (library.annotations(a), library.write_xmp().written) == (before, [])
    with Library(tmp_path / "elsewhere") as other:
        other.add(media, quick=True)
        assert other.find("who:ann where:belgium rating:4 title:quay")
    for kind in ("tag", "rating", "terms", *said):
        library.unannotate(a, kind)
    library.write_xmp()
    library.scan(quick=True)
    assert library.annotations(a) == []
    assert {name: value for name, value in read(beside(a)).items() if name in expected and value} == {}


def test_regions_under_all_eight_orientations(library, media, tmp_path):
    box, paths = (10, 20, 30, 40), []
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[0x0112] = orientation
        paths.append(photo(media / f"{orientation}.png", orientation, (200, 100), exif=exif))
    library.add(media, quick=True)
    library.annotate(paths, "person", "Ann", position=Position(box=box))
    library.write_xmp()
    for path, tags in zip(paths, json.loads(exiftool("-j", "-n", "-struct", *map(beside, paths))), strict=True):
        (region,), size = tags["RegionInfo"]["RegionList"], tags["RegionInfo"]["AppliedToDimensions"]
        x, y, w, h = (region["Area"][name] * size["W" if name in "XW" else "H"] for name in "XYWH")
        stored = Image.open(path)
        marked = stored.point(lambda value: 0)
        marked.paste("white", tuple(map(round, (x - w / 2, y - h / 2, x + w / 2, y + h / 2))))
        rows, columns = np.nonzero(np.asarray(ImageOps.exif_transpose(marked))[..., 0])
        assert (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1) == box
        assert (region["Name"], region["Type"], size["W"]) == ("Ann", "Face", 200)
    with Library(tmp_path / "elsewhere") as other:
        other.add(media, quick=True)
        assert all([tag["region"] for tag in other.show(path)["tags"] if tag["region"]] == [[*box]] for path in paths)


def test_faces_of_other_programs_become_people(library, data, media, found):
    for name in ("digikam.jpg", "portrait.jpg", "portrait-orientation-6.jpg", "png_with_faces_and_dates.png"):
        (media / name).write_bytes((data / "camera-files" / name).read_bytes())
    library.add(media, quick=True)
    assert (found('who:"marie curie"'), found('who:"aeske ollegard"'), found("who:raspberry")) == ("pp", "d", "p")
    upright, turned = (
        [tag["region"] for tag in library.show(path)["tags"] if tag["region"]] for path in media.glob("portrait*")
    )
    assert upright == turned != []


def test_three_ways(library, media, found):
    path, sidecar = photo(media / "a.jpg", 1, xmp=xmp(bag("dc:subject", "embedded"))), media / "a.xmp"
    exiftool(
        "-XMP-dc:Subject=old",
        "-XMP-dc:Subject=theirs",
        "-XMP-digiKam:TagsList=old",
        "-XMP-crs:Exposure2012=0.35",
        "-XMP-dc:Title=Quay",
        "-XMP-dc:Title-nl=Kaai",
        sidecar,
    )
    library.add(media, quick=True)
    library.untag(path, "old")
    library.tag(path, "mine", "doomed")
    library.annotate(path, "title", "Harbour")
    library.annotate(path, "rating", 2)
    exiftool("-overwrite_original", "-Subject-=theirs", "-Subject+=outside", "-XMP:Rating=5", sidecar)
    assert [remark.reason for remark in library.write_xmp().overruled] == ["rating 2"]
    tags = read(sidecar)
    assert set(tags["Subject"]) == {"embedded", "mine", "doomed", "outside"}
    assert [tags[name] for name in ("Title", "Title-nl", "Rating", "Exposure2012")] == ["Harbour", "Kaai", 5, 0.35]
    assert "old" not in tags["TagsList"]
    exiftool("-overwrite_original", "-Subject-=doomed", sidecar)
    library.scan(quick=True)
    library.write_xmp()
    assert (found("tag:doomed"), found("tag:mine"), "doomed" in read(sidecar)["Subject"]) == ("", "a", False)
    assert sorted(file.name for file in media.iterdir()) == ["a.jpg", "a.xmp"]


def test_a_copy_without_the_sidecar_keeps_what_was_written(library, photos, media):
    library.tag(photos[0], "keepsake")
    library.write_xmp()
    (media / "copy.jpg").write_bytes(photos[0].read_bytes() + b"edited")
    library.scan(quick=True)
    assert len(library.find("tag:keepsake")) == 2


def test_a_raw_file_gets_its_pictures_tags(library, media):
    path, raw = photo(media / "a.jpg", 1), dng(media / "a.dng", 1)
    library.add(media, quick=True)
    library.tag(path, "both")
    assert sorted(library.write_xmp().written) == [str(beside(raw)), str(beside(path))]


@pytest.mark.parametrize(
    "content", [b"", b"<x:xmpmeta", b"<html/>", xmp(bag("dc:subject", "a")).decode().encode("utf-16")]
)
def test_a_sidecar_that_cannot_be_parsed_is_never_replaced(library, photos, content):
    beside(photos[0]).write_bytes(content)
    library.tag(photos[:2], "dog")
    report = library.write_xmp()
    assert (len(report.failures), report.written) == (1, [str(beside(photos[1]))])
    assert beside(photos[0]).read_bytes() == content


def test_a_read_only_or_absent_disk_leaves_it_pending(library, photos, media, cli):
    library.tag(photos[0], "dog")
    media.chmod(0o555)
    done = cli("xmp", "write")
    media.chmod(0o755)
    assert (done.returncode, done.stdout) == (4, f"{photos[0]}: pending: its folder is read-only\n")
    away = media.rename(media.with_name("away"))
    assert len(library.write_xmp().pending) == 1
    away.rename(media)
    assert library.write_xmp().written == [str(beside(photos[0]))]
    media.rename(away)
    assert library.write_xmp().pending == []


def test_a_colour_label_is_written_and_a_person_who_stays_in_the_file_is_named(library, media):
    named = '<i:PersonInImage xmlns:i="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"><rdf:Bag><rdf:li>Tom</rdf:li>'
    path = photo(media / "a.jpg", 1, xmp=xmp(named + "</rdf:Bag></i:PersonInImage>"))
    library.add(media, quick=True, jobs=1)
    library.annotate(path, "label", "Green")
    library.unannotate(path, "person", "Tom")
    assert "the person Tom is still in the file" in str(library.write_xmp())
    assert b"Green" in (media / "a.jpg.xmp").read_bytes()
