"""Scenes kept on the training device, and mixed, cropped and filtered anew for every batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from humlens.music.transcription import spectra
from humlens.music.transcription.spectra import BAND_MIDI, HOP, REACH
from training.melody.scenes import FRAMES, Scene

_MARGIN = -(-REACH // HOP)


@dataclass(frozen=True)
class Batch:
    sound: Tensor
    midi: Tensor
    onset: Tensor


class Pool:
    def __init__(self, scenes: Sequence[Scene], device: torch.device) -> None:
        def stacked(name: str) -> Tensor:
            parts = [[getattr(scene, name) for scene in scenes[n : n + 500]] for n in range(0, len(scenes), 500)]
            return torch.cat([torch.from_numpy(np.stack(part)).to(device) for part in parts])

        self.lead, self.backing, self.midi, self.onset = map(stacked, ("lead", "backing", "midi", "onset"))
        self.portable = stacked("portable")
        self.songs = self.portable.nonzero()[:, 0]
        self.device = device

    def leads(self, count: int, frames: int) -> Batch:
        """Crops of leads alone, which for real recordings is the whole mix."""
        return self._leads(*self._places(count, frames), frames)

    def mixes(self, count: int, frames: int) -> Batch:
        rows, offsets = self._places(count, frames)
        leads = self._leads(rows, offsets, frames)
        swapped = self.portable[rows, None] & (_uniform(0, 1, leads.sound) < 0.4)
        backing = torch.where(swapped, self.backings(count, frames), _crop(self.backing, rows, offsets, frames))
        return Batch(leads.sound + backing * 10 ** (_uniform(-3, 2, backing) / 20), leads.midi, leads.onset)

    def backings(self, count: int, frames: int) -> Tensor:
        rows, offsets = self._places(count, frames)
        return _crop(self.backing, self.songs[rows % len(self.songs)], offsets, frames)

    def _places(self, count: int, frames: int) -> tuple[Tensor, Tensor]:
        rows = torch.randint(len(self.lead), (count,), device=self.device)
        return rows, torch.randint(_MARGIN, FRAMES - frames - _MARGIN, (count,), device=self.device)

    def _leads(self, rows: Tensor, offsets: Tensor, frames: int) -> Batch:
        midi, onset = (truth.unfold(1, frames, 1)[rows, offsets] for truth in (self.midi, self.onset))
        return Batch(_crop(self.lead, rows, offsets, frames), midi, onset)


def _crop(stems: Tensor, rows: Tensor, offsets: Tensor, frames: int) -> Tensor:
    crops = stems[:, _MARGIN * HOP - REACH :].unfold(1, (frames - 1) * HOP + 2 * REACH, HOP)
    return crops[rows, offsets - _MARGIN].float()


def _uniform(low: float, high: float, like: Tensor) -> Tensor:
    """One number for each example."""
    return low + (high - low) * torch.rand(len(like), 1, device=like.device)


def accompanied(batch: Batch, backing: Tensor) -> Batch:
    """Half of the examples get more accompaniment, well under their own level."""
    gain = 10 ** (_uniform(-18, -4, backing) / 20) * (_uniform(0, 1, backing) < 0.5)
    return Batch(batch.sound + gain * backing, batch.midi, batch.onset)


@cache
def _analysis(device: torch.device) -> list[tuple[Tensor, Tensor]]:
    return [
        (torch.hann_window(width, False, device=device), torch.from_numpy(spectra.band_weights(width, size)).to(device))
        for width, size in spectra.WINDOWS
    ]


def levels(sound: Tensor) -> Tensor:
    """`spectra.compress(spectra.band_power(...))` for a batch, through a random equaliser."""
    frames, powers = sound.unfold(1, 2 * REACH, HOP), []
    for (width, size), (window, weights) in zip(spectra.WINDOWS, _analysis(sound.device), strict=True):
        spectrum = torch.fft.rfft(frames[..., REACH - width // 2 : REACH + width // 2] * window, size)
        powers.append(spectrum.abs().square() @ weights)
    power = torch.stack(powers, 2) * 10 ** (_equaliser(sound) / 10)[:, None, None]
    reference = power[:, :, 0].sum(2).mean(1, keepdim=True).clamp(min=spectra.QUIETEST)
    reference = reference * 10 ** (_uniform(-6, 6, sound) / 10)
    return torch.log1p(power / (spectra.FLOOR * reference[..., None, None])) * spectra.SCALE


def _equaliser(sound: Tensor) -> Tensor:
    """Decibels for each band: a smooth curve, and now and then the cuts of a telephone or a low sample rate."""
    midi = torch.linspace(BAND_MIDI[0], BAND_MIDI[-1], len(BAND_MIDI), device=sound.device)
    knots = torch.randn(len(sound), 1, 12, device=sound.device)
    curve = functional.interpolate(knots, len(midi), mode="linear")[:, 0] * _uniform(0, 4, sound)
    above = (midi - _uniform(103, 119, sound)).clamp(min=0) * _uniform(1, 25, sound) * (_uniform(0, 1, sound) < 0.2)
    below = (_uniform(25, 58, sound) - midi).clamp(min=0) * _uniform(0.3, 1.5, sound) * (_uniform(0, 1, sound) < 0.2)
    return curve + (midi - 70) / 12 * _uniform(-1.2, 1.2, sound) - above - below
