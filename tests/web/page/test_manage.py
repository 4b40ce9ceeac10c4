"""Accounts, sharing, uploads, sources, duplicates and SPARQL."""

import shutil

import pytest
from harness import photo
from playwright.sync_api import expect

PASSWORD = "a long enough phrase"


@pytest.mark.slow
def test_a_new_user_signs_in_sees_only_what_is_shared_and_uploads(visit, client, visiting, media):
    visit.go("/account")
    visit.button("Add a user").click()
    visit.answer("Add", name="Dora", password=PASSWORD)
    for name, content, metadata in (("home0", "view", "hide"), ("italy0", "hide", "add")):
        visit.open(name)
        visit.button("Share").click()
        visit.answer("Share", to="Dora", content=content, metadata=metadata)

    dora = visiting(visit.library, client, signed_in=False, width=390)
    page = dora.page
    page.goto(f"{dora.url}/search?q=kind:photo")
    page.get_by_label("Name").fill("Dora")
    page.get_by_label("Password", exact=True).fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("wrong")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(dora.hits).to_have_count(2)
    dora.go("/")
    expect(page.get_by_role("heading", level=2)).to_have_text(["June 2024", "Shared without dates"])
    dora.link("italy0.jpg").click()
    expect(page.get_by_text("Only its details are shared")).to_be_visible()
    dora.button("5 stars").click()
    expect(dora.button("Undo")).to_be_visible()
    dora.button("Next").click()
    expect(page.get_by_text("Its owner has not shared its details.")).to_be_visible()
    dora.until("(({ width, height }) => Math.abs(width / height - 0.75) < 0.01)(document.querySelector('.frame img'))")

    visit.go("/sharing")
    visit.button("Withdraw home0.jpg from Dora").click()
    expect(visit.page.get_by_text("Withdrawn.")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Not found")).to_be_visible()

    dora.go("/upload")
    (media / "notes.xyz").write_text("no picture")
    files = [photo(media / "mine.jpg", 77), shutil.copy(media / "mine.jpg", media / "again.jpg"), media / "notes.xyz"]
    page.get_by_role("main").locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("1 uploaded · 1 already there · 1 failed")).to_be_visible()
    dora.go("/")
    expect(dora.link("mine.jpg")).to_be_visible()
    assert not visit.library.find("name:mine")
    dora.choose("Account", "Sign out")
    expect(dora.button("Sign in")).to_be_visible()


def test_a_guest_link_works_until_it_is_ended(visit, client, visiting):
    visit.go("/folders?path=Pictures/2024")
    visit.choose("More", "Make a guest link")
    visit.answer("Make the link", name="Italy")
    guest = visiting(visit.library, client, signed_in=False).page
    guest.goto(visit.page.get_by_label("Text to copy").input_value())
    expect(guest.get_by_role("img")).to_have_count(6)
    visit.go("/sharing")
    visit.button("End Italy").click()
    visit.answer("End the link")
    assert guest.reload().status == 404


def test_sources_progress_pause_and_failed_files(visit, client, media):
    page = visit.page
    photo(media / "disk" / "new.jpg", 50)
    visit.go("/library")
    expect(page.get_by_role("list", name="Failed files")).to_contain_text("broken.jpg")
    client.patch("/api/indexing", json={"paused": True})
    visit.button("Add a folder").click()
    visit.answer("Add", path=str(media / "disk"))
    expect(page.get_by_role("link", name="Indexing is paused")).to_be_visible()
    visit.button("Resume").click()
    visit.button("Pause").click()
    expect(visit.button("Resume")).to_be_visible()
    visit.button("Resume").click()
    visit.link("Photos").click()
    expect(visit.link("new.jpg")).to_be_visible()
    (media / "disk").rename(media / "away")
    visit.link("Library").click()
    visit.button("Scan now").click()
    expect(page.get_by_role("list", name="Sources")).to_contain_text("Off line")
    visit.open("new.jpg")
    expect(visit.details).to_contain_text("Connect disk")


def test_a_duplicate_is_forgotten_and_brought_back(visit):
    visit.open("smaller")
    visit.choose("More actions", "Forget")
    visit.answer("Forget")
    visit.go("/duplicates")
    expect(visit.page.get_by_text("No duplicates")).to_be_visible()
    visit.link("Library").click()
    visit.button("Bring back").click()
    expect(visit.page.get_by_text("Brought back.")).to_be_visible()
    assert visit.library.find("name:smaller")


def test_every_example_of_the_console_answers_and_a_mistake_is_explained(visit):
    page, library = visit.page, visit.library
    library.annotate(visit.id("home0"), "person", "Ann", "Bob")
    library.relate("Ann", "isMother", "Bob")
    visit.go("/console")
    examples = page.get_by_role("navigation", name="Examples").get_by_role("link")
    answers = ["home1.jpg", "Bob", "Ann", "Second", "fileName"]
    expect(examples).to_have_count(len(answers))
    for index, answer in enumerate(answers):
        examples.nth(index).click()
        visit.settle()
        expect(page.get_by_role("region", name="Answer")).to_contain_text(answer)
    page.get_by_role("textbox", name="Query").fill("SELECT nonsense")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("main").get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("textbox", name="Query")).to_have_value("SELECT nonsense")


@pytest.mark.slow
def test_a_password_a_token_and_a_group_are_made_and_the_token_signs_in(visit, client, visiting):
    visit.go("/account")
    visit.button("Set a password").click()
    visit.answer("Save", password=PASSWORD)
    assert visit.library.sign_in("owner", PASSWORD)
    visit.button("Put a user in a group").click()
    visit.answer("Save", name="Family")
    expect(visit.page.get_by_role("list", name="Groups")).to_contain_text("owner")
    visit.button("New API token").click()
    visit.answer("Make the token", name="Tablet")
    other = visiting(visit.library, client, signed_in=False)
    other.page.goto(other.url)
    other.page.get_by_text("Without a password").click()
    other.page.get_by_label("Token").fill(visit.page.get_by_label("Text to copy").input_value())
    other.button("Use the token").click()
    expect(other.link("italy0.jpg")).to_be_visible()
    visit.button("Close").click()
    visit.button("End Tablet").click()
    visit.answer("End it")
    expect(other.button("Sign in")).to_be_visible()
