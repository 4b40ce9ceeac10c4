"""The default method from end to end: spectra, the learned model, a contour, notes and their tuning."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from humlens.music.notes import Melody, estimate_tuning, midi_to_hz
from humlens.music.signals import overlapped
from humlens.music.transcription.contour import Contour, follow
from humlens.music.transcription.overview import Overview
from humlens.music.transcription.salience import WEIGHTS, beliefs
from humlens.music.transcription.segmentation import notes_of
from humlens.music.transcription.spectra import FRAME_SECONDS, HOP, PITCH_MIDI, REACH, band_power, centre_low_sines

PASSAGE, CONTEXT = 600, 60  # frames: 12 s at a time, heard with 1.2 s more on each side


def transcribe(blocks: Iterable[np.ndarray], *, salience: bool = False, weights: Path = WEIGHTS) -> Melody:
    overview = Overview(midi_to_hz(PITCH_MIDI), FRAME_SECONDS) if salience else None
    powers = map(band_power, overlapped(blocks, 100 * HOP, REACH, REACH - 1))
    parts, own = [np.zeros((3, 0), np.float32)], slice(CONTEXT, -CONTEXT)
    for power in overlapped(powers, PASSAGE, CONTEXT, CONTEXT):
        believed = beliefs(power, weights)
        line = follow(believed)
        midi = centre_low_sines(line.midi, power)
        parts.append(np.stack([midi, line.presence, line.onset], dtype=np.float32)[:, own])
        if overview:
            overview.add((believed.pitch * believed.voicing[:, None])[own])
    contour = Contour(*np.concatenate(parts, axis=1))
    notes = tuple(notes_of(contour))
    hz = _every_half_frame(contour)
    times = np.arange(len(hz)) / (2 / FRAME_SECONDS)
    return Melody(times, hz, notes, estimate_tuning(notes), overview.salience() if overview else None)


def _every_half_frame(contour: Contour) -> np.ndarray:
    """Hz every 10 ms. Between frames the pitch is interpolated, but not across a leap or a silence."""
    midi, presence = np.repeat(contour.midi, 2), np.repeat(contour.presence, 2)
    before, after = contour.midi[:-1], contour.midi[1:]
    surer = np.where(contour.presence[:-1] >= contour.presence[1:], before, after)
    midi[1:-1:2] = np.where(abs(after - before) < 1.5, (before + after) / 2, surer)
    presence[1:-1:2] = (contour.presence[:-1] + contour.presence[1:]) / 2
    return np.where(presence > 0, midi_to_hz(midi.astype(float)), 0)
