"""Made-up signs, receipts, pages, whiteboards and screenshots, each with the words that it shows."""

import io
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pydoc_data.topics import topics

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

GOODS = """apples bananas bread butter carrots cheese chicken coffee cookies cucumber detergent eggs flour garlic grapes
honey juice ketchup lemons lettuce milk mushrooms mustard noodles olives onions oranges pasta peanuts pepper potatoes
rice salmon sausages shampoo spinach sugar tomatoes tuna vinegar yoghurt batteries candles napkins""".split()  # noqa: SIM905
SCREENS = [(1170, 2532), (1080, 2400), (750, 1334), (1920, 1080), (2560, 1440), (1366, 768), (1001, 637)]
_HANDS = "Comic|Humor|Breip"


@dataclass(frozen=True)
class Sample:
    """`mask` is white where the words are."""

    image: Image.Image
    words: list[str]
    mask: Image.Image


@cache
def _fonts(pattern: str) -> list[str]:
    listed = subprocess.run(["fc-list", ":lang=en", "file"], capture_output=True, text=True, check=True).stdout
    files = sorted(path for path in re.findall(r"(.*\.[ot]tf):", listed) if not re.search("Math|Thin|Light", path))
    return [path for path in files if re.search(pattern, path)] or files


@cache
def _prose() -> list[str]:
    return re.findall(r"\b[a-z]{2,12}\b", " ".join(topics.values()))


class Sheet:
    """A surface to write on, which remembers what was written where."""

    def __init__(self, rng: np.random.Generator, size: tuple[int, int], ground: object, fonts: str = "") -> None:
        self.rng, self.words, self.font = rng, [], str(rng.choice(_fonts(fonts)))
        self.image, self.mask = Image.new("RGBA", size, ground), Image.new("L", size)
        self.draw = ImageDraw.Draw(self.image)

    def sentence(self, count: int) -> str:
        start = self.rng.integers(len(_prose()) - count)
        return " ".join(_prose()[start : start + count])

    def write(self, x: float, y: float, text: str, size: float, ink: object, room: float | None = None) -> None:
        """Words that do not fit are left off."""
        font, words = ImageFont.truetype(self.font, round(size)), text.split(" ")
        while words and font.getlength(" ".join(words)) > (room or self.image.width - x):
            words.pop()
        if words and y + 1.3 * size < self.image.height:
            self.draw.text((x, y), " ".join(words), ink, font)
            ImageDraw.Draw(self.mask).rectangle(self.draw.textbbox((x, y), " ".join(words), font), 255)
            self.words += words

    def sample(self) -> Sample:
        return Sample(self.image.convert("RGB"), self.words, self.mask)

    def photographed(self, scene: Image.Image, share: float, tilt: float) -> Sample:
        """Laid into a scene, of whose width or height it takes a share, turned, shaded, blurred and compressed."""
        rng, angle = self.rng, self.rng.normal(0, tilt)
        turned = [layer.rotate(angle, Image.Resampling.BILINEAR, expand=True) for layer in (self.image, self.mask)]
        scale = share * min(scene.width / turned[0].width, scene.height / turned[0].height)
        sheet, marked = (layer.resize([max(round(side * scale), 1) for side in layer.size]) for layer in turned)
        corner = tuple(int(rng.uniform(0, room)) for room in np.subtract(scene.size, sheet.size))
        image, mask = scene.copy(), Image.new("L", scene.size)
        image.paste(sheet, corner, sheet)
        mask.paste(marked, corner)
        shade = Image.fromarray(rng.integers(0, 60, (3, 3), np.uint8)).resize(scene.size, Image.Resampling.BILINEAR)
        image.paste((20, 15, 10), mask=shade)
        jpeg = io.BytesIO()
        image.filter(ImageFilter.BoxBlur(rng.uniform(0, 0.6))).save(jpeg, "JPEG", quality=int(rng.integers(70, 92)))
        return Sample(Image.open(jpeg), self.words, mask)


def _colours(rng: np.random.Generator) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """A ground and an ink."""
    light, dark = tuple(rng.integers(170, 256, 3).tolist()), tuple(rng.integers(0, 130, 3).tolist())
    return (light, dark) if rng.random() < 0.5 else (dark, light)


def sign(rng: np.random.Generator, scene: Image.Image) -> Sample:
    """On a board, or painted straight on the scene. Its letters take a fiftieth to an eighth of the height."""
    (ground, ink), rows = _colours(rng), int(rng.integers(1, 4))
    sheet = Sheet(rng, (int(rng.integers(220, 460)), 30 + 50 * rows), (*ground, 255 * (rng.random() < 0.6)))
    for row in range(rows):
        text = sheet.sentence(3) if rng.random() < 0.6 else " ".join(rng.choice(GOODS, 2))
        sheet.write(15, 15 + 50 * row, text.upper() if rng.random() < 0.6 else text.title(), 36, ink)
    letters = np.exp(rng.uniform(np.log(1 / 50), np.log(1 / 8))) * scene.height
    share = letters / 36 * max(sheet.image.width / scene.width, sheet.image.height / scene.height)
    return sheet.photographed(scene, min(share, 0.9), 7) if sheet.words else sign(rng, scene)


def receipt(rng: np.random.Generator, scene: Image.Image) -> Sample:
    rows = int(rng.integers(6, 30))
    sheet = Sheet(rng, (640, 330 + 36 * rows), (245, 243, 236, 255), "Mono(-Regular|-Bold)?\\.")
    ink = (int(rng.integers(10, 90)),) * 3
    sheet.write(130, 30, f"{sheet.sentence(1)} market".upper(), 36, ink)
    sheet.write(110, 85, f"{rng.integers(1, 200)} {sheet.sentence(1).title()} Street", 24, ink)
    for row, good in enumerate([*rng.choice(GOODS, rows, replace=False), "total", "cash"]):
        sheet.write(30, 150 + 36 * row, f"{good} {rng.choice(['', 'organic', 'large', '500g'])}".upper(), 26, ink)
        sheet.write(510, 150 + 36 * row, f"{rng.uniform(0.5, 30):.2f}", 26, ink)
    sheet.write(90, 260 + 36 * rows, "Thank you for shopping with us", 20, ink)
    return sheet.photographed(scene, rng.uniform(0.55, 0.98), 4)


def page(rng: np.random.Generator, scene: Image.Image) -> Sample:
    """A4 at 200 dots an inch, in print of 8 to 12 points."""
    sheet = Sheet(rng, (1654, 2339), (250, 250, 247, 255), "(Serif|Sans|Roboto)(-Regular)?\\.")
    size = rng.uniform(8, 12) * 200 / 72
    sheet.write(160, 150, sheet.sentence(4).capitalize(), 2 * size, "black")
    for row in range(int(rng.integers(15, 45))):
        if rng.random() < 0.87:
            sheet.write(160, 320 + 1.4 * size * row, sheet.sentence(22), size, "#222", room=1330)
    return sheet.photographed(scene, rng.uniform(0.85, 1), 2)


def whiteboard(rng: np.random.Generator, scene: Image.Image) -> Sample:
    sheet = Sheet(rng, (1500, 1000), (238, 240, 242, 255), _HANDS)
    sheet.draw.rectangle((0, 0, 1499, 999), outline="#999", width=14)
    for row in range(int(rng.integers(3, 8))):
        ink, x, y = str(rng.choice(["#123", "#b22", "#24a", "#173"])), rng.uniform(120, 600), 60 + 125 * row
        sheet.write(x, y, sheet.sentence(int(rng.integers(2, 5))), rng.uniform(45, 70), ink)
        sheet.draw.line((x - 80, y + rng.uniform(10, 60), x - 20, y + 35), ink, 5)
    return sheet.photographed(scene, rng.uniform(0.6, 1), 3)


def screenshot(rng: np.random.Generator, scene: Image.Image) -> Sample:
    """A chat, a list of settings or a feed with a picture, on a phone or beside a desktop program's side bar."""
    width, height = SCREENS[rng.integers(len(SCREENS))]
    ground, ink, card = ("#121214", "#eee", "#2c2c30") if rng.random() < 0.35 else ("#fff", "#111", "#e9e9ee")
    sheet = Sheet(rng, (width, height), ground, "(Sans|Roboto)(-Regular)?\\.")
    size = width / 25 if width < height else max(width / 130, 13)
    sheet.draw.rectangle((0, 0, width, 4 * size), card)
    sheet.write(size, size / 2, f"{rng.integers(1, 24)}:{rng.integers(10, 60)}", 0.9 * size, ink)
    sheet.draw.rounded_rectangle((width - 3 * size, 0.7 * size, width - size, 1.5 * size), size / 5, ink)
    sheet.write(width / 3, 2.2 * size, sheet.sentence(2).title(), 1.1 * size, ink)
    left, y, style = size if width < height else 18 * size, 5 * size, rng.integers(3)
    for row in range(12 if width > height else 0):
        sheet.write(size, (5 + 2.2 * row) * size, sheet.sentence(2).capitalize(), size, ink, room=15 * size)
    if style == 2:
        sheet.image.paste(scene.resize((round(23 * size), round(15 * size))), (round(left), round(y)))
        y += 16 * size
    while y < height - 4 * size:
        text = sheet.sentence(int(rng.integers(2, 12))).capitalize()
        if style == 0:
            x, mine = (left + 6 * size, True) if rng.random() < 0.5 else (left, False)
            sheet.draw.rounded_rectangle((x, y, x + 17 * size, y + 2.4 * size), size, "#1a73e8" if mine else card)
            sheet.write(x + 0.7 * size, y + 0.6 * size, text, size, "#fff" if mine else ink, room=15.5 * size)
        else:
            sheet.draw.ellipse((left, y, left + 2 * size, y + 2 * size), _colours(rng)[0])
            sheet.write(left + 3 * size, y + 0.4 * size, text, size, ink, room=width - left - 4 * size)
            sheet.draw.line((left, y + 2.6 * size, width, y + 2.6 * size), card, 2)
        y += 3.2 * size
    return sheet.sample()


SORTS = {"sign": sign, "receipt": receipt, "page": page, "whiteboard": whiteboard, "screenshot": screenshot}
