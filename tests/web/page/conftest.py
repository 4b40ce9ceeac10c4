"""A small household's files, indexed once. Each test gets a copy of the library, a real server and Chromium."""

import re
import shutil
import wave
from dataclasses import dataclass

import numpy as np
import pillow_heif
import pytest
import singing
from harness import bag, dng, photo, picture, recording, serving, video, xmp
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from humlens import Library

expect.set_options(timeout=20_000)

TUNES = {seed: singing.compose(seed, 40) for seed in (1, 2, 3)}
HUMMED = TUNES[2][16:36]


def _dated(path, seed, taken, *keywords, size=(320, 240), camera="Nikon Z6"):
    exif = Image.Exif()
    exif[0x0110] = camera
    exif.get_ifd(0x8769)[0x9003] = f"{taken} 12:00:00"
    photo(path, seed, size, exif=exif, xmp=xmp(bag("dc:subject", *keywords)))


def _halves(path, top, bottom):
    image = Image.blend(picture(99), Image.new("RGB", (320, 240), top), 0.9)
    image.paste(bottom, (0, 120, 320, 240))
    image.save(path)


def write_files(folder):
    pictures, music = folder / "Pictures", folder / "Music"
    for i in range(6):
        _dated(pictures / "2024" / "Italy" / f"italy{i}.jpg", i + 10, f"2024:06:{20 - i}", "Places/Italy")
        keywords = ["dog"] if i < 2 else []
        _dated(pictures / "2021" / f"home{i}.jpg", i + 20, f"2021:03:{20 - i}", *keywords, size=(240, 320), camera="R6")
    (odd := pictures / "Odd").mkdir()
    pillow_heif.from_pillow(picture(2, (1200, 900))).save(odd / "phone.heic")
    dng(odd / "raw.dng")
    video(odd / "film.mp4", 3)
    video(odd / "camcorder.mts", 4, seconds=6)
    _halves(odd / "meadow.png", "#7fb4e8", "#4f9433")
    _halves(odd / "sunset.png", "#cf2b2b", "#151515")
    (odd / "broken.jpg").write_bytes(b"not a picture")
    (odd / "diary.txt").write_text("We saw <b>the sea</b> today.")
    picture(10).resize((200, 150)).save(odd / "smaller.jpg")
    for seed, name, disc, track in ((1, "c.flac", 1, 1), (2, "b.aiff", 1, 2), (3, "a.wma", 2, 1)):
        title = ("", "First", "Second", "Third")[seed]
        tags = {"title": title, "artist": "The Hummers", "album": "Tunes", "disc": disc, "track": track}
        recording(music / name, singing.sing(TUNES[seed], rate=48000), initial_key=("", "Am", "Em", "F#")[seed], **tags)
    picture(5).save(music / "cover.jpg")
    return pictures, music


@pytest.fixture(scope="session")
def indexed(tmp_path_factory, gazetteer_file):
    """The folder of a library that has had both passes, without the model."""
    folder = tmp_path_factory.mktemp("page").resolve()
    with pytest.MonkeyPatch.context() as patch, Library(folder / "library") as library:
        patch.setenv("HUMLENS_CACHE", str(folder / "empty cache"))
        patch.setenv("HUMLENS_MODEL", str(folder / "no model"))
        library.add(*write_files(folder), jobs=1)
    return folder / "library"


@pytest.fixture
def stocked(indexed, tmp_path, no_model):
    with Library(shutil.copytree(indexed, tmp_path / "stocked")) as library:
        yield library


@pytest.fixture(scope="session")
def browser(chromium, tmp_path_factory):
    """Its microphone hears part of the second tune, lower and slower."""
    hum = tmp_path_factory.mktemp("microphone") / "hum.wav"
    with wave.open(str(hum), "wb") as file:
        file.setparams((1, 2, singing.RATE, 0, "NONE", ""))
        samples = singing.sing(singing.changed(HUMMED, semitones=-4, slower=1.1, start=0.3))
        file.writeframes(np.asarray(samples * 32767, "<i2").tobytes())
    flags = ["--disable-background-networking", "--use-fake-device-for-media-stream"]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=[*flags, f"--use-file-for-fake-audio-capture={hum}%noloop"]
        )
        yield launched
        launched.close()


@dataclass
class Visit:
    """One browser tab on one library."""

    page: Page
    library: Library
    url: str

    def go(self, address):
        self.page.goto(self.url + address)
        self.settle()

    def settle(self):
        expect(self.page.locator("body")).not_to_have_class(re.compile("loading"))

    def id(self, name):
        return self.library.find(f"name:{name}")[0].id

    def open(self, name):
        self.go(f"/documents/{self.id(name)}")
        expect(self.details).to_be_visible()

    def search(self, query):
        self.page.get_by_role("searchbox").fill(query)
        self.page.keyboard.press("Enter")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def choose(self, menu, entry):
        self.button(menu).click()
        self.page.get_by_role("menuitem", name=entry, exact=True).click()

    def answer(self, verb, **fields):
        """Fill in the open dialog, whose fields are named as they are sent, and wait until it closes."""
        dialog = self.page.get_by_role("dialog").element_handle()
        for name, value in fields.items():
            field = self.page.get_by_role("dialog").locator(f"[name={name}]")
            (field.select_option if field.evaluate("e => e.matches('select')") else field.fill)(value)
        self.page.get_by_role("dialog").get_by_role("button", name=verb, exact=True).click()
        dialog.wait_for_element_state("hidden")

    def hit(self, name):
        return self.hits.filter(has=self.page.get_by_role("link", name=name))

    def on_hit(self, name, label):
        self.hit(name).hover()
        self.hit(name).get_by_label(label).click()

    def select(self, *names):
        for name in names:
            self.on_hit(name, "Select")

    def shows(self, *names):
        """Wait until the hits begin with these."""
        for index, name in enumerate(names):
            expect(self.hits.nth(index).get_by_role("link").first).to_have_accessible_name(re.compile(re.escape(name)))

    def until(self, condition):
        self.page.wait_for_function(f"() => {condition}")

    @property
    def hits(self):
        return self.page.get_by_role("list", name="Results").get_by_role("listitem")

    @property
    def details(self):
        return self.page.get_by_role("complementary", name="Details")

    @property
    def player(self):
        return self.page.get_by_role("region", name="Player")


@pytest.fixture
def visiting(browser):
    """Opens a tab on a served library. Any script error, or a request to another host, fails the test."""
    contexts, faults = [], []

    def open_tab(library, client, *, signed_in=True, width=1280, **options):
        url = str(client.base_url).rstrip("/")
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, locale="en-GB", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(url) or faults.append(sent.url))
        page.on("response", lambda got: got.status >= 500 and faults.append(f"{got.status} {got.url}"))
        if signed_in:
            contexts[-1].request.get(f"{url}/?token={library.token()}")
        return Visit(page, library, url)

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def client(stocked):
    with serving(stocked) as opened:
        yield opened


@pytest.fixture
def visit(stocked, client, visiting):
    return visiting(stocked, client)


@pytest.fixture
def hummed_from():
    """The second of the second tune at which the microphone's hum begins."""
    return HUMMED[0, 0]
