"""Periodicities in an auditory nerve image (dissertation 3.3.2). Widths, hops and lags count its samples."""

import numpy as np
from scipy import fft

from humlens.jit import fast_kernel


def correlogram(frame: np.ndarray, lags: int) -> np.ndarray:
    """The autocorrelation of each channel of one (samples, channels) frame under a Hann window, as (lags, channels).

    A channel's mean is taken off first: a firing rate is never negative, and its mean would bury every peak.
    """
    size = fft.next_fast_len(len(frame) + lags, real=True)
    windowed = (frame - frame.mean(axis=0)) * np.hanning(len(frame))[:, None]
    return np.asarray(fft.irfft(abs(fft.rfft(windowed, size, axis=0)) ** 2, size, axis=0)[:lags])


def summary_correlogram(nerve: np.ndarray, width: int, hop: int, lags: int) -> np.ndarray:
    """`correlogram` summed over the channels, for every whole frame of (samples, channels), as (frames, lags).

    Two channels share one complex transform: the real part of their joint autocorrelation is the sum of their own.
    Power is summed over the channels before the one inverse transform.
    """
    nerve = np.ascontiguousarray(nerve, np.float32)
    size, window = fft.next_fast_len(width + lags, real=True), np.hanning(width).astype(np.float32)
    starts = range(0, len(nerve) - width + 1, hop)
    power = np.empty((len(starts), size), np.float32)
    paired = np.empty((size, (nerve.shape[1] + 1) // 2), np.complex64)
    for frame, start in enumerate(starts):
        paired.fill(0)
        _window(nerve[start : start + width], window, paired.view(np.float32))
        spectra = fft.fft(paired, axis=0, overwrite_x=True).view(np.float32)
        power[frame] = np.einsum("ij,ij->i", spectra, spectra)
    return np.asarray(fft.ihfft(power, axis=1)[:, :lags].real)


@fast_kernel
def _window(frame: np.ndarray, window: np.ndarray, out: np.ndarray) -> None:
    width, channels = frame.shape
    mean = np.zeros(channels, np.float32)
    share = np.float32(1 / width)
    for t in range(width):
        for c in range(channels):
            mean[c] += share * frame[t, c]
    for t in range(width):
        for c in range(channels):
            out[t, c] = (frame[t, c] - mean[c]) * window[t]
