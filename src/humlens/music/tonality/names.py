"""The 24 keys and the ways in which people write them. It needs no NumPy, since queries use it."""

import re
from dataclasses import dataclass

from humlens.errors import UsageError
from humlens.text import fold, readable

NOTES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")

NO_KEY = "none"
"""What a user writes for a recording that has no key."""

_CODE = re.compile(r"0?(?P<hour>1[0-2]|[1-9]) ?(?P<ring>[abdm])")
_NAME = re.compile(
    r"(?P<letter>[a-g])[ -]?(?P<sign>#|♯|sharp|b|♭|flat)?[ :_-]?(?P<mode>m|mi|min|minor|ma|maj|major)?\.?"
)


@dataclass(frozen=True)
class Key:
    """`tonic` counts semitones above C. `str()` gives `A minor` or `C# major`."""

    tonic: int
    minor: bool

    def __str__(self) -> str:
        return f"{NOTES[self.tonic]} {'minor' if self.minor else 'major'}"

    def to_json(self) -> str:
        return str(self)

    @property
    def number(self) -> int:
        """The place in `KEYS`: one less than the class label of the dissertation's table 3.6."""
        return self.tonic + 12 * self.minor

    @property
    def short(self) -> str:
        """`Am` or `C#`, as in the standard key tag."""
        return NOTES[self.tonic] + "m" * self.minor

    @property
    def _fifths(self) -> int:
        """Sharps in the key signature, from 0 to 11."""
        return 7 * (self.tonic + 3 * self.minor) % 12

    @property
    def camelot(self) -> str:
        return f"{(self._fifths + 7) % 12 + 1}{'A' if self.minor else 'B'}"

    @property
    def open_key(self) -> str:
        return f"{self._fifths + 1}{'m' if self.minor else 'd'}"

    def transposed(self, semitones: int) -> "Key":
        return Key((self.tonic + semitones) % 12, self.minor)

    @property
    def relative(self) -> "Key":
        """The key of the other mode with the same signature."""
        return Key((self.tonic + (3 if self.minor else 9)) % 12, not self.minor)

    @property
    def parallel(self) -> "Key":
        """The key of the other mode on the same tonic."""
        return Key(self.tonic, not self.minor)

    @property
    def compatible(self) -> tuple["Key", ...]:
        """What a track in this key mixes with: itself, a fifth up, a fifth down, and the relative."""
        return self, self.transposed(7), self.transposed(-7), self.relative


KEYS = tuple(Key(tonic, minor) for minor in (False, True) for tonic in range(12))
WHEEL = tuple(sorted(KEYS, key=lambda key: key.camelot.zfill(3)))
"""The keys in Camelot order: 1A, 1B, 2A and so on."""

_BY_CODE = {code.lower(): key for key in KEYS for code in (key.camelot, key.open_key)}


def _spelled(text: str) -> Key | None:
    if found := _CODE.fullmatch(text):
        return _BY_CODE[found["hour"] + found["ring"]]
    if found := _NAME.fullmatch(text):
        shift = 1 if found["sign"] in ("#", "♯", "sharp") else -1 if found["sign"] else 0
        minor = found["mode"] in ("m", "mi", "min", "minor")
        return Key(NOTES.index(found["letter"].upper()), minor).transposed(shift)
    return None


def read_key(text: str) -> Key | None:
    """The key that a text names, or None. DJ programs also write two notations at once, as in `8A - Am`."""
    text = fold(text[:100])
    named = {_spelled(part.strip()) for part in re.split(r" - |[/|()]", text) if part.strip()}
    return named.pop() if len(named) == 1 else None


def parse_key(text: str) -> Key:
    """Read the name of a key.

    Args:
        text: Such as `Am`, `a minor`, `8A` or `1m`, with sharps or flats, in any letter case.

    Returns:
        The key.
    """
    if key := read_key(text):
        return key
    raise UsageError(
        f"'{readable(text)[:100]}' is not a key. Write a name (Am, Bb, F# minor), a Camelot code (1A to 12B) "
        "or an Open Key code (1d to 12m)."
    )
