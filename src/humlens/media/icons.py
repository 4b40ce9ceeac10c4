"""Colour icons: a colour, and where in the picture it should be."""

from dataclasses import dataclass

from humlens.errors import UsageError
from humlens.media.regions import Region
from humlens.text import suggestion

_THIRD = 1 / 3
PLACES: dict[str, Region] = {
    "top": (0, 0, 1, _THIRD),
    "bottom": (0, 2 * _THIRD, 1, _THIRD),
    "left": (0, 0, _THIRD, 1),
    "right": (2 * _THIRD, 0, _THIRD, 1),
    "top-left": (0, 0, _THIRD, _THIRD),
    "top-right": (2 * _THIRD, 0, _THIRD, _THIRD),
    "bottom-left": (0, 2 * _THIRD, _THIRD, _THIRD),
    "bottom-right": (2 * _THIRD, 2 * _THIRD, _THIRD, _THIRD),
    **dict.fromkeys(("centre", "center", "middle"), (_THIRD, _THIRD, _THIRD, _THIRD)),
    "everywhere": (0, 0, 1, 1),
}


@dataclass(frozen=True)
class Icon:
    """`colour` is R, G and B from 0 to 255, and `box` is in fractions of the picture."""

    colour: tuple[int, ...]
    box: Region


def parse_icon(text: str) -> Icon:
    """Read `COLOUR@PLACE`: a colour as in CSS, and a name from `PLACES` or `X,Y,W,H` in fractions."""
    from PIL import ImageColor

    name, _, place = (part.strip().lower() for part in text.partition("@"))
    try:
        colour = tuple(min(level, 255) for level in ImageColor.getrgb(name)[:3])
    except ValueError:
        raise UsageError(f"'{name[:60]}' is no colour. An icon is written like blue@top or #c01020@centre.") from None
    if not place or place in PLACES:
        return Icon(colour, PLACES[place or "everywhere"])
    if "," not in place:
        raise UsageError(f"'{place[:60]}' is no place for an icon. {suggestion(place[:60], PLACES)}")
    try:
        left, top, width, height = map(float, place.split(","))
        if 0 <= left < 1 and 0 <= top < 1 and 1e-6 < width <= 1 and 1e-6 < height <= 1:
            return Icon(colour, (left, top, width, height))
    except ValueError:
        pass
    raise UsageError(f"An icon's box is X,Y,W,H in fractions of the picture, like 0,0.5,1,0.25, not '{place[:60]}'.")
