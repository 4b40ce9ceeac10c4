"""What the composer knows of popular music: stock progressions, scales and line-ups.

A chord is a scale degree counted in the major scale, with a quality: `b7` is the major triad on the flat seventh,
`2:m7` the minor seventh chord on the second. Commas part the progressions.
"""

from dataclasses import dataclass

DEGREES = dict(zip(["1", "b2", "2", "b3", "3", "4", "b5", "5", "b6", "6", "b7", "7"], range(12), strict=True))
QUALITIES = {
    "": (0, 4, 7),
    "m": (0, 3, 7),
    "5": (0, 7),
    "sus": (0, 5, 7),
    "6": (0, 4, 7, 9),
    "m6": (0, 3, 7, 9),
    "7": (0, 4, 7, 10),
    "M7": (0, 4, 7, 11),
    "m7": (0, 3, 7, 10),
    "h": (0, 3, 6, 10),
    "o": (0, 3, 6, 9),
}


@dataclass(frozen=True)
class Chord:
    """Semitones above the tonic, and above the root."""

    root: int
    intervals: tuple[int, ...]

    @property
    def tones(self) -> list[int]:
        return [(self.root + interval) % 12 for interval in self.intervals]


def progressions(text: str) -> list[list[Chord]]:
    parted = [[name.partition(":") for name in progression.split()] for progression in text.split(",")]
    return [[Chord(DEGREES[root], QUALITIES[quality]) for root, _, quality in names] for names in parted]


POP_MAJOR = """1 5 6:m 4, 1 6:m 4 5, 1 4 5 4, 1 4 1 5, 1 1 4 5, 1 4, 1 5 4 1, 4 5 1 1, 1 3:m 4 5, 1 2:m 4 1,
    1 2:m 5 1, 4 1 5 6:m, 2:m 5 1 6:m, 1 4 6:m 5, 4 5 3:m 6:m 2:m 5 1 1, 1 1:7 4 4:m 1 5 1 1, 1 5 2:m 4,
    4 1 4 1 4 1 5 5, 1 5 6:m 3:m 4 1 4 5, 1:M7 4:M7, 1 3:7 6:m 4 1 5 1 1, 1 2 4 1, 6:m 5 4 5 1 1 4 5, 1 1 2:m7 5:sus,
    1 6:m, 4 4 1 1 2:m 5"""
POP_MINOR = """1:m b6 b3 b7, 1:m b7 b6 b7, 1:m b7 b6 5, 1:m 4:m, 1:m 4:m 5:m 1:m, 1:m 4:m 5:7 1:m, 1:m 1:m b6 b7,
    1:m b6, 1:m b3 b7 4, 1:m 5:m b6 4:m, b6 b7 1:m 1:m, 1:m b7 4:m 1:m, 1:m7 4:7, 1:m b3 4:m b6, 1:m b6 4:m 5,
    1:m 1:m b7 5:m, 1:m 4:m b7 b3 b6 2:h 5:7 5:7, 4:m 5:m 1:m 1:m, 1:m b7, 1:m7 5:m7, 4:m 1:m 4:m 1:m b6 5,
    1:m b3 4 b6 1:m 5 1:m 5"""
ROCK_MAJOR = """1 b7 4 1, 1 1 4 4, 1 4 5 5, 1 1 b7 4, 1 5 4 4, 1 4 1 5, 1 1 1 4, 5 4 1 1, 1 b7,
    1 1 1 1 4 4 1 1 5 4 1 1, 1 1:sus, 4 5 1 6:m, 1 4 b7 4, 1 5 b7 4, 1 1 b6 b7, 4 4 1 1 4 4 5 5,
    1:6 1:6 4:6 1:6 5:7 1:6"""
ROCK_MINOR = """1:5 1:5 b3:5 4:5, 1:m b7 b6 b7, 1:5 b7:5 4:5 1:5, 1:m 1:m 4 4, 1:m b3 4 1:m, 1:5 1:5 b6:5 b7:5, 1:m7,
    1:m b7 4 1:m, 1:5 b3:5 b7:5 1:5, 1:m 1:m b6 5, 1:5 1:5 1:5 b7:5, 1:5 1:5 4:5 1:5 5:5 4:5, 1:m b3 b7 4,
    1:m b6 b7 1:m"""
METAL = """1:5 1:5 1:5 b2:5, 1:5 1:5 b6:5 b7:5, 1:5 b3:5 1:5 b5:5 4:5 1:5, 1:5, 1:5 1:5 b3:5 2:5, 1:5 b6:5 4:5 5:5,
    1:5 1:5 b7:5 1:5 b3:5 4:5, 1:5 b7:5 b6:5 b7:5, 1:5 1:5 5:5 b6:5, b6:5 b7:5 1:5 1:5"""
COUNTRY = """1 1 4 4 1 1 5 5, 1 1 4 1 1 5 1 1, 1 1 5:7 5:7 5:7 5:7 1 1, 1 1:7 4 4 5:7 5:7 1 1,
    4 4 1 1 2:7 2:7 5:7 5:7 1 1, 1 4 5 1, 1 6:m 4 5, 4 1 5:7 1, 1 1 2:m 5:7, 1 5 4 1"""
BLUES_MAJOR = "1:6 1:6 1:6 1:7 4:7 4:7 1:6 1:6 5:7 4:7 1:6 5:7, 1 4:7 1 1:7 4:7 4:7 1 6:7 2:m7 5:7 1 5:7"
BLUES_MINOR = """1:m7 1:m7 1:m7 1:m7 4:m7 4:m7 1:m7 1:m7 b6:7 5:7 1:m7 1:m7,
    1:5 1:5 1:5 1:5 4:7 4:7 1:5 1:5 5:7 4:7 1:5 1:5, 1:m7 4:7 1:m7 1:m7 4:7 4:7 1:m7 1:m7 5:7 4:7 1:m7 5:7,
    1:5 1:m7"""
JAZZ_MAJOR = """2:m7 5:7 1:M7 1:6, 1:M7 6:m7 2:m7 5:7, 3:m7 6:7 2:m7 5:7 1:6 1:6,
    1:M7 1:7 4:M7 4:m6 3:m7 6:7 2:m7 5:7, 1:6 1:6 2:7 2:7 2:m7 5:7 1:6 5:7, 1:M7 b2:o 2:m7 b3:o 3:m7 6:7 2:m7 5:7,
    1:M7 7:h 3:7 6:m7 2:7 2:m7 5:7 1:6, 1:6 3:7 6:7 6:7 2:7 5:7 1:6 1:6, 5:m7 1:7 4:M7 b7:7 1:M7 2:m7 5:7 1:6,
    4:6 b5:o 1:6 6:7 2:7 5:7 1:6 1:6, 1:M7 4:M7"""
JAZZ_MINOR = """2:h 5:7 1:m6 1:m6, 1:m7 6:h 2:h 5:7, 1:m7 4:m7 b7:7 b3:M7 b6:M7 2:h 5:7 1:m7,
    1:m7 1:m7 4:m7 4:m7 2:h 5:7 1:m7 1:m7, 1:m7 1:m7 1:m7 2:m7, 1:m6 1:m6 b6:7 5:7, 1:m7 4:7,
    1:m7 1:7 4:m7 4:m7 b6:7 5:7 1:m6 5:7, 1:m7 b2:M7, 1:m7 b7:7 b6:M7 5:7"""
GROOVE_MAJOR = "1 4, 1 2:m, 1 1 4 5, 1:M7 2:m7, 1 5, 1 6:m 2:m 5, 1 4 5 4, 1:7 1:7 4:7 1, 1:M7 6:m7 4:M7 5:sus, 1"
GROOVE_MINOR = """1:m7, 1:m7 4:7, 1:m 4:m, 1:m7 5:m7, 1:m b7, 1:m 1:m b6 5:m, 1:m b2, 1:m7 1:m7 4:m7 5:m7, 1:m b6:M7,
    1:m, 1:m b6 b3 b7, 1:m7 2:m7, 4:m7 5:m7 1:m7 1:m7"""
HYMN_MAJOR = """1 4 5 1, 1 5 1 4 2:m 5:7 1 1, 1 6:m 2:m 5 1 2:7 5 5, 1 5:7 5:7 1, 1 4 1 5 6:m 2:m 5:7 1,
    1 5 6:m 3 6:m 4 5 1, 1 7:h 1 4 5:sus 5 1 1"""
HYMN_MINOR = """1:m 4:m 5:7 1:m, 1:m 5 1:m 2:h 5 5, 1:m 7:o 1:m 4:m 5:sus 5 1:m 1:m, 1:m b7 b3 4:m 5 1:m,
    1:m 5:7 5:7 1:m, 1:m b6 2:h 5:7, 1:m 5:m b6 b3 4:m 1:m 5 5"""

# How readily a tune takes each semitone above the tonic.
MAJOR = (10, 0, 6, 0.3, 8, 4, 0.1, 8, 0.1, 5, 0.3, 2.5)
MIXOLYDIAN = (10, 0, 5, 1.5, 7, 4, 0.1, 8, 0, 5, 2, 0.5)
MINOR = (10, 0.1, 4, 8, 0.1, 6, 0.1, 8, 2, 0.4, 5, 0.3)
HARMONIC = (10, 0.1, 6, 8, 0.1, 5, 0.2, 9, 3, 0.7, 1.5, 3)
DORIAN = (10, 0.2, 4, 8, 0.2, 6, 0.5, 8, 0.4, 2, 6, 0.4)
BLUE = (10, 0.1, 1, 7, 1, 6, 1.2, 7, 0.1, 0.7, 6, 0.2)


@dataclass(frozen=True)
class Style:
    """`major` and `minor` are progressions with the scales that go with them. The rest are General MIDI programs."""

    share: float
    major: tuple[str, list[tuple[float, ...]]]
    minor: tuple[str, list[tuple[float, ...]]]
    backing: tuple[int, ...]
    bass: tuple[int, ...]
    lead: tuple[int, ...]
    bass_lines: tuple[str, ...]
    drums: float = 0.95


_VOICES = (52, 53, 54, 85, 65, 66, 40, 22, 81)
_GUITARS = (25, 26, 27, 28, 29, 30)
_BASSES = (33, 34, 35, 36, 38, 39)
STYLES = {
    "pop": Style(
        4,
        (POP_MAJOR, [MAJOR]),
        (POP_MINOR, [MINOR]),
        (0, 1, 4, 5, 16, 24, 25, 27, 48, 50, 62, 81, 88, 89, 90),
        _BASSES,
        _VOICES,
        ("roots", "fifths", "pedal", "roots"),
    ),
    "rock": Style(
        4,
        (f"{ROCK_MAJOR},{POP_MAJOR}", [MAJOR, MIXOLYDIAN]),
        (ROCK_MINOR, [MINOR, BLUE, DORIAN]),
        (*_GUITARS, 29, 30, 0, 18),
        _BASSES,
        (*_VOICES, 29, 30),
        ("roots", "roots", "riff", "fifths", "pedal"),
    ),
    "metal": Style(
        1,
        (ROCK_MAJOR, [MIXOLYDIAN]),
        (METAL, [MINOR, BLUE]),
        (29, 30),
        (33, 34),
        (29, 30, 54),
        ("roots", "pedal", "riff"),
    ),
    "folk": Style(
        1.5,
        (COUNTRY, [MAJOR]),
        (POP_MINOR, [MINOR, HARMONIC]),
        (0, 21, 24, 25, 26, 105),
        (32, 33),
        (*_VOICES, 110, 73),
        ("fifths",),
        0.6,
    ),
    "blues": Style(
        1,
        (BLUES_MAJOR, [MIXOLYDIAN]),
        (BLUES_MINOR, [BLUE]),
        (0, 3, 17, 25, 26, 27, 29),
        (32, 33),
        (*_VOICES, 27, 29),
        ("walking", "riff", "roots"),
        0.8,
    ),
    "jazz": Style(
        2.5,
        (JAZZ_MAJOR, [MAJOR]),
        (JAZZ_MINOR, [DORIAN, HARMONIC, MINOR]),
        (0, 0, 1, 4, 11, 26, 61),
        (32,),
        (0, 26, 56, 57, 59, 65, 66, 71),
        ("walking", "walking", "fifths"),
        0.7,
    ),
    "groove": Style(
        2.5,
        (GROOVE_MAJOR, [MAJOR, MIXOLYDIAN]),
        (GROOVE_MINOR, [MINOR, DORIAN, BLUE]),
        (0, 4, 7, 16, 27, 28, 45, 48, 61, 62, 80, 81, 90),
        _BASSES,
        (*_VOICES, 80, 11),
        ("riff", "riff", "roots", "pedal"),
    ),
    "hymn": Style(
        2,
        (HYMN_MAJOR, [MAJOR]),
        (HYMN_MINOR, [HARMONIC]),
        (0, 6, 19, 24, 46, 48, 52, 60),
        (0, 42, 43, 70),
        (0, 40, 56, 68, 71, 73),
        ("roots", "walking", "fifths"),
        0,
    ),
}
