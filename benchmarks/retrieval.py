"""How well words and examples find the photos of a class, and how often absent things are claimed.

python benchmarks/retrieval.py PHOTOS

PHOTOS has a folder for each class, named for what it shows. Twenty of each are indexed under names that say nothing.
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


def main(folder: str) -> None:
    rng = random.Random(7)
    classes = [path for path in sorted(Path(folder).iterdir()) if path.is_dir()]
    chosen = [photo for each in classes for photo in rng.sample(sorted(each.glob("*.jpg")), 20)]
    rng.shuffle(chosen)
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        (photos := Path(scratch, "files")).mkdir()
        for number, photo in enumerate(chosen):
            shutil.copyfile(photo, photos / f"{number}.jpg")
        library.add(photos)

        def relevant(hits: list, name: str) -> list[bool]:
            return [chosen[int(Path(hit.path).stem)].parent.name == name for hit in hits]

        ranked = [
            relevant(library.find(like=photos / f"{number}.jpg", limit=None)[1:], photo.parent.name)
            for number, photo in enumerate(chosen)
        ]
        precision = mean(average_precision_score(hits, range(len(hits), 0, -1)) for hits in ranked)
        print(f"example: precision at 10 {mean(mean(hits[:10]) for hits in ranked):.3f}, mAP {precision:.3f}")
        found = {each.name: library.find(each.name, limit=10) for each in classes}
        print(f"words: precision at 10 {mean(mean(relevant(hits, name)) for name, hits in found.items()):.3f}")
        absent = [library.find(thing, limit=1)[0].confident for thing in ABSENT.split(", ")]
        present = [hits[0].confident for hits in found.values()]
        print(f"confident: {sum(present)} of {len(present)} present things, {sum(absent)} of {len(absent)} absent")


if __name__ == "__main__":
    main(*sys.argv[1:])
