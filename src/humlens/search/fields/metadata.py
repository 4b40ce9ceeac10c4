"""Fields about what a file says of itself."""

import re
from collections.abc import Callable
from datetime import date
from functools import partial

from humlens.errors import UsageError
from humlens.model.analysis import parse_number
from humlens.search.fields import Field
from humlens.search.fields.ranges import between
from humlens.search.scope import Scope, Sql
from humlens.text import fold


def _contains(column: str, scope: Scope, value: str) -> Sql:
    """With or without apostrophes, dots and slashes."""
    typed, bare = fold(value), f"d.{column}"
    for mark in ("''", ".", "/"):
        bare = f"replace({bare}, '{mark}', '')"
    return Sql(f"(instr(d.{column}, ?) > 0 OR instr({bare}, ?) > 0)", (typed, re.sub("['./]", "", typed) or typed))


def _between(column: str, bounds: Callable[[str], tuple[object, object]], scope: Scope, value: str) -> Sql:
    return between(f"d.{column}", bounds, value)


def period(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text)
    try:
        parts = [int(part) for part in found.groups() if part] if found else [0]
        start = date(*[*parts, 1, 1][:3]).isoformat()[: 1 + 3 * len(parts)]
    except ValueError:
        raise UsageError(f"'{text}' is not a date. Write the year first: 2021, 2021-07 or 2021-07-31.") from None
    return start, f"{start}~"  # the tilde sorts after any month, day or time


def _number(text: str) -> tuple[float, float]:
    number = parse_number(text)
    return number, number


def _seconds(text: str) -> tuple[float, float]:
    if not re.fullmatch(r"\d{1,9}(:\d\d){0,2}", text):
        raise UsageError(f"'{text}' is not a duration. Write seconds or minutes and seconds: 90 or 1:30.")
    seconds = sum(int(part) * 60**i for i, part in enumerate(reversed(text.split(":"))))
    return seconds, seconds + 0.9999


FIELDS = [
    Field("taken", "taken:2019..2021-06", "The camera's date", partial(_between, "captured", period)),
    Field("year", "year:1959", "The year of release or capture", partial(_between, "year", _number)),
    Field("rating", "rating:4..", "Stars, from 0 to 5", partial(_between, "rating", _number)),
    Field("duration", "duration:..3:30", "Playing time", partial(_between, "duration", _seconds)),
    Field("title", "title:harbour", "Part of the title", partial(_contains, "folded_title")),
    Field("camera", "camera:nikon", "Part of the camera's make and model", partial(_contains, "folded_camera")),
    Field("artist", "artist:bach", "Part of an artist's or album artist's name", partial(_contains, "folded_artist")),
    Field("album", 'album:"kind of blue"', "Part of a music album's name", partial(_contains, "folded_album")),
    Field("genre", "genre:jazz", "Part of a genre", partial(_contains, "folded_genre")),
]
