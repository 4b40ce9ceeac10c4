"""How well words and examples find the photos of a class, and how often absent things are claimed.

python benchmarks/retrieval.py PHOTOS [COUNT]

PHOTOS has a folder for each class, named for what it shows. COUNT of each, by default twenty, are indexed
under names that say nothing.
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import mean

from sklearn.metrics import average_precision_score

from humlens import Library

ABSENT = (
    "accordion, anchor, bathtub, candle, crocodile, drum, elevator, flamingo, hammer, igloo, kangaroo, ladder, "
    "lighthouse, motorbike, octopus, parachute, rainbow, saxophone, tractor, windmill"
)


def main(folder: str, count: str = "20") -> None:
    rng = random.Random(7)
    classes = [path for path in sorted(Path(folder).iterdir()) if path.is_dir()]
    chosen = [photo for each in classes for photo in rng.sample(sorted(each.iterdir()), int(count))]
    rng.shuffle(chosen)
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        (photos := Path(scratch, "files")).mkdir()
        for number, photo in enumerate(chosen):
            shutil.copyfile(photo, photos / f"{number}{photo.suffix}")
        library.add(photos)

        def relevant(hits: list, name: str) -> list[bool]:
            return [chosen[int(Path(hit.path).stem)].parent.name == name for hit in hits]

        ranked = [
            relevant(library.find(like=photos / f"{number}{photo.suffix}", limit=None)[1:], photo.parent.name)
            for number, photo in enumerate(chosen)
        ]
        precision = mean(average_precision_score(hits, range(len(hits), 0, -1)) for hits in ranked)
        print(f"example: precision at 10 {mean(mean(hits[:10]) for hits in ranked):.3f}, mAP {precision:.3f}")
        found = {each.name: library.find(each.name, limit=10) for each in classes}
        print(f"words: precision at 10 {mean(sum(relevant(hits, name)) / 10 for name, hits in found.items()):.3f}")
        absent = [any(hit.confident for hit in library.find(thing, limit=1)) for thing in ABSENT.split(", ")]
        present = [any(hit.confident for hit in hits) for hits in found.values()]
        print(f"confident: {sum(present)} of {len(present)} present things, {sum(absent)} of {len(absent)} absent")


if __name__ == "__main__":
    main(*sys.argv[1:])
