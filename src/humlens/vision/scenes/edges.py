"""From the patches' coarse probabilities to borders that follow the picture's edges.

Each pixel takes a vote among pixels nearby of like colour: the mean field of a fully connected random field. Colours
are soft members of a small palette and places are cells of 8x8 pixels, so a round costs two small matrix products.
"""

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter, map_coordinates

from humlens.learn.odds import softmax
from humlens.vision.texture.potts import near_borders

_CELL = 8
_COLOURS = 48
_COLOUR_SPREAD = 9  # grey levels
_CHROMA_GAIN = np.array([1, 2.5, 2.5], np.float32)
_REACH = 3  # cells
_COLOUR_WEIGHT = 6.0
_NEIGHBOUR_WEIGHT = 2.0
_ROUNDS = 5
_CHUNK = 1 << 20


class _Palette:
    """The colours of a small picture, and which of them each pixel is near."""

    def __init__(self, picture: np.ndarray) -> None:
        colours = np.array(Image.fromarray(picture).quantize(_COLOURS).getpalette(), np.uint8).reshape(-1, 3)
        self._centres = self._opponent(colours)
        self._shape = picture.shape[:2]
        self._members = self._in_cells(self.memberships(picture))

    @staticmethod
    def _opponent(rgb: np.ndarray) -> np.ndarray:
        to_ycbcr = np.array([[0.299, -0.169, 0.5], [0.587, -0.331, -0.419], [0.114, 0.5, -0.081]], np.float32)
        return np.asarray(rgb @ (to_ycbcr * _CHROMA_GAIN / _COLOUR_SPREAD))

    def memberships(self, rgb: np.ndarray) -> np.ndarray:
        closeness = self._opponent(rgb) @ self._centres.T - (self._centres**2).sum(1) / 2
        return softmax(np.maximum(closeness, closeness.max(-1, keepdims=True) - 20))

    def _in_cells(self, values: np.ndarray) -> np.ndarray:
        """(rows, columns, 64, channels)."""
        padded = np.pad(values, [(0, -size % _CELL) for size in self._shape] + [(0, 0)])
        rows, columns = padded.shape[0] // _CELL, padded.shape[1] // _CELL
        return padded.reshape(rows, _CELL, columns, _CELL, -1).swapaxes(1, 2).reshape(rows, columns, _CELL**2, -1)

    def tallies(self, beliefs: np.ndarray, reach: float) -> np.ndarray:
        """For each cell and colour, the belief in each class nearby."""
        return np.asarray(gaussian_filter(self._members.swapaxes(2, 3) @ self._in_cells(beliefs), (reach, reach, 0, 0)))

    def votes(self, beliefs: np.ndarray) -> np.ndarray:
        cells = self._members @ self.tallies(beliefs, _REACH)
        rows, columns = cells.shape[:2]
        votes = cells.reshape(rows, columns, _CELL, _CELL, -1).swapaxes(1, 2).reshape(rows * _CELL, columns * _CELL, -1)
        return _shares(votes[: self._shape[0], : self._shape[1]])


def _shares(values: np.ndarray) -> np.ndarray:
    return np.asarray(values / (values.sum(-1, keepdims=True) + 1e-9))


def follow_edges(picture: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The class of each pixel of a small RGB picture, given (height, width, classes) that ignore its edges."""
    likely = np.flatnonzero(probabilities.max((0, 1)) >= min(0.2, probabilities.max()))
    if len(likely) == 1:
        return np.full(picture.shape[:2], likely[0])
    palette, beliefs = _Palette(picture), _shares(probabilities[..., likely])
    prior = np.log(beliefs + 0.01)
    for _ in range(_ROUNDS):
        nearby = gaussian_filter(beliefs, (2, 2, 0))
        beliefs = softmax(prior + _COLOUR_WEIGHT * palette.votes(beliefs) + _NEIGHBOUR_WEIGHT * nearby)
    return np.asarray(likely[beliefs.argmax(-1)])


def enlarge(labels: np.ndarray, small: np.ndarray, picture: np.ndarray) -> np.ndarray:
    """The uint8 labels of `small` on the whole `picture`, with the pixels along each border decided by their colour."""
    size = picture.shape[1], picture.shape[0]
    large = np.array(Image.fromarray(labels).resize(size, Image.Resampling.NEAREST))
    classes = np.unique(labels)
    if labels.shape == large.shape or len(classes) == 1:
        return large
    band = np.asarray(Image.fromarray(near_borders(labels, 2)).resize(size, Image.Resampling.NEAREST))
    palette, beliefs = _Palette(small), (labels[..., None] == classes).astype(np.float32)
    tallies, nearby = palette.tallies(beliefs, 0.5), gaussian_filter(beliefs, (1, 1, 0))
    scale = np.divide(labels.shape, large.shape)[:, None]
    for top in range(0, len(band), rows := max(_CHUNK // band.shape[1], 1)):
        y, x = np.nonzero(band[top : top + rows])
        place = (np.array([y + top, x]) + 0.5) * scale
        cell = (place // _CELL).astype(np.intp)
        members = palette.memberships(picture[y + top, x])
        votes = np.stack([(members * tallies[cell[0], cell[1], :, i]).sum(1) for i in range(len(classes))], 1)
        near = np.stack(
            [map_coordinates(plane, place - 0.5, order=1, mode="nearest") for plane in np.moveaxis(nearby, 2, 0)], 1
        )
        large[y + top, x] = classes[((_shares(votes) + 0.02) * near).argmax(1)]
    return large
