"""The nine descriptors by their names in the standard."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from humlens.errors import UsageError
from humlens.text import suggestion
from humlens.vision import mpeg7


@dataclass(frozen=True)
class Descriptor:
    """`distance` takes quantised values, and broadcasts over leading axes."""

    short: str
    extract: Callable[..., np.ndarray]
    distance: Callable[[np.ndarray, np.ndarray], np.ndarray]


DESCRIPTORS = {
    "DominantColor": Descriptor("DCD", mpeg7.dominant_color, mpeg7.dominant_color_distance),
    "ScalableColor": Descriptor("SCD", mpeg7.scalable_color, mpeg7.scalable_color_distance),
    "ColorLayout": Descriptor("CLD", mpeg7.color_layout, mpeg7.color_layout_distance),
    "ColorStructure": Descriptor("CSD", mpeg7.color_structure, mpeg7.color_structure_distance),
    "HomogeneousTexture": Descriptor("HTD", mpeg7.homogeneous_texture, mpeg7.homogeneous_texture_distance),
    "TextureBrowsing": Descriptor("TBD", mpeg7.texture_browsing, mpeg7.texture_browsing_distance),
    "EdgeHistogram": Descriptor("EHD", mpeg7.edge_histogram, mpeg7.edge_histogram_distance),
    "RegionShape": Descriptor("RSD", mpeg7.region_shape, mpeg7.region_shape_distance),
    "ContourShape": Descriptor("CSS", mpeg7.contour_shape, mpeg7.contour_shape_distance),
}


def descriptor_name(text: str) -> str:
    """The standard's name for `ColorLayout`, `colour-layout` or `CLD`."""
    key = "".join(filter(str.isalpha, text.lower())).replace("colour", "color")
    for name, descriptor in DESCRIPTORS.items():
        if key in (name.lower(), descriptor.short.lower()):
            return name
    raise UsageError(f"There is no descriptor '{text}'. {suggestion(text, DESCRIPTORS)}")


def describe(
    picture: np.ndarray,
    names: Iterable[str] = (),
    *,
    quantised: bool = True,
    mask: np.ndarray | None = None,
    spread: bool = False,
    discarded: int = 0,
) -> dict[str, np.ndarray]:
    """Compute several MPEG-7 descriptors of a picture.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        names: The descriptors' names. The default is all.
        quantised: Give the standard's codes. Otherwise the values that they are made from.
        mask: A boolean shape, for the two descriptors of one.
        spread: Add Dominant Color's variances and coherency.
        discarded: How many of Scalable Color's lowest bits are left out.

    Returns:
        Each descriptor's values, by its name.
    """
    options: dict[str, dict[str, int]] = {
        "DominantColor": {"spread": spread},
        "ScalableColor": {"discarded": discarded},
    }
    shape = picture if mask is None else mask
    return {
        name: DESCRIPTORS[name].extract(
            shape if name.endswith("Shape") else picture, quantised=quantised, **options.get(name, {})
        )
        for name in [descriptor_name(name) for name in names] or DESCRIPTORS
    }
