"""What the default method sees: for each of 14x14 patches, the model's token and the texture and colour there."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from humlens.vision.texture import energies
from humlens.vision.texture.features import Surface

if TYPE_CHECKING:
    pass

if TYPE_CHECKING:
    from humlens.vision.embedding.towers import ForwardPass

SIDE = 14
FEATURES = 768 + energies.COUNT


def patch_features(picture: np.ndarray, forward_pass: "ForwardPass | None" = None) -> np.ndarray:
    """(14, 14, 818) float32. `sight` is the model's pass over this picture, if that has been made."""
    from humlens.vision.embedding.towers import see

    square = np.asarray(Image.fromarray(picture).resize((16 * SIDE, 16 * SIDE), Image.Resampling.BILINEAR))
    return np.dstack([(forward_pass or see(picture)).tokens, np.moveaxis(Surface(square).energies(16), 0, -1)])


@dataclass(frozen=True)
class View:
    """A part of a picture, perhaps mirrored."""

    window: tuple[slice, slice]
    mirrored: bool

    def of(self, values: np.ndarray) -> np.ndarray:
        """The same part of a picture or of its label map."""
        return values[self.window][:, :: -1 if self.mirrored else 1]


def views(height: int, width: int) -> list[View]:
    """The whole picture, its mirror image, and two thirds from either end of its longer side, in finer patches."""
    whole, length = slice(None), max(height, width)
    part = -(-2 * length // 3)
    ends = (slice(0, part), slice(length - part, length))
    first, last = ((whole, end) if width >= height else (end, whole) for end in ends)
    return [View((whole, whole), False), View((whole, whole), True), View(first, False), View(last, True)]
