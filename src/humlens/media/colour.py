"""Any depth, alpha or colour space, as 8-bit sRGB."""

import io
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageCms, ImageStat

_SRGB = ImageCms.createProfile("sRGB")

# Linear light to linear sRGB, by the colour primaries' number in ITU-T H.273: BT.2020 and Display P3.
WIDE_PRIMARIES = {
    9: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    12: [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0983]],
}


def eight_bits(values: np.ndarray) -> np.ndarray:
    """Samples of any type as uint8. Types without a fixed range take the least usual one that holds them."""
    if values.dtype.kind == "u" and values.itemsize <= 2:
        return np.asarray(values >> 8 * (values.itemsize - 1), np.uint8)
    values = np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0)
    top = float(values.max())
    white = 1.0 if top <= 8 else 255.0 if top <= 255 else max(top, 65535.0)
    return np.asarray(np.clip(values * (255 / white) + 0.5, 0, 255), np.uint8)


def resizable(image: Image.Image) -> Image.Image:
    """The picture in a mode with 8 bits a channel and no palette, still in its own colour space."""
    if image.mode.startswith(("I", "F")):  # convert() would clip these to white
        return Image.fromarray(eight_bits(np.asarray(image)))
    if image.has_transparency_data and image.mode not in ("RGBA", "LA"):
        return image.convert("RGBA")
    if image.mode in ("L", "LA", "RGB", "RGBA", "CMYK", "LAB"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def to_srgb(image: Image.Image, info: dict[Any, Any]) -> Image.Image:
    """An RGB picture from a `resizable` one and its file's `info`, which names the colour space."""
    alpha = image.getchannel("A") if image.mode in ("RGBA", "LA") else None
    if alpha:
        image = image.convert(image.mode[:-1])
    primaries = info.get("nclx_profile", {}).get("color_primaries")
    if transform := _transform(info.get("icc_profile") or b"", image.mode):
        image = transform.apply(image)
    elif primaries in WIDE_PRIMARIES and image.mode == "RGB":
        image = _narrowed(image, WIDE_PRIMARIES[primaries])
    if image.mode != "RGB":
        image = image.convert("RGB")
    return _flattened(image, alpha) if alpha else image


@lru_cache(16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None where there is nothing to do, or the profile is damaged or made for another mode."""
    if mode == "LAB":
        return ImageCms.buildTransform(ImageCms.createProfile("LAB"), _SRGB, mode, "RGB")
    if not profile:
        return None
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if (source.profile.profile_description or "").startswith("sRGB IEC"):
            return None
        return ImageCms.buildTransform(source, _SRGB, mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None


def _narrowed(image: Image.Image, matrix: list[list[float]]) -> Image.Image:
    levels = np.arange(256, dtype=np.float32) / 255
    light = np.where(levels < 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    linear = light[np.asarray(image)] @ np.array(matrix, np.float32).T
    return Image.fromarray(np.searchsorted((light[1:] + light[:-1]) / 2, linear).astype(np.uint8))


def _flattened(image: Image.Image, alpha: Image.Image) -> Image.Image:
    """On white, or on black if what is drawn is itself nearly white."""
    drawn = ImageStat.Stat(image.convert("L"), alpha)
    backdrop = Image.new("RGB", image.size, "black" if drawn.count[0] and drawn.mean[0] > 230 else "white")
    backdrop.paste(image, mask=alpha)
    backdrop.info["opacity"] = alpha
    return backdrop
