"""The words of a line as they are searched, with other ways to spell what the reader may have got wrong.

The embedding model's tokeniser serves as a dictionary of many languages. A word that it knows stands for itself alone,
so `party` does not hold `art`. One that it does not know may be misread, or several words run together.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from humlens.pretrained.registry import SIGLIP
from humlens.text import fold, unpunctuated, words

_LEAST_UNCLEAR = 4
_LEAST_PART_OF_KNOWN, _LEAST_PART_OF_UNKNOWN = 5, 3  # `supermarket` holds `market`, but `capacity` no `city`
_CHANGE_OF_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][A-Za-z]{2})")


class Word(NamedTuple):
    """It is folded, and stands for the symbols of its line from `start` up to `stop`."""

    text: str
    start: int
    stop: int


@cache
def _tokeniser() -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=(SIGLIP.prepare() / "tokenizer.model").read_bytes())


@lru_cache(8192)
def is_known(word: str) -> bool:
    pieces = _tokeniser()
    return any(pieces.piece_to_id(f"▁{form}") != pieces.unk_id() for form in (word.lower(), word.title()))


def plain_words(line: str) -> list[Word]:
    folded = [fold(symbol) or " " * symbol.isspace() for symbol in line]
    origins = [index for index, letters in enumerate(folded) for _ in letters]
    whole, found, at = "".join(folded), [], 0
    for word in words(line):
        if (start := whole.find(word, at)) >= 0:
            at = start + len(word)
            found.append(Word(word, origins[start], origins[at - 1] + 1))
    return found


def spell(
    line: str, known: Callable[[str], bool] = is_known, next_line: str = ""
) -> tuple[list[Word], list[Word], list[Word]]:
    """The line's words in order; other words that it certainly holds; and those that no dictionary has."""

    def is_word(word: Word) -> bool:
        return known(word.text) or known(line[word.start : word.stop])

    plain = plain_words(line)
    joined = [*_spaced_out(plain), *_unpunctuated(line)]
    others = [*joined, *(part for word in plain for part in _parts(word, line, is_word(word), known))]
    for one, other in pairwise(plain):
        whole = Word(one.text + other.text, one.start, other.stop)
        may_be_one = line[one.stop : other.start] == "-" or not (is_word(one) and is_word(other))  # as in `Wi-Fi`
        if whole.text.isalpha() and may_be_one and known(whole.text):
            others.append(whole)
    others += _broken_off(line, plain, next_line)
    lettered = [word for word in [*plain, *joined] if 2 * sum(map(str.isalpha, word.text)) > len(word.text)]
    return plain, others, [word for word in lettered if len(word.text) >= _LEAST_UNCLEAR and not is_word(word)]


def _broken_off(line: str, plain: Sequence[Word], next_line: str) -> Iterator[Word]:
    """As in `deduc-` above `tions`."""
    if plain and line[plain[-1].stop :] == "-" and next_line[:1].islower():
        for rest in words(next_line)[:1]:
            if (whole := plain[-1].text + rest).isalpha():
                yield plain[-1]._replace(text=whole)


def _spaced_out(plain: Sequence[Word]) -> Iterator[Word]:
    """As in `H O T E L`."""
    for is_letter, group in groupby(plain, lambda word: len(word.text) == 1 and "a" <= word.text <= "z"):
        letters = list(group)
        if is_letter and len(letters) >= 3:
            yield Word("".join(letter.text for letter in letters), letters[0].start, letters[-1].stop)


def _unpunctuated(line: str) -> Iterator[Word]:
    """As in `Joe's`, and in `H0TEL`, where a letter was read as a digit."""
    for found in re.finditer(r"\w+(?:['’./]\w+)*", line):
        bare = unpunctuated(found[0])
        if len(words(found[0])) > 1 and bare.isascii() and bare.isalnum():
            yield Word(bare, *found.span())


def _parts(word: Word, line: str, is_word: bool, known: Callable[[str], bool]) -> Iterator[Word]:
    """Of a word whose case changes, or that is two known words."""
    written, least = line[word.start : word.stop], _LEAST_PART_OF_KNOWN if is_word else _LEAST_PART_OF_UNKNOWN
    cuts = [found.start() for found in _CHANGE_OF_CASE.finditer(written)]
    if not cuts and written.isalpha():
        from_the_middle = sorted(range(least, len(written) - least + 1), key=lambda cut: abs(2 * cut - len(written)))
        cuts = [cut for cut in from_the_middle if known(written[:cut]) and known(written[cut:])][:1]
    for start, stop in pairwise([0, *cuts, len(written)]) if cuts else ():
        yield Word(fold(written[start:stop]), word.start + start, word.start + stop)
