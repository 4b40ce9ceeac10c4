"""Random music on paper. A part is an array of notes, each a row of start, end, MIDI pitch and loudness."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

SECONDS = 12
_SCALES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 2, 3, 5, 7, 8, 11), (0, 2, 4, 5, 7, 9, 10))
_STEPS = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 7, -7])
_STEP_ODDS = np.array([18, 22, 25, 8, 8, 4, 3, 2.5, 2, 1.2, 1, 1, 0.7])
_BEATS = np.array([0.25, 1 / 3, 0.5, 0.75, 1, 1.5, 2, 3, 4])


def part(notes: list) -> np.ndarray:
    rows = np.array(notes, float).reshape(-1, 4)
    return rows[(rows[:, 1] > 0.05) & (rows[:, 0] < SECONDS - 0.05)]


@dataclass(frozen=True)
class Song:
    beat: float  # seconds
    start: float  # of the first bar, before the excerpt begins
    scale: np.ndarray  # the pitch of every degree, over the whole range
    roots: np.ndarray  # each chord's degree
    chord_beats: int

    @classmethod
    def random(cls, rng: Generator) -> "Song":
        tonic = rng.integers(12) + (rng.uniform(-0.5, 0.5) if rng.random() < 0.6 else 0)
        scale = (tonic + 12 * np.arange(11)[:, None] + _SCALES[rng.integers(len(_SCALES))]).ravel()
        roots = rng.choice(7, 64, p=[0.27, 0.1, 0.07, 0.18, 0.2, 0.13, 0.05])
        return cls(rng.uniform(0.33, 0.95), -rng.uniform(0, 3), scale, roots, int(rng.choice([2, 3, 4, 4, 8])))

    def root(self, time: float) -> int:
        return int(self.roots[int((time - self.start) / self.beat / self.chord_beats + 0.02) % len(self.roots)])

    def chord(self, time: float, lowest: float, count: int, seventh: bool = False) -> np.ndarray:
        """The chord's pitches from `lowest` upwards."""
        member = np.isin((np.arange(len(self.scale)) - self.root(time)) % 7, (0, 2, 4, 6)[: 3 + seventh])
        return self.scale[member & (self.scale >= lowest)][:count]

    def degree(self, midi: float) -> int:
        return int(abs(self.scale - midi).argmin())

    def grid(self, beats: float) -> np.ndarray:
        return np.arange(self.start, SECONDS, beats * self.beat)


def tune(rng: Generator, song: Song, centre: float, rests: float = 1.0, pace: float | None = None) -> np.ndarray:
    """Phrases around the pitch `centre`. `pace` is a typical note's seconds, and `rests` scales the pauses."""
    pace = pace or np.exp(rng.uniform(np.log(0.16), np.log(0.7)))
    odds = np.exp(-0.5 * (np.log(_BEATS * song.beat / pace) / rng.uniform(0.3, 0.7)) ** 2) + 1e-3
    odds[_BEATS * song.beat < 0.09] = 0
    home, span, detached = song.degree(centre), rng.integers(3, 8), rng.random() ** 3
    time, degree, notes = song.start + rng.integers(6) * song.beat * min(rests, 1), home, []
    while time < SECONDS:
        phrase_end, loudness = time + rng.uniform(1.2, 5.5), rng.normal(0, 2)
        while time < phrase_end:
            length = song.beat * rng.choice(_BEATS, p=odds / odds.sum())
            if time + length >= phrase_end:
                length += song.beat * rng.choice([0, 0.5, 1, 2, 3], p=[0.3, 0.25, 0.25, 0.13, 0.07])
            step = rng.choice(_STEPS, p=_STEP_ODDS / _STEP_ODDS.sum())
            degree += step if abs(degree + step - home) <= span else -step
            if length > 0.7 * song.beat and (degree - song.root(time)) % 7 not in (0, 2, 4) and rng.random() < 0.7:
                degree += 1 if degree < home else -1
            pitch = song.scale[np.clip(degree, 0, len(song.scale) - 1)] + (rng.random() < 0.04) * rng.choice([-1, 1])
            pitch += 12 * (pitch < 35) - 12 * (pitch > 96.5)
            sounding = max(length * rng.uniform(0.45, 0.9), 0.08) if rng.random() < detached else length
            notes.append((time, time + sounding, np.clip(pitch, 35, 96.5), 10 ** (rng.normal(loudness, 1.8) / 20)))
            time += length
        time += np.ceil(rests * np.exp(rng.normal(-0.4, 0.9)) / song.beat * 2) * song.beat / 2
    return part(notes)


def lower_voice(rng: Generator, song: Song, above: np.ndarray, gap: float) -> np.ndarray:
    """A part that moves with `above` about `gap` semitones under it, with passing and held notes."""
    notes: list[list[float]] = []
    for start, end, pitch, loudness in above:
        choices = song.chord(start, max(pitch - gap - 3, 30), 2)
        below = rng.choice(choices[choices < pitch]) if choices[0] < pitch else pitch
        late = rng.normal(0, 0.015)
        if notes and start - notes[-1][1] < 0.05 and notes[-1][2] < pitch and rng.random() < 0.2:
            notes[-1][1] = end
        elif end - start > 0.4 and rng.random() < 0.3:
            passing, middle = song.scale[song.degree(below) - 1], (start + end) / 2
            notes += [[start + late, middle, below, loudness], [middle, end, passing, loudness]]
        else:
            notes.append([start + late, end, below, loudness])
    return part(notes)


def _pattern(rng: Generator, song: Song, beats: float, density: float) -> list[tuple[int, float, float]]:
    """A rhythm that repeats in every bar, as (place in the bar, start, time to the next)."""
    places = round(4 / beats)
    played = rng.random(places) < density
    played[0] |= rng.random() < 0.8 or not played.any()
    hits = [(n % places, time) for n, time in enumerate(song.grid(beats)) if played[n % places]]
    ends = [time for _, time in hits[1:]] + [SECONDS + 1]
    return [(place, time + rng.normal(0, 0.006), end - time) for (place, time), end in zip(hits, ends, strict=True)]


def bass(rng: Generator, song: Song) -> np.ndarray:
    lowest, held = song.degree(rng.uniform(27, 38)), rng.uniform(0.5, 1)
    figure = rng.choice([0, 0, 0, 4, 7, 2, 1], 8) * (rng.random() < 0.6)
    return part(
        [
            (time, time + held * room, song.scale[lowest + (song.root(time) - lowest) % 7 + figure[place]], 1)
            for place, time, room in _pattern(rng, song, rng.choice([0.5, 1, 2]), rng.uniform(0.4, 1))
        ]
    )


def chords(rng: Generator, song: Song, lowest: float, sustained: bool = False) -> np.ndarray:
    count, seventh, strum = rng.integers(2, 6), rng.random() < 0.3, rng.choice([0, 0.003, 0.015])
    if sustained:
        held, hits = 1.0, [(0, time, song.chord_beats * song.beat) for time in song.grid(song.chord_beats)]
    else:
        held, hits = min(rng.uniform(0.3, 1.5), 1), _pattern(rng, song, rng.choice([0.5, 0.5, 1]), rng.uniform(0.3, 1))
    return part(
        [
            (time + n * strum, time + n * strum + held * room, pitch, rng.uniform(0.6, 1))
            for _, time, room in hits
            for n, pitch in enumerate(song.chord(time, lowest, count, seventh))
        ]
    )


def arpeggio(rng: Generator, song: Song, lowest: float) -> np.ndarray:
    figure, ring = rng.integers(0, rng.integers(3, 7), 16), rng.choice([0.8, 1, 2, 4])
    return part(
        [
            (time, time + min(ring * room, 2), song.chord(time, lowest, 6)[figure[place]], rng.uniform(0.6, 1))
            for place, time, room in _pattern(rng, song, rng.choice([0.25, 0.5, 0.5]), rng.uniform(0.6, 1))
        ]
    )


def drums(rng: Generator, song: Song) -> np.ndarray:
    """Pitches are General MIDI drum keys."""
    snare, cymbal = rng.choice([38, 40, 37, 39]), rng.choice([42, 42, 44, 46, 51, 54, 69, 70])
    hits = [(time, rng.choice([35, 36]), 1.0) for _, time, _ in _pattern(rng, song, 0.5, 0.35)]
    hits += [(time, snare, rng.uniform(0.6, 1)) for time in song.grid(1)[1::2]]
    for key in (cymbal, *rng.integers(41, 71, rng.integers(3))):
        level, density = rng.uniform(0.1, 0.6), 0.9 if key == cymbal else 0.25
        rhythm = _pattern(rng, song, rng.choice([0.25, 0.5]), density)
        hits += [(time, key, level * rng.uniform(0.6, 1)) for _, time, _ in rhythm]
    fill = rng.uniform(0, 2 * SECONDS)
    hits += [(fill + n * song.beat / 4, rng.choice([38, 41, 45, 47, 48, 49, 50]), 0.8) for n in range(6)]
    return part([(time, time + 0.6, key, level) for time, key, level in hits])
