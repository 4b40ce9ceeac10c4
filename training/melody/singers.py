"""A source and filter model of singing and humming: a glottal pulse train and breath through moving formants."""

import numpy as np
from numba import njit
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.signal import butter, lfilter, sosfilt

from humlens.music.notes import midi_to_hz
from humlens.music.transcription.spectra import RATE
from training.melody import performance as play
from training.melody.performance import SAMPLES, STEPS, Take, span, to_samples, wander

# The first three formants in Hz, for a long vocal tract.
_VOWELS = np.array(
    [
        *[(270, 2290, 3010), (390, 1990, 2550), (530, 1840, 2480), (660, 1720, 2410), (730, 1090, 2440)],
        *[(570, 840, 2410), (440, 1020, 2240), (300, 870, 2240), (640, 1190, 2390), (490, 1350, 1690)],
        *[(400, 750, 2500), (750, 1300, 2500), (500, 1500, 2500), (280, 1800, 2150)],
    ],
    float,
)
_VOICED_CONSONANTS = np.array([(250, 1100, 2300), (250, 1600, 2600), (330, 1150, 2800), (290, 620, 2200)], float)


def sing(rng: Generator, notes: np.ndarray, humming: bool = False) -> Take:
    freedom = rng.uniform(0.45, 1.4) if rng.random() < 0.93 else 0.15
    depth = rng.choice([rng.uniform(0, 0.15), rng.uniform(0.15, 0.7), rng.uniform(0.7, 1.6)], p=[0.42, 0.45, 0.13])
    midi = play.pitch_curve(rng, notes, freedom, depth)
    formants, voiced, murmur, hiss = _words(rng, notes, humming)
    midi -= murmur * rng.uniform(0, 0.8) * (not humming)
    voiced = gaussian_filter1d(voiced, rng.uniform(1, 4))
    level = play.loudness_curve(rng, notes, 1) * voiced**1.5 * 10 ** (-murmur * rng.uniform(2, 10) / 20)
    level *= 10 ** (rng.uniform(0, 0.5) * (midi - np.median(midi)) / 20)

    hz = midi_to_hz(midi)
    tract = np.interp(np.median(midi), [50, 68], [1.0, 1.18]) * rng.uniform(0.9, 1.1)
    upper = np.sort(np.array([3300, 4200, 5300, 6300]) * rng.uniform(0.9, 1.08, 4))
    centres = tract * np.column_stack([formants, np.tile(upper, (STEPS, 1))])
    centres *= 1 + 0.025 * np.column_stack([wander(rng, 0.15) for _ in centres.T])
    centres[:, 0] = np.maximum(centres[:, 0], hz * rng.uniform(0.8, 1.1))  # singers open the jaw for high notes
    widths = np.array([85, 110, 150, 220, 320, 450, 600]) * np.exp(rng.normal(0.1, 0.3, 7))
    widths = widths * (1 + murmur[:, None] * np.array([0.3, 3, 3, 3, 2, 2, 2]))
    effort = np.exp(rng.normal(5.7, 0.9) + 0.45 * wander(rng, 0.3) - 1.2 * murmur) * (0.3 + 0.7 * voiced)
    breath = np.exp(rng.normal(-3.2, 0.8) + 0.5 * wander(rng, 0.2)) * (2.5 - 1.5 * voiced)
    rough = np.clip(wander(rng, 0.3) - rng.uniform(0.3, 4), 0, 0.5)
    jitter = 1 + rng.uniform(0, 0.012) * lfilter([0.14], [1, -0.99], rng.normal(size=SAMPLES))
    phase = np.cumsum(to_samples(hz) * jitter) * (2 * np.pi / RATE)
    sound = _voice(phase, hz, effort, breath, rough, np.minimum(centres, 7600), widths, rng.normal(size=SAMPLES))
    sound = lfilter([1, -rng.uniform(0, 0.9)], [1], sound)
    strength = np.sqrt(gaussian_filter1d((sound**2).reshape(STEPS, -1).mean(axis=1), 3))
    sound = sound / to_samples(strength + 1e-9) + np.exp(rng.normal(-1.6, 1)) * np.sin(phase)
    return Take(sound * to_samples(level) + hiss, np.where(voiced > 0.35, midi, 0), notes[:, 0])


def _words(rng: Generator, notes: np.ndarray, humming: bool) -> tuple[np.ndarray, ...]:
    """Formants, voicing, the closure of voiced consonants, and the sound of voiceless ones and of breathing."""
    syllables = np.cumsum(rng.random(len(notes)) < rng.uniform(0.6, 1))
    vowels = _VOWELS[rng.integers(len(_VOWELS), size=(len(notes) + 1, 2))]
    formants, voiced = play.held(notes, vowels[syllables, 0]), play.gate(notes)
    murmur, hiss = np.zeros(STEPS), np.zeros(SAMPLES)
    if humming:
        return np.tile(_VOICED_CONSONANTS[0], (STEPS, 1)), voiced, murmur + rng.uniform(0.5, 1), hiss

    def noise(start: float, end: float, low: float, high: float, level: float) -> None:
        part = hiss[max(round(start * RATE), 0) : max(round(end * RATE), 0)]
        if len(part):
            band = sosfilt(butter(2, (low, high), "bandpass", fs=RATE, output="sos"), rng.normal(size=len(part)))
            part += level * band * np.hanning(len(part)) ** 0.5

    for n, (start, end, *_) in enumerate(notes):
        room = min(start - notes[n - 1, 0], 0.4) if n else 0.4
        if rng.random() < 0.35:  # a diphthong, or a closing consonant
            tail = span(start + rng.uniform(0.5, 0.8) * (end - start), end)
            closes = rng.random() < 0.5
            formants[tail], murmur[tail] = _VOICED_CONSONANTS[1] if closes else vowels[syllables[n], 1], closes
        if n and start - notes[n - 1, 1] > 0.4 and rng.random() < 0.5:
            noise(start - 0.38, start - 0.08, 900, 3500, rng.uniform(0.02, 0.2))
        if n and syllables[n] == syllables[n - 1]:
            continue
        length, kind = room * rng.uniform(0.12, 0.4), rng.random()
        if kind < 0.42:
            voiced[span(start - length, start)] = 0
            low = np.exp(rng.uniform(np.log(900), np.log(5000)))
            noise(start - length * rng.uniform(0.3, 1), start + 0.01, low, min(3 * low, 7800), rng.uniform(0.1, 0.9))
        elif kind < 0.88:
            where = span(start - 0.7 * length, start + 0.01)
            formants[where], murmur[where] = rng.choice(_VOICED_CONSONANTS), rng.uniform(0.5, 1)
    return gaussian_filter1d(formants, rng.uniform(3, 7), axis=0), voiced, gaussian_filter1d(murmur, 2), hiss


@njit(cache=True, fastmath=True)
def _voice(phase, hz, effort, breath, rough, centres, widths, noise):  # type: ignore[no-untyped-def]
    sound, last, before = np.empty(len(phase)), np.zeros(centres.shape[1]), np.zeros(centres.shape[1])
    size, flow = len(phase) // len(hz), 0.0
    for step in range(len(hz)):
        radius = np.exp(-np.pi * widths[step] / RATE)
        a1, a2 = 2 * radius * np.cos(2 * np.pi * centres[step] / RATE), -(radius**2)
        harmonics, leak = int(7700 / hz[step]), np.exp(-2 * np.pi * effort[step] / RATE)
        for i in range(step * size, (step + 1) * size):
            half = np.sin(phase[i] / 2)
            pulse = np.sin((harmonics + 0.5) * phase[i]) / (2 * half) - 0.5 if abs(half) > 1e-7 else harmonics
            flow = leak * flow + pulse * (1 + rough[step] * np.cos(phase[i] / 2)) / harmonics
            value = flow + breath[step] * noise[i] * (1 - 0.6 * half * half) * 0.3
            for k in range(len(last)):
                value = (1 - a1[k] - a2[k]) * value + a1[k] * last[k] + a2[k] * before[k]
                before[k], last[k] = last[k], value
            sound[i] = value
    return sound
