import itertools
import shutil
import time

import pytest
from harness import bag, names, photo, recording, serving, video, xmp

from humlens import Library
from humlens.catalogue.database import Database
from humlens.devices import local, volumes
from humlens.devices.local import Folder
from humlens.errors import HumlensError, NotAllowedError, UnavailableError, UsageError


def files(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_full_cache_refuses_more_and_drops_nothing(library, people, photos, media):
    ann, bob, _ = people
    original = photos[0].read_bytes()
    with pytest.raises(NotAllowedError):
        ann.limit_kept(10**12)
    library.limit_kept(len(original) + 10, user="ann")
    ann.keep(photos[0], photos[0])
    with pytest.raises(HumlensError, match="limit"):
        ann.keep(photos[1])
    media.rename(media.with_name("unplugged"))
    assert ann.scan(quick=True).offline == 2
    assert ann.content(photos[0]).path.read_bytes() == original
    assert [ann.show(path)["state"] for path in photos] == ["always on line", "off line", "off line"]
    with pytest.raises(UnavailableError, match="last on 'media'"):
        ann.content(photos[1])
    with pytest.raises(UnavailableError, match="may be the last"):
        ann.release(photos[0])
    assert (ann.kept().copies, bob.kept().copies) == (1, 0)
    media.with_name("unplugged").rename(media)
    ann.release(photos[0])
    assert files(library.folder / "kept") == {}


def test_a_kept_copy_is_verified_and_follows_its_file(library, media):
    path = photo(media / "a.jpg", 0)
    library.add(media, quick=True, jobs=1)
    library.keep(path)
    (copy,) = (library.folder / "kept").iterdir()
    copy.write_bytes(b"rot")
    library.keep(path)
    assert copy.read_bytes() == path.read_bytes()
    photo(path, 0, xmp=xmp(bag("dc:subject", "picnic")))
    library.scan(quick=True, jobs=1)
    assert list(files(library.folder / "kept").values()) == [path.read_bytes()]


def test_others_get_neither_a_link_nor_a_file_that_replaced_a_shared_one(people, photos, media, tmp_path):
    ann, bob, _ = people
    ann.share(media, to="bob")
    ids = [ann.show(path)["id"] for path in photos]
    photo(photos[0], 9)
    shutil.copytree(media / "trip", tmp_path / "elsewhere")
    shutil.rmtree(media / "trip")
    (media / "trip").symlink_to(tmp_path / "elsewhere")
    for id in ids:
        with pytest.raises(UnavailableError) as refusal:
            bob.content(id)
        assert "media" not in str(refusal.value)
    with pytest.raises(UnavailableError):
        ann.upload(photo(tmp_path / "new.jpg", 5), source="media", folder="trip")


def test_a_link_that_comes_after_the_check_is_not_followed_either(library, media, tmp_path, monkeypatch):
    path = photo(media / "trip" / "a.jpg", 0)
    photo(tmp_path / "outside" / "a.jpg", 1)
    library.add(media, quick=True, jobs=1)
    route, checked = f"/api/documents/{library.show(path)['id']}/content", library.content(path)
    with serving(library) as client:
        assert client.get(route, headers={"Range": "bytes=2-9"}).content == path.read_bytes()[2:10]
        monkeypatch.setattr(Library, "content", lambda library, id: checked)
        shutil.rmtree(media / "trip")
        (media / "trip").symlink_to(tmp_path / "outside")
        assert client.get(route).status_code == 409


class Killed(BaseException):
    pass


def test_a_move_that_dies_at_any_step_leaves_a_known_copy_and_can_be_finished(library, media, tmp_path, monkeypatch):
    path, disk = photo(media / "trip" / "a.jpg", 0), tmp_path.resolve() / "disk"
    video(media / "trip" / "a.mov", 0, seconds=1)
    (media / "trip" / "a.jpg.xmp").write_bytes(xmp(bag("dc:subject", "picnic")))
    for folder, seed in ((media, 1), (disk, 2)):
        photo(folder / "other.jpg", seed)
    library.add(media, disk, quick=True, jobs=1)
    shown, originals = library.show(path), files(media / "trip")
    ids, steps = {"a.jpg": shown["id"], "a.mov": shown["companions"][0]["id"]}, [None]

    def mortal(method):
        def step(*arguments, **options):
            if steps[0] is not None:
                steps[0] -= 1
                if steps[0] < 0:
                    raise Killed
            return method(*arguments, **options)

        return step

    for owner, name in (*itertools.product([Folder], ("fetch", "store", "remove", "stat")), (Database, "write")):
        monkeypatch.setattr(owner, name, mortal(getattr(owner, name)))
    for survived, (origin, target) in enumerate(itertools.cycle([(media, disk), (disk, media)])):
        steps[0] = survived
        try:
            library.move(shown["id"], target)
            break
        except Killed:
            steps[0] = None
        for name, id in ids.items():
            assert library.content(id).path.read_bytes() == originals[name]
        library.move(shown["id"], target)
        assert (files(origin / "trip"), files(target / "trip")) == ({}, originals)
        assert [place["path"] for place in library.show(shown["id"])["locations"]] == [str(target / "trip" / "a.jpg")]
    steps[0] = None
    assert survived > 20
    assert library.scan(quick=True, jobs=1).added == 0
    assert [hit.id for hit in library.find("tag:picnic")] == [shown["id"]]


def test_a_move_never_overwrites_and_checks_its_copy(library, media, tmp_path, monkeypatch):
    path, disk = photo(media / "a.jpg", 0), tmp_path.resolve() / "disk"
    photo(disk / "a.jpg", 1)
    library.add(media, disk, quick=True, jobs=1)
    before = files(media), files(disk)
    with pytest.raises(HumlensError, match="exists already"):
        library.move(path, "disk")
    for folder in ("../out", "/tmp", ".hidden"):
        with pytest.raises(UsageError):
            library.move(path, "disk", folder=folder)
    disk.rename(tmp_path / "unplugged")
    disk.mkdir()
    with pytest.raises(UnavailableError, match="away or empty"):
        library.move(path, "disk", folder="new")
    (tmp_path / "unplugged").replace(disk)
    monkeypatch.setattr(local, "flush", lambda written: written.is_file() and written.write_bytes(b"a failing disk"))
    with pytest.raises(HumlensError, match="differs"):
        library.move(path, "disk", folder="new")
    assert (files(media), files(disk)) == before


def test_a_disk_added_under_another_path_is_the_same_source(people, photos, media):
    ann, bob, _ = people
    ann.share(media / "trip", to="bob")
    moved = media.rename(media.with_name("media 1"))
    report = ann.add(moved, quick=True, jobs=1)
    assert (report.added, report.offline) == (0, 0)
    assert [(source.name, source.path) for source in ann.sources()] == [("media", str(moved))]
    assert len(bob.find("is:online")) == 2


def test_a_disk_is_followed_to_another_mount_point_and_another_disk_is_not_taken_for_it(library, tmp_path, monkeypatch):
    """Mounting needs privileges, so a file stands for each disk's UUID here."""
    first, second = (tmp_path.resolve() / name for name in ("usb", "usb1"))
    photo(first / "Photos" / "a.jpg", 0)
    (first / ".uuid").write_text("anns")
    monkeypatch.setattr(volumes, "mount_points", lambda: [folder for folder in (first, second) if folder.exists()])
    monkeypatch.setattr(volumes, "identity", lambda mount: (mount / ".uuid").read_text())
    monkeypatch.setattr(volumes.os.path, "ismount", lambda folder: folder in (first, second))
    library.add(first / "Photos", quick=True, jobs=1)
    away = first.rename(tmp_path / "in a drawer")
    photo(first / "Photos" / "private.jpg", 1)
    (first / ".uuid").write_text("bobs")
    assert "another disk" in library.scan(quick=True).notes[0]
    assert names(library.find("is:offline")) == names(library.find()) == ["a.jpg"]
    away.rename(second)
    assert library.scan(quick=True).unchanged == 1
    assert [hit.path for hit in library.find("is:online")] == [str(second / "Photos" / "a.jpg")]


def test_users_upload_into_their_own_sources(library, people, photos, media, tmp_path):
    ann, bob, _ = people
    new, other = (photo(tmp_path / f"{seed}.jpg", seed).read_bytes() for seed in (10, 11))
    with serving(library) as client:

        def upload(user, content, **parameters):
            headers = {"Authorization": f"Bearer {user.token()}"}
            return client.post("/api/uploads", content=content, params=parameters, headers=headers)

        assert upload(ann, new, name="../../image.jpg", modified=10**12).json()["path"] == f"{media}/Uploads/image.jpg"
        assert (media / "Uploads" / "image.jpg").stat().st_mtime == 10**9
        assert upload(ann, other, name="image.jpg").json()["path"] == f"{media}/Uploads/image-2.jpg"
        assert upload(ann, new, name="again.jpg").json()["new"] is False
        assert upload(ann, new[:200], name="cut.jpg").status_code == 422
        assert upload(ann, new, name="script.html").status_code == 400
        assert upload(bob, new, name="a.jpg", source=str(media)).status_code == 404
        assert upload(bob, new, name="a.jpg", folder="../2").status_code == 400
        his = upload(bob, new, name="a.jpg").json()
        assert his["new"] and [hit.id for hit in bob.find()] == [his["id"]]
        assert client.post("/api/session", content=b" " * (17 << 20)).status_code == 413
    assert sorted(files(media / "Uploads")) == ["image-2.jpg", "image.jpg"] and ann.status().failures == []
    with Library(shutil.copytree(library.folder, tmp_path / "restored"), user="bob") as restored:
        assert restored.content(his["id"]).path.is_relative_to(restored.folder.resolve())


@pytest.mark.slow
def test_the_server_notices_new_files_and_disks_by_itself(library, people, media):
    def eventually(query, expected):
        deadline = time.monotonic() + 600
        while names(people[0].find(query)) != expected:
            assert time.monotonic() < deadline
            time.sleep(0.1)

    with serving(library, watch=True):
        photo(media / "a.jpg", 0)
        people[0].register(media)
        eventually("", ["a.jpg"])
        recording(media / "new" / "deeper" / "b.mp3")
        eventually("", ["a.jpg", "b.mp3"])
        media.rename(media.with_name("unplugged"))
        eventually("is:online", [])
        media.with_name("unplugged").rename(media)
        eventually("is:offline", [])
