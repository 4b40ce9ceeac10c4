"""Tidying up on the page."""

import re

import pytest
from harness import photo, serving
from PIL import Image
from playwright.sync_api import expect


def test_a_tag_and_a_person_are_renamed_and_the_view_follows_an_undo(visit):
    visit.go("/tags?show=tags&name=Places/Italy")
    visit.button("Rename").click()
    visit.answer("Rename", name="Places/Italia")
    expect(visit.page.get_by_role("heading", name="Places/Italia: 6 items")).to_be_visible()
    visit.page.keyboard.press("Control+z")
    expect(visit.page.get_by_role("heading", name="Places/Italy: 6 items")).to_be_visible()
    expect(visit.page.get_by_text("Undone: renamed Places/Italy to Places/Italia.")).to_be_visible()
    visit.library.annotate([visit.id("home0"), visit.id("home1")], "person", "Tom")
    visit.go("/people?name=Tom")
    visit.select("home1")
    visit.choose("More actions", "This is someone else")
    visit.answer("Save")
    assert [person.name for person in visit.library.people()] == ["Tom", "Tom (2)"]


def test_a_selection_gets_another_clock_and_a_position_from_the_map(visit):
    visit.go("/search?q=folder:2021")
    visit.select("home0", "home1")
    visit.choose("More actions", "Shift the clock")
    visit.answer("Shift", sign="-", h="2")
    assert visit.library.show(visit.id("home0")).captured == "2021-03-20T10:00:00"
    visit.choose("More actions", "Set the position")
    visit.page.get_by_role("group", name="Map").click()
    visit.answer("Save")
    assert visit.library.show(visit.id("home1")).gps == pytest.approx([18, 0], abs=2)


def test_typed_text_survives_and_escape_closes_only_the_dialog(visit):
    visit.open("home3")
    visit.details.get_by_label("Add a comment").fill("Half a thought")
    visit.button("4 stars").click()
    expect(visit.button("4 stars")).to_have_attribute("aria-pressed", "true")
    expect(visit.details.get_by_label("Add a comment")).to_have_value("Half a thought")
    tag = visit.details.get_by_role("combobox", name="Add a tag")
    tag.fill("beach, sunset"), tag.press("Enter")
    expect(visit.details.get_by_role("link", name="sunset")).to_be_visible()
    expect(tag).to_have_value("")
    visit.button("Edit details").click()
    dialog = visit.page.get_by_role("dialog")
    dialog.locator("[name=value]").fill("Meant as a caption")
    dialog.locator("[name=kind]").select_option("caption")
    expect(dialog.locator("[name=value]")).to_have_value("Meant as a caption")
    dialog.get_by_role("heading").click()
    visit.page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(visit.details).to_be_visible()


def test_one_photos_history_asks_whether_to_undo_for_all(visit):
    visit.library.tag(visit.library.matches("folder:2021"), "home")
    visit.open("home0")
    visit.details.get_by_text("History").click()
    expect(visit.button("Undo for all 6: Added the tag home")).to_be_visible()
    visit.button("Undo here: Added the tag home").click()
    expect(visit.page.get_by_text("Removed the tag home.")).to_be_visible()
    assert len(visit.library.find("tag:home")) == 5


def test_an_album_is_reordered_by_dragging(visit):
    visit.library.collect("Best", *(visit.id(f"home{i}") for i in range(3)))
    visit.go("/albums?name=Best")
    visit.hit("home2").drag_to(visit.hit("home0"))
    visit.shows("home2", "home0", "home1")


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.slow
def test_duplicates_stacks_and_the_trash(library, media, visiting, width):
    photo(media / "large.jpg", 1, (640, 480))
    photo(media / "b.jpg", 2), photo(media / "b-edited.jpg", 3)
    library.add(media, quick=True, jobs=1)
    with Image.open(media / "large.jpg") as large:
        large.resize((320, 240)).save(media / "small.png")
    with serving(library) as client:
        visit = visiting(library, client, width=width)
        visit.go("/")
        visit.link("Open the stack of 2").click()
        expect(visit.hits).to_have_count(2)
        visit.go("/duplicates")
        visit.page.get_by_role("button", name=re.compile("Keep only.*large")).click()
        expect(visit.page.get_by_text("No duplicates")).to_be_visible()
        visit.go("/tidy")
        visit.button("Put back small.png").click()
        expect(visit.page.get_by_text("The trash is empty.")).to_be_visible()
        visit.open("small")
        visit.choose("More actions", "Move to the trash")
        visit.answer("Move to the trash")
        visit.go("/tidy")
        assert visit.page.evaluate("document.documentElement.scrollWidth") <= width
        visit.button("Empty the trash").click()
        visit.answer("Delete for good")
    assert sorted(path.name for path in media.iterdir()) == ["b-edited.jpg", "b.jpg", "large.jpg"]
