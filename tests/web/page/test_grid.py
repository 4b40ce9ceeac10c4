"""The grid of hits: its geometry, and that only what is near the screen exists."""

import numpy as np
import pytest
from harness import serving
from PIL import Image
from playwright.sync_api import expect

LAID_OUT = """async ([hits, width, continued]) =>
  (await import("/static/grid/layout.js")).layout(hits, width, { continued }).boxes"""


def test_rows_are_justified_and_keep_each_shape(visit):
    visit.go("/")
    rng = np.random.default_rng(0)
    for _ in range(30):
        aspects, width = rng.uniform(0.7, 3, rng.integers(10, 120)), int(rng.integers(300, 2500))
        hits = [{"kind": "photo", "width": aspect, "height": 1} for aspect in aspects]
        boxes = visit.page.evaluate(LAID_OUT, [hits, width, continued := bool(rng.integers(2))])
        left, top, across, down = np.array(
            [[box[side] for side in ("left", "top", "width", "height")] for box in boxes]
        ).T
        np.testing.assert_allclose(across / down, aspects, rtol=0.03)
        ends = np.flatnonzero(np.diff(top))
        assert (top[ends + 1] > (top + down)[ends]).all()
        assert (np.delete(left[1:] - (left + across)[:-1], ends) > 0).all()
        assert (abs((left + across)[ends] - width) <= 1).all()
        assert (left + across).max() <= width + 1
        assert not continued or down[-1] < 2.5 * down.mean()


@pytest.mark.slow
def test_a_long_timeline_holds_few_items_and_keeps_its_place(library, no_model, media, visiting):
    rng = np.random.default_rng(0)
    for i in range(400):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = f"{2000 + i // 20}:01:{1 + i % 20:02} 12:00:00"
        pixels = rng.integers(0, 256, (24, rng.integers(18, 48), 3), np.uint8)
        Image.fromarray(pixels).save(media / f"{i}.jpg", exif=exif)
    library.add(media, quick=True, jobs=1)
    with serving(library) as client:
        visit = visiting(library, client)
        page = visit.page
        visit.go("/")
        visit.shows("399.jpg")
        page.get_by_role("slider", name="Date").focus()
        page.keyboard.press("PageDown")
        expect(page.get_by_role("heading", name="January 2007")).to_be_in_viewport()
        expect(visit.link("159.jpg")).to_be_in_viewport()
        assert visit.hits.count() < 80
        visit.until("history.state?.anchor > 200")
        place = visit.link("159.jpg").bounding_box()["y"]
        visit.link("Folders").click()
        expect(page.get_by_role("heading", name="Folders")).to_be_visible()
        tile = """document.querySelector('[aria-label="159.jpg"]')"""
        for come_back in (page.go_back, page.reload):
            come_back()
            visit.until(f"Math.abs({tile}?.getBoundingClientRect().top - {place}) < 3")
        visit.link("159.jpg").focus()
        page.keyboard.press("End")
        expect(visit.link("0.jpg")).to_be_in_viewport()
