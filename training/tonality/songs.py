"""A seeded composer of popular songs in known keys: chords, bass, a tune and drums."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import lfilter

from training.tonality.rendering import DRUMS, Score
from training.tonality.styles import STYLES, Chord, progressions

_BASS, _LEAD, _BACKING = 0, 1, (2, 3)
_DRUM_KITS = (0, 8, 16, 24, 25, 32, 40)


class Band:
    """Plays one song into a score. `key` is 0 to 11 for C to B major, and 12 to 23 for the minor keys."""

    def __init__(self, score: Score, rng: np.random.Generator, key: int, start: float, end: float) -> None:
        self.score, self.rng, self.tonic, self.start = score, rng, key % 12, start
        shares = np.array([style.share for style in STYLES.values()])
        self.style = list(STYLES.values())[rng.choice(len(shares), p=shares / shares.sum())]
        text, scales = self.style.minor if key >= 12 else self.style.major
        self.scale = np.array(self._one_of(scales))
        self.step = 30 / rng.uniform(70, 160)  # an eighth note, in seconds
        self.chords = self._chart(progressions(text), int((end - start) / self.step))
        self.cents = rng.normal(0, 10)

    def _one_of(self, things: Sequence):
        return things[self.rng.integers(len(things))]

    def _chart(self, stock: list[list[Chord]], steps: int) -> list[Chord]:
        """The chord of each step: two sections in turn, entered anywhere, with a chord swapped here and there."""
        rng, chart = self.rng, []
        sections = [list(self._one_of(stock)) for _ in range(2)]
        for section in sections:
            if len(section) > 3 and rng.random() < 0.4:
                section[rng.integers(1, len(section))] = self._one_of(self._one_of(stock))
        length = self._one_of([4, 4, 8, 8, 8])
        while len(chart) < steps + 64:
            for section in sections:
                chart += [chord for chord in section for _ in range(length)] * max(1, 64 // (length * len(section)))
        return chart[rng.integers(64) // 8 * 8 :][:steps]

    def _time(self, step: int) -> float:
        return self.start + step * self.step

    def _pattern(self, density: float) -> list[tuple[int, int]]:
        """Steps on which a bar-long rhythm strikes, each with its length. A new chord always sounds."""
        bar = self.rng.random(8) < density
        hits = [i for i, chord in enumerate(self.chords) if bar[i % 8] or i % 8 == 0 or chord != self.chords[i - 1]]
        return list(zip(hits, np.diff([*hits, len(self.chords)]).tolist(), strict=True))

    def _place(self, degree: int, lowest: int) -> int:
        return lowest + (self.tonic + degree - lowest) % 12

    def _instrument(self, channel: int, programs: Sequence[int], quietest: int) -> None:
        volume, cents = self.rng.integers(quietest, 128), self.cents + self.rng.normal(0, 5)
        self.score.instrument(channel, self._one_of(programs), volume, cents, self.start)

    def backing(self, channel: int) -> None:
        rng = self.rng
        self._instrument(channel, self.style.backing, 50)
        lowest, held, broken = rng.integers(40, 62), rng.uniform(0.5, 1), rng.random() < 0.25
        for step, length in self._pattern(0.9 if broken else rng.uniform(0, 0.7)):
            chord = self.chords[step]
            pitches = [self._place(chord.root, lowest)] + [self._place(tone, lowest + 7) for tone in chord.tones]
            if rng.random() < 0.2:
                pitches.append(self._place(rng.choice(12, p=self.scale / self.scale.sum()), lowest + 12))
            for pitch in [self._one_of(pitches)] if broken else set(pitches):
                seconds = self.step * (2 if broken else length * held)
                self.score.note(channel, self._time(step), seconds, pitch, rng.integers(60, 105))

    def bass(self) -> None:
        rng, line = self.rng, self._one_of(self.style.bass_lines)
        self._instrument(_BASS, self.style.bass, 70)
        lowest, riff = rng.integers(28, 38), rng.choice([0, 0, 0, 0, 7, 7, 10, 5, 3], 8)
        hits = [(i, 2) for i in range(0, len(self.chords), 2)] if line == "walking" else self._pattern(rng.random())
        for step, length in hits:
            chord = self.chords[step]
            degree = chord.root
            if line == "pedal" and rng.random() < 0.6:
                degree = 0
            elif line == "fifths" and step % 8 >= 4 and chord == self.chords[step - 4]:
                degree += 7
            elif line == "walking" and step % 8 and chord == self.chords[step - 1]:
                degree = self._one_of([*chord.tones, rng.choice(12, p=self.scale / self.scale.sum()), rng.integers(12)])
            elif line == "riff" and step % 8 and self.scale[(degree + riff[step % 8]) % 12] >= 1:
                degree += riff[step % 8]
            pitch = self._place(degree, lowest)
            self.score.note(_BASS, self._time(step), self.step * length * 0.9, pitch, rng.integers(80, 120))

    def tune(self) -> None:
        """A walk in the scale that leans to the chord. Most tunes are sung: they scoop, waver and miss."""
        rng = self.rng
        self._instrument(_LEAD, self.style.lead, 70)
        centre, lean, slack = rng.integers(55, 76), rng.uniform(0, 3), self._one_of([0, 12, 25])
        pitches, pitch, step = np.arange(centre - 9, centre + 10), centre, 0
        while step < len(self.chords):
            length = self._one_of([1, 1, 1, 2, 2, 3, 4])
            degrees = (pitches - self.tonic) % 12
            weights = self.scale[degrees] + np.isin(degrees, self.chords[step].tones) * lean * (1 + self.scale[degrees])
            weights *= np.exp(-abs(pitches - pitch) / 3)
            pitch = rng.choice(pitches, p=weights / weights.sum())
            if rng.random() < 0.8:
                at, seconds, miss = self._time(step), length * self.step, rng.normal(self.cents, slack)
                self.score.note(_LEAD, at, seconds, pitch, rng.integers(80, 120))
                for t in np.arange(0, seconds, 0.06) if slack else ():
                    self.score.bend(_LEAD, at + t, miss + slack * (np.sin(35 * t) - 4 * np.exp(-t / 0.06)))
            step += length

    def drums(self) -> None:
        rng = self.rng
        self.score.instrument(DRUMS, self._one_of(_DRUM_KITS), rng.integers(70, 128), rng.uniform(-99, 99), self.start)
        voices = [(35, 36), (38, 40, 39, 37), (42, 46, 51, 69, 54), rng.choice([41, 45, 48, 49, 53, 56, 62, 63, 64], 2)]
        for pitches, density in zip(voices, (0.35, 0.2, 0.8, rng.uniform(0, 0.2)), strict=True):
            pitch, bar = self._one_of(pitches), rng.random(16) < density
            for step in range(len(self.chords)):
                if bar[step % 16]:
                    self.score.note(DRUMS, self._time(step), self.step, pitch, rng.integers(70, 127))

    def play(self) -> None:
        self.backing(_BACKING[0])
        parts = [(lambda: self.backing(_BACKING[1]), 0.5), (self.bass, 0.9), (self.tune, 0.9)]
        for part, chance in [*parts, (self.drums, self.style.drums)]:
            if self.rng.random() < chance:
                part()


def song(rng: np.random.Generator, *sections: tuple[int, float]) -> Score:
    """Sections of a key and a length in seconds, each with a band of its own."""
    score, start = Score(sum(seconds for _, seconds in sections)), 0.0
    for key, seconds in sections:
        Band(score, rng, key, start, start + seconds).play()
        start += seconds
    return score


def drum_solo(rng: np.random.Generator, seconds: float) -> Score:
    score = Score(seconds)
    Band(score, rng, 0, 0, seconds).drums()
    return score


def produced(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As if it had been through a studio: a random tilt of the spectrum, saturation and hiss."""
    samples = lfilter([1, rng.uniform(-0.7, 0.7)], [1, rng.uniform(-0.7, 0.3)], samples)
    samples = np.tanh(samples / (samples.std() + 1e-9) * rng.uniform(0.05, 0.7))
    samples += rng.normal(0, samples.std() * 10 ** rng.uniform(-3, -1), len(samples))
    return (0.1 * samples / (samples.std() + 1e-9)).astype(np.float32)
