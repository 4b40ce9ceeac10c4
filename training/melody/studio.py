"""What happens between the player and the file: rooms, echoes, equalisers, noise and lossy coding."""

import io

import numpy as np
import soundfile
from numpy.random import Generator
from scipy import fft
from scipy.ndimage import uniform_filter1d
from scipy.signal import fftconvolve

from humlens.music.transcription.spectra import RATE
from training.melody.performance import SAMPLES, STEPS, to_samples, wander

_OCTAVES = np.log2(np.maximum(fft.rfftfreq(SAMPLES, 1 / RATE), 31.25) / 31.25)


def at_level(sound: np.ndarray, decibels: float = 0.0) -> np.ndarray:
    """Scaled to that RMS while it sounds. The deepest bass counts for little, as to the ear."""
    heard = sound - uniform_filter1d(sound, 64) * 0.8
    power = (heard**2).reshape(STEPS // 20, -1).mean(axis=1)
    return sound * 10 ** (decibels / 20) / np.sqrt(power[power >= 0.02 * power.max()].mean() + 1e-12)


def equalise(rng: Generator, sound: np.ndarray, decibels: float, tilt: float = 0.0) -> np.ndarray:
    knots = np.linspace(0, 8, rng.integers(5, 20))
    gains = np.interp(_OCTAVES, knots, rng.normal(0, decibels, len(knots)) + tilt * (knots - 4))
    return fft.irfft(fft.rfft(sound.astype(np.float32)) * np.exp(0.115 * gains.astype(np.float32)))


def reverberate(rng: Generator, sound: np.ndarray, wet_decibels: float) -> np.ndarray:
    seconds = np.exp(rng.uniform(np.log(0.25), np.log(2.8)))
    time = np.arange(round(seconds * RATE)) / RATE
    bright, dark = rng.normal(size=len(time)), np.convolve(rng.normal(size=len(time)), np.hanning(9) / 1.7, "same")
    tail = (0.6 * bright * 1e-5 ** (time / seconds) + dark * 1e-3 ** (time / seconds)) * (
        time > rng.uniform(0.003, 0.05)
    )
    response = tail * 10 ** (wet_decibels / 20) / np.linalg.norm(tail)
    response[0] = 1
    return fftconvolve(sound.astype(np.float32), response.astype(np.float32))[:SAMPLES]


def echo(rng: Generator, sound: np.ndarray) -> np.ndarray:
    delay, gain, out = round(rng.uniform(0.08, 0.45) * RATE), rng.uniform(0.08, 0.3), sound.copy()
    for repeat in (1, 2, 3):
        out[repeat * delay :] += gain**repeat * sound[: -repeat * delay]
    return out


def chorus(rng: Generator, sound: np.ndarray) -> np.ndarray:
    delay = RATE * (0.02 + rng.uniform(0.0005, 0.003) * to_samples(wander(rng, 0.5)))
    return sound + rng.uniform(0.3, 0.9) * np.interp(np.arange(SAMPLES) - delay, np.arange(SAMPLES), sound)


def overdrive(rng: Generator, sound: np.ndarray, most: float) -> np.ndarray:
    return np.tanh(at_level(sound) * rng.uniform(0.3, most))


def noise(rng: Generator) -> np.ndarray:
    """Of any colour, steady or gusty."""
    sound = equalise(rng, rng.normal(size=SAMPLES), rng.choice([0, 2, 6]), rng.choice([0, -3, -6, rng.uniform(-7, 2)]))
    return sound * to_samples(np.exp(rng.choice([0, 0, 0.8]) * wander(rng, rng.uniform(0.05, 1))))


def encode(rng: Generator, sound: np.ndarray) -> np.ndarray:
    """Through Vorbis or MP3 at a low bit rate and back."""
    file, peak = io.BytesIO(), abs(sound).max() / 0.8 + 1e-9
    soundfile.write(
        file, sound / peak, RATE, format=rng.choice(["OGG", "MP3"]), compression_level=rng.uniform(0.6, 0.99)
    )
    file.seek(0)
    decoded = soundfile.read(file)[0]
    return decoded * peak if len(decoded) == SAMPLES else sound  # without its length, the coder's delay is unknown
