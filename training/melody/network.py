"""The network: harmonics stacked as channels, a U of convolutions over time and pitch, and a recurrent core."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from humlens.music.transcription.spectra import BAND_MIDI, BINS_PER_SEMITONE, PITCH_MIDI, WINDOWS

# For each window. Those that are no whole numbers tell a pitch from its own overtones.
HARMONICS = (
    (1 / 3, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14),
    (0.5, 1, 1.5, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 20),
)
FINE, MIDDLE, COARSE, HEAD = 16, 48, 64, 48  # channels


def _layer(inputs: int, outputs: int, size=(3, 3), dilation=(1, 1), stride=(1, 1)) -> nn.Module:
    padding = tuple((d * (k - 1) + 1 - s + 1) // 2 for k, d, s in zip(size, dilation, stride, strict=True))
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()
    )


class _Residuals(nn.ModuleList):
    def __init__(self, channels: int, *dilations: tuple[int, int], size=(3, 3)) -> None:
        super().__init__(_layer(channels, channels, size, dilation) for dilation in dilations)

    def forward(self, x: Tensor) -> Tensor:
        for layer in self:
            x = x + layer(x)
        return x


class Network(nn.Module):
    """Levels (batch, frames, 2, bands), with frames a multiple of 4, give logits: of the pitch (batch, frames,
    pitches), and of the lead sounding and of a note starting (batch, frames)."""

    def __init__(self) -> None:
        super().__init__()
        first = round((PITCH_MIDI[0] - BAND_MIDI[0]) * BINS_PER_SEMITONE)
        self.shifts = [[first + round(12 * BINS_PER_SEMITONE * np.log2(h)) for h in each] for each in HARMONICS]
        self.register_buffer("height", torch.linspace(-1, 1, len(PITCH_MIDI)))
        self.stem = nn.Sequential(_layer(32, 32, (1, 3)), _layer(32, FINE))
        self.to_middle = nn.Sequential(_layer(FINE, MIDDLE, (4, 5), stride=(2, 3)), _Residuals(MIDDLE, (1, 1), (2, 12)))
        self.to_coarse = nn.Sequential(
            _layer(MIDDLE, COARSE, (2, 4), stride=(2, 4)), _Residuals(COARSE, (1, 1), (3, 2))
        )
        self.memory = nn.GRU(2 * COARSE, COARSE, batch_first=True, bidirectional=True)
        self.recalled = nn.Conv2d(2 * COARSE, COARSE, 1)
        self.from_coarse = nn.Sequential(_Residuals(COARSE, (8, 4), (1, 1)), _layer(COARSE, MIDDLE, (1, 1)))
        self.from_middle = nn.Sequential(_Residuals(MIDDLE, (1, 1)), _layer(MIDDLE, FINE, (1, 1)))
        self.from_fine = _layer(FINE, FINE)
        self.pitch = nn.Conv2d(FINE, 1, 1)
        self.events = nn.Sequential(
            _layer(2 * FINE + MIDDLE + COARSE + 2, HEAD, (1, 1)),
            _Residuals(HEAD, (1, 1), (2, 1), (4, 1), (1, 1), size=(3, 1)),
            nn.Conv2d(HEAD, 2, 1),
        )
        self.events[-1].bias.data[1] = -3  # onsets are rare

    def forward(self, levels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine = self.stem(self._stacked(levels))
        middle = self.to_middle(fine)
        coarse = self.to_coarse(middle)
        with torch.autocast(levels.device.type, enabled=False):
            context = self.memory(torch.cat([coarse.amax(3), coarse.mean(3)], 1).transpose(1, 2).float())[0]
        context = self.recalled(context.transpose(1, 2)[..., None])
        middle = self.from_middle[0](middle + _enlarged(self.from_coarse(coarse + context), 2, 4))
        top = self.from_fine(fine + _enlarged(self.from_middle[1](middle), 2, 3))
        pitch = 2 * self.pitch(top).float()

        # Whether the lead sounds and a note starts is judged by what lies at the likely pitch, and by its moves.
        attention = pitch.softmax(3)
        rough = functional.avg_pool2d(attention, (2, 3)) * 3
        overlap = (attention * functional.pad(attention, (0, 0, 2, 0))[:, :, :-2]).sum(3, keepdim=True)
        evidence = [
            (top * attention.to(top.dtype)).sum(3, keepdim=True),
            (fine * attention.to(top.dtype)).sum(3, keepdim=True),
            _enlarged((middle * rough.to(top.dtype)).sum(3, keepdim=True), 2, 1),
            _enlarged(context, 4, 1),
            4 * overlap,
            4 * attention.amax(3, keepdim=True),
        ]
        events = self.events(torch.cat(evidence, 1)).float()
        return pitch[:, 0], events[:, 0, :, 0], events[:, 1, :, 0]

    def _stacked(self, levels: Tensor) -> Tensor:
        count = len(PITCH_MIDI)
        padded = functional.pad(levels, (0, max(map(max, self.shifts)) + count - len(BAND_MIDI)))
        windows = [padded[:, None, :, window] for window in range(len(WINDOWS))]
        planes = [windows[window][..., s : s + count] for window, shifts in enumerate(self.shifts) for s in shifts]
        stacked = torch.cat([*planes, 0 * planes[0] + self.height.to(levels.dtype)], 1)
        return stacked.contiguous(memory_format=torch.channels_last) if self.training else stacked


def _enlarged(x: Tensor, frames: int, pitches: int) -> Tensor:
    with torch.autocast(x.device.type, enabled=False):
        return functional.interpolate(x, scale_factor=(frames, pitches))


def export(weights: dict[str, Tensor], path: Path) -> None:
    network, outputs = Network().eval(), ["pitch", "voicing", "onset"]
    network.load_state_dict(weights)
    torch.onnx.export(
        network,
        (torch.zeros(1, 64, len(WINDOWS), len(BAND_MIDI)),),
        path,
        input_names=["levels"],
        output_names=outputs,
        dynamic_axes={name: {1: "frames"} for name in ["levels", *outputs]},
        opset_version=17,
        dynamo=False,
    )
