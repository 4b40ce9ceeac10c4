"""YuNet, which detects faces, and SFace, which describes one. They give what OpenCV gives with the same files."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from humlens.errors import UnavailableError
from humlens.learn.networks import open_network
from humlens.pretrained.face_models import DETECTOR, RECOGNISER
from humlens.vision.faces.cutting import Pyramid

ALIGNED_SIDE = 112

_STRIDES = (8, 16, 32)
_OUTPUTS = [f"{name}_{stride}" for stride in _STRIDES for name in ("cls", "obj", "bbox", "kps")]
_MOST_OVERLAP = 0.3
_MOST_CANDIDATES = 5000

# Where SFace expects the eyes, the tip of the nose and the corners of the mouth, as x + iy.
_TEMPLATE = np.array([38.2946, 73.5318, 56.0252, 41.5493, 70.7299]) + 1j * np.array(
    [51.6963, 51.5014, 71.7366, 92.3655, 92.2041]
)


@dataclass(frozen=True)
class Detection:
    """`box` is left, top, width and height in pixels, and `score` runs from 0 to 1.

    `landmarks` are the two eyes, the tip of the nose and the two corners of the mouth, each as x + iy.
    """

    box: np.ndarray
    landmarks: np.ndarray
    score: float


class Detector:
    """Its file must leave the picture's size open, as those of `graphs.build_from` do."""

    def __init__(self, path: Path) -> None:
        self._network = open_network(path, fixed_shapes=False)
        if not set(_OUTPUTS) <= {output.name for output in self._network.get_outputs()}:
            raise UnavailableError("the detector lacks the outputs of YuNet")
        self._input = self._network.get_inputs()[0].name

    def detect(self, picture: np.ndarray, least_score: float) -> list[Detection]:
        """The faces in a (height, width, 3) RGB picture, the surest first."""
        height, width = picture.shape[:2]
        padded = np.zeros((1, 3, height + -height % 32, width + -width % 32), np.float32)
        padded[0, :, :height, :width] = picture.transpose(2, 0, 1)[::-1]
        outputs = self._network.run(_OUTPUTS, {self._input: padded})
        levels = [
            _decode(outputs[4 * level : 4 * level + 4], stride, padded.shape[3] // stride, least_score)
            for level, stride in enumerate(_STRIDES)
        ]
        if not any(levels):
            return []
        boxes, landmarks, scores = map(np.concatenate, zip(*filter(None, levels), strict=True))
        return [Detection(boxes[i], landmarks[i], float(scores[i])) for i in distinct(np.trunc(boxes), scores)]


def _decode(outputs: list[np.ndarray], stride: int, columns: int, least_score: float) -> tuple[np.ndarray, ...]:
    """Each cell of a grid proposes one face, in units of the stride from its own corner."""
    classes, objects, extents, points = (output[0] for output in outputs)
    scores = np.sqrt(abs(classes * objects))[:, 0]  # a fast sigmoid can end just below 0
    cells = np.flatnonzero(scores >= least_score)
    if not len(cells):
        return ()
    corners = np.stack([cells % columns, cells // columns], axis=1)
    sizes = np.exp(extents[cells, 2:]) * stride
    boxes = np.hstack([(corners + extents[cells, :2]) * stride - sizes / 2, sizes])
    landmarks = (points[cells].reshape(-1, 5, 2) + corners[:, None]) * stride
    return boxes, landmarks @ [1, 1j], scores[cells]


def distinct(boxes: np.ndarray, scores: np.ndarray) -> list[int]:
    """The boxes that no surer one overlaps much, the surest first."""
    left, kept = np.argsort(-scores, kind="stable")[:_MOST_CANDIDATES], []
    while len(left):
        kept.append(int(left[0]))
        box, others = boxes[left[0]], boxes[left[1:]]
        shared = np.minimum(box[:2] + box[2:], others[:, :2] + others[:, 2:]) - np.maximum(box[:2], others[:, :2])
        common = shared.clip(0).prod(axis=1)
        left = left[1:][common <= _MOST_OVERLAP * (box[2:].prod() + others[:, 2:].prod(axis=1) - common)]
    return kept


def alignment(landmarks: np.ndarray) -> tuple[complex, complex]:
    """The `factor` and `shift` for which `factor * point + shift` takes the landmarks closest to the template."""
    centred = landmarks - landmarks.mean()
    factor = np.vdot(centred, _TEMPLATE - _TEMPLATE.mean()) / max(np.vdot(centred, centred).real, 1e-9)
    return factor, _TEMPLATE.mean() - factor * landmarks.mean()


def align(pyramid: Pyramid, landmarks: np.ndarray) -> Image.Image:
    """A face turned and scaled as SFace expects it. What lies outside the picture is black.

    Unlike OpenCV, this takes a face of twice that size or more from a reduction, which has less noise.
    """
    factor, shift = alignment(landmarks)
    half = 0.5 + 0.5j  # Pillow counts from a pixel's corner, and OpenCV from its centre
    return pyramid.sample((-half - shift) / factor + half, 1 / factor, ALIGNED_SIDE)


class Recogniser:
    def __init__(self, path: Path) -> None:
        self._network = open_network(path)
        first = self._network.get_inputs()[0]
        if first.shape[1:] != [3, ALIGNED_SIDE, ALIGNED_SIDE]:
            raise UnavailableError("the recogniser lacks the input of SFace, which is 1x3x112x112")
        self._input = first.name

    def vector(self, aligned: Image.Image) -> np.ndarray:
        """It is not scaled to unit length."""
        planes = np.asarray(aligned).transpose(2, 0, 1)[None].astype(np.float32, order="C")
        return np.asarray(self._network.run(None, {self._input: planes})[0].ravel())


@cache
def networks_in(folder: Path) -> tuple[Detector, Recogniser]:
    return Detector(folder / DETECTOR), Recogniser(folder / RECOGNISER)
