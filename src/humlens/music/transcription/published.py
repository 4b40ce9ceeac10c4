"""The dissertation's method from end to end (3.3.6)."""

from collections.abc import Iterable, Iterator

import numpy as np

from humlens.media.subject import SOUND_RATE as RATE
from humlens.music.cochlea import Cochlea
from humlens.music.correlogram import summary_correlogram
from humlens.music.notes import Melody, Note, cents_to_hz
from humlens.music.signals import overlapped
from humlens.music.transcription import filters
from humlens.music.transcription.agents import peak_map, trace
from humlens.music.transcription.peaks import LOWEST_HZ, adjust_for_subharmonics, salient_peaks
from humlens.music.transcription.tone_models import f0_weights
from humlens.music.transcription.tones import create_tones

HOP, WIDTH = RATE // 100, RATE // 25  # 10 and 40 ms
LAGS = RATE // LOWEST_HZ + 2
_LOUDNESS = 0.1  # RMS
_PIECE = RATE // 2


def nerve_patterns(blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """The cochleagram piece by piece, of the sound brought to a fixed loudness by its RMS so far."""
    ear, energy, count = Cochlea(RATE), 0.0, 0
    for block in overlapped(blocks, 10 * RATE):
        energy, count = energy + float(np.square(block, dtype=float).sum()), count + len(block)
        gain = _LOUDNESS / max((energy / count) ** 0.5, 1e-6)
        for piece in overlapped([gain * block], _PIECE):
            yield ear(piece)


def summaries(blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """The summary correlogram piece by piece. Frame t is centred on t × 10 ms."""
    for nerve in overlapped(nerve_patterns(blocks), _PIECE, WIDTH // 2, WIDTH // 2 - 1):
        yield summary_correlogram(nerve, WIDTH, HOP, LAGS)


def transcribe(blocks: Iterable[np.ndarray]) -> Melody:
    frames = 0

    def peak_maps() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        nonlocal frames
        for summary in overlapped(summaries(blocks), 200):
            pitches = adjust_for_subharmonics(salient_peaks(summary, RATE))
            weights, power = f0_weights(pitches), pitches.evidence.sum(axis=1)
            frames += len(summary)
            yield peak_map(weights, power), power

    trajectories = trace(peak_maps())
    tones = filters.split_simultaneous(filters.keep_most_reliable(create_tones(trajectories)))
    tones = filters.remove_unreliable(filters.remove_short(tones), trajectories)
    hz, notes = np.zeros(frames), []
    for tone in tones:
        first, end = int(tone.frames[0]), int(tone.frames[-1]) + 1
        hz[first:end] = cents_to_hz(np.interp(np.arange(first, end), tone.frames, tone.cents))
        notes.append(Note(first * HOP / RATE, end * HOP / RATE, cents_to_hz(float(np.median(tone.cents)))))
    return Melody(np.arange(frames) * HOP / RATE, hz, tuple(notes))
