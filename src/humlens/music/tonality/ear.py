"""Van Immerseel and Martens's ear as Leman adapted it (dissertation 3.4.2): 15 channels of firing rates."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from scipy import fft, signal

from humlens.jit import fast_kernel
from humlens.music.signals import overlapped

RATE = 22_050
_DECIMATION = 8
NERVE_RATE = RATE / _DECIMATION
"""2756.25 Hz, the dissertation's step of 0.36 ms."""

CHANNELS, _LOWEST_HZ, _HIGHEST_HZ = 15, 141, 5173
_TEXTURE_HZ, _SYNCHRONY_HZ = 80, 1250  # the band of the firing pattern that is kept
_LEVEL = 0.15  # the RMS to which sound is brought

# The hair cell fires at saturation · z / (bias + √q)², where z is the rectified motion and q its recent mean.
_SATURATION, _SPONTANEOUS, _REST = 0.15, 0.05, 0.001  # spikes a millisecond, and z in silence
_BIAS = (_REST * _SATURATION / _SPONTANEOUS) ** 0.5 - _REST**0.5
_FAST_SECONDS, _SLOW_SECONDS, _FAST_SHARE = 0.008, 0.040, 0.86
_TINY = np.float32(1e-7)  # keeps decaying states clear of the slow denormal numbers

_TRANSFORM, _TAPS = 1 << 15, 1 << 10


def critical_band_units(hz: np.ndarray) -> np.ndarray:
    """The integral of 1 / bandwidth. A band is 70 Hz wide at the bottom, and a fifth of its frequency from 1.5 kHz."""
    knee, bend = 1500, np.sqrt(0.2 * 1500 / 70 - 1) / 1500
    return np.asarray(np.arctan(bend * np.minimum(hz, knee)) / (70 * bend) + 5 * np.log(np.maximum(hz, knee) / knee))


def channel_gains(hz: np.ndarray) -> np.ndarray:
    """Each filter's gain, as (channels, frequencies): 3 dB down over one unit, then 10 dB a unit below and 20 above."""
    lowest, highest = critical_band_units(np.array([_LOWEST_HZ, _HIGHEST_HZ]))
    centres = np.linspace(lowest, highest, CHANNELS)
    away = critical_band_units(hz) - centres[:, None]
    fall = np.where(abs(away) <= 0.5, 12 * away**2, 3 + np.where(away < 0, 10, 20) * (abs(away) - 0.5))
    return np.asarray(10 ** (-fall / 20))


@cache
def _filter_spectra() -> np.ndarray:
    hz = np.linspace(0, RATE / 2, 2049)
    filters = [signal.firwin2(_TAPS + 1, hz, gains, fs=RATE) for gains in channel_gains(hz)]
    return np.asarray(fft.rfft(np.array(filters, np.float32), _TRANSFORM))


def nerve_image(blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Run the model of the ear.

    Args:
        blocks: Mono samples at `RATE`.

    Returns:
        Blocks of (samples, channels) at `NERVE_RATE`, the lowest channel first.
    """
    smoothing = signal.butter(4, _SYNCHRONY_HZ, fs=RATE, output="sos").astype(np.float32)
    sharpening = signal.butter(2, _TEXTURE_HZ, "highpass", fs=NERVE_RATE, output="sos").astype(np.float32)
    means, delays = np.full((2, CHANNELS), _REST, np.float32), np.zeros((2, 2, CHANNELS), np.float32)
    memory, energy, heard = np.zeros((1, 2, CHANNELS), np.float32), 0.0, 0
    for piece in overlapped(blocks, _TRANSFORM - _TAPS, _TAPS // 2, _TAPS // 2):
        energy, heard = energy + np.square(piece, dtype=float).sum(), heard + int(np.count_nonzero(piece))
        gain = np.float32(_LEVEL / max(np.sqrt(energy / max(heard, 1)), 1e-4))
        motion = fft.irfft(_filter_spectra() * fft.rfft(gain * piece, _TRANSFORM))[:, _TAPS : len(piece)]
        firing = np.empty((motion.shape[1] // _DECIMATION, CHANNELS), np.float32)
        if len(firing):
            _hair_cells(np.ascontiguousarray(motion.T), smoothing, means, delays, firing)
            firing, memory = signal.sosfilt(sharpening, firing, axis=0, zi=memory)
            yield firing


@fast_kernel
def _hair_cells(
    motion: np.ndarray, smoothing: np.ndarray, means: np.ndarray, delays: np.ndarray, firing: np.ndarray
) -> None:
    """Rectify, control the gain, smooth and decimate. `firing` is the rate above the spontaneous one."""
    fast, slow, rate = means[0], means[1], np.zeros(CHANNELS, np.float32)
    for t in range(len(firing) * _DECIMATION):
        for c in range(CHANNELS):
            z = max(motion[t, c] + np.float32(_REST), np.float32(0))
            fast[c] += (z - fast[c]) * np.float32(1 / (_FAST_SECONDS * RATE))
            slow[c] += (z - slow[c]) * np.float32(1 / (_SLOW_SECONDS * RATE))
            root = np.float32(_BIAS) + np.sqrt(slow[c] + np.float32(_FAST_SHARE) * (fast[c] - slow[c]))
            rate[c] = np.float32(_SATURATION) * z / (root * root) - np.float32(_SPONTANEOUS) + _TINY
        for section in range(len(smoothing)):
            b0, b1, b2 = smoothing[section, 0], smoothing[section, 1], smoothing[section, 2]
            a1, a2, first, second = smoothing[section, 4], smoothing[section, 5], delays[section, 0], delays[section, 1]
            for c in range(CHANNELS):
                out = b0 * rate[c] + first[c]
                first[c] = b1 * rate[c] - a1 * out + second[c]
                second[c] = b2 * rate[c] - a2 * out
                rate[c] = out
        if t % _DECIMATION == 0:
            for c in range(CHANNELS):
                firing[t // _DECIMATION, c] = rate[c]
