"""The map of the world, trips and this day, by mouse, finger and keyboard."""

import io
import re
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect
from travels import tile_server, write_travels

from humlens import Library


@pytest.fixture(scope="module")
def travels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("travels")
    with Library(folder / "library") as library:
        library.add(write_travels(folder / "media"), quick=True, jobs=1)
    return folder / "library"


@pytest.fixture
def stocked(travels, tmp_path, no_model):
    with Library(shutil.copytree(travels, tmp_path / "stocked")) as library:
        yield library


def atlas(visit):
    return visit.page.get_by_role("group", name="Map")


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def shows_colour(visit, colour):
    canvas = "document.querySelector('.atlas canvas')"
    visit.until(f"String({canvas}?.getContext('2d').getImageData(200, 200, 1, 1).data) === '{colour}'")


def test_the_area_in_view_is_a_search_and_has_an_address(visit):
    page = visit.page
    visit.go("/places")
    expect(page.get_by_role("heading", name="19 photos")).to_be_visible()
    visit.button("5 photos in Lagos").click()
    expect(page.get_by_role("heading", name="5 photos · in view")).to_be_visible()
    page.reload()
    visit.shows("lagos4", "lagos3")
    expect(visit.button("5 photos in Lagos")).to_be_visible()
    x, y = middle_of(visit.button("5 photos in Lagos"))  # dragging by a cluster does not press it
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 450, y, steps=3)
    page.mouse.up()
    expect(page.get_by_role("heading", name="No photos here")).to_be_visible()
    atlas(visit).focus()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(visit.hits).to_have_count(5)
    visit.button("Show all").click()
    visit.link("1 photo in Nairobi").click()
    expect(visit.details).to_contain_text("Kenya")
    page.keyboard.press("Escape")
    expect(visit.details).to_be_hidden()
    page.get_by_label("Show only").fill("Italië")
    page.keyboard.press("Enter")
    expect(visit.button("2 photos in Florence")).to_be_visible()
    expect(visit.hits).to_have_count(6)
    visit.open("florence0")
    visit.details.get_by_role("link", name="43.77000°").click()
    expect(page.get_by_role("heading", name="2 photos · in view")).to_be_visible()


def test_a_mistake_in_show_only_can_be_put_right(visit):
    visit.go("/places?q=wehre:lagos")
    expect(visit.page.get_by_role("alert").filter(has_text="no field 'wehre'")).to_be_visible()
    visit.page.get_by_label("Show only").fill("where:lagos")
    visit.page.keyboard.press("Enter")
    expect(visit.button("5 photos in Lagos")).to_be_visible()


def test_two_fingers_zoom_and_a_tap_gives_a_position(stocked, client, visiting):
    visit = visiting(stocked, client, width=390, has_touch=True, is_mobile=True)
    visit.go("/places?area=39.9,10.48,43.9,14.48")
    expect(visit.hits).to_have_count(6)
    expect(visit.button("4 photos in Rome")).to_be_visible()
    (x, y), fingers = middle_of(atlas(visit)), visit.page.context.new_cdp_session(visit.page)
    for kind, spread in (("touchStart", 40), ("touchMove", 80), ("touchMove", 160), ("touchEnd", 0)):
        points = [{"x": x + side * spread, "y": y, "id": side + 1} for side in (-1, 1) if spread]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(visit.page.get_by_role("heading", name="4 photos · in view")).to_be_visible()

    visit.hit("rome0").get_by_label("Select").dispatch_event("click")
    visit.choose("More actions", "Set the position")
    dialog = visit.page.get_by_role("dialog")
    expect(dialog.locator(".scale")).to_contain_text("km")
    dialog.get_by_role("group", name="Map").tap(position={"x": 75, "y": 75})
    expect(dialog.get_by_role("textbox")).to_have_value(re.compile(r"\d,-\d"))
    visit.answer("Save")
    expect(visit.button("3 photos in Rome")).to_be_visible()
    assert stocked.show(visit.id("rome0")).place.startswith("North America")


def test_the_first_screen_offers_this_day_and_trips(visit):
    visit.page.clock.set_fixed_time("2024-07-12T12:00:00")
    visit.go("/")
    visit.page.get_by_role("list", name="On this day").get_by_role("link", name="5 years ago").click()
    expect(visit.hits).to_have_count(2)
    visit.page.go_back()
    visit.page.get_by_role("list", name="Trips").get_by_role("link", name="Rome and Florence").click()
    expect(visit.button("4 photos in Rome")).to_be_visible()
    expect(visit.hits).to_have_count(7)
    visit.link("All trips").click()
    expect(visit.page.get_by_role("list", name="Trips of 2021")).to_contain_text("Lagos")


def test_an_administrator_names_a_tile_server_and_takes_it_back(stocked, client, visiting):
    Image.new("RGB", (256, 256), "#010203").save(tile := io.BytesIO(), "PNG")
    with tile_server(tile.getvalue()) as (address, _):
        visit = visiting(stocked, client)
        visit.go("/places?area=20,0,25,8")
        shows_colour(visit, "243,241,236,255")
        visit.button("Tile server").click()
        visit.answer("Save", address=address, credit="© <b>Someone</b>")
        shows_colour(visit, "1,2,3,255")
        expect(visit.page.get_by_text("© <b>Someone</b>")).to_be_visible()
        visit.button("Tile server").click()
        visit.answer("Save", address="")
        shows_colour(visit, "243,241,236,255")
