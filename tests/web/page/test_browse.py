"""Browsing, viewing and listening."""

import re

from playwright.sync_api import expect

AUDIO = "document.querySelector('audio')"
SHARP = "document.querySelector('.frame img')"


def test_the_viewer_zooms_and_steps_and_back_returns_to_the_grid(visit):
    page = visit.page
    visit.go("/")
    expect(page.get_by_role("heading", name="June 2024")).to_be_visible()
    visit.link("italy0.jpg").click()
    expect(page).to_have_url(f"{visit.url}/documents/{visit.id('italy0')}")
    visit.until(f"{SHARP}?.src.endsWith('content')")
    fitted = page.get_by_role("img", name="italy0.jpg").bounding_box()["width"]
    page.keyboard.press("+")
    visit.until(f"{SHARP}.width > {1.4 * fitted}")
    page.keyboard.press("0")
    page.keyboard.press("ArrowRight")
    expect(visit.details.get_by_role("heading", name="italy1.jpg")).to_be_visible()
    page.reload()
    visit.button("Next").click()
    expect(visit.details.get_by_role("heading", name="italy2.jpg")).to_be_visible()
    page.go_back()
    expect(page).to_have_url(visit.url + "/")
    expect(visit.link("italy2.jpg")).to_be_focused()


def test_formats_that_the_browser_lacks_show_and_play(visit):
    for name, width in (("phone.heic", 1200), ("raw.dng", 640)):
        visit.open(name)
        visit.until(f"{SHARP}.naturalWidth === {width} && {SHARP}.src.includes('preview')")
    video = "document.querySelector('video')"
    for name, route in (("film.mp4", "content"), ("camcorder.mts", "stream")):
        visit.open(name)
        visit.page.locator("video").click()
        visit.until(f"{video}.videoWidth === 320 && {video}.src.includes('{route}')")
    visit.page.get_by_role("slider", name="Position").fill("4")
    visit.until(f"{video}.src.endsWith('start=4') && {video}.readyState > 1")
    for name in ("b.aiff", "a.wma"):
        visit.open(name)
        visit.button("Play").click()
        visit.until(f"{AUDIO}.currentTime > 0.1 && {AUDIO}.src.includes('stream')")
    visit.player.get_by_role("slider", name="Position").fill("12")
    expect(visit.player).to_contain_text("0:13")
    visit.open("diary")
    expect(visit.page.get_by_text("We saw <b>the sea</b> today.")).to_be_visible()


def test_folders(visit):
    visit.go("/folders")
    for name in ("Pictures", "2024", "Italy"):
        visit.page.get_by_role("list", name="Folders").get_by_role("link", name=name).click()
    expect(visit.page.get_by_role("heading", name="Italy")).to_be_visible()
    expect(visit.hits).to_have_count(6)
    visit.page.get_by_role("navigation", name="Above this folder").get_by_role("link", name="Pictures").click()
    expect(visit.page.get_by_role("list", name="Folders").get_by_role("listitem")).to_have_count(3)


def test_albums_and_favourites(visit):
    visit.go("/search?q=name:italy")
    visit.select("italy3", "italy1", "italy4")
    visit.button("Add to album").click()
    visit.answer("Add", name="Best of")
    visit.button("Add to favourites").click()
    expect(visit.page.get_by_text("Added 3 items to favourites.")).to_be_visible()
    visit.link("Albums").click()
    visit.page.get_by_role("link", name="Best of").click()
    visit.shows("italy3", "italy1", "italy4")
    visit.on_hit("italy4", "earlier")
    visit.shows("italy3", "italy4", "italy1")
    visit.choose("More", "Delete")
    visit.answer("Delete")
    visit.button("Undo").click()
    visit.page.get_by_role("link", name="Best of").click()
    visit.shows("italy3", "italy4", "italy1")

    visit.link("Favourites").click()
    expect(visit.page.get_by_role("heading", name="Favourites")).to_be_visible()
    visit.link("italy1.jpg").click()
    visit.button("Favourite").click()
    expect(visit.button("Favourite")).to_have_attribute("aria-pressed", "false")
    visit.page.keyboard.press("Escape")
    expect(visit.hits).to_have_count(2)


def test_an_album_plays_in_order_while_one_browses_and_its_queue_becomes_a_playlist(visit):
    page = visit.page
    visit.go("/music")
    visit.link("Artists").click()
    page.get_by_role("list", name="Artists").get_by_role("link", name="The Hummers").click()
    page.get_by_role("list", name="Albums").get_by_role("link", name="Tunes").click()
    expect(page.get_by_role("heading", name="Tunes")).to_be_visible()
    visit.shows("First", "Second", "Third")
    visit.button("Play").click()
    visit.link("Photos").click()
    visit.link("italy0.jpg").click()
    heard = page.evaluate(f"{AUDIO}.currentTime")
    visit.until(f"{AUDIO}.currentTime > {heard} + 0.2")
    visit.button("Queue").click()
    visit.button("Move Third up").click()
    visit.button("Save as playlist").click()
    page.get_by_label("Name").fill("Evening")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Added 3 items to Evening.")).to_be_visible()
    page.keyboard.press("Escape")
    page.evaluate(f"{AUDIO}.currentTime = {AUDIO}.duration - 0.1")
    expect(visit.player).to_contain_text("Third")
    visit.go("/music?show=playlists")
    page.get_by_role("link", name="Evening").click()
    visit.shows("First", "Third", "Second")


def test_a_cell_of_the_map_opens_its_photos(visit):
    visit.go("/map")
    cell = max(visit.library.map().cells, key=lambda cell: cell.count)
    visit.page.get_by_role("link", name=f"Row {cell.row + 1}, column {cell.column + 1}").click()
    expect(visit.hits).to_have_count(cell.count)
    visit.shows(*(hit.name for hit in visit.library.find(cell.query)))


def test_the_key_wheel_filters_tracks(visit):
    visit.go("/keys")
    visit.page.get_by_role("link", name="A minor, 8A: 1 track").click()
    expect(visit.hits).to_have_count(1)
    visit.page.get_by_label("With the keys that mix").check()
    expect(visit.hits).to_have_count(2)
    visit.shows("First", "Second")


def test_the_piano_roll_and_the_keys_follow_playback(visit):
    page = visit.page
    visit.open("c.flac")
    roll = page.get_by_role("img", name="Piano roll")
    roll.click(position={"x": roll.bounding_box()["width"] / 2, "y": 20})
    visit.until(f"{AUDIO}.currentTime > 6")
    visit.until("document.querySelector('.chart .sounding')?.x.baseVal.value > 6")
    visit.until("parseFloat(document.querySelector('.spans .head').style.left) > 30")
    expect(page.get_by_role("group", name="Key timeline").locator("[aria-current=true]")).to_have_count(1)
    with page.expect_download() as downloading:
        visit.link("MIDI").click()
    assert downloading.value.path().read_bytes().startswith(b"MThd")
    visit.button("Set the key").click()
    visit.answer("Save", key="D major")
    expect(page.get_by_role("link", name=re.compile("D major"))).to_be_visible()
