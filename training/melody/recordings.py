"""Real recordings as scenes, each played at several speeds so that it covers more pitches."""

from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import resample_poly

from humlens.music.notes import hz_to_midi
from humlens.music.transcription.spectra import HOP, RATE
from training.melody.performance import SAMPLES
from training.melody.scenes import FRAMES, Scene, onset_targets
from training.melody.studio import at_level

SPEEDS = range(78, 128, 4)  # per cent


def scenes_of(path: Path) -> list[Scene]:
    """The truth comes from `NAME.f0.csv` and, if it is there, `NAME.notes.csv`."""
    sound, rate = soundfile.read(path, dtype="float32", always_2d=True)
    sound = resample_poly(sound.mean(axis=1), RATE, rate)
    pitch_file, note_file = path.with_suffix(".f0.csv"), path.with_suffix(".notes.csv")
    truth = np.loadtxt(pitch_file, delimiter=",")
    starts = np.loadtxt(note_file, delimiter=",")[:, 0] if note_file.exists() else None
    scenes = []
    for percent in SPEEDS:
        speed, played = percent / 100, resample_poly(sound, 100, percent)
        frames = len(played) // HOP
        for first in np.linspace(0, max(frames - FRAMES, 0), -(-frames // FRAMES)).astype(int):
            lead = played[(first * HOP + np.arange(SAMPLES)) % (frames * HOP)]  # a short recording repeats
            times = (first + np.arange(FRAMES)) % frames * HOP / RATE * speed
            hz = truth[np.round(np.interp(times, truth[:, 0], np.arange(len(truth)))).astype(int), 1]
            midi = np.where(hz > 0, hz_to_midi(np.maximum(hz, 1) * speed), 0).astype(np.float32)
            onset = np.full(FRAMES, -1, np.float32)
            if starts is not None and frames >= FRAMES:
                onset = onset_targets(starts / speed - first * HOP / RATE)
            scenes.append(Scene(np.asarray(0.1 * at_level(lead), np.float16), np.zeros(0), midi, onset, False))
    return scenes
