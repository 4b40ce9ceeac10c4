"""What the learned method hears: two spectrograms on a logarithmic frequency axis, one fine in pitch, one in time."""

from functools import cache

import numpy as np

from humlens.music.notes import hz_to_midi, midi_to_hz

RATE = 16_000
HOP = 320
FRAME_SECONDS = HOP / RATE
WINDOWS = ((1536, 2048), (576, 1024))  # (Hann width, transform size): 96 and 36 ms
REACH = WINDOWS[0][0] // 2  # samples that a frame needs on each side of its centre
BINS_PER_SEMITONE = 3
BAND_MIDI = np.arange(15 * BINS_PER_SEMITONE, 119 * BINS_PER_SEMITONE) / BINS_PER_SEMITONE  # 19 Hz to 7.8 kHz
PITCH_MIDI = np.arange(34 * BINS_PER_SEMITONE, 98 * BINS_PER_SEMITONE) / BINS_PER_SEMITONE  # 58 Hz to 2.3 kHz
FLOOR = 3e-7  # power this far under a frame's mean total is as good as none
QUIETEST = 1e-9  # sound with a lower mean total is not amplified further
SCALE = 1 / 6
_LOUDEST = 2.0**31  # a damaged sample beyond this would overflow its frame's power
_LOW_MIDI = 52  # below this a peak is several semitones wide
_PEAK_HZ = 25  # how far a peak reaches on each side


@cache
def band_weights(width: int, size: int) -> np.ndarray:
    """Triangles from a transform's power to the bands, as (size / 2 + 1, bands). A unit sine gives about 1."""
    centres = midi_to_hz(BAND_MIDI) * size / RATE
    reach = np.maximum(centres * (2 ** (1 / 12 / BINS_PER_SEMITONE) - 1), 1)
    triangles = np.maximum(1 - abs(np.arange(size // 2 + 1)[:, None] - centres) / reach, 0)
    return np.asarray(triangles * (4 / width) ** 2, np.float32)


def band_power(samples: np.ndarray) -> np.ndarray:
    """(frames, 2, bands), with frame t centred on sample `REACH + t × HOP`."""
    from scipy import fft

    frames = np.lib.stride_tricks.sliding_window_view(samples.clip(-_LOUDEST, _LOUDEST), 2 * REACH)[::HOP]
    power = np.empty((len(frames), len(WINDOWS), len(BAND_MIDI)), np.float32)
    for number, (width, size) in enumerate(WINDOWS):
        windowed = frames[:, REACH - width // 2 : REACH + width // 2] * np.hanning(width).astype(np.float32)
        power[:, number] = abs(fft.rfft(windowed, size)) ** 2 @ band_weights(width, size)
    return power


def compress(power: np.ndarray) -> np.ndarray:
    """Logarithmic levels, from 0 to about 2.5, that do not depend on how loud the passage is."""
    reference = max(float(power[:, 0].sum(axis=1).mean()), QUIETEST)
    return np.asarray(np.log(1 + power * np.float32(1 / (FLOOR * reference))) * np.float32(SCALE))


def centre_low_sines(midi: np.ndarray, power: np.ndarray) -> np.ndarray:
    """Each frame's pitch, moved to the centre of its peak where it is low and has no overtones to be measured by."""
    low, hz = np.flatnonzero(midi < _LOW_MIDI), midi_to_hz(BAND_MIDI)
    energy = power[low, 0] * np.minimum(np.gradient(hz) * WINDOWS[0][1] / RATE, 1)  # low bands share a transform's bin
    peak = energy * (abs(hz - midi_to_hz(midi[low, None])) < _PEAK_HZ)
    bare = peak.sum(axis=1) > 0.9 * energy.sum(axis=1)
    centred = midi.copy()
    centred[low[bare]] = hz_to_midi(peak[bare] @ hz / peak[bare].sum(axis=1))
    return centred
