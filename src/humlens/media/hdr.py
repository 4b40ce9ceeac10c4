"""Frames of HDR video, as an ordinary screen should show them. The formulas are those of ITU-R BT.2100 and BT.2408."""

from functools import cache

import av
import numpy as np
from PIL import Image, ImageFilter

from humlens.media.colour import WIDE_PRIMARIES

_PQ, _HLG, _BT2020, _FULL_RANGE = 16, 18, 9, 2  # numbers of ITU-T H.273, and FFmpeg's for the range
_WHITE_NITS, _HLG_PEAK_NITS = 203, 1000
_KNEE = 0.6  # light up to this share of white is kept, and all above it is squeezed into the rest
_LUMA = np.array([0.2627, 0.6780, 0.0593])
_TABLE_SIDE = 52  # a step of five levels


def is_hdr(frame: av.VideoFrame) -> bool:
    return frame.color_trc in (_PQ, _HLG)


def image_of(frame: av.VideoFrame, width: int | None = None, height: int | None = None) -> Image.Image:
    """Any frame in sRGB, at its own size or another."""
    if not is_hdr(frame):
        return Image.fromarray(frame.reformat(width, height, "rgb24").to_ndarray())
    planes = frame.reformat(width, height, "yuv444p").to_ndarray()
    coded = Image.merge("RGB", [Image.fromarray(plane) for plane in planes])
    return coded.filter(_table(frame.color_trc, frame.color_primaries, frame.color_range == _FULL_RANGE))


@cache
def _table(transfer: int, primaries: int, full_range: bool) -> ImageFilter.Color3DLUT:
    """From Y, Cb and Cr to sRGB."""
    levels = np.linspace(0, 255, _TABLE_SIDE)
    red_difference, blue_difference, luma = np.meshgrid(levels - 128, levels - 128, levels, indexing="ij")
    luma, span = (luma / 255, 255) if full_range else ((luma - 16) / 219, 224)
    red, blue = luma + 1.4746 * red_difference / span, luma + 1.8814 * blue_difference / span
    green = (luma - _LUMA[0] * red - _LUMA[2] * blue) / _LUMA[1]
    signal = np.clip(np.stack([red, green, blue], axis=-1).reshape(-1, 3), 0, 1)
    light = (_pq_nits(signal) if transfer == _PQ else _hlg_nits(signal)) / _WHITE_NITS
    light = np.maximum(light @ np.array(WIDE_PRIMARIES.get(primaries, WIDE_PRIMARIES[_BT2020])).T, 0)
    excess = np.maximum(light.max(axis=1, keepdims=True) - _KNEE, 0)
    light *= (_KNEE + (1 - _KNEE) * excess / (excess + 1 - _KNEE)) / (_KNEE + excess)  # the same for each, so hues stay
    srgb = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return ImageFilter.Color3DLUT(_TABLE_SIDE, srgb.astype(np.float32))


def _pq_nits(signal: np.ndarray) -> np.ndarray:
    root = signal ** (1 / 78.84375)
    return np.asarray(10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578))


def _hlg_nits(signal: np.ndarray) -> np.ndarray:
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return np.asarray(_HLG_PEAK_NITS * (scene @ _LUMA)[:, None] ** 0.2 * scene)
