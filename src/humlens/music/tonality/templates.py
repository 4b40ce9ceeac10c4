"""Key templates from Shepard cadences, their basis (dissertation 3.4.3), and the distance model (3.4.4)."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from humlens.errors import UsageError
from humlens.music.notes import midi_to_hz
from humlens.music.tonality.ear import RATE
from humlens.music.tonality.induction import LAGS, induced_images
from humlens.music.tonality.names import KEYS, Key

CADENCES_FILE = Path(__file__).with_name("cadences.npy")
CHORD_SECONDS = 0.75
COMPONENTS = 4
RANK = len(KEYS) - 1
"""24 templates span 23 directions. Along the other 46 they all lie at zero."""

_MAJOR = ((0, 4, 7), (5, 9, 12), (7, 11, 14), (0, 4, 7))  # I IV V I
_MINOR = ((0, 3, 7), (5, 8, 12), (7, 11, 14, 17), (0, 3, 7))  # i iv V7 i


def cadence(key: Key) -> list[list[int]]:
    """The four chords that establish a key, in semitones above C, each with its root first."""
    return [[key.tonic + note for note in chord] for chord in (_MINOR if key.minor else _MAJOR)]


def shepard_tone(pitch_class: int, seconds: float) -> np.ndarray:
    """Sines an octave apart, under a bell that peaks between 500 and 1000 Hz. The rate is the ear's `RATE`."""
    hz = midi_to_hz(pitch_class % 12 + 12.0 * np.arange(2, 10))
    heights = np.exp(-0.5 * np.log2(hz / 707) ** 2)
    return np.asarray(heights @ np.sin(2 * np.pi * np.outer(hz, np.arange(round(seconds * RATE)) / RATE)))


def shepard_cadence(key: Key) -> np.ndarray:
    """Synthesise a cadence in Shepard chords.

    Args:
        key: Its key.

    Returns:
        Three seconds of samples at the ear's `RATE`.
    """
    chords = np.array([sum(shepard_tone(note, CHORD_SECONDS) for note in chord) for chord in cadence(key)])
    t = np.linspace(0, CHORD_SECONDS, chords.shape[1])
    return np.asarray(0.08 * chords * np.minimum(1, np.minimum(t, t[::-1]) / 0.02), np.float32).ravel()


def template(samples: np.ndarray, rate: float) -> np.ndarray:
    """The global pitch image at the end of a cadence."""
    return np.asarray([*induced_images(samples, rate)][-1][-1])


@cache
def cadence_templates() -> np.ndarray:
    """The templates of 264 cadences, as (11 timbres, 24 keys, 69). The first timbre is the Shepard tone."""
    return np.asarray(np.load(CADENCES_FILE), float)


@dataclass(frozen=True)
class Basis:
    """The principal components of the Shepard templates. Row 0 of `axes` is the dissertation's component 69."""

    mean: np.ndarray
    axes: np.ndarray
    variance_shares: np.ndarray

    def project(self, images: np.ndarray, components: int) -> np.ndarray:
        """Shepard-normalised vectors: images in the components of the largest variance."""
        if not 1 <= components <= len(LAGS):
            raise UsageError(f"There are from 1 to {len(LAGS)} components, not {components}.")
        return np.asarray((images - self.mean) @ self.axes[:components].T)


@cache
def shepard_basis() -> Basis:
    """The principal components of the 24 Shepard templates (3.4.3).

    Returns:
        The basis.
    """
    templates = cadence_templates()[0]
    _, spreads, axes = np.linalg.svd(templates - templates.mean(axis=0))
    # An axis has no sign of its own. Fixing one lets a saved tree mean the same on every machine.
    axes *= np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)])[:, None]
    return Basis(templates.mean(axis=0), axes, spreads**2 / (spreads**2).sum())


class DistanceModel:
    """The key is that of the nearest Shepard template, in so many components: 4 unless told."""

    def __init__(self, components: int | None = None) -> None:
        self.components = COMPONENTS if components is None else components
        self._templates = shepard_basis().project(cadence_templates()[0], self.components)

    def classify(self, images: np.ndarray) -> np.ndarray:
        """For each of (n, 69) images, its key's place in `KEYS`."""
        vectors = shepard_basis().project(images, self.components)
        return np.asarray(((self._templates**2).sum(axis=1) - 2 * vectors @ self._templates.T).argmin(axis=1))
