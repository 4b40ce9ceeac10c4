"""The form in which the names of places are compared."""

import re
from enum import IntEnum

from humlens.text import fold

_UNWRITTEN = re.compile("[.'‘ʻʼ`]")
_BETWEEN_WORDS = re.compile(r"[\s\-‐–—,/()]+")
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
