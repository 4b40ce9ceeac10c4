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
from humlens.media.subject import Subject

OURS = (scene.ANALYSER, parts.ANALYSER)


def main(folder: str, count: str = "100000") -> None:
    paths = sorted(Path(folder).rglob("*.jpg"))
    others = [a for a in all_analysers() if a.deep and "photo" in a.kinds and a not in OURS]
    spent, stored, vectors = Counter(), [], []
    for turn, path in enumerate(paths[:: max(len(paths) // 40, 1)]):
        with Subject(path) as subject:
            for analyser in (*others, *OURS):
                start = time.process_time()
                data = analyser.analyse(subject)
                spent[analyser in OURS] += (time.process_time() - start) * bool(turn)
                stored += [len(data)] if analyser in OURS else []
            vectors.append(data)
    sizes = np.reshape(stored, (-1, 2)).sum(1)
    print(f"deep pass: {spent[True] / spent[False]:.0%} more CPU; bytes: {sizes.mean():.0f}, at most {sizes.max()}")

    with tempfile.TemporaryDirectory() as scratch:
        synthetic.build(Path(scratch, "library"), int(count))
        with Library(Path(scratch, "library")) as library:
            with library.db.write():
                library.db.connection.executemany(
                    "INSERT OR IGNORE INTO features (document, analyser, version, data) VALUES (?, 'parts', ?, ?)",
                    (
                        (n, parts.ANALYSER.version, vectors[n % len(vectors)])
                        for n in library.db.column("SELECT n FROM documents WHERE kind = 'photo'")
                    ),
                )

            def search() -> None:
                library.find(like=paths[0], region=(20, 20, 64, 64))

            print(f"region search among {count}: first {seconds(search, repeat=1):.2f} s, then {seconds(search):.3f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
