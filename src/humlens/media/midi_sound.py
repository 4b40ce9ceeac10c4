"""A MIDI file's sound, from a small wavetable synthesiser: enough to hear the piece, with no sound font."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from humlens import limits
from humlens.errors import MediaError
from humlens.media.midi import Score, read_score
from humlens.media.wav import write_samples

_WAV_RATE = 22_050
_TABLE = 2048
_ATTACK_SECONDS, _RELEASE_SECONDS, _DRUM_SECONDS = 0.008, 0.06, 0.12
_FADING_FAMILIES = {0, 1, 3, 4, 13, 14}  # of eight programs each: what is struck or plucked
_BASS_DRUMS_AND_TOMS = {35: 55, 36: 60, 41: 85, 43: 100, 45: 115, 47: 130, 48: 150, 50: 175}  # Hz
_MOST_NOTES_IN_A_BLOCK = 4000


def render(score: Score, rate: int, block: int) -> Iterator[np.ndarray]:
    """Mono float32 blocks of `block` samples, the last one shorter."""
    length = round((score.duration + _DRUM_SECONDS) * rate)
    for first in range(0, length, block):
        samples = np.zeros(min(block, length - first), np.float32)
        room = _MOST_NOTES_IN_A_BLOCK
        for part in score.parts:
            notes = part.notes
            heard = (notes["start"] * rate < first + block) & ((notes["end"] + _DRUM_SECONDS) * rate > first)
            for start, end, number, velocity in notes[heard][: max(room, 0)].tolist():
                seconds = _DRUM_SECONDS if part.drums else end - start + _RELEASE_SECONDS
                onset = round(start * rate) - first
                low, high = max(onset, 0), min(onset + round(seconds * rate), len(samples))
                if low < high:
                    times = np.arange(low - onset, high - onset) / rate
                    voice = _drum(times, number) if part.drums else _tone(times, number, part.program, rate)
                    gate = np.minimum(np.minimum(times / _ATTACK_SECONDS, (seconds - times) / _RELEASE_SECONDS), 1)
                    samples[low:high] += 0.16 * (velocity / 100) ** 1.5 * gate * voice
            room -= int(heard.sum())
        yield np.tanh(samples)


def write_wav(path: Path, target: Path) -> None:
    score = read_score(path)
    if score.duration > limits.RENDERED_SECONDS:
        raise MediaError(f"The MIDI file plays for over {limits.RENDERED_SECONDS // 3600} hours. Use a MIDI player.")
    write_samples(target, _WAV_RATE, render(score, _WAV_RATE, 10 * _WAV_RATE))


def _tone(times: np.ndarray, number: int, program: int, rate: int) -> np.ndarray:
    hz = 440 * 2 ** ((number - 69) / 12)
    samples = _cycle(min(8, int(rate / 2 / hz)))[(times * (hz * _TABLE)).astype(np.int64) & (_TABLE - 1)]
    return np.asarray(samples * np.exp(-1.5 * times) if program // 8 in _FADING_FAMILIES else 0.7 * samples)


@cache
def _cycle(harmonics: int) -> np.ndarray:
    numbers = np.arange(1, harmonics + 1)
    return np.asarray(np.sin(np.outer(np.arange(_TABLE) * 2 * np.pi / _TABLE, numbers)) @ numbers**-1.5)


def _drum(times: np.ndarray, number: int) -> np.ndarray:
    if hz := _BASS_DRUMS_AND_TOMS.get(number):
        return np.asarray(1.5 * np.sin(2 * np.pi * hz * times) * np.exp(-25 * times))
    return np.asarray(np.random.default_rng(number).uniform(-0.5, 0.5, len(times)) * np.exp(-40 * times))
