"""Guest links with passwords and originals, and zip archives for guests and users."""

import io
import zipfile

import httpx
import pytest
from harness import bag, photo, serving, xmp

from humlens.web import browsers
from humlens.web.reach import is_local


@pytest.fixture
def stranger(library, people):
    with serving(library) as owner, httpx.Client(base_url=owner.base_url, trust_env=False) as client:
        yield client


def unzipped(answer):
    assert answer.status_code == 200, answer.text
    with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_an_archive_has_each_file_under_a_free_name_and_names_those_that_are_away(stranger, people, media):
    ann = people[0]
    said = xmp(bag("dc:subject", "Zanzibar"))
    paths = [photo(media / name, seed, xmp=said) for seed, name in enumerate(["a.jpg", "x/A.jpg", "é:.jpg", "z.jpg"])]
    ann.add(media, quick=True, jobs=1)
    paths.pop().unlink()
    bare = unzipped(stranger.get(f"{ann.link(media)}/archive.zip"))
    assert sorted(map(str.lower, bare)) == ["a-2.jpg", "a.jpg", "not included.txt", "é_.jpg"]
    assert bare["Not included.txt"].startswith(b"z.jpg is off") and str(media).encode() not in bare["Not included.txt"]
    assert not any(b"Zanzibar" in content for content in bare.values())
    originals = unzipped(stranger.get(f"{ann.link(media, originals=True)}/archive.zip"))
    assert {path.read_bytes() for path in paths} < set(originals.values())


def test_originals_lose_the_metadata_that_is_hidden_from_anyone(stranger, people, photos, media):
    ann = people[0]
    ann.annotate(photos[1], "title", "Zanzibar")
    link = ann.link(media, originals=True)
    ann.share(photos[0], to="bob", content="view", metadata="hide")
    got = unzipped(stranger.get(f"{link}/archive.zip"))
    assert [got[path.name] == path.read_bytes() for path in photos] == [False, True, True]
    assert "Zanzibar" not in stranger.get(f"{link}/documents").text


def test_a_password_guards_every_part_of_a_link(stranger, people, photos, media):
    ann = people[0]
    link, other = (ann.link(media, name="Zanzibar", password="open sesame") for _ in range(2))
    parts = [f"/documents/{ann.show(photos[0]).id}/{part}" for part in ("thumbnail", "preview", "content", "sound")]
    parts += ["/documents", "/archive.zip"]
    assert {stranger.get(link + part).status_code for part in parts} == {403}
    assert "Zanzibar" not in stranger.get(link).text
    assert stranger.post(f"{link}/unlock", json={"password": "wrong"}).status_code == 403
    key = stranger.post(f"{link}/unlock", json={"password": "open sesame"}).cookies["humlens-guest"]
    assert {stranger.get(link + part).status_code for part in parts} == {200}
    assert stranger.get(f"{other}/documents", headers={"Cookie": f"humlens-guest={key}"}).status_code == 403
    guesses = [stranger.post(f"{other}/unlock", json={"password": "wrong"}).status_code for _ in range(6)]
    assert guesses == [403] * 5 + [429]


def test_a_browser_is_told_in_words_what_went_wrong(stranger, people, photos):
    address = f"{people[0].link(photos[0])}/documents/{people[0].show(photos[0]).id}/content"
    photos[0].unlink()
    answer = stranger.get(address, headers={"Accept": "text/html"})
    assert (answer.status_code, answer.headers["content-type"][:9], "off line" in answer.text) == (
        409,
        "text/html",
        True,
    )
    assert "off line" in stranger.get(address).json()["detail"]
    assert stranger.get("/?token=wrong").headers["location"] == "/#wrong-token"


def test_users_download_what_they_may_see(stranger, people, photos, media):
    ann, bob, _ = people
    ann.collect("Trip", *photos)
    ann.share(collection="Trip", to="bob")
    ann.share(photos[1], to="bob", content="hide", metadata="see")
    ann.share(photos[2], to="bob", content="hide")
    ids = [ann.show(path).id for path in photos]
    assert stranger.get("/api/archive.zip", params={"q": "kind:photo"}).status_code == 401
    stranger.headers["Authorization"] = f"Bearer {bob.token()}"
    expected = {"a.jpg": photos[0].read_bytes()}
    assert unzipped(stranger.get("/api/archive.zip", params={"q": "in:ann/Trip"})) == expected
    assert unzipped(stranger.post("/api/archive.zip", data={"document": ids[:2]})) == expected
    assert [stranger.get("/api/archive.zip", params={"document": id}).status_code for id in ids] == [200, 400, 404]


def test_addresses_that_work_only_here_are_known():
    assert all(map(is_local, ["http://localhost:8421", "http://127.0.0.1", "http://[::1]:80", "http://0.0.0.0:1"]))
    assert not any(map(is_local, ["https://photos.example.org", "http://192.168.1.5:8421"]))


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0", "Firefox on Android"),
        ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Version/17.5 Safari/604.1", "Safari on iPhone"),
        ("Mozilla/5.0 (Windows NT 10.0) Chrome/126.0.0.0 Safari/537.36 Edg/126.0.0.0", "Edge on Windows"),
        ("curl/8.5.0", "curl"),
    ],
)
def test_sessions_have_readable_names(agent, name):
    assert browsers.name_of(agent) == name
