"""How a line of notes is performed: curves of pitch and loudness, 200 values a second."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter

from humlens.music.transcription.spectra import RATE
from training.melody.scores import SECONDS

CONTROL_RATE = 200
STEPS, SAMPLES = SECONDS * CONTROL_RATE, SECONDS * RATE


@dataclass(frozen=True)
class Take:
    """A rendered line with its truth: the MIDI pitch at the control rate (0 in silence) and the notes' starts."""

    sound: np.ndarray
    midi: np.ndarray
    onsets: np.ndarray


def span(start: float, end: float) -> slice:
    return slice(*np.clip(np.round(np.array([start, end]) * CONTROL_RATE), 0, STEPS).astype(int))


def wander(rng: Generator, seconds: float) -> np.ndarray:
    """Noise of unit deviation that changes over about `seconds`."""
    deviation = seconds * CONTROL_RATE / 2
    return gaussian_filter1d(rng.normal(size=STEPS), deviation, mode="wrap") * (2 * np.pi**0.5 * deviation) ** 0.5


def to_samples(curve: np.ndarray) -> np.ndarray:
    slope = np.diff(curve, append=curve[-1])
    return (curve[:, None] + slope[:, None] * np.arange(0, 1, CONTROL_RATE / RATE)).ravel()


def held(notes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each note's value until the next note, or until the middle of the rest before that."""
    changes = (np.minimum(notes[:-1, 1], notes[1:, 0]) + notes[1:, 0]) / 2
    return values[np.searchsorted(changes, np.arange(STEPS) / CONTROL_RATE)]


def gate(notes: np.ndarray) -> np.ndarray:
    sounding = np.zeros(STEPS)
    for start, end, *_ in notes:
        sounding[span(start, end)] = 1
    return sounding


def vibrato(rng: Generator, notes: np.ndarray, depth: float) -> np.ndarray:
    """Semitones, growing within each note up to about ±`depth`."""
    grown, delay, rise = np.zeros(STEPS), rng.uniform(0, 0.35) * (depth < 0.8), rng.uniform(0.03, 0.4)
    for start, end, *_ in notes:
        where = span(start, end + 0.1)
        grown[where] = np.clip((np.arange(STEPS)[where] / CONTROL_RATE - start - delay) / rise, 0, 1)
        grown[where] *= rng.uniform(0.6, 1.15)
    speed = rng.uniform(4.3, 7.3) + 0.3 * wander(rng, 0.5)
    return depth * gaussian_filter1d(grown, 5) * np.sin(2 * np.pi * np.cumsum(speed) / CONTROL_RATE)


def pitch_curve(rng: Generator, notes: np.ndarray, freedom: float, depth: float) -> np.ndarray:
    """Portamento with overshoot, scoops, falls, drift and vibrato. `freedom` runs from a machine's 0 to about 1.5."""
    target = held(notes, notes[:, 2] + rng.normal(0, 0.2 * freedom, len(notes)))
    pauses = np.concatenate([[1], notes[1:, 0] - notes[:-1, 1], [1]])
    bend, habit = np.zeros(STEPS), rng.uniform(0.1, 0.7) * min(freedom, 1)
    time = np.arange(STEPS) / CONTROL_RATE
    for n, (start, end, *_) in enumerate(notes):
        where = span(start, end)
        if rng.random() < habit * (1.5 if pauses[n] > 0.05 else 0.7):
            scoop = rng.normal(-1.4, 1.2) * np.exp((start - time[where]) / rng.uniform(0.02, 0.09))
            bend[where] += scoop
        if rng.random() < habit * (1.2 if pauses[n + 1] > 0.05 else 0.4):
            bend[where] += rng.normal(-1.5, 1.6) * np.exp((time[where] - end) / rng.uniform(0.02, 0.09))
        bend[where] += rng.normal(0, 0.25 * freedom) * np.linspace(-1, 1, len(bend[where]))
    glide = 0.3 + freedom * rng.uniform(1.5, 7)
    smooth = gaussian_filter1d(target, glide)
    ringing = lfilter([1, -1], [1, -1.8, 0.84], smooth - smooth[0]) * rng.uniform(0, 0.12) * min(freedom, 1)
    drift = 0.14 * wander(rng, 0.25) + rng.uniform(0.03, 0.14) * wander(rng, 0.05) + 0.04 * wander(rng, 0.012)
    curve = smooth + ringing + gaussian_filter1d(bend, 1.5) + freedom * drift + vibrato(rng, notes, depth)
    return np.clip(curve, 34, 97.5)


def loudness_curve(rng: Generator, notes: np.ndarray, freedom: float) -> np.ndarray:
    """Swells and decays within notes, and a dip where one is struck anew, as a repeated note always is."""
    decibels = held(notes, 20 * np.log10(notes[:, 3])) + freedom * (2 * wander(rng, 0.4) + 0.8 * wander(rng, 0.06))
    time, tongued = np.arange(STEPS) / CONTROL_RATE, rng.random()
    for n, (start, end, pitch, _) in enumerate(notes):
        where = span(start, end)
        decibels[where] += freedom * rng.normal(-2.5, 3.5) * np.linspace(-0.3, 1, len(time[where])) ** 3
        if (n and abs(notes[n - 1, 2] - pitch) < 0.5) or rng.random() < tongued:
            near = span(start - 0.15, start + 0.1)
            decibels[near] -= rng.uniform(5, 20) * np.exp(
                -(((time[near] - start + 0.015) / rng.uniform(0.012, 0.04)) ** 2)
            )
    return 10 ** (gaussian_filter1d(decibels, 1.5) / 20)
