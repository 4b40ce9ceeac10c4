"""Motion photos, and pictures without a date."""

import pytest
from harness import photo, serving, video
from playwright.sync_api import expect


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.slow
def test_an_undated_motion_photo_plays_once(library, no_model, media, tmp_path, visiting, width):
    path = photo(media / "moving.jpg", 1)
    path.write_bytes(path.read_bytes() + video(tmp_path / "clip.mp4", 1).read_bytes())
    library.add(media, quick=True, jobs=1)
    with serving(library) as client:
        visit = visiting(library, client, width=width)
        visit.go("/")
        expect(visit.page.get_by_role("heading", name="Undated")).to_be_visible()
        visit.open("moving")
        visit.button("Play the motion").click()
        visit.until("document.querySelector('.frame video')?.currentTime > 0")
        expect(visit.page.locator(".frame video")).to_have_count(0)
