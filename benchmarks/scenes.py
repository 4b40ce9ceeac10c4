"""What scenes and regions add to the deep pass and to the catalogue, and a search by region among many photos.

python benchmarks/scenes.py PHOTOS [COUNT]
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import synthetic
from measure import seconds

from humlens import Library
from humlens.analysers import all_analysers, parts, scene
from humlens.catalogue import features
from humlens.media.subject import Subject
from humlens.model.analysis import Analysis

OURS = (scene.ANALYSER, parts.ANALYSER)


def size_of(found: Analysis) -> int:
    """In bytes. A segment's box is four floats."""
    return len(found.data or b"") + sum(32 + len(segment.vector or b"") for segment in found.segments)


def main(folder: str, count: str = "100000") -> None:
    paths = sorted(Path(folder).rglob("*.jpg"))
    others = [a for a in all_analysers() if a.deep and "photo" in a.kinds and a not in OURS]
    spent, stored, all_parts = Counter(), [], []
    for turn, path in enumerate(paths[:: max(len(paths) // 40, 1)]):
        with Subject(path) as subject:
            for analyser in (*others, *OURS):
                start = time.process_time()
                found = analyser.run(subject)
                spent[analyser in OURS] += (time.process_time() - start) * bool(turn)
                stored += [size_of(found)] if analyser in OURS else []
            all_parts.append(found)
    sizes = np.reshape(stored, (-1, 2)).sum(1)
    print(f"deep pass: {spent[True] / spent[False]:.0%} more CPU; bytes: {sizes.mean():.0f}, at most {sizes.max()}")

    with tempfile.TemporaryDirectory() as scratch:
        synthetic.build(Path(scratch, "library"), int(count))
        with Library(Path(scratch, "library")) as library:
            db = library.session.db
            with db.write():
                for number in db.column("SELECT n FROM documents WHERE kind = 'photo'"):
                    found = all_parts[number % len(all_parts)]
                    feature = features.Feature("parts", parts.ANALYSER.version, found.data, segments=found.segments)
                    features.store(db, number, feature)

            def search() -> None:
                library.find(like=paths[0], region=(20, 20, 64, 64))

            print(f"region search among {count}: first {seconds(search, repeat=1):.2f} s, then {seconds(search):.3f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
