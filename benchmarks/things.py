"""Everyday photos by the name of a thing in them and by a caption, with and without windows, and what windows cost.

python benchmarks/things.py PHOTOS

PHOTOS has JPEGs, `objects.csv` (file, object) and `captions.csv` (file, caption). Weights were chosen on the first,
third, fifth and further things by the alphabet, and on all captions but each photo's first. The others are scored.
"""

import csv
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from sklearn.metrics import average_precision_score

from humlens import Library
from humlens.analysers import all_analysers, windows
from humlens.catalogue import features
from humlens.media.subject import Subject

ABSENT = (
    "anchor, candle, drum, flamingo, igloo, ladder, octopus, rainbow, tractor, harp, typewriter, sewing machine, "
    "rocket, gorilla, hippopotamus, jellyfish, peacock, hedgehog, tornado, pyramid, roller coaster, bulldozer, "
    "wheelbarrow, stethoscope, calculator, crown, robot, clown, hammock, aquarium, hourglass, lipstick, pretzel, "
    "lobster, cello, snooker table, iceberg, polar bear, cable car, spider web"
)


def rows(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def accuracy(library: Library, showing: dict[str, set[str]], captions: dict[str, str]) -> str:
    precision, claimed, right = [], 0, 0
    for thing, files in showing.items():
        hits = library.find(thing, limit=None)
        precision.append(average_precision_score([hit.name in files for hit in hits], range(len(hits), 0, -1)))
        claimed += sum(hit.confident for hit in hits)
        right += sum(hit.confident and hit.name in files for hit in hits)
    absent = [thing for thing in ABSENT.split(", ") if any(hit.confident for hit in library.find(thing, limit=1))]
    first = mean([hit.name for hit in library.find(caption, limit=1)] == [name] for name, caption in captions.items())
    return (
        f"{len(showing)} things, mAP {mean(precision):.3f}; confident hits {right / claimed:.0%} right, for "
        f"{right / sum(map(len, showing.values())):.0%} of the things; claimed of 40 absent: {absent}; "
        f"a caption's photo first {first:.3f}"
    )


def share_of_the_deep_pass(paths: list[Path]) -> float:
    """Beside the other analysers that need the same model, and nothing else. The first photo loads it."""
    others = [each for each in all_analysers() if each.models == windows.ANALYSER.models and "photo" in each.kinds]
    spent = defaultdict(list)
    for path in paths:
        with Subject(path) as subject:
            for analyser in sorted(others, key=lambda each: each is windows.ANALYSER):
                start = time.process_time()
                analyser.run(subject)
                spent[analyser.name].append(time.process_time() - start)
    totals = {name: sum(times[1:]) for name, times in spent.items()}
    return totals.pop(windows.ANALYSER.name) / sum(totals.values())


def main(folder: str) -> None:
    showing, captions = defaultdict(set), {}
    for row in rows(Path(folder, "objects.csv")):
        showing[row["object"]].add(row["file"])
    for row in rows(Path(folder, "captions.csv")):
        captions.setdefault(row["file"], " ".join(row["caption"].split()))
    things = sorted(thing for thing, files in showing.items() if len(files) >= 3 and thing != "person")
    unseen = {thing: showing[thing] for thing in things[1::2]}
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        library.add(folder)
        print("with windows:", accuracy(library, unseen, captions))
        db = library.session.db
        with db.write():
            for document in db.column("SELECT n FROM documents"):
                features.withdraw(db, document, windows.ANALYSER.name)
        print("without:", accuracy(library, unseen, captions))
    print(
        f"CPU beside the model's other analysers: {share_of_the_deep_pass(sorted(Path(folder).glob('*.jpg'))[:31]):.1%}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
