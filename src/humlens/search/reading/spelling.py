"""Which known words a mistyped one is close to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from string import ascii_lowercase


class Speller:
    """Knows some folded `phrases` and their words. A phrase that is typed without its spaces counts as right."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.phrases = frozenset(filter(None, phrases))
        self.words = {word for phrase in self.phrases for word in phrase.split()}
        self._by_length: dict[int, list[tuple[int, str, str]]] = defaultdict(list)
        for known in self.words | self.phrases:
            joined = known.replace(" ", "")
            self._by_length[len(joined)].append((_letters(joined), joined, known))

    def near(self, typed: str, most: int) -> Iterator[tuple[int, str]]:
        """Each word or phrase that is at most so many slips away, after the number of slips.

        One that begins with another letter may only be one slip away.
        """
        letters = _letters(typed)
        for length in range(len(typed) - most, len(typed) + most + 1):
            for others, joined, known in self._by_length.get(length, ()):
                allowed = most if joined[0] == typed[0] else 1
                if (letters ^ others).bit_count() <= 2 * allowed and (
                    count := slips(typed, joined, allowed)
                ) <= allowed:
                    yield count, known


def _letters(word: str) -> int:
    """A bit for each letter that occurs. One slip changes at most two."""
    return sum({1 << ord(letter) % 64 for letter in word})


def slips(one: str, other: str, most: int) -> int:
    """How many letters must be added, dropped, replaced or swapped with their neighbour. Beyond `most`, one more."""
    same = 0
    while same < min(len(one), len(other)) and one[same] == other[same]:
        same += 1
    one, other = one[same:], other[same:]
    if not one or not other or not most:
        return min(max(len(one), len(other)), most + 1)
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return 1 + min(slips(left, right, most - 1) for left, right in rests)


def one_slip_from(word: str) -> set[str]:
    found = set()
    for i in range(len(word) + 1):
        head, tail = word[:i], word[i:]
        found |= {head + tail[1:], head + tail[1::-1] + tail[2:]}
        found |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return found - {word}
