"""Finding a word in what the reader may have got wrong. Only words that no dictionary has are searched like this."""

import re
from functools import lru_cache

_LEAST_INSIDE = 4  # letters of a word that is found where words were run together,
_LEAST_MISREAD = 5  # with one letter missing, wrong or too many,
_LEAST_BOTH = 7  # and with both faults


@lru_cache(1024)
def pattern(word: str) -> re.Pattern[str] | None:
    """What may stand for a folded word, among words with spaces between them. Numbers must be exact."""
    if len(word) < _LEAST_INSIDE or not word.isalpha() or len(word) > 64:
        return None
    if len(word) < _LEAST_MISREAD:
        return re.compile(word)
    missing_or_wrong = [rf"{word[:at]}\S?{word[at + 1 :]}" for at in range(len(word))]
    too_many = [rf"{word[:at]}\S{word[at:]}" for at in range(1, len(word))]
    misread = "|".join([*missing_or_wrong, *too_many])
    # Inside a longer word both ends must be right, or `harbour` would be found in `arboured`.
    inside = "|".join([*missing_or_wrong[1:-1], *too_many]) if len(word) >= _LEAST_BOTH else word
    return re.compile(rf"{word}|(?<!\S)(?:{misread})(?!\S)|{inside}")


def pieces(word: str) -> list[str]:
    """One of these, each of three symbols or more, is in whatever fits the pattern: a fault leaves one half whole."""
    if len(word) < _LEAST_MISREAD:
        return [word]
    front, back = word[: len(word) // 2], word[len(word) // 2 :]
    return [front, back] if len(word) >= _LEAST_BOTH else [word, f" {front}", f"{back} "]
