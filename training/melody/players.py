"""Instruments: a sampler over the bank, and an additive synthesiser for whistles, plain tones and invented timbres."""

import numpy as np
from numba import njit
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from humlens.music.notes import midi_to_hz
from humlens.music.transcription.spectra import RATE
from training.melody import performance as play
from training.melody.bank import DRUMS, KEYS, Instrument
from training.melody.performance import SAMPLES, STEPS, Take, span, to_samples, wander


def sample(instrument: Instrument, notes: np.ndarray, release: float, bend: np.ndarray | None = None) -> np.ndarray:
    """Any number of notes at once. `bend` is in semitones at the control rate."""
    sound = np.zeros(SAMPLES)
    speed = np.ones(SAMPLES) if bend is None else to_samples(2 ** (bend / 12))
    for start, end, pitch, loudness in notes:
        key = (abs(KEYS - pitch) + 6 * ~instrument.clear).argmin()
        ratio = 2 ** ((pitch - instrument.midi[key]) / 12)
        _add(sound, instrument.notes[key], round(start * RATE), round(end * RATE), release, ratio, speed, loudness)
    return sound


def is_clear(instrument: Instrument, notes: np.ndarray) -> bool:
    return bool((abs(KEYS[instrument.clear] - notes[:, 2:3]).min(axis=1, initial=99) <= 6).all())


def solo(rng: Generator, instrument: Instrument, notes: np.ndarray) -> Take:
    """One line on a sampled instrument. Bowed and blown ones, and some guitars, get a player's expression."""
    flexible = instrument.program >= 40 or (24 <= instrument.program <= 30 and rng.random() < 0.5)
    steps = play.held(notes, notes[:, 2])
    bend, level = np.zeros(STEPS), np.ones(STEPS)
    if flexible and rng.random() < 0.7:
        freedom = rng.uniform(0.05, 0.55)
        bend = np.clip(play.pitch_curve(rng, notes, freedom, rng.uniform(0, 0.45)) - steps, -2, 2)
        level = play.loudness_curve(rng, notes, freedom + 0.3)
    sound = sample(instrument, notes, rng.uniform(0.01, 0.07), bend) * to_samples(level)
    power = gaussian_filter1d((sound**2).reshape(STEPS, -1).mean(axis=1), 4)
    audible = (play.gate(notes) > 0) & (power > 1e-3 * np.percentile(power, 95))
    return Take(sound, np.where(audible, steps + bend, 0), notes[:, 0])


def drum(kit: np.ndarray, hits: np.ndarray, ratio: float) -> np.ndarray:
    sound, speed = np.zeros(SAMPLES), np.ones(SAMPLES)
    for start, _, key, loudness in hits:
        first = round(start * RATE)
        _add(sound, kit[int(key) - DRUMS[0]], first, first + RATE // 3, 0.04, ratio, speed, loudness)
    return sound


def synthesise(rng: Generator, notes: np.ndarray, pure: bool = False) -> Take:
    """From a bare sine to a bright, resonant or plucked tone; from a machine's steadiness to a whistler's."""
    freedom = rng.choice([0, rng.uniform(0, 0.4), rng.uniform(0.4, 1.1)])
    midi = play.pitch_curve(rng, notes, freedom, rng.choice([0, rng.uniform(0, 0.5), rng.uniform(0.3, 1.1)]))
    sounding = play.gate(notes)
    level = play.loudness_curve(rng, notes, freedom) * gaussian_filter1d(sounding, rng.uniform(0.3, 3))
    if rng.random() < 0.25:
        decay = rng.uniform(0.5, 3)
        for start, end, *_ in notes:
            where = span(start, end)
            level[where] *= np.exp(-np.linspace(0, min(decay * (end - start), 2.5), len(level[where])))
    count = 1 if pure else rng.choice([1, rng.integers(2, 9), 30], p=[0.25, 0.3, 0.45])
    orders, hz = np.arange(1, count + 1), midi_to_hz(midi)
    spectrum = orders ** -rng.uniform(0.4, 2.2) * np.exp(rng.normal(0, rng.choice([0, 0.4, 0.9]), count))
    spectrum[1::2] *= rng.choice([1, 1, 1, 0.1])
    spectrum[0] *= rng.choice([1, 0.3, 0.01], p=[0.8, 0.15, 0.05]) if count > 4 else 2
    body = gaussian_filter1d(rng.normal(size=800), 8) * rng.choice([0, 2, 4])  # resonances, every 10 Hz
    partials = hz[:, None] * orders
    gains = spectrum * np.exp(np.interp(partials / 10, np.arange(800), body)) * (partials < 7800)
    gains *= orders ** (0.3 * freedom * wander(rng, 0.3)[:, None])
    gains /= np.linalg.norm(gains, axis=1, keepdims=True)
    sound = _partials(np.cumsum(to_samples(hz)) * (2 * np.pi / RATE), gains)
    sound += freedom * rng.uniform(0, 0.06) * rng.normal(size=SAMPLES)
    return Take(sound * to_samples(level), midi * sounding, notes[:, 0])


@njit(cache=True, fastmath=True)
def _partials(phase, gains):  # type: ignore[no-untyped-def]
    sound, size = np.zeros(len(phase)), len(phase) // len(gains)
    for i in range(len(phase)):
        step, share = i // size, i % size / size
        here, there = gains[step], gains[min(step + 1, len(gains) - 1)]
        below, now, twice_cosine = 0.0, np.sin(phase[i]), 2 * np.cos(phase[i])
        for k in range(len(here)):
            sound[i] += (here[k] + share * (there[k] - here[k])) * now
            below, now = now, twice_cosine * now - below
    return sound


@njit(cache=True, fastmath=True)
def _add(sound, note, start, end, release, ratio, speed, gain):  # type: ignore[no-untyped-def]
    """Resample one note into `sound`. A long one runs to and fro between two crests of its last third."""
    size = len(note)
    high = size - 900 + np.argmax(note[size - 900 : size - 300])
    low = 2 * size // 3 + np.argmax(note[2 * size // 3 : 2 * size // 3 + 600])
    dying = note[high] < 0.7 * note[low]
    position, direction, fade = 1.0, 1.0, np.exp(-1 / (release * RATE))
    for i in range(start, min(end + int(6 * release * RATE), len(sound))):
        k, x = int(position), position % 1
        if i >= 0:
            a, b, c, d = note[k - 1], note[k], note[k + 1], note[k + 2]
            sound[i] += gain * (b + 0.5 * x * (c - a + x * (2 * a - 5 * b + 4 * c - d + x * (3 * (b - c) + d - a))))
        position += direction * ratio * speed[max(i, 0)]
        if position > high or (direction < 0 and position < low):
            position, direction = 2 * (high if direction > 0 else low) - position, -direction
        if i > end:
            gain *= fade
        elif dying and direction < 0:
            gain *= 0.9997
