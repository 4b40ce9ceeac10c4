"""Small pieces in known keys, on an instrument that no model was fitted on."""

import numpy as np

from humlens.music.tonality import parse_key

RATE = 16_000
_CHORDS = {
    False: [(0, 4, 7), (5, 9, 12), (7, 11, 14), (0, 4, 7)],
    True: [(0, 3, 7), (5, 8, 12), (7, 11, 14), (0, 3, 7)],
}


def piece(key, seconds=8, a4=440.0):
    """Four chords of a second each over their roots, again and again."""
    key, t = parse_key(str(key)), np.arange(RATE) / RATE
    bars = []
    for chord in _CHORDS[key.minor]:
        pitches = [36 + (key.tonic + chord[0]) % 12, *(55 + (key.tonic + note - 55) % 12 for note in chord)]
        hz = a4 * 2 ** ((np.array(pitches) - 69) / 12)
        partials = sum(0.6**n * np.sin(2 * np.pi * n * hz[:, None] * t).sum(axis=0) for n in range(1, 6))
        bars.append(0.1 * partials * np.exp(-2 * t) * np.minimum(1, 200 * t))
    return np.resize(np.concatenate(bars), round(seconds * RATE)).astype(np.float32)


def beat(seconds=16):
    """A falling kick, a ringing snare and a hi-hat."""
    rng, t = np.random.default_rng(0), np.arange(RATE // 4) / RATE
    kick = np.sin(2 * np.pi * (50 * t - 3 * np.exp(-30 * t))) * np.exp(-12 * t)
    snare = (np.sin(2 * np.pi * 185 * t) + rng.normal(0, 0.6, len(t))) * np.exp(-20 * t)
    hat = np.diff(rng.normal(0, 0.15, len(t) + 1)) * np.exp(-60 * t)
    return np.resize(0.4 * np.concatenate([kick + hat, hat, snare + hat, hat]), seconds * RATE).astype(np.float32)
