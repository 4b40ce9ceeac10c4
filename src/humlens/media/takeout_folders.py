"""What the name of a folder in a Google Takeout says."""

import re

from humlens.text import fold

_YEAR = re.compile(
    r"(photos|fotos?|foto['’_]s|zdjecia|bilder|billeder) (from|von|aus|del?|da|dal|uit|z|fran|fra) \d{4}"
)
_COUNTER = re.compile(r"(?<! )\((\d{1,4})\)$")


def is_year(name: str) -> bool:
    """Whether a folder merely holds the pictures of one year."""
    return bool(_YEAR.fullmatch(fold(name)))


def album_name(title: str, folder: str) -> str:
    """Albums may share a title. The second `Trip` lies in the folder `Trip(1)`, and is called `Trip (2)`."""
    counter = _COUNTER.search(folder)
    return f"{title} ({int(counter[1]) + 1})" if counter and not title.endswith(counter[0]) else title
