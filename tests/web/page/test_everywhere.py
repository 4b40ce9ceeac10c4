"""What holds for every view: an address, both widths and themes, the keyboard, accessibility and clear states."""

import re
from importlib.resources import files

import pytest
from harness import serving
from playwright.sync_api import expect

from humlens.web.app import STATIC
from humlens.web.routes.page import VIEWS

AXE = (files("axe_playwright_python") / "axe.min.js").read_text("utf-8")
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""


def faults(visit):
    visit.settle()
    if not visit.page.evaluate("Boolean(window.axe)"):
        visit.page.evaluate(AXE)
    wide = visit.page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return [f"{visit.page.url}: {fault}" for fault in visit.page.evaluate(SERIOUS) + ["scrolls sideways"] * wide]


def move(visit, address):
    """As a link would, without loading the page and axe again."""
    visit.page.evaluate("async (url) => (await import('/static/core/router.js')).navigate(url)", address)


def test_the_page_is_small_and_served_at_each_of_its_addresses(client):
    assert sum(path.stat().st_size for path in STATIC.rglob("*.*")) < 500_000
    assert set(re.findall(r'"/(\w+)":', (STATIC / "main.js").read_text("utf-8"))) == set(VIEWS)
    assert {client.get(f"/{view}").text for view in VIEWS} == {(STATIC / "index.html").read_text("utf-8")}


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
@pytest.mark.slow
def test_no_view_has_a_serious_violation_or_scrolls_sideways(stocked, client, visiting, width, scheme):
    visit = visiting(stocked, client, width=width, color_scheme=scheme)
    photo, track = visit.id("italy0"), visit.id("c.flac")
    stocked.add_user("Dora")
    stocked.share(photo, to="Dora")
    stocked.collect("Best", photo)
    stocked.annotate(photo, "person", "Ann" + "e" * 80)
    more = [f"/search?like={photo}&yes={visit.id('italy1')}", "/search?q=nofield:x", "/keys?key=8A", "/tags?name=dog"]
    found = []
    visit.go(f"/music?album={track}")
    visit.button("Play").click()
    visit.button("Pause").click()
    found += faults(visit)
    for address in ["/", *(f"/{view}" for view in VIEWS), *more]:
        move(visit, address)
        found += faults(visit)
    for id, ready in ((track, ".spans"), (photo, ".frame")):
        move(visit, f"/documents/{id}")
        visit.page.locator(ready).wait_for()
        found += faults(visit)
    visit.button("More actions").click()
    found += faults(visit)
    visit.page.get_by_role("menuitem", name="Share").click()
    visit.page.get_by_role("dialog").wait_for()
    found += faults(visit)
    visit.go("/")
    visit.page.get_by_role("searchbox").fill("ta")
    visit.page.get_by_role("listbox").wait_for()
    found += faults(visit)
    visit.page.context.clear_cookies()
    visit.page.reload()
    visit.button("Sign in").wait_for()
    assert found + faults(visit) == []


def test_by_keyboard_alone(visit):
    keys = visit.page.keyboard
    visit.go("/")
    keys.press("/")
    keys.type("name:italy\n")
    expect(visit.hits).to_have_count(6)
    for _ in range(40):
        keys.press("Tab")
        if visit.link("italy0.jpg").evaluate("link => link === document.activeElement"):
            break
    keys.press("ArrowRight")
    expect(visit.link("italy1.jpg")).to_be_focused()
    keys.press("ArrowDown")
    expect(visit.link("italy5.jpg")).to_be_focused()
    keys.press("Space")
    expect(visit.page.get_by_text("1 selected")).to_be_visible()
    keys.press("Escape")
    keys.press("Enter")
    expect(visit.details).to_be_visible()
    keys.press("f")
    expect(visit.button("Favourite")).to_have_attribute("aria-pressed", "true")
    keys.press("Escape")
    expect(visit.link("italy5.jpg")).to_be_focused()


def test_a_finger_selects_by_holding_and_reaches_every_place_by_the_menu(stocked, client, visiting):
    visit = visiting(stocked, client, width=390, has_touch=True, is_mobile=True)
    visit.go("/")
    box, fingers = visit.link("italy0.jpg").bounding_box(), visit.page.context.new_cdp_session(visit.page)
    point = {"x": box["x"] + 60, "y": box["y"] + 50}
    fingers.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    expect(visit.page.get_by_text("1 selected")).to_be_visible()
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    visit.link("italy1.jpg").tap()
    expect(visit.page.get_by_text("2 selected")).to_be_visible()
    visit.button("Clear the selection").tap()
    visit.button("Menu").tap()
    visit.link("Music").tap()
    expect(visit.page.get_by_role("heading", name="Music")).to_be_visible()
    expect(visit.link("Folders")).to_be_hidden()


def test_a_wrong_query_and_a_lost_connection_say_what_to_do(visit):
    page = visit.page
    visit.go("/search?q=tga:dog")
    expect(page.get_by_role("main")).to_contain_text("'tag'")
    page.context.set_offline(True)
    visit.search("tag:dog")
    expect(visit.button("Try again")).to_be_visible()
    visit.link("Folders").click()
    expect(page.get_by_role("main")).to_contain_text("Check your connection")
    page.context.set_offline(False)
    expect(page.get_by_role("list", name="Folders")).to_be_visible()
    expect(page.get_by_text("No connection to Humlens")).to_be_hidden()


def test_every_view_of_an_empty_library_says_something(library, no_model, visiting):
    with serving(library) as client:
        visit = visiting(library, client)
        visit.go("/")
        expect(visit.link("Add a folder")).to_be_visible()
        for view in VIEWS:
            move(visit, f"/{view}")
            expect(visit.page.get_by_role("main").get_by_role("heading").first).to_be_visible()
            expect(visit.page.get_by_role("main").get_by_role("alert")).to_have_count(0)
