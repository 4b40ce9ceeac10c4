"""Pictures of given text, in the font that comes with Pillow."""

from PIL import Image, ImageDraw, ImageFont

RECEIPT = ["CORNER SHOP", "Pineapple 2.10", "Carpet cleaner 14.50", "FRESHBREAD 1.95", "PHARMCY 7.00", "TOTAL 25.55"]


def paper(lines, size=(480, 560), letters=30, corner=(40, 40), ground="white", ink="black"):
    image = Image.new("RGB", size, ground)
    for row, line in enumerate(lines):
        place = corner[0], corner[1] + 1.7 * letters * row
        ImageDraw.Draw(image).text(place, line, ink, ImageFont.load_default(letters))
    return image
