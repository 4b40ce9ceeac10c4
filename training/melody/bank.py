"""Single notes and drum hits, rendered once from General MIDI sound fonts by FluidSynth and kept as Ogg Vorbis."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from scipy import fft
from scipy.signal import resample_poly

from humlens.music.notes import hz_to_midi, midi_to_hz
from humlens.music.transcription.spectra import RATE

PROGRAMS = [p for p in range(96) if p not in (2, 3, 14, 15, 31, 37, 47, 55, 76, 86, 93)] + [104, 105, 107, 110, 111]
KEYS = np.array([33, 43, 52, 60, 67, 74, 82, 91])
KITS, DRUMS = (0, 16, 25, 40), range(35, 71)
NOTE_SECONDS, HIT_SECONDS = 1.8, 0.6


@dataclass(frozen=True)
class Instrument:
    """For each of `KEYS` a note, its measured pitch, and whether that pitch is clear enough to serve as a label."""

    program: int
    notes: np.ndarray
    midi: np.ndarray
    clear: np.ndarray


@dataclass(frozen=True)
class Bank:
    instruments: dict[int, list[Instrument]]  # by program, one from each font
    kits: np.ndarray  # (kits, drums, samples)


def render(font: Path, folder: Path) -> None:
    notes = [(0, program, int(key)) for program in PROGRAMS for key in KEYS]
    hits = [(9, kit, drum) for kit in KITS for drum in DRUMS]
    for kind, played, seconds in (("notes", notes, NOTE_SECONDS), ("hits", hits, HIT_SECONDS)):
        sounds = _play(font, played, seconds)
        sounds *= 0.7 / np.maximum(abs(sounds).max(axis=1, keepdims=True), 1e-4)
        with soundfile.SoundFile(folder / f"{font.stem}.{kind}.ogg", "w", RATE, 1, compression_level=0.85) as file:
            for sound in sounds:
                file.write(sound)


def _play(font: Path, played: list[tuple[int, int, int]], seconds: float) -> np.ndarray:
    import mido

    track, pause = mido.MidiTrack(), 0.1
    for channel, program, key in played:  # a tick is a millisecond
        track.append(mido.Message("program_change", channel=channel, program=program, time=round(1000 * pause)))
        track.append(mido.Message("note_on", channel=channel, note=key, velocity=100))
        track.append(mido.Message("control_change", channel=channel, control=120, time=round(1000 * seconds)))
    with tempfile.TemporaryDirectory() as folder:
        mido.MidiFile(ticks_per_beat=500, tracks=[track]).save(f"{folder}/notes.mid")
        options = ["-niq", "-R0", "-C0", f"-r{2 * RATE}", "-Ofloat", f"-F{folder}/notes.wav"]
        subprocess.run(["fluidsynth", *options, font, f"{folder}/notes.mid"], check=True)
        sound = soundfile.read(f"{folder}/notes.wav", dtype="float32")[0].sum(axis=1)
    slots = resample_poly(sound, 1, 2)[: len(played) * round((pause + seconds) * RATE)].reshape(len(played), -1)
    return slots[:, round(pause * RATE) :].copy()


def load(folder: Path) -> Bank:
    instruments, kits = {program: [] for program in PROGRAMS}, []
    for path in sorted(folder.glob("*.notes.ogg")):
        notes = soundfile.read(path, dtype="float32")[0].reshape(len(PROGRAMS), len(KEYS), -1)
        for program, sounds in zip(PROGRAMS, notes, strict=True):
            midi, clear = np.array([_pitch(sound, key) for sound, key in zip(sounds, KEYS, strict=True)]).T
            loudness = np.maximum(sounds[:, : RATE // 2].std(axis=1, keepdims=True), 0.02)
            instruments[program].append(Instrument(program, sounds / loudness, midi, clear > 0))
        hits = soundfile.read(str(path).replace(".notes.", ".hits."), dtype="float32")[0]
        kits.append(hits.reshape(len(KITS), len(DRUMS), -1))
    return Bank(instruments, np.concatenate(kits))


def _pitch(sound: np.ndarray, key: int) -> tuple[float, bool]:
    """Fonts are out of tune here and there, and some programs sound an octave off or swell too slowly."""
    part = sound[RATE // 20 : RATE // 20 + 8000]
    likeness = fft.irfft(abs(fft.rfft(part, 9000)) ** 2, 8 * 9000)
    likeness /= likeness[0] + 1e-12
    period = 8 * RATE / midi_to_hz(float(key))
    lag = round(period * 0.975) + int(likeness[round(period * 0.975) : round(period * 1.025) + 1].argmax())
    prompt = sound[: RATE // 10].std() > 0.2 * part.std() > 0.004
    clear = likeness[lag] > 0.85 and likeness[lag // 2] < 0.9 * likeness[lag] and prompt
    return (hz_to_midi(8 * RATE / lag) if clear else key), clear
