"""A video that a search has found plays from its moment."""

import pytest
from films import BRICK, CAT, ROCKET, film
from harness import serving
from playwright.sync_api import expect
from singing import compose, sing

from humlens import Library

NOTE_SEEKS = "window.seeks = []; addEventListener('seeking', ({ target }) => seeks.push(target.currentTime), true)"


@pytest.mark.slow
def test_a_video_plays_from_its_match_and_marks_the_others(library, model, media, visiting):
    film(media / "film.mp4", [(6, shown) for shown in (BRICK, CAT, ROCKET, CAT)], g=10, sound=sing(compose(1, 48)))
    CAT.save(media / "still.png")
    library.add(media, jobs=1)
    still = library.find("name:still")[0].id
    (hit,) = library.find("kind:video", like=still)
    start = round(hit.details["start"])
    other = {6: 18, 18: 6}[start]
    with serving(library) as client:
        for width in (390, 1280):
            visit = visiting(library, client, width=width)
            visit.go(f"/search?like={still}")
            expect(visit.hit("film.mp4").locator("img")).to_have_attribute(
                "src", f"/api/documents/{hit.id}/thumbnail?at={start}"
            )
            visit.page.evaluate(NOTE_SEEKS)
            visit.link("film.mp4").click()
            visit.until(f"Math.round(seeks[0]) === {start} && document.querySelector('video').currentTime > {start}")
            expect(visit.page.get_by_role("group", name="Matching moments").get_by_role("button")).to_have_count(2)
            visit.button(f"Match at 0:{other:02}").click()
            visit.until(f"Math.round(seeks.at(-1)) === {other}")
            visit.button("Mute").click()
            expect(visit.page.locator("video")).to_have_js_property("muted", True)
        visit.page.locator(".viewer").get_by_role("slider", name="Volume").fill("0.5")
        expect(visit.page.locator("video")).to_have_js_property("volume", 0.5)
        expect(visit.button("Mute")).to_be_visible()

        frame = f"/api/documents/{hit.id}/thumbnail?at={start}"
        visit.page.locator(".viewer").get_by_role("link", name="More like this").click()
        expect(visit.page.get_by_alt_text("The example")).to_have_attribute("src", frame)
        visit.go(f"/search?like={still}&refine=on")
        visit.button("No, not like film.mp4").click()
        expect(visit.button("Take back no 1").locator("img")).to_have_attribute("src", frame)
        expect(visit.button("No, not like film.mp4")).to_have_attribute("aria-pressed", "true")


def test_the_seek_bar_and_its_marks_need_no_right_to_the_details(library, model, media, visiting):
    """Such a user is not told that the video is silent either, so it is converted once it has begun."""
    film(media / "film.mp4", [(6, BRICK), (30, CAT)], g=10)
    library.add(media, jobs=1)
    library.add_user("bob")
    library.share(media, to="bob", content="view", metadata="hide")
    with Library(library.folder, user="bob") as bob, serving(library) as client:
        visit = visiting(bob, client)
        visit.go("/search?q=cat")
        expect(visit.hit("film.mp4").locator(".badges")).to_have_text("0:06")
        visit.link("film.mp4").click()
        expect(visit.button("Match at 0:06")).to_be_visible()
        visit.until("document.querySelector('video').currentSrc.includes('/stream')")
        expect(visit.page.locator(".viewer .seeker .time").last).to_have_text("0:36")
