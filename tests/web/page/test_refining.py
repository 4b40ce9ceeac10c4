"""Refining a search when answers come fast, photos go away, and files are bad."""

import io
import re

from harness import picture
from playwright.sync_api import expect

from humlens import Library

DROP = """(bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "given.jpg", { type: "image/jpeg" }));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_quick_answers_all_count_and_survive_the_loss_of_a_photo(visit):
    page, library = visit.page, visit.library
    visit.go("/search?q=kind:photo&refine=on")
    expect(visit.hit("italy2")).to_be_visible()
    page.evaluate(
        "labels => labels.forEach(label => document.querySelector(`[aria-label^='${label}']`).click())",
        ["Yes, like italy0", "Yes, like italy1", "No, not like italy2", "Yes, like italy3", "Yes, like italy3"],
    )
    expect(page.get_by_label("Take back yes")).to_have_count(2)
    expect(page.get_by_label("Take back no")).to_have_count(1)

    library.forget(visit.id("italy1"))
    page.reload()
    expect(page.get_by_text("1 of your answers is left out")).to_be_visible()
    visit.shows("italy0")
    visit.go(f"/search?yes={visit.id('italy0')}&no=0123456789abcdef")
    expect(page.get_by_text("no longer in the library")).to_be_visible()
    expect(page).not_to_have_url(re.compile("no="))
    visit.shows("italy0")


def test_an_answer_on_a_photo_that_may_not_be_viewed_does_not_end_the_search(stocked, client, visiting):
    stocked.add_user("bob")
    stocked.share(query="name:italy", to="bob", content="view", metadata="see")
    stocked.share(query="name:home", to="bob", content="hide", metadata="see")
    with Library(stocked.folder, user="bob") as bob:
        visit = visiting(bob, client)
        visit.go(f"/search?yes={visit.id('italy1')}&no={visit.id('home1')}")
        expect(visit.page.get_by_text("that you may not view")).to_be_visible()
        visit.shows("italy1")


def test_a_bad_file_lets_go_of_the_field_and_a_good_one_has_facets_and_becomes_a_concept(visit):
    page = visit.page
    visit.library.tag(visit.id("italy3"), *(f"word {i:02}" for i in range(60)))
    visit.go("/")
    page.evaluate(DROP, list(b"not a picture"))
    expect(page.get_by_text("The example given.jpg cannot be read")).to_be_visible()
    expect(visit.link("Search without the file")).to_be_visible()
    visit.search("tag:dog")
    expect(visit.hits).to_have_count(2)

    picture(13).save(jpeg := io.BytesIO(), "JPEG")
    page.evaluate(DROP, list(jpeg.getvalue()))
    visit.shows("italy3")
    visit.button("Tags").click()
    tags = page.get_by_role("list", name="Tags").get_by_role("link")
    expect(tags.filter(has_text="word")).to_have_count(60)
    expect(tags.filter(has_text="dog")).to_have_count(0)
    page.get_by_label("Filter Tags").fill("D 59")
    expect(tags).to_have_count(1)
    page.keyboard.press("Escape")
    visit.button("Refine").click()
    visit.button("Save as concept").click()
    visit.answer("Save", name="Dropped")
    expect(page.get_by_role("searchbox")).to_have_value("concept:Dropped")
    expect(visit.hit("italy3")).to_be_visible()


def test_a_concept_saved_from_a_box_is_taught_further_with_it(visit):
    visit.go(f"/search?like={visit.id('meadow')}&region=80,24,160,72&refine=on")
    visit.button("Save as concept").click()
    visit.answer("Save", name="Sky")
    assert visit.library.saved_concepts()[0].region == [80, 24, 160, 72]
    visit.go("/tags?show=concepts&name=Sky")
    visit.link("Teach it more").click()
    expect(visit.page.get_by_role("heading", name="Like this part")).to_be_visible()
