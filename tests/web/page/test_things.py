"""A small thing is outlined in the list and in the viewer."""

import pytest
from harness import serving
from playwright.sync_api import expect
from still_lifes import CUP, write_still_lifes


@pytest.mark.slow
def test_the_tile_and_the_viewer_show_where_the_thing_is(model, library, media, visiting):
    library.add(write_still_lifes(media, names=()), jobs=1)
    with serving(library) as client:
        visit = visiting(library, client)
        visit.go("/search?q=coffee+cup")
        expect(visit.hit("0.jpg").locator(".region")).to_be_visible()
        visit.link("0.jpg").click()
        outline = visit.page.locator(".stage .region", has_text="The match")
        expect(outline).to_be_visible()
        left, top = (float(outline.evaluate(f"e => parseFloat(e.style.{side})")) * 5.12 for side in ("left", "top"))
        assert abs(left - CUP[0]) < 60
        assert abs(top - CUP[1]) < 60
