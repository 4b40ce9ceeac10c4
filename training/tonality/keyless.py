"""Sounds that have no key: speech, bare drums and noise."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

from humlens.media.sound import read_blocks
from training.tonality.rendering import FONTS, RATE, render
from training.tonality.songs import drum_solo, produced

_VOICES = ("en", "en-us", "de", "fr", "es", "it", "nl")
_VARIANTS = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "f5", "klatt", "klatt2")
_TEXT = """when the morning train left we were still talking about what nobody had expected to happen, and because it
    rained all week her brother bought seven yellow umbrellas. would you really believe a longer story? of course not!
    however many people live here now, only one of them remembers every name on the old harbour map."""


def speech(rng: np.random.Generator, seconds: float) -> np.ndarray:
    """Words in a random order, spoken by eSpeak NG."""
    voice = f"-v{rng.choice(_VOICES)}+{rng.choice(_VARIANTS)} -p{rng.integers(20, 80)} -s{rng.integers(120, 200)}"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "speech.wav")
        subprocess.run(["espeak-ng", *voice.split(), "-w", path, " ".join(rng.choice(_TEXT.split(), 70))], check=True)
        return np.resize(np.concatenate(list(read_blocks(path, RATE))), round(seconds * RATE))


def noise(rng: np.random.Generator, seconds: float) -> np.ndarray:
    """Noise of a random colour that swells and fades, at times over the hum of the mains."""
    t = np.arange(round(seconds * RATE)) / RATE
    samples = lfilter([1], [1, -rng.uniform(0, 0.999)], rng.normal(size=len(t)))
    samples *= (1 + rng.random() * np.sin(rng.uniform(0, 20) * t)) / samples.std()
    hum = 2 * np.pi * rng.choice([50, 60]) * t
    return samples + (rng.random() < 0.3) * rng.uniform(0, 0.5) * sum(np.sin(n * hum) / n for n in (1, 2, 3))


def ringing_drums(rng: np.random.Generator, seconds: float) -> np.ndarray:
    """A beat on a kit whose skins and cymbals ring, at frequencies that have nothing to do with each other."""
    t, samples = np.arange(2 * RATE) / RATE, np.zeros(round((seconds + 2) * RATE))
    steps = np.arange(0, round(seconds * RATE), rng.integers(2000, 5000))
    for lowest, highest, modes, decay in (
        (40, 150, 2, 0.3),
        (150, 900, 6, 0.15),
        (80, 700, 5, 0.4),
        (300, 7000, 50, 1),
    ):
        hz = np.geomspace(lowest, highest, 9999)[rng.integers(9999, size=rng.integers(1, modes + 1))]
        hit = (
            rng.random(len(hz)) ** 2 @ np.sin(2 * np.pi * hz[:, None] * t) * np.exp(-t / (decay * rng.uniform(0.2, 1)))
        )
        hit = hit / abs(hit).max() + rng.normal(0, rng.uniform(0, 0.3), len(t)) * np.exp(-t / rng.uniform(0.01, 0.2))
        for step in steps[np.resize(rng.random(16) < rng.uniform(0.1, 0.6), len(steps))]:
            samples[step : step + len(t)] += rng.uniform(0.5, 1) * hit
    return samples[: round(seconds * RATE)]


def keyless(rng: np.random.Generator, count: int, seconds: float) -> Iterator[tuple[str, np.ndarray]]:
    """So many sounds of each kind, and twice as many of drums, with the kind's name."""
    for font in FONTS:
        for samples in render([drum_solo(rng, seconds) for _ in range(count // len(FONTS))], font):
            yield "drums", produced(samples, rng)
    for _ in range(count):
        yield "drums", produced(ringing_drums(rng, seconds), rng)
        yield "speech", produced(speech(rng, seconds), rng)
        yield "noise", produced(noise(rng, seconds), rng)
