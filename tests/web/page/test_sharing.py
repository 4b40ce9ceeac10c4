"""Hiding, the guests' gallery, shared folders, and what the page says of uploads, users and sources."""

import os
import subprocess
import zipfile

import av
import numpy as np
import pytest
from harness import photo, program, recording, serving, tone, video
from playwright.sync_api import expect

from humlens.music.midi_export import midi_bytes
from humlens.music.notes import Note


def lossless_m4a(path):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("alac", 48000)
        frame = av.AudioFrame.from_ndarray(np.stack([tone(300, 20)] * 2), "fltp", "stereo")
        frame.rate = 48000
        container.mux([*stream.encode(frame), *stream.encode(None)])


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.slow
def test_a_guest_unlocks_browses_plays_and_downloads(library, media, visiting, width):
    *_, unseen = (photo(media / name, seed) for seed, name in enumerate(["a.tif", "b.jpg", "c.jpg"]))
    video(media / "film.avi", 3, codec="mpeg4")
    recording(media / "old.aiff", tone(seconds=20))
    lossless_m4a(media / "lossless.m4a")
    (media / "tune.mid").write_bytes(midi_bytes([Note(i, i + 0.9, 440) for i in range(20)]))
    for path in media.iterdir():
        os.utime(path, (10**9, 10**9))  # so that they are in the order of their names
    library.add(media, quick=True, jobs=1)
    link = library.link(media, name="Our year", password="open sesame")
    with serving(library) as client:
        guest = visiting(library, client, signed_in=False, width=width)
        page = guest.page
        page.goto(guest.url + link)
        for password in ("wrong", "open sesame"):
            page.get_by_label("Password").fill(password)
            guest.button("Open").click()
            expect(page.get_by_text("The password is wrong." if password == "wrong" else "7 items")).to_be_visible()
        guest.link("a.tif").click()
        page.keyboard.press("ArrowRight")
        expect(page.get_by_role("dialog")).to_contain_text("b.jpg")
        guest.button("Previous").click()
        expect(page.get_by_role("dialog")).to_contain_text("a.tif")
        guest.until("document.querySelector('.frame img').src.endsWith('preview')")
        for name in ("film.avi", "old.aiff", "lossless.m4a", "tune.mid"):
            guest.button("Close").click()
            page.get_by_role("link", name=name).click()
            expect(page.get_by_role("dialog")).to_contain_text(name)
            guest.until("document.querySelector('audio, video').currentTime > 0")
        page.evaluate("for (let i = 0; i < 2; i++) document.querySelector('[aria-label=Previous]').click()")
        expect(page.get_by_role("dialog")).to_contain_text("5 of 7")
        page.go_back()
        with page.expect_download() as download:
            guest.link("Download all").click()
        assert download.value.suggested_filename == "Our year.zip"
        assert len(zipfile.ZipFile(download.value.path()).namelist()) == 7
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        library.revoke(link)
        guest.link(unseen.name).click()
        expect(page.get_by_role("alert")).to_contain_text("expired or was withdrawn")


def test_a_photo_is_hidden_in_one_step_and_showing_it_again_says_to_whom(visit):
    library, page = visit.library, visit.page
    library.add_user("Dora")
    library.share(folder="Pictures", to="Dora", content="view", metadata="add")
    library.link(folder="Pictures", name="Italy")
    visit.open("italy0")
    expect(visit.details).to_contain_text("Guests of Italy")
    visit.button("Share").click()
    expect(page.get_by_role("dialog").locator("[name=metadata]")).to_have_value("add")
    visit.button("Cancel").click()
    visit.button("Hide").click()
    expect(visit.details).to_contain_text("Only you.")
    assert library.audience(visit.id("italy0")) == {}
    visit.go("/sharing")
    expect(page.get_by_role("list", name="Guest links")).to_contain_text("1 hidden left out")
    visit.button("Stop hiding italy0.jpg from everyone").click()
    expect(page.get_by_role("dialog")).to_contain_text("Dora and the guest link 'Italy'")
    visit.answer("Stop hiding")
    assert list(library.audience(visit.id("italy0"))) == ["Dora"]


def test_a_shared_folder_is_browsed_and_a_selection_downloaded(stocked, client, visiting):
    stocked.add_user("Dora", "a long enough phrase")
    stocked.share(folder="Pictures/2024", to="Dora")
    dora = visiting(stocked.sign_in("Dora", "a long enough phrase"), client)
    dora.go("/folders")
    dora.page.get_by_role("link", name="owner/2024").click()
    dora.select("italy0.jpg", "italy1.jpg")
    dora.button("More actions").click()
    with dora.page.expect_download() as download:
        dora.page.get_by_role("menuitem", name="Download as a zip").click()
    assert sorted(zipfile.ZipFile(download.value.path()).namelist()) == ["italy0.jpg", "italy1.jpg"]


def test_uploads_say_who_will_see_them_and_failures_are_tried_again_together(visit, media):
    library, page = visit.library, visit.page
    photo(media / "old.jpg", 60)
    library.add(media, quick=True, jobs=1)
    library.add_user("Dora")
    library.share(media, to="Dora")
    visit.go("/upload")
    expect(page.get_by_role("group", name="Where they go")).to_contain_text("Only you will see them.")
    page.get_by_label("Into the source").select_option("media")
    expect(page.get_by_text("Files go to media/Uploads. They will be seen by Dora.")).to_be_visible()
    page.route("**/api/uploads*", lambda route: route.abort())
    files = [photo(media.parent / f"{seed}.jpg", seed) for seed in (61, 62)]
    page.get_by_role("main").locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("2 failed")).to_be_visible()
    page.unroute("**/api/uploads*")
    page.get_by_label("Into the source").select_option("")
    expect(page.get_by_role("group", name="Where they go")).not_to_contain_text("Dora")
    visit.button("Try all again").click()
    expect(page.get_by_text("2 uploaded")).to_be_visible()
    assert library.audience(visit.id("61.jpg")) == {}


@pytest.mark.slow
def test_a_video_whose_sound_the_browser_lacks_is_converted(library, media, visiting):
    plain = video(media / "aac.mp4", 1, 2, sound=tone(seconds=2))
    subprocess.run([program("ffmpeg"), "-v", "error", "-i", plain, "-c:a", "ac3", media / "dolby.mp4"], check=True)
    video(media / "silent.mp4", 2, 2)
    library.add(media, quick=True, jobs=1)
    with serving(library) as client:
        guest = visiting(library, client, signed_in=False)
        guest.page.goto(guest.url + library.link(media))
        for name, part in (("aac.mp4", "content"), ("silent.mp4", "content"), ("dolby.mp4", "stream")):
            guest.page.get_by_role("link", name=name).click()
            guest.until(f"(video => video.ended && video.src.includes('{part}'))(document.querySelector('video'))")
            guest.button("Close").click()


def test_users_and_sources_are_removed_and_come_back(visit, client, visiting, media):
    library, page = visit.library, visit.page
    library.add_user("Dora")
    photo(media / "disk" / "a.jpg", 60)
    library.add(media / "disk", quick=True, jobs=1, exclude=["*.png"])
    library.register(media, user="Dora")
    (media / "disk").rename(media / "away")
    visit.go("/library")
    sources = page.get_by_role("list", name="Sources", exact=True)
    expect(sources).to_contain_text("Skips *.png")
    expect(sources).to_contain_text("Off line")
    expect(page.get_by_text("media, of Dora")).to_be_visible()
    (media / "away").rename(media / "disk")
    expect(sources).not_to_contain_text("Off line")
    visit.button("Remove disk").click()
    visit.answer("Remove")
    visit.button("Add disk again").click()
    expect(sources).to_contain_text("Skips *.png")

    visit.go("/account")
    visit.choose("Manage Dora", "Remove")
    visit.answer("Remove")
    visit.button("Restore Dora").click()
    visit.choose("Manage Dora", "Set their password")
    page.get_by_label("Show it").check()
    expect(page.get_by_label("New password")).to_have_attribute("type", "text")

    stranger = visiting(library, client, signed_in=False)
    stranger.page.goto(stranger.url)
    stranger.page.get_by_text("Without a password").click()
    stranger.page.get_by_label("Token").fill("hl_wrong")
    stranger.button("Use the token").click()
    expect(stranger.page.get_by_text("That token is wrong")).to_be_visible()


def test_hiding_a_stack_hides_all_in_it_unless_it_is_opened(visit):
    library = visit.library
    library.add_user("Dora")
    library.share(folder="Pictures", to="Dora")
    stack = [visit.id(name) for name in ("italy0", "italy1")]
    library.stack(*stack)
    visit.open("italy0")
    visit.button("Hide").click()
    expect(visit.page.get_by_text("Hid 2 items from everyone.")).to_be_visible()
    assert [library.audience(id) for id in stack] == [{}, {}]
    expect(visit.details).to_contain_text("Only you.")
    visit.button("Undo").click()
    expect(visit.details).to_contain_text("Dora")
    assert all(library.audience(id) for id in stack)
    visit.go(f"/search?q=stack:{stack[0]}")
    visit.select("italy1.jpg")
    visit.choose("More actions", "Hide from everyone")
    expect(visit.page.get_by_text("Hid 1 item from everyone.")).to_be_visible()


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.slow
def test_an_album_is_opened_added_to_and_closed(stocked, client, visiting, media, width):
    stocked.add_user("Dora", "a long enough phrase")
    photo(media / "hers.jpg", 70)
    stocked.register(media, user="Dora")
    dora = stocked.sign_in("Dora", "a long enough phrase")
    dora.scan(quick=True, jobs=1)
    stocked.collect("Trip", stocked.find("name:italy0")[0].id)
    owner, member = (visiting(library, client, width=width) for library in (stocked, dora))
    box = owner.page.get_by_label("They may add their own photos to it")
    owner.go("/albums?name=Trip")
    owner.choose("More", "Share")
    box.check()
    owner.answer("Share")

    member.go("/search?q=name:hers")
    member.select("hers.jpg")
    member.button("Add to album").click()
    member.page.get_by_role("dialog").locator("[name=name]").fill("owner/Trip")
    member.page.keyboard.press("Enter")
    expect(member.page.get_by_role("dialog")).to_be_hidden()
    owner.go("/albums?name=Trip")
    owner.shows("italy0.jpg", "hers.jpg")

    owner.choose("More", "Share")
    expect(box).to_be_checked()
    box.uncheck()
    owner.answer("Share")
    assert [(album.name, album.open) for album in dora.collections()] == [("owner/Trip", False)]
