import io
import json
import shutil
import subprocess

import av
import httpx
import pytest
from harness import CODECS, bag, names, photo, program, recording, serving, video, xmp
from PIL import Image

from humlens.errors import NotAllowedError, NotFoundError, UsageError


def known(library):
    return sorted(names(library.find(limit=None)))


def test_content_and_metadata_are_set_apart(people, photos):
    ann, bob, cat = people
    id = ann.show(photos[0])["id"]
    ann.tag(id, "picnic")
    assert known(bob) == []

    ann.share(id, to="bob", metadata="add")
    bob.tag(id, "sunny")
    assert bob.show(id)["keywords"] == ["picnic", "sunny"]
    assert bob.show(id)["path"] == "a.jpg"
    for refused in (bob.thumbnail, bob.content, lambda id: bob.find(like=id), lambda id: bob.untag(id, "picnic")):
        with pytest.raises(NotAllowedError):
            refused(id)
    with pytest.raises(NotAllowedError):
        bob.share(id, to="bob", content="view")

    ann.share(id, to="bob", content="view", metadata="hide")
    assert bob.thumbnail(id) == ann.thumbnail(id)
    assert bob.show(id)["keywords"] == []
    assert not bob.find("picnic")
    assert ann.audience(id) == {"bob": {"content": "view", "metadata": "hide"}}
    with pytest.raises(NotFoundError):
        cat.show(id)


def test_the_nearest_share_stands_and_an_own_hide_outranks_a_group(library, people, photos, media):
    ann, bob, cat = people
    library.add_to_group("family", "bob", "cat")
    assert ann.share(media, to="family").known == 3
    ann.share(folder="media/trip/private", to="bob", content="hide", metadata="hide")
    ann.share(photos[2], to="family")
    assert (known(bob), known(cat)) == (["a.jpg", "b.jpg"], ["a.jpg", "b.jpg", "c.jpg"])
    ann.share(photos[2], to="bob")
    assert "c.jpg" in known(bob)
    library.remove_from_group("family", "bob")
    assert known(bob) == ["c.jpg"]
    library.delete_group("family")
    assert known(cat) == []


def test_a_folder_includes_later_files_but_not_a_neighbour_of_like_name(people, photos, media):
    ann, bob, _ = people
    ann.share(folder=media / "trip", to="bob")
    photo(media / "trip" / "later.jpg", 7)
    photo(media / "trips" / "other.jpg", 8)
    photos[1].rename(media / "b.jpg")
    ann.scan(quick=True, jobs=1)
    assert known(bob) == ["c.jpg", "later.jpg"]
    with pytest.raises(NotFoundError):
        ann.share(folder=media / "typo", to="bob", content="hide")


def test_renaming_a_hidden_folder_exposes_nothing(people, photos, media):
    ann, bob, _ = people
    ann.share(media, to="bob")
    ann.share(media / "trip" / "private", to="bob", content="hide", metadata="hide")
    (media / "trip" / "private").rename(media / "trip" / "mine")
    ann.scan(quick=True, jobs=1)
    assert known(bob) == ["a.jpg", "b.jpg"]


def test_a_collection_is_followed_and_passes_on_only_its_owners_documents(people, photos):
    ann, bob, cat = people
    ann.share(collection="favourites", to="bob")
    ann.collect("favourites", photos[0], photos[1])
    ann.uncollect("favourites", photos[1])
    assert known(bob) == ["a.jpg"]
    assert [(album.name, album.size) for album in bob.collections()] == [("ann/favourites", 1)]
    assert names(bob.find("in:Ann/favourites")) == ["a.jpg"] and cat.collections() == []
    for refused in (bob.collect, bob.delete_collection, lambda name: bob.share(collection=name, to="cat")):
        with pytest.raises(NotAllowedError):
            refused("ann/favourites")
    bob.collect("from ann", bob.find()[0].id)
    assert bob.share(collection="from ann", to="cat").documents == 0
    assert known(cat) == []
    ann.delete_collection("favourites")
    assert known(bob) == []


def test_a_saved_concept_forgets_what_is_no_longer_shared(people, photos, media):
    ann, bob, _ = people
    photo(media / "twin.jpg", 0, quality=60)
    ann.scan(quick=True, jobs=1)
    ann.share(media, to="bob")
    ids = {hit.name: hit.id for hit in bob.find()}
    bob.save_concept("mine", yes=[ids["a.jpg"]], no=[ids["b.jpg"], ids["c.jpg"]], by="colour")
    assert sorted(names(bob.find("concept:mine"))) == ["a.jpg", "twin.jpg"]
    ann.share(photos[0], to="bob", content="hide")
    assert not bob.find("concept:mine")


def test_a_query_shares_its_present_hits(people, photos):
    ann, bob, _ = people
    ann.tag(photos[0], "picnic")
    ann.share(query="tag:picnic", to="bob")
    ann.tag(photos[1], "picnic")
    assert known(bob) == ["a.jpg"]
    ann.unshare(query="tag:picnic", to="bob")
    assert known(bob) == ann.shares() == []
    with pytest.raises(UsageError):
        ann.share(query=" ", to="bob")


def test_an_edited_copy_is_private(people, photos, media):
    ann, bob, _ = people
    ann.share(photos[0], to="bob")
    photo(media / "diary.jpg", 0, xmp=xmp(bag("dc:subject", "secret")))
    ann.scan(quick=True, jobs=1)
    assert len(ann.find()) == 4
    assert known(bob) == ["a.jpg"]


def test_a_clip_goes_with_its_photo(people, photos, media):
    ann, bob, _ = people
    ann.share(photos[0], to="bob")
    video(media / "a.mov", 0, seconds=1)
    ann.scan(quick=True, jobs=1)
    (clip,) = bob.show(bob.find()[0].id)["companions"]
    assert clip["path"] == bob.content(clip["id"]).name == "a.mov"
    ann.unshare(photos[0], to="bob")
    with pytest.raises(NotFoundError):
        bob.content(clip["id"])


def test_hidden_dates_do_not_show_in_the_order(people, media):
    ann, bob, _ = people
    for seed, (name, year) in enumerate({"a": 2001, "b": 2020, "c": 2010}.items()):
        photo(media / f"{name}.jpg", seed, xmp=xmp(attributes=f'exif:DateTimeOriginal="{year}-01-01T00:00:00"'))
    ann.add(media, quick=True, jobs=1)
    ann.share(media, to="bob", content="view")
    assert names(ann.find()) == ["b.jpg", "c.jpg", "a.jpg"]
    assert names(bob.find()) == names(bob.find("sort:-taken")) == ["a.jpg", "b.jpg", "c.jpg"]


def test_folder_names_stay_with_the_owner(people, media):
    ann, bob, _ = people
    stated = 'xmp:Label="C:\\Users\\ann\\Divorce\\a.psd" xmp:Nickname="/home/ann/Divorce/a.tif" xmp:Rating="4"'
    path = photo(media / "Divorce" / "a.jpg", 0, xmp=xmp(attributes=stated))
    ann.add(media, quick=True, jobs=1)
    ann.share(path, to="bob", content="view", metadata="change")
    (hit,) = bob.find()
    assert "Divorce" in json.dumps(ann.show(hit.id, original=True)["original"])
    assert "Divorce" not in json.dumps(bob.show(hit.id, original=True))
    assert not bob.find("divorce") and not bob.find("folder:divorce")


def test_a_shared_document_does_not_name_a_private_one(people, photos):
    ann, bob, _ = people
    shared, private = (ann.show(path)["id"] for path in photos[:2])
    ann.share(shared, private, to="bob", content="view", metadata="change")
    ann.add_property("echoes")
    ann.state(shared, "echoes", private)
    bob.annotate(shared, "thumbnail", private)

    def told():
        with pytest.raises(NotFoundError) as hint:
            bob.unannotate(shared, "thumbnail", "nothing")
        graph = bob.sparql("SELECT ?o { ?s ?p ?o }").content
        answers = (bob.statements(shared), bob.annotations(shared), bob.history(), hint.value, graph)
        return [private in str(answer) for answer in answers]

    assert all(told())
    ann.unshare(private, to="bob")
    assert not any(told())
    assert not any(private in bob.export(format=name).text for name in ("turtle", "jsonld", "mpeg7", "dig35"))


def test_ids_do_not_count_what_others_do(people, photos):
    ann = people[0]
    first, second = (ann.tag(photos[0], name) for name in ("one", "two"))
    one, two = (annotation["id"] for annotation in ann.annotations(photos[0]))
    assert second > first > 10**9 and two - one > 100


def test_the_same_bytes_are_two_documents(people, photos, tmp_path):
    ann, bob, _ = people
    ann.tag(photos[0], "mine")
    (tmp_path / "bob").mkdir()
    copy = shutil.copy(photos[0], tmp_path / "bob")
    assert bob.add(tmp_path / "bob", quick=True, jobs=1).added == 1
    assert bob.show(copy)["id"] != ann.show(photos[0])["id"]
    assert bob.show(copy)["keywords"] == bob.duplicates() == ann.duplicates() == []


def test_guests_get_files_without_metadata_until_the_link_ends(library, people, media, tmp_path):
    ann = people[0]
    for suffix in ("jpg", "png", "webp", "tif"):
        photo(media / f"{suffix}.{suffix}", len(suffix) + ord(suffix[0]))
    video(media / "film.mp4", 1, title="Zanzibar", location="+51.0500+003.7200/")
    video(media / "film.mkv", 2, title="Zanzibar")
    for suffix in CODECS.keys() - {".webm"}:
        recording(media / f"song{suffix}", title="Zanzibar", artist="Zanzibar")
    tags = ["-GPSLatitude=51.05", "-GPSLongitude=3.72", "-Title=Zanzibar", "-Comment=Zanzibar", "-overwrite_original"]
    subprocess.run([program("exiftool"), "-q", *tags, *media.glob("???.*"), media / "webp.webp"], check=True)
    ann.add(media, quick=True, jobs=1)
    private = ann.show(media / "png.png")["id"]
    everything, one = ann.link(media, name="<b>Trip"), ann.link(media / "jpg.jpg")

    with serving(library) as owner, httpx.Client(base_url=owner.base_url, trust_env=False) as guest:
        assert "&lt;b&gt;Trip" in guest.get(everything).text
        listed = guest.get(f"{everything}/documents").json()["documents"]
        assert len(listed) == len(list(media.iterdir())) and "Zanzibar" not in json.dumps(listed)
        (tmp_path / "got").mkdir()
        for hit in listed:
            got = guest.get(f"{everything}/documents/{hit['id']}/content")
            assert got.status_code == 200, (hit, got.text)
            assert b"Zanzibar" not in got.content.replace(b"\0", b"")
            (tmp_path / "got" / hit["id"]).write_bytes(got.content)
            if hit["kind"] == "photo":
                assert Image.open(io.BytesIO(got.content)).size == (320, 240)
            else:
                with av.open(io.BytesIO(got.content)) as container:
                    assert len(list(container.decode())) > 3
        found = subprocess.run(
            [program("exiftool"), "-ee", *(tmp_path / "got").iterdir()], capture_output=True, text=True
        ).stdout
        assert "MIME" in found and "GPS" not in found

        assert guest.get(f"{one}/documents/{private}/thumbnail").status_code == 404
        assert guest.get("/api/search", headers={"Authorization": f"Bearer {one.split('/')[-1]}"}).status_code == 401
        ann.revoke(everything)
        assert guest.get(f"{everything}/documents/{private}/content").status_code == 404
        assert guest.get(ann.link(media, days=1e-9)).status_code == 404
        assert len(ann.links()) == 1
