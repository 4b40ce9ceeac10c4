"""Naming, merging and weeding groups of faces on the page. The vectors are made up."""

import re

import pytest
from playwright.sync_api import expect
from sightings import sight
from web.page.test_everywhere import faults, move

SEEN = {
    "italy0": ["ann", "bob"],
    "italy1": ["ann"],
    "italy2": ["ann"],
    "italy3": ["bob"],
    "home0": ["sue"],
    "home1": ["sue"],
    "home2": ["ann~0.43"],
}


@pytest.fixture
def seen(stocked):
    """Shows a face in a photo."""

    def show(name, *people, **options):
        sight(stocked, stocked.find(f"name:{name}")[0].id, *people, seed=name, **options)

    for name, people in SEEN.items():
        show(name, *people, gather=name == "home2")
    return show


def listed(visit, name):
    return visit.page.get_by_role("list", name=name, exact=True).get_by_role("listitem")


@pytest.mark.slow
def test_groups_are_named_asked_about_merged_weeded_and_hidden(seen, visit):
    page, unnamed, tiles = visit.page, listed(visit, "Groups without a name"), listed(visit, "Faces")
    visit.go("/people")
    expect(page.get_by_text("The models that find faces are missing")).to_be_visible()
    unnamed.filter(has_text="3 items").click()
    page.get_by_role("combobox", name="Name").fill("Ann <b>")
    visit.button("Save").click()
    expect(page.get_by_text("That is Ann <b>.")).to_be_visible()
    visit.settle()
    expect(listed(visit, "People")).to_have_text(["Ann <b>3 items"])
    visit.button("Yes").click()
    expect(listed(visit, "People")).to_have_text(["Ann <b>4 items"])
    visit.button("Undo").click()
    expect(listed(visit, "People")).to_have_text(["Ann <b>3 items"])
    visit.button("No").click()
    expect(page.get_by_text("Kept apart.")).to_be_visible()
    expect(visit.button("Yes")).to_have_count(0)

    unnamed.first.click()
    visit.button("Merge").click()
    page.get_by_role("dialog").get_by_role("button", name="2 faces").click()
    expect(page.get_by_text("Merged.")).to_be_visible()
    visit.settle()
    expect(tiles).to_have_count(4)
    page.get_by_role("checkbox", name="home0.jpg").check()
    visit.button("Take out").click()
    expect(tiles).to_have_count(3)
    visit.button("Hide").click()
    expect(visit.button("Show again")).to_be_visible()
    visit.go("/people")
    expect(unnamed).to_have_count(0)
    visit.choose("Face settings", "Hidden strangers")
    expect(listed(visit, "Hidden strangers")).to_have_count(1)

    seen("italy4", "ann")
    seen("italy5", "ann")
    visit.go("/people?name=Ann <b>")
    visit.link("Review 2 matches").click()
    expect(tiles.first).to_contain_text(re.compile(r"Automatic, \d+%"))
    page.get_by_role("checkbox", name="italy4.jpg").check()
    visit.button("Not this person").click()
    expect(tiles).to_have_count(4)
    visit.button("Confirm all").click()
    expect(visit.button("Confirm all")).to_have_count(0)

    visit.go("/people")
    visit.choose("Face settings", "Switch faces off")
    visit.answer("Switch off")
    expect(page.get_by_text("Faces are switched off")).to_be_visible()
    expect(listed(visit, "People")).to_have_text(["Ann <b>4 items"])


@pytest.mark.slow
def test_the_viewer_outlines_faces_on_a_phone(seen, stocked, client, visiting):
    visit = visiting(stocked, client, width=390, color_scheme="dark")
    stocked.name_faces(stocked.faces_in(visit.id("italy1"))[0].id, name="Ann")
    outlines = visit.page.locator(".frame").get_by_role("button")
    stocked.name_faces("Ann", name="Ann Vandenberghe-Peeters of Antwerp")
    visit.open("italy0")
    expect(outlines).to_have_text([re.compile(r"Antwerp\? \d+%")])
    expect(outlines).to_be_in_viewport(ratio=0.99)
    assert outlines.evaluate("label => label.scrollWidth <= label.clientWidth")  # only the name is cut short
    stocked.undo()
    visit.open("italy0")
    expect(outlines).to_have_text([re.compile(r"Ann\? \d+%")])
    found = faults(visit)
    outlines.first.click()
    visit.page.get_by_role("menuitem", name="Yes, this is Ann").click()
    expect(outlines).to_have_text(["Ann"])
    expect(visit.page.locator(".frame .region")).to_have_count(0)  # its annotation is not drawn a second time
    listed(visit, "Faces").get_by_role("button", name="Unnamed").click()
    visit.page.get_by_role("menuitem", name="Add a name").click()
    visit.answer("Save", name="Bob")
    expect(outlines).to_have_text(["Ann", "Bob"])
    outlines.last.click()
    visit.page.get_by_role("menuitem", name="Search by this face").click()
    visit.shows("italy0", "italy3")
    for address, ready in (("/people", "Is this the same person?"), ("/people?group=Ann", "Faces of Ann")):
        move(visit, address)
        expect(visit.page.get_by_role("heading", name=ready)).to_be_visible()
        found += faults(visit)
    assert found == []
