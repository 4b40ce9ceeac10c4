"""Text as it is compared, without letter case, accents or Unicode form, and as it is shown."""

import difflib
import re
import time
import unicodedata
from collections.abc import Iterable

from humlens import limits
from humlens.errors import UsageError

# Python keeps bytes that are not UTF-8 as lone surrogates, which SQLite and browsers refuse.
_STRAY_BYTES = {0xDC00 + byte: ord(bytes([byte]).decode("cp1252", "replace")) for byte in range(0x80, 0x100)}
_UNSTORABLE = dict.fromkeys([0, *range(0xD800, 0xE000)], 0xFFFD) | _STRAY_BYTES

# Letters that Unicode does not decompose, but that people type without their stroke or ligature.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "’": "'"}
)
# Accents, Hebrew and Arabic vowel points, and invisible marks. Indic vowel signs and kana voicing spell words.
_ACCENTS = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u1ab0-\u1aff\u1dc0-\u1dff\u200b-\u200f\ufe00-\ufe0f\ufeff]"
)
# Thai to Myanmar, Khmer, symbols, kana, Han, Hangul and emoji: each character counts as a word.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u2600-\u27bf\u3040-\u9fff\uac00-\ud7af\uf900-\ufaff\U0001f300-\U0003ffff"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])+")
_INSIDE_A_WORD = re.compile(r"(?<=[^\W\d_])['./](?=[^\W\d_])")
_NUMBER = re.compile(r"[0-9]+")
_BETWEEN_LEVELS = re.compile(r"(?<!\\)/")


def readable(text: str) -> str:
    """A file name or tag that can be stored and shown. Bytes that are not UTF-8 are read as Windows-1252."""
    return text.translate(_UNSTORABLE)


def fold(text: str) -> str:
    """The form in which two texts are compared: `fold("Straße  Łódź") == "strasse lodz"`."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", readable(text)).casefold())
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", text).translate(_PLAIN_LETTERS))
    return " ".join(text.lower().split())


def words(text: str) -> list[str]:
    """The folded words of a text. Digits stand apart from letters, so `rome` finds `Rome2019`."""
    return _WORD.findall(fold(text))


def unpunctuated(text: str) -> str:
    """Folded, and without the apostrophes, dots and slashes between letters: `Don't`, `R.E.M` and `AC/DC` are words."""
    return _INSIDE_A_WORD.sub("", fold(text))


def natural(folded: str) -> str:
    """A key by which `scan 2` sorts before `scan 10`. Each number is preceded by its length."""

    def with_length(number: re.Match[str]) -> str:
        digits = number[0].lstrip("0")
        return f"{len(digits):02}{digits}"

    return _NUMBER.sub(with_length, folded)


def clean_name(name: str, what: str) -> str:
    """A name that a user typed for `what`, with its spaces tidied. Refuses an empty or endless one."""
    if len(name) > limits.NAME_CHARACTERS:
        raise UsageError(f"A {what} may have at most {limits.NAME_CHARACTERS:,} characters.")
    name = unicodedata.normalize("NFC", " ".join(readable(name).split()))
    if not fold(name):
        raise UsageError(f"A {what} cannot be empty.")
    return name


def split_levels(path: str) -> list[str]:
    r"""The levels of a tag such as `Places/Ghent`. In `Bands/AC\/DC` the second slash is part of a name."""
    return [level.strip().replace("\\/", "/") for level in _BETWEEN_LEVELS.split(path) if fold(level)]


def join_levels(levels: Iterable[str]) -> str:
    """The inverse of `split_levels`."""
    escaped = (level.replace("/", "\\/") for level in levels)
    return "/".join(f"{level} " if level.endswith("\\") else level for level in escaped).rstrip()


def suggestion(wrong: str, known: Iterable[str], otherwise: str | None = None) -> str:
    """The end of an error message: the nearest of the known names, or else `otherwise` or all of them."""
    names = sorted(known)
    nearest = difflib.get_close_matches(wrong, names, n=1)
    if nearest:
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(names) or '(none)'}." if otherwise is None else otherwise


def clock(seconds: float, decimals: int = 0) -> str:
    """A time in a recording, as `3:07` or `1:03:07.5`."""
    minutes, seconds = divmod(round(seconds, decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{seconds:0{2 + decimals + bool(decimals)}.{decimals}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"


def timestamp(days_ahead: float = 0) -> str:
    """Now or later in UTC, in the form that the catalogue stores and compares."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + days_ahead * 86400))
