"""Measure what is usual among pictures, windows and words, for `vision/embedding/reference.py`.

python training/thing_reference.py EVERYDAY [OTHER...]

The means come from every second photo of EVERYDAY, and the directions also from about 250 of each OTHER folder. No
label is read. Stored windows depend on the result, so raise the version of `analysers/windows.py` with it.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

from humlens import vision
from humlens.vision.embedding import concepts, windows
from humlens.vision.embedding.reference import DIRECTIONS, FILE
from humlens.vision.embedding.things import PROMPT
from humlens.vision.embedding.towers import see

# Each lift is about the greatest at which five in six confident hits were right, on COCO's labels and captions.
LIFTS = {
    "animal, animals": 2.7,
    "vehicle, vehicles": 1.8,
    "food": 2.3,
    "furniture, electronics": 1.4,
    "person": 4.4,
    "people": 3.7,
    "man, men": 2.7,
    "woman, women": 1.6,
    "child, children, kids": 2.2,
}


def listed(text: str) -> list[str]:
    return [" ".join(name.split()) for name in text.split(",")]


def seen(paths: list[Path]) -> tuple[np.ndarray, np.ndarray]:
    """The vectors of some pictures, and those of all their windows."""
    passes = [see(np.asarray(Image.open(path).convert("RGB"))) for path in paths]
    return np.array([each.vector for each in passes]), np.vstack([windows.cut(each.tokens)[0] for each in passes])


def directions(centred: np.ndarray) -> np.ndarray:
    """The principal components, turned at random so that one bit serves each equally well, in 8 bits."""
    principal = np.linalg.eigh(centred.T @ centred)[1][:, -DIRECTIONS:]
    turned = principal @ np.linalg.qr(np.random.default_rng(0).normal(size=(DIRECTIONS, DIRECTIONS)))[0]
    return np.rint(turned * 127 / abs(turned).max(axis=0)).astype(np.int8)


def main(everyday: str, *others: str) -> None:
    pictures, usual_windows = seen(sorted(Path(everyday).rglob("*.jpg"))[::2])
    more = [sorted(Path(folder).rglob("*.jpg")) for folder in others]
    all_windows = np.vstack([usual_windows, *(seen(paths[:: max(len(paths) // 250, 1)])[1] for paths in more)])
    names = dict.fromkeys(listed(Path(__file__).with_name("things.txt").read_text()))
    words = vision.embed_text(map(PROMPT.format, names)).mean(axis=0)
    lifts = {name: lift for names, lift in LIFTS.items() for name in listed(names)}
    broad = vision.embed_text(map(PROMPT.format, lifts)) - words
    np.savez_compressed(
        FILE,
        picture=pictures.mean(axis=0),
        window=usual_windows.mean(axis=0),
        words=words,
        subjects=vision.embed_text(map(concepts.PROMPT.format, names)).mean(axis=0),
        directions=directions(all_windows - usual_windows.mean(axis=0)),
        broad=(broad / np.linalg.norm(broad, axis=1, keepdims=True)).astype(np.float16),
        lifts=list(lifts.values()),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
