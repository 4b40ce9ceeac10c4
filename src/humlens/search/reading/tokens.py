"""From the bare words of a query to tokens, without their stray punctuation."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from humlens import limits
from humlens.errors import UsageError
from humlens.search.query import Typed
from humlens.search.reading.calendar import MONTHS, SEASONS
from humlens.text import fold, words

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ´`′", "'"))
_HYPHENS = str.maketrans(dict.fromkeys("‐‑‒−", "-"))
_LETTERS = r"[^\W\d_]{3}"
_MARK = rf"[;，、–—…|]|,(?!\d{{3}}\b)|\.{{2,}}|(?<={_LETTERS})[&+/!?](?={_LETTERS})"
_MARKS = {
    **dict.fromkeys(",;，、", ","),
    **dict.fromkeys(["-", "–", "—", "..", "->", "→"], "-"),
    **dict.fromkeys(["&", "+", "&&"], "and"),
    **dict.fromkeys("/|", "or"),
}
_EMOTICON = re.compile("[:;=]['-]?[DPpOo3]|<3|[xX]D|[\U0001f600-\U0001f64f\U0001f970-\U0001f97a\u263a\u2764\ufe0f]+")
_DATE_WORDS = {*MONTHS, *SEASONS, "mid", "early", "late", "pre", "post", "christmas", "xmas", "easter"}


@dataclass(frozen=True)
class Token:
    """`text` is what is searched for, and `word` its folded form without apostrophes or a possessive ending.

    `start` and `end` are its place in the query, with its punctuation. One that is `excluded` had a leading minus.
    `capital` says that its first letter may mark a name. `slip` is what was typed, if that has been corrected.
    """

    text: str
    word: str
    start: int
    end: int
    quoted: bool = False
    excluded: bool = False
    possessive: bool = False
    capital: bool = False
    slip: str = ""

    @property
    def is_mark(self) -> bool:
        return self.word in (",", "-")


def tokens_of(pieces: Iterable[Typed], is_written: Callable[[str], bool]) -> list[Token]:
    """`is_written` says whether the library's text has a phrase, so that a slash in it is no "or"."""
    tokens: list[Token] = []
    for piece in pieces:
        if piece.quoted:
            found = [Token(piece.text, fold(piece.text), piece.start, piece.end, True)] if words(piece.text) else []
        else:
            found = list(_split(piece, is_written))
        is_below_zero = piece.sign != "^" and re.fullmatch(r"\d{1,3}\D*", piece.text)
        if found and piece.sign and not is_below_zero:
            found[0] = replace(found[0], excluded=True, start=piece.start)
        tokens += found
    if sum(not token.is_mark and token.word != "or" for token in tokens) > limits.QUERY_TERMS:
        raise UsageError(f"A query may have at most {limits.QUERY_TERMS} terms.")
    is_shouted = all(token.text == token.text.upper() for token in tokens)
    is_headline = any(token.text in ("In", "At", "Of", "On", "With", "The", "From", "And") for token in tokens[1:])
    return [replace(token, capital=False) for token in tokens] if is_shouted or is_headline else tokens


def _split(piece: Typed, is_written: Callable[[str], bool]) -> Iterator[Token]:
    text = piece.text.translate(_APOSTROPHES).translate(_HYPHENS)
    text = re.sub(r"^(\d+)–(\d+\W*)$", r"\1-\2", text)
    start = piece.end - len(text)
    if _EMOTICON.fullmatch(text):
        return
    is_path = "/" in text and bool(words(text)) and is_written(text)
    for part in [text] if is_path else re.split(f"({_MARK})", text):
        if part in _MARKS:
            mark = _MARKS[part]
            yield Token(mark, mark, start, start + len(part))
        elif words(part):
            yield from _date_parts(part, start) or [_token(part, start)]
        start += len(part)


def _date_parts(text: str, start: int) -> list[Token]:
    """The parts of "12-Jul-2019", "summer2019" or "June-August", and nothing for any other word."""
    found = list(re.finditer(r"[^\W\d_]+|\d+(?:st|nd|rd|th)?|(?<=[^\W\d_])-(?=[^\W\d_])", text))
    named = [fold(one[0]) for one in found if one[0][0].isalpha()]
    if len(found) < 2 or not named or not _DATE_WORDS.issuperset(named):
        return []
    return [Token(one[0], fold(one[0]), start + one.start(), start + one.end()) for one in found]


def _token(typed: str, start: int) -> Token:
    inner = [i for i, letter in enumerate(typed) if words(letter) or unicodedata.combining(letter)] or [0]
    before, text, after = typed[: inner[0]], typed[inner[0] : inner[-1] + 1], typed[inner[-1] + 1 :]
    text = unicodedata.normalize("NFC", "".join(letter for letter in text if unicodedata.category(letter) != "Cf"))
    word = fold(text)
    possessive = word.endswith("'s") and not word[0].isdigit()
    word = (word[:-2] if possessive else word).replace("'", "")
    if before.endswith("'") and re.fullmatch(r"\d\d", word):
        word = f"'{word}"
    if after[:1] == ("+" if word.isdigit() else "#"):
        word += after[0]
    possessive |= word.endswith("s") and after.startswith("'")
    return Token(text, word, start, start + len(typed), possessive=possessive, capital=text[:1].isupper())
