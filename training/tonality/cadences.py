"""The dissertation's training set: the cadence of each key in Shepard tones and on ten instruments."""

import numpy as np

from humlens.music.tonality import ear
from humlens.music.tonality.names import KEYS, Key
from humlens.music.tonality.templates import CHORD_SECONDS, cadence, shepard_cadence, template
from training.tonality.rendering import FONTS, RATE, Score, render

INSTRUMENTS = {
    "piano": 0,
    "electric piano": 4,
    "organ": 19,
    "nylon guitar": 24,
    "steel guitar": 25,
    "strings": 48,
    "choir": 52,
    "brass": 61,
    "clarinet": 71,
    "polysynth": 90,
}


def _played(key: Key, program: int, rng: np.random.Generator) -> Score:
    """Close chords in a random register, with the root in the bass and doubled above."""
    score, middle, bottom = Score(4 * CHORD_SECONDS), rng.integers(45, 58), rng.integers(33, 43)
    score.instrument(0, program)
    for place, chord in enumerate(cadence(key)):
        placed = [(chord[0], bottom), *((note, middle) for note in chord), (chord[0], middle + 12)]
        for pitch in (lowest + (note - lowest) % 12 for note, lowest in placed):
            score.note(0, place * CHORD_SECONDS, CHORD_SECONDS, pitch, rng.integers(80, 100))
    return score


def cadence_templates(seed: int) -> np.ndarray:
    """(11 timbres, 24 keys, 69), the Shepard tones first."""
    rng = np.random.default_rng(seed)
    scores = [_played(key, program, rng) for program in INSTRUMENTS.values() for key in KEYS]
    templates = [template(shepard_cadence(key), ear.RATE) for key in KEYS]
    templates += [template(samples, RATE) for samples in render(scores, FONTS[0])]
    return np.array(templates, np.float32).reshape(1 + len(INSTRUMENTS), len(KEYS), -1)
