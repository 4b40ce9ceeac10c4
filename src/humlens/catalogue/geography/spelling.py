"""The form in which the names of places are compared."""

import re
from enum import IntEnum

from humlens.text import fold

_UNWRITTEN = re.compile("[.'‘ʻʼ`]")
_BETWEEN_WORDS = re.compile(r"[\s\-‐–—,/()]+")
_TITLE = re.compile(
    r"^(?:City state|State of|County of|County|Province of) | (?:Region|Province|County|Governorate|District"
    r"|Prefecture|State|Oblast|Department|Municipality|Capital|Parish|Canton)$"
)
_DIRECTION = re.compile(r"(?:(?:north|south|east|west)(?:ern)?|central|centre|upper|lower|far|capital|coast| )+")
_SHORT_FORMS = {"saint": "st", "sankt": "st", "sint": "st", "sainte": "ste", "mount": "mt", "fort": "ft", "&": "and"}


class Naming(IntEnum):
    """How a name belongs to a place."""

    OWN = 0  # Rome
    USUAL = 1  # Italia, Frankfurt for Frankfurt am Main
    OTHER = 2  # all else that GeoNames lists: Roma, but also nicknames and former names
    CODE = 3  # IT


def key(name: str) -> str:
    """The same for `Saint-Tropez` and `St. Tropez`, and for `the U.K.` and `uk`."""
    folded = fold(name)
    if folded.isalpha():
        return folded
    words = _BETWEEN_WORDS.sub(" ", _UNWRITTEN.sub("", folded)).split()
    return " ".join(_SHORT_FORMS.get(word, word) for word in words).removeprefix("the ")


def without_title(region: str) -> str:
    """`Narok` for `Narok County`."""
    return _TITLE.sub("", region)


def names_no_place(name: str) -> bool:
    """Many countries have a region called `Northern` or `Central Province`."""
    return bool(_DIRECTION.fullmatch(key(without_title(name))))
