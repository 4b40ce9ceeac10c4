"""Twelve-second training examples: a lead, its accompaniment, and the truth."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from humlens.music.transcription.spectra import HOP, RATE
from training.melody import players, scores, singers, studio
from training.melody.bank import Bank, Instrument
from training.melody.performance import CONTROL_RATE, SAMPLES, STEPS, Take, gate, to_samples, wander
from training.melody.scores import SECONDS, Song

FRAMES = SAMPLES // HOP
KINDS = {"song": 0.46, "band": 0.21, "ensemble": 0.11, "keyboard": 0.04, "alone": 0.1, "sine": 0.03, "no lead": 0.05}

# General MIDI programs, counted from 0.
_BASSES = [*range(32, 40), 43, 58]
_STRUCK = [0, 0, 0, 1, 4, 5, 6, 7, 11, 24, 24, 25, 25, 26, 27, 27, 28, 46, 105]
_PADS = [*range(16, 24), 44, 48, 48, 49, 49, 50, 51, 52, 53, 54, 61, 62, 63, *range(88, 96)]
_CHAMBER = [40, 40, 40, 41, 42, 56, 57, 60, *range(64, 75)]
_LEADS = [*_CHAMBER, *_CHAMBER, *_STRUCK, *range(8, 31), *range(53, 88), 104, 107, 110, 111]


@dataclass(frozen=True)
class Scene:
    """Two stems, and for each 20 ms frame the lead's MIDI pitch (0 in silence) and how surely a note starts.

    A negative onset is unknown. Any `portable` scene's lead may be heard over another one's backing.
    """

    lead: np.ndarray
    backing: np.ndarray
    midi: np.ndarray
    onset: np.ndarray
    portable: bool


def onset_targets(starts: np.ndarray) -> np.ndarray:
    distances = abs(np.arange(FRAMES)[:, None] * HOP / RATE - starts).min(axis=1, initial=1)
    return np.exp(-0.5 * (distances / 0.022) ** 2).astype(np.float32)


def synthesised(rng: Generator, bank: Bank) -> Scene:
    kind, song = rng.choice(list(KINDS), p=list(KINDS.values())), Song.random(rng)
    take, backing = _PERFORMERS[kind](rng, bank, song)
    lead, wet = take.sound, rng.uniform(-24, -4)
    if rng.random() < {"alone": 0.6, "sine": 0.2}.get(kind, 1):
        if rng.random() < 0.12:
            lead = studio.echo(rng, lead)
        if rng.random() < 0.1:
            lead = studio.overdrive(rng, lead, 0.9)
        lead = studio.equalise(rng, lead, 2.5, rng.normal(0, 1))
        if rng.random() < 0.75:
            lead = studio.reverberate(rng, lead, wet)
    if kind not in ("alone", "sine") and rng.random() < 0.8:
        backing = studio.reverberate(rng, backing, wet + rng.uniform(-3, 6))
    if rng.random() < 0.4:
        backing = backing + studio.at_level(studio.noise(rng), rng.uniform(-50, -18))
    stems = [studio.at_level(lead), backing]
    if rng.random() < 0.1:
        stems = [studio.encode(rng, stem) for stem in stems]
    lead, backing = (np.asarray(0.1 * stem, np.float16) for stem in stems)
    midi = take.midi[:: CONTROL_RATE * HOP // RATE].astype(np.float32)
    return Scene(lead, backing, midi, onset_targets(take.onsets), kind == "song")


def _pick(rng: Generator, bank: Bank, programs: list[int]) -> Instrument:
    return rng.choice(bank.instruments[rng.choice([program for program in programs if program in bank.instruments])])


def _soloist(rng: Generator, bank: Bank, programs: list[int], notes: np.ndarray) -> Take:
    for _ in range(8 if rng.random() < 0.85 else 0):
        if players.is_clear(instrument := _pick(rng, bank, programs), notes):
            return players.solo(rng, instrument, notes)
    return players.synthesise(rng, notes)


def _tune(rng: Generator, song: Song, centre: float, rests: float, pace: float | None = None) -> np.ndarray:
    while len(notes := scores.tune(rng, song, centre, rests, pace)) < 2:
        rests /= 2
    return notes


def _accompaniment(rng: Generator, bank: Bank, song: Song, highest: float) -> np.ndarray:
    """A rhythm section at level 0 dB, whose chords start under the pitch `highest`."""

    def played(programs: list[int], notes: np.ndarray, release: float = 0.05) -> np.ndarray:
        sound = players.sample(_pick(rng, bank, programs), notes, release * rng.uniform(0.3, 2))
        return studio.chorus(rng, sound) if rng.random() < 0.15 else sound

    def register() -> float:
        return rng.uniform(43, max(highest, 46))

    makers = (
        (0.85, 0, lambda: played(_BASSES, scores.bass(rng, song), 0.02)),
        (0.70, 0, lambda: played(_STRUCK, scores.chords(rng, song, register()))),
        (0.25, -3, lambda: played(_STRUCK + _PADS, scores.chords(rng, song, register()))),
        (0.45, -3, lambda: played(_PADS, scores.chords(rng, song, register(), sustained=True), 0.15)),
        (0.40, -2, lambda: played([*_STRUCK, 8, 10, 12, 45, 80, 81], scores.arpeggio(rng, song, register()), 0.1)),
        (
            0.15,
            0,
            lambda: studio.overdrive(rng, played([27, 29, 30], scores.chords(rng, song, rng.uniform(38, 52))), 8),
        ),
        (0.72, -1, lambda: players.drum(rng.choice(bank.kits), scores.drums(rng, song), rng.uniform(0.8, 1.2))),
    )
    sound = np.zeros(SAMPLES)
    for _, level, make in [maker for maker in makers if rng.random() < maker[0]] or makers[1:2]:
        part = studio.at_level(make(), rng.normal(level, 3.5))
        if rng.random() < 0.15:  # comes in or drops out
            part *= to_samples(1 / (1 + np.exp(rng.choice([-0.2, 0.2]) * (np.arange(STEPS) - rng.uniform(0, STEPS)))))
        sound += part
    return studio.at_level(studio.equalise(rng, sound, 2.5, rng.normal(-0.5, 1.2)) * to_samples(1.15 ** wander(rng, 1)))


def _song(rng: Generator, bank: Bank, song: Song) -> tuple[Take, np.ndarray]:
    centre = rng.uniform(49, 72) if rng.random() < 0.88 else rng.uniform(42, 80)
    notes = _tune(rng, song, centre, rng.choice([0.6, 1, 2.5]))
    take, backing = singers.sing(rng, notes), _accompaniment(rng, bank, song, 68)
    if rng.random() < 0.55:  # an instrument answers the singer, or plays along
        line = notes.copy() if rng.random() < 0.2 else _tune(rng, song, rng.uniform(55, 82), 1.5)
        sung = np.interp(line[:, 0], np.arange(STEPS) / CONTROL_RATE, gate(notes))
        line[:, 3] *= 1 - rng.uniform(0, 1) * sung
        backing += studio.at_level(_soloist(rng, bank, _LEADS, line).sound, rng.uniform(-13, -1))
    sound = studio.at_level(take.sound)
    if rng.random() < 0.12:
        sound = studio.chorus(rng, sound)
    if rng.random() < 0.2:  # a second singer, in unison or in harmony
        second, shift = notes[notes[:, 0] > rng.uniform(-8, 6)].copy(), rng.choice([0, 0, 2, -2, -3, 4, -7])
        second[:, 2] = [song.scale[song.degree(pitch) + shift] for pitch in second[:, 2]]
        if len(second) > 1:
            sound += studio.at_level(singers.sing(rng, second).sound, rng.uniform(-15, -6))
    return Take(sound, take.midi, take.onsets), studio.at_level(backing, rng.uniform(-9, 5))


def _band(rng: Generator, bank: Bank, song: Song) -> tuple[Take, np.ndarray]:
    centre = rng.uniform(56, 82) if rng.random() < 0.85 else rng.uniform(48, 92)
    take = _soloist(rng, bank, _LEADS, _tune(rng, song, centre, rng.choice([0.3, 1, 2])))
    backing = _accompaniment(rng, bank, song, min(centre - 4, 66))
    if rng.random() < 0.25:
        line = _tune(rng, song, centre + rng.uniform(-14, 6), 1.5, rng.uniform(0.5, 1.2))
        backing += studio.at_level(_soloist(rng, bank, _LEADS, line).sound, rng.uniform(-18, -9))
    return take, studio.at_level(backing, rng.uniform(-9, 3.5))


def _ensemble(rng: Generator, bank: Bank, song: Song) -> tuple[Take, np.ndarray]:
    """Two to four equal parts, of which the highest leads."""
    notes, choir = _tune(rng, song, rng.uniform(63, 80), 0.5, rng.uniform(0.3, 0.9)), rng.random() < 0.12

    def perform(line: np.ndarray) -> Take:
        return singers.sing(rng, line) if choir else _soloist(rng, bank, _CHAMBER, line)

    backing, line = np.zeros(SAMPLES), notes
    for _ in range(rng.choice([1, 2, 3, 3, 3])):
        line = scores.lower_voice(rng, song, line, rng.uniform(4, 10))
        backing += studio.at_level(perform(line).sound, rng.normal(-3 if choir else 0, 2.5))
    return perform(notes), backing


def _keyboard(rng: Generator, bank: Bank, song: Song) -> tuple[Take, np.ndarray]:
    """One instrument plays the tune on top of its own accompaniment."""
    notes, instrument = _tune(rng, song, rng.uniform(66, 82), 0.4), _pick(rng, bank, [0, 0, 0, 1, 4, 6, 24, 25, 46])
    figure = rng.choice([scores.chords, scores.arpeggio])(rng, song, rng.uniform(38, 52))
    backing = players.sample(instrument, figure[figure[:, 2] < notes[:, 2].min() + 2], 0.08)
    return players.solo(rng, instrument, notes), studio.at_level(backing, rng.uniform(-8, 2))


def _alone(rng: Generator, bank: Bank, song: Song) -> tuple[Take, np.ndarray]:
    who, rests, pace = rng.random(), rng.choice([0.3, 1, 2]), 2.5 if rng.random() < 0.1 else None
    if who < 0.45:
        take = singers.sing(rng, _tune(rng, song, rng.uniform(41, 76), rests, pace), humming=who < 0.12)
    else:
        notes = _tune(rng, song, rng.uniform(35, 96), rests, pace)
        if rng.random() < 0.08:  # a test tone
            notes = scores.part([(rng.uniform(-4, 3), rng.uniform(6, SECONDS + 6), rng.uniform(35, 96.5), 1)])
        take = players.synthesise(rng, notes) if who < 0.8 else _soloist(rng, bank, _LEADS, notes)
    mains = np.sin(2 * np.pi * rng.choice([50, 60, 100, 120]) * np.arange(SAMPLES) / RATE)
    return take, mains * (rng.random() < 0.15) * 10 ** (rng.uniform(-45, -22) / 20)


def _sine(rng: Generator, bank: Bank, song: Song) -> tuple[Take, np.ndarray]:
    """Bare tones at the ends of the range. Without overtones, a low pitch shows only in the shape of one broad peak."""
    centre = rng.uniform(35, 46) if rng.random() < 0.8 else rng.uniform(88, 96)
    return players.synthesise(rng, _tune(rng, song, centre, 0.4, rng.uniform(0.4, 2)), pure=True), np.zeros(SAMPLES)


def _no_lead(rng: Generator, bank: Bank, song: Song) -> tuple[Take, np.ndarray]:
    what = rng.random()
    if what < 0.3:
        backing = studio.noise(rng)
    elif what < 0.5:
        backing = players.drum(rng.choice(bank.kits), scores.drums(rng, song), 1.0)
    else:
        backing = _accompaniment(rng, bank, song, 62)
    return Take(np.zeros(SAMPLES), np.zeros(STEPS), np.zeros(0)), studio.at_level(backing)


_PERFORMERS = dict(zip(KINDS, (_song, _band, _ensemble, _keyboard, _alone, _sine, _no_lead), strict=True))
