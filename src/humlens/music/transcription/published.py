"""The dissertation's method from end to end (3.3.6)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from humlens.errors import UsageError
from humlens.music.cochlea import Cochlea
from humlens.music.correlogram import correlogram, summary_correlogram
from humlens.music.notes import Melody, Note, cents_to_hz
from humlens.music.signals import Sound, blocks_of, overlapped
from humlens.music.transcription.agents import Trajectory, peak_map, salience_degrees, trace
from humlens.music.transcription.filters import filter_tones
from humlens.music.transcription.overview import Overview
from humlens.music.transcription.peaks import LOWEST_HZ, Pitches, adjust_for_subharmonics, is_pitched, salient_peaks
from humlens.music.transcription.spectra import RATE
from humlens.music.transcription.tone_models import F0_CENTS, f0_weights
from humlens.music.transcription.tones import create_tones, pitch_glides, segments

HOP, WIDTH = RATE // 100, RATE // 25  # 10 and 40 ms
FRAME_SECONDS = HOP / RATE
LONGEST_EXCERPT = 60  # seconds
SECTION_FRAMES = 60_000  # ten minutes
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


def transcribe(blocks: Iterable[np.ndarray], *, salience: bool = False) -> Melody:
    """Agents leave dozens of trajectories a second, so a long recording is traced and filtered in sections."""
    overview = Overview(cents_to_hz(F0_CENTS), FRAME_SECONDS) if salience else None
    candidates = (adjust_for_subharmonics(salient_peaks(each, RATE)) for each in overlapped(summaries(blocks), 200))

    def mapped(pitches: Pitches) -> tuple[np.ndarray, np.ndarray]:
        weights = f0_weights(pitches)
        if overview:
            overview.add(weights)
        return peak_map(weights, pitches.power), pitches.power

    curves, notes, offset = [np.zeros(0)], [], 0
    while section := list(islice(candidates, SECTION_FRAMES // 200)):
        trajectories = trace(map(mapped, section))
        *_, tones = filter_tones(create_tones(trajectories), trajectories).values()
        hz = np.zeros(sum(len(pitches.hz) for pitches in section))
        for tone in tones if any(map(is_pitched, section)) else ():
            first, end = int(tone.frames[0]), int(tone.frames[-1]) + 1
            hz[first:end] = cents_to_hz(np.interp(np.arange(first, end), tone.frames, tone.cents))
            start, stop = (offset + first) * HOP / RATE, (offset + end) * HOP / RATE
            notes.append(Note(start, stop, cents_to_hz(float(np.median(tone.cents)))))
        curves.append(hz)
        offset += len(hz)
    times = np.arange(offset) * HOP / RATE
    return Melody(times, np.concatenate(curves), tuple(notes), salience=overview.salience() if overview else None)


@dataclass(frozen=True, eq=False)
class Stages:
    """What each stage makes of an excerpt. `filtered` holds the tones that are left after each of the four filters."""

    cochleagram: np.ndarray
    summary: np.ndarray
    peaks: Pitches
    adjusted: Pitches
    weights: np.ndarray
    degrees: np.ndarray
    trajectories: list[Trajectory]
    glides: list[Trajectory]
    segments: list[Trajectory]
    tones: list[Trajectory]
    filtered: dict[str, list[Trajectory]]

    def correlogram(self, frame: int) -> np.ndarray:
        return correlogram(np.pad(self.cochleagram, ((WIDTH // 2, WIDTH // 2), (0, 0)))[frame * HOP :][:WIDTH], LAGS)


def stages(sound: Sound, rate: float | None = None, *, start: float = 0.0, seconds: float = 5.0) -> Stages:
    """Run the method on an excerpt and keep everything. The cochleagram takes 5.5 MB a second."""
    if not (0 <= start < np.inf and 0.01 <= seconds <= LONGEST_EXCERPT):
        raise UsageError(f"An excerpt starts at 0 s or later and lasts from 0.01 to {LONGEST_EXCERPT} s.")
    first = round(start / FRAME_SECONDS)
    excerpt = list(islice(overlapped(blocks_of(sound, rate, RATE), HOP), first, first + round(seconds / FRAME_SECONDS)))
    if not excerpt:
        raise UsageError(f"The recording ends before {start:g} s. Choose an earlier start.")
    summary = np.concatenate(list(summaries(excerpt)))
    peaks = salient_peaks(summary, RATE)
    adjusted = adjust_for_subharmonics(peaks)
    weights = f0_weights(adjusted)
    mapped = peak_map(weights, adjusted.power)
    trajectories = trace([(mapped, adjusted.power)])
    glides, others = pitch_glides(trajectories)
    tones = create_tones(trajectories)
    return Stages(
        np.concatenate(list(nerve_patterns(excerpt))),
        summary,
        peaks,
        adjusted,
        weights,
        salience_degrees(mapped, adjusted.power),
        trajectories,
        glides,
        [segment for trajectory in others for segment in segments(trajectory)],
        tones,
        filter_tones(tones, trajectories),
    )
