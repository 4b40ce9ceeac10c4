"""Annotating one document or a selection, and undoing it."""

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def said(visit, name):
    return {(one["kind"], one["value"]) for one in visit.library.annotations(visit.id(name)) if one["origin"] == "user"}


def test_one_photo_takes_every_annotation_as_text(visit):
    page, details = visit.page, visit.details
    visit.open("italy0")
    for label in ("Add a tag", "Add a comment"):
        details.get_by_placeholder(label).fill(MARKUP)
        page.keyboard.press("Enter")
        expect(details.get_by_placeholder(label)).to_have_value("")
    expect(details.get_by_text(MARKUP, exact=True).locator("visible=true")).to_have_count(2)
    visit.button("4 stars").click()
    expect(visit.button("4 stars")).to_have_attribute("aria-pressed", "true")
    visit.button("Add a person or an event").click()
    visit.answer("Save", kind="event", value="Wedding/Ann and Bob")
    visit.button("State rights").click()
    visit.answer("Save", kind="claimer", value="Ann")
    visit.button("Edit details").click()
    visit.answer("Save", value="Harbour")
    expect(details.get_by_role("heading", name="Harbour")).to_be_visible()
    page.keyboard.press("b")
    page.keyboard.press("ArrowLeft")
    visit.button("Annotate it").click()
    visit.answer("Save", value="Ann", role="bride", event="Ann and Bob")
    expect(page.locator(".region")).to_have_text("Ann")
    assert visit.library.annotations(visit.id("italy0"))[-1]["position"]["box"] == [88, 72, 128, 96]
    assert said(visit, "italy0") == {
        *{("tag", MARKUP), ("comment", MARKUP), ("rating", "4"), ("event", "Wedding/Ann and Bob")},
        *{("claimer", "Ann"), ("title", "Harbour"), ("person", "Ann")},
    }
    assert not page.locator("img[src=x]").count()
    visit.button("Remove Places/Italy").click()
    expect(visit.link("Places/Italy")).to_have_count(0)
    page.keyboard.press("Control+z")
    expect(visit.link("Places/Italy")).to_be_visible()


def test_a_selection_is_annotated_at_once_and_undone_at_once(visit):
    visit.go("/search?q=name:home")
    visit.select("home1")
    visit.link("home3.jpg").click(modifiers=["Shift"])
    expect(visit.page.get_by_text("3 selected")).to_be_visible()
    visit.button("Add a tag").click()
    visit.answer("Save", value="Garden", context="where")
    visit.choose("More actions", "Add a person")
    visit.answer("Save", value="Bob")
    visit.choose("More actions", "Rate")
    visit.answer("Save", value="3")
    assert len(visit.library.find("where:garden who:bob rating:3")) == 3
    visit.button("Undo").click()
    expect(visit.page.get_by_text("Undone: set the rating to 3, for 3 items.")).to_be_visible()
    assert said(visit, "home2") == {("tag", "Garden"), ("person", "Bob")}
    visit.link("History").click()
    visit.button("Undo: Added the tag Garden").click()
    expect(visit.button("Undo: Added the tag Garden")).to_have_count(0)
    assert said(visit, "home2") == {("person", "Bob")}


def test_relations_are_stated_inferred_and_refused_with_the_reason(visit):
    page = visit.page
    visit.library.annotate(visit.id("home0"), "person", "Bob")
    visit.library.annotate(visit.id("home1"), "event", "Birthday")
    visit.go("/people?show=events")
    expect(page.get_by_role("link", name="Birthday")).to_be_visible()
    page.get_by_role("navigation", name="People and events").get_by_role("link", name="People").click()
    page.get_by_role("link", name="Bob").click()
    visit.shows("home0")
    visit.button("Add a relation").click()
    visit.answer("Save", subject="Ann", property="isMother", value="Bob")
    expect(page.get_by_role("list", name="Relations", exact=True)).to_contain_text("Ann is mother of Bob")
    page.get_by_text("that follow").click()
    expect(page.get_by_text("Bob is child of Ann")).to_be_visible()
    visit.button("Add a relation").click()
    page.get_by_label("Other person").fill("Bob")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("asymmetric")
    visit.button("Cancel").click()
    visit.button("Remove: Ann is mother of Bob").click()
    expect(page.get_by_role("heading", name="Relations")).to_have_count(0)


def test_a_saved_search_follows_tags_and_a_hit_opens_with_its_reasons_and_history(visit):
    page = visit.page
    visit.go("/search?q=tag:dog")
    visit.choose("More", "Save this search")
    visit.answer("Save", name="Dogs")
    visit.link("home0.jpg").click()
    for fold, text in (("Why it matched", "has the tag 'dog'"), ("History", "Nobody"), ("All metadata", "Exif.Image")):
        visit.details.get_by_text(fold).click()
        expect(visit.details).to_contain_text(text)
    visit.choose("More actions", "Keep always on line")
    expect(page.get_by_text("holds a copy of 1 item")).to_be_visible()
    visit.go("/albums")
    page.get_by_role("link", name="Dogs").click()
    visit.select("home1")
    visit.choose("More actions", "Remove a tag")
    visit.answer("Remove", value="dog")
    expect(visit.hits).to_have_count(1)
