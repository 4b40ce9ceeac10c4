"""Every way to search, and to refine."""

import io
import re

import pytest
from harness import picture, serving
from playwright.sync_api import expect

from humlens.demo import write_demo

GIVE = """([bytes, how]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "given.jpg", { type: "image/jpeg" }));
  const options = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
  document.body.dispatchEvent(new (how === "drop" ? DragEvent : ClipboardEvent)(how, options));
}"""


def stroke(page, element, *points):
    """Drag through points given as fractions of an element."""
    box = element.bounding_box()
    for i, (x, y) in enumerate(points):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=2)
        if not i:
            page.mouse.down()
    page.mouse.up()


def test_completion_facets_and_back(visit):
    page = visit.page
    visit.library.annotate(visit.id("home0"), "person", "Ann Lee")
    visit.go("/")
    box = page.get_by_role("searchbox")
    box.fill("kind:photo le")
    page.get_by_role("option", name="Ann Lee").click()
    expect(box).to_have_value('kind:photo who:"Ann Lee"')
    expect(visit.hits).to_have_count(1)
    box.fill("came")
    page.get_by_role("option", name="camera:").click()
    expect(page.get_by_role("option")).to_have_count(2)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(box).to_have_value("camera:R6")
    expect(visit.hits).to_have_count(6)
    visit.button("Tags").click()
    page.get_by_role("link", name=re.compile(r"dog\s*2")).click()
    expect(visit.hits).to_have_count(2)
    page.go_back()
    expect(visit.hits).to_have_count(6)
    expect(box).to_have_value("camera:R6")


def test_the_taxonomy_finds_a_dog_under_animal_and_the_hit_says_why(visit):
    visit.go("/tags")
    visit.button("Inside Living thing").click()
    visit.page.get_by_role("link", name=re.compile(r"Animal\s*2")).click()
    expect(visit.hits).to_have_count(2)
    visit.on_hit("home0", "Why")
    expect(visit.page.get_by_text("is a kind of animal")).to_be_visible()
    visit.page.keyboard.press("Escape")
    visit.link("Tags").click()
    visit.page.get_by_role("list", name="Tags").get_by_role("link", name="Italy").click()
    expect(visit.hits).to_have_count(6)


def test_a_dropped_or_pasted_picture_is_searched_by_and_survives_a_reload(visit):
    visit.go("/")
    for how, seed, found in (("drop", 13, "italy3"), ("paste", 24, "home4")):
        picture(seed, (320, 240) if how == "drop" else (240, 320)).save(jpeg := io.BytesIO(), "JPEG")
        visit.page.evaluate(GIVE, [list(jpeg.getvalue()), how])
        expect(visit.page.get_by_role("img", name="The example")).to_be_visible()
        visit.shows(found)
    visit.page.go_back()
    visit.page.reload()
    visit.shows("italy3")
    expect(visit.page.get_by_role("heading", name="Less likely")).to_be_visible()


def test_a_box_on_a_photo_is_searched_by(visit):
    visit.open("meadow")
    visit.button("Draw a box").click()
    stroke(visit.page, visit.page.locator(".marquee"), (0.25, 0.1), (0.75, 0.4))
    visit.button("Search by it").click()
    expect(visit.page).to_have_url(re.compile("region=80%2C24%2C160%2C72"))
    visit.shows("meadow")


def test_a_sketch_finds_its_picture(visit):
    page = visit.page
    visit.go("/sketch")
    sheet = page.get_by_role("application")
    for colours, found in ((("Red", "Black"), "sunset"), (("Sky blue", "Green"), "meadow")):
        visit.button("Clear").click()
        expect(page.get_by_text("Draw what you remember")).to_be_visible()
        for colour, y in zip(colours, (0.13, 0.63), strict=True):
            page.get_by_role("radio", name=colour, exact=True).check()
            stroke(page, sheet, (0.02, y), (0.98, y), (0.98, y + 0.24), (0.02, y + 0.24))
        visit.shows(found)
    page.reload()
    visit.shows("meadow")
    assert page.locator("canvas").evaluate("c => [...c.getContext('2d').getImageData(320, 60, 1, 1).data]")[0] == 0x7F


@pytest.mark.slow
def test_a_hum_is_drawn_and_its_hit_plays_from_the_matching_moment(stocked, client, visiting, hummed_from):
    visit = visiting(stocked, client, permissions=["microphone"])
    visit.go("/")
    visit.button("Search by humming").click()
    visit.until("document.querySelector('.contour')?.getBBox().width > 8")
    visit.button("Stop and search").click()
    expect(visit.page).to_have_url(re.compile("example="))
    visit.shows("Second")
    visit.until("document.querySelector('.contour').getBBox().height > 3")
    visit.button("Play Second").click()
    position = visit.page.wait_for_function(
        "slider => document.querySelector('audio').currentTime > 0.3 && Number(slider.value)",
        arg=visit.player.get_by_role("slider", name="Position").element_handle(),
    )
    assert abs(position.json_value() - hummed_from) < 2


def test_a_refused_microphone_and_wrong_notes_say_what_to_do(visit):
    visit.go("/hum")
    visit.button("Record").click()
    expect(visit.page.get_by_text("choose a recording.")).to_be_visible()
    visit.page.get_by_label("Notes, or ups and downs").fill("x y z")
    visit.page.keyboard.press("Enter")
    expect(visit.page.get_by_text("Type notes (")).to_be_visible()


def test_yes_and_no_rerank_and_become_a_concept(visit):
    library = visit.library
    visit.go("/search?q=kind:photo")
    visit.button("Refine").click()
    visit.on_hit("italy0", "Yes")
    visit.shows("italy0", "smaller")
    third = library.find("kind:photo", yes=[visit.id("italy0")])[2]
    visit.on_hit(third.name, "No, not")
    visit.shows(*(hit.name for hit in library.find("kind:photo", yes=[visit.id("italy0")], no=[third.id], limit=5)))
    visit.button("Save as concept").click()
    visit.answer("Save", name="Like Italy")
    expect(visit.page.get_by_role("searchbox")).to_have_value('concept:"Like Italy"')
    expect(visit.hit("italy0")).to_be_visible()
    assert library.saved_concepts()[0].no == [third.id]


@pytest.mark.slow
def test_with_the_model_words_suggestions_scenes_and_regions(model, library, media, visiting):
    for path in sorted(write_demo(media).rglob("*.*")):
        if path.stem not in ("IMG_0006", "IMG_0013", "IMG_0014", "IMG_0015"):
            path.unlink()
    library.add(media, jobs=1)
    with serving(library) as client:
        visit = visiting(library, client)
        visit.go("/")
        visit.search("red boat")
        visit.shows("IMG_0014")
        for name, verdict in (("IMG_0014", "Accept"), ("IMG_0006", "Reject")):
            suggested = library.suggestions(visit.id(name))[0].name
            visit.open(name)
            visit.button(f"{verdict} {suggested}").click()
            expect(visit.button("Undo")).to_be_visible()
            assert suggested not in [other.name for other in library.suggestions(visit.id(name))]
            assert (suggested in library.show(visit.id(name))["keywords"]) == (verdict == "Accept")
        visit.open("IMG_0014")
        visit.button("Scene regions").click()
        visit.page.get_by_role("group", name="Scene regions").get_by_role("link", name="sky").first.click()
        expect(visit.page.get_by_role("searchbox")).to_have_value("scene:sky")
        visit.link("IMG_0014.jpg").click()
        visit.button("Draw a box").click()
        stroke(visit.page, visit.page.locator(".marquee"), (0.3, 0.15), (0.75, 0.72))
        visit.button("Search by it").click()
        visit.shows("IMG_0014", "IMG_0015")
        expect(visit.hit("IMG_0015").locator(".region")).to_be_visible()
