"""The text of a photo, marked, selected and copied in the viewer."""

import pytest
from harness import serving
from papers import RECEIPT, paper
from playwright.sync_api import expect


@pytest.mark.slow
def test_a_match_is_marked_and_the_text_is_copied(library, model, media, visiting):
    paper([*RECEIPT, "<b>bold</b>"]).save(media / "receipt.jpg")
    library.add(media, jobs=1)
    with serving(library) as client:
        for width in (390, 1280):
            visit = visiting(library, client, width=width, permissions=["clipboard-read"])
            visit.go("/search?q=text:cleaner")
            visit.link("receipt.jpg").press("Enter")
            layer = visit.page.get_by_role("group", name="Text in the picture")
            expect(layer.locator("mark")).to_be_in_viewport()
            visit.button("Select text").click()
            frame, mark = (part.bounding_box() for part in (layer, layer.locator("mark")))
            middle = mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2
            in_the_picture = (middle[0] - frame["x"]) / frame["width"], (middle[1] - frame["y"]) / frame["height"]
            assert in_the_picture == pytest.approx((190 / 480, 160 / 560), abs=0.03)
            visit.page.mouse.dblclick(*middle)
            visit.until("getSelection().toString().trim() === 'cleaner'")
            visit.button("Copy all").click()
            expect(visit.page.get_by_text("The text is copied.")).to_be_visible()
            assert visit.page.evaluate("navigator.clipboard.readText()").splitlines()[:6] == RECEIPT
            expect(layer.locator("b")).to_have_count(0)
