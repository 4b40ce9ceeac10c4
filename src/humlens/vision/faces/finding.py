"""The faces of a picture, whichever way up they are, each with its vector and how far that can be trusted.

The detector first looks at a reduced picture, with a low bar. It then looks at each candidate again, close up and
upright. That costs little, drops false ones, and gives small and tilted faces exact landmarks.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from humlens.media.regions import Region
from humlens.vision.faces.cutting import Pyramid, Square
from humlens.vision.faces.networks import Detection, Detector, Recogniser, align, alignment, distinct

# The most pixels at which the detector looks, and the quarter turns that it then tries. A face of 100 pixels in a 12 MP
# photo has 25 in the first look. The second is for close-ups, and for scans that lie on their side.
Looks = tuple[tuple[int, tuple[int, ...]], ...]
AT_A_PHOTO: Looks = ((800_000, (0,)), (50_000, (0, 1, 2, 3)))
AT_A_FRAME: Looks = ((250_000, (0,)), (20_000, (0, 1, 2, 3)))

_CANDIDATE_SCORE = 0.5
_HOPEFUL_SCORE = 0.7
_FACE_SCORE = 0.82
_CLEAR_SCORE = 0.9  # OpenCV's own bar
_UPRIGHT_SCORE = 0.92
_MOST_CANDIDATES = 400
_CLOSE_UP_SIDE = 160
_CLOSE_UP_FACES = 1.8  # how many faces would fit along its side
_LEVEL_RADIANS = math.radians(4)
_LEVELLING_STEPS = 5
_PORTRAIT_SIDE = 128
_PORTRAIT_FACES = 1.4

_ALIGNED_EYE_PIXELS = 35
_CLEAR_EYE_PIXELS = 14
_CLEAR_SHARPNESS = 0.45  # what a blur of a twentieth of the distance between the eyes leaves
_CLEAR_TURN = 0.55


@dataclass(frozen=True)
class FoundFace:
    """`box` is in fractions of the picture, `vector` has unit length, and `portrait` is a small upright picture.

    A face that is not `clear` is tiny, blurred or turned away. `quality` ranks faces as portraits, from 0 to 1.
    """

    box: Region
    vector: np.ndarray
    clear: bool
    quality: float
    portrait: Image.Image


def find_faces(
    pyramid: Pyramid, detector: Detector, recogniser: Recogniser, looks: Looks = AT_A_PHOTO
) -> list[FoundFace]:
    """The faces of a picture, from left to right."""
    closer = (_look_closer(pyramid, detector, square) for square in _candidates(pyramid, detector, looks))
    seen = [face for face in closer if face]
    if not seen:
        return []
    kept = distinct(np.array([face.box for face in seen]), np.array([face.score for face in seen]))
    return sorted((_describe(pyramid, recogniser, seen[i]) for i in kept), key=lambda face: face.box)


def _candidates(pyramid: Pyramid, detector: Detector, looks: Looks) -> Iterator[Square]:
    squares, scores = [], []
    for pixels, all_turns in looks:
        factor = pyramid.factor_for(pixels)
        picture = np.asarray(pyramid.reduced(factor))
        height, width = picture.shape[:2]
        for turns in all_turns:
            corner = (0, width, complex(width, height), height * 1j)[turns]  # which the turn makes the top left one
            for found in detector.detect(np.rot90(picture, turns), _CANDIDATE_SCORE):
                centre = corner + _centre(found.box) * 1j**turns
                squares.append(Square(centre * factor, found.box[2:].max() * factor, turns * math.pi / 2))
                scores.append(found.score)
    boxes = np.array([_around(square.centre, square.side, square.side) for square in squares]).reshape(-1, 4)
    for index in distinct(boxes, np.array(scores))[:_MOST_CANDIDATES]:
        yield replace(squares[index], side=squares[index].side * _CLOSE_UP_FACES)


def _look_closer(pyramid: Pyramid, detector: Detector, square: Square) -> Detection | None:
    """The detector also answers to a face that is not upright, but less surely and with wrong landmarks."""

    def look(centre: complex, angle: float) -> Detection | None:
        turned = Square(centre, square.side, angle)
        return _central(detector, np.asarray(turned.cut(pyramid, _CLOSE_UP_SIDE)), turned)

    best, angle = look(square.centre, square.angle), square.angle
    if best is None:
        return None
    for eighths in (1, -1, 2, -2, 4, 3, -3):
        if best.score >= _UPRIGHT_SCORE or (eighths == 2 and best.score < _HOPEFUL_SCORE):
            break
        other = square.angle + eighths * math.pi / 4
        if (found := look(square.centre, other)) and found.score > best.score:
            best, angle = found, other
    for _ in range(_LEVELLING_STEPS):  # the landmarks understate a tilt
        if math.cos(_tilt(best) - angle) > math.cos(_LEVEL_RADIANS):
            break
        angle = _tilt(best)
        best = look(_centre(best.box), angle) or best
    return best if best.score >= _FACE_SCORE else None


def _central(detector: Detector, cut: np.ndarray, square: Square) -> Detection | None:
    """The surest face in the middle of a cut, in the picture's pixels."""
    for found in detector.detect(cut, _CANDIDATE_SCORE):
        centre = square.outside(_centre(found.box), len(cut))
        if abs(centre - square.centre) < square.side / 5:
            width, height = found.box[2:] * square.side / len(cut)
            if abs(math.sin(square.angle)) > abs(math.cos(square.angle)):
                width, height = height, width
            return Detection(_around(centre, width, height), square.outside(found.landmarks, len(cut)), found.score)
    return None


def _describe(pyramid: Pyramid, recogniser: Recogniser, face: Detection) -> FoundFace:
    aligned = align(pyramid, face.landmarks)
    vector = recogniser.vector(aligned)
    eye_pixels = _ALIGNED_EYE_PIXELS / abs(alignment(face.landmarks)[0])  # as if it looked straight ahead
    merits = np.array([eye_pixels / _CLEAR_EYE_PIXELS, _sharpness(aligned) / _CLEAR_SHARPNESS])
    turn = _turn(face.landmarks)
    first, last = (np.array([face.box[:2], face.box[:2] + face.box[2:]]) / pyramid.size).clip(0, 1).round(5)
    left, top, width, height = np.r_[first, last - first].round(5).tolist()
    head = Square(_centre(face.box), face.box[2:].max() * _PORTRAIT_FACES, _quarter(_tilt(face)))
    return FoundFace(
        box=(left, top, width, height),
        vector=vector / max(np.linalg.norm(vector), 1e-9),
        clear=bool(face.score >= _CLEAR_SCORE and merits.min() >= 1 and turn <= _CLEAR_TURN),
        quality=float(face.score * (merits / (1 + merits)).prod() / (1 + turn)),
        portrait=head.cut(pyramid, _PORTRAIT_SIDE),
    )


def _sharpness(aligned: Image.Image) -> float:
    """Fine detail between the brows and the mouth, as a share of the contrast there. Halving it drops noise."""
    grey = np.asarray(aligned.convert("L").reduce(2, (24, 36, 88, 104)), np.float32)
    detail = 4 * grey[1:-1, 1:-1] - grey[:-2, 1:-1] - grey[2:, 1:-1] - grey[1:-1, :-2] - grey[1:-1, 2:]
    return float(detail.std() / (grey.std() + 1))


def _turn(landmarks: np.ndarray) -> float:
    """How far the nose is from between the eyes and the mouth's corners, sideways, in distances between the eyes."""
    factor, _ = alignment(landmarks)
    one_eye, other_eye, nose, *mouth = (landmarks * factor).real
    return float(abs(nose - np.mean([one_eye, other_eye, *mouth])) / max(abs(other_eye - one_eye), 1e-6))


def _tilt(face: Detection) -> float:
    return -float(np.angle(alignment(face.landmarks)[0]))


def _quarter(angle: float) -> float:
    return round(angle / (math.pi / 2)) * math.pi / 2


def _centre(box: np.ndarray) -> complex:
    return complex(*(box[:2] + box[2:] / 2))


def _around(centre: complex, width: float, height: float) -> np.ndarray:
    return np.array([centre.real - width / 2, centre.imag - height / 2, width, height])
