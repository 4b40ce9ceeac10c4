"""The chips that show how a sentence was read."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("width", [390, 1280])
def test_a_chip_is_removed_or_made_plain_words(stocked, client, visiting, width):
    visit = visiting(stocked, client, width=width)
    stocked.annotate(visit.id("home0"), "person", "Ann <i>Lee</i>")
    box = visit.page.get_by_role("searchbox")
    chips = visit.page.get_by_role("list", name="Read as").get_by_role("listitem")
    visit.go("/")
    visit.search("the dog in March 2021 or 2022, without Annn")
    expect(chips).to_have_text(["dog", "March 2021 or March 2022", "not Ann <i>Lee</i>"])
    expect(visit.hits).to_have_count(1)
    assert visit.page.evaluate("document.documentElement.scrollWidth") <= width
    visit.link("Remove dog").click()
    expect(box).to_have_value("March 2021 or 2022, without Annn")
    expect(visit.hits).to_have_count(5)
    visit.link("Remove Ann <i>Lee</i>").click()
    expect(visit.hits).to_have_count(6)
    visit.link("Search for “March 2021 or 2022” as plain words").click()
    expect(box).to_have_value('"March 2021 or 2022"')
    expect(visit.page.get_by_text("Nothing found")).to_be_visible()
    expect(chips).to_have_count(0)
    visit.page.go_back()
    expect(chips).to_have_count(1)
