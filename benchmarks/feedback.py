"""A search by example and a round of feedback among many photos, beside scikit-learn's own scoring.

python benchmarks/feedback.py PHOTOS [COUNT]

The library holds 200 real photos, and copies of their descriptors with noise added. The embeddings are synthetic.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import synthetic
from measure import seconds
from sklearn.svm import SVC

from humlens import Library
from humlens.analysers import descriptors, embedding
from humlens.search.feedback import best_coded
from humlens.search.request import LEARNERS
from humlens.search.spaces import find_space


def fill(library: Library, count: int) -> None:
    rng, db = np.random.default_rng(0), library.session.db
    real = db.column("SELECT data FROM features WHERE analyser = ?", descriptors.ANALYSER.name)
    real = np.frombuffer(b"".join(real), np.uint8).reshape(len(real), -1)
    first = synthetic.multiply(db, "photo", count)
    for chunk in synthetic.vectors(count, rng.standard_normal(768, np.float32) * 0.03):
        rows = real[rng.integers(len(real), size=len(chunk))]
        for name in ("ColorStructure", "EdgeHistogram", "HomogeneousTexture"):
            values = descriptors.part(rows, name)
            values ^= rng.integers(0, 2, values.shape, np.uint8)
        with db.write():
            for analyser, data in ((descriptors.ANALYSER, rows), (embedding.ANALYSER, chunk)):
                db.connection.executemany(
                    "INSERT INTO features (document, analyser, version, data) VALUES (?, ?, ?, ?)",
                    ((first + i, analyser.name, analyser.version, row.tobytes()) for i, row in enumerate(data)),
                )
        first += len(chunk)


def rounds(library: Library, by: str) -> None:
    examples = [hit.id for hit in library.find("name:img_", limit=9)]
    spent = [seconds(lambda id=id: library.find(like=id, by=by), repeat=1) for id in examples]
    print(f"{by}: by example {1000 * statistics.median(spent):.1f} ms (the first, which loads, {spent[0]:.2f} s)")
    judged = {
        "like": examples[0],
        "yes": examples[1:3] + [hit.id for hit in library.find(like=examples[0], by=by)][1:9],
    }
    judged["no"] = [hit.id for hit in library.find(like=examples[0], by=by, offset=2000, limit=1000)][::100]
    for learner in LEARNERS:
        print(f"  round, {learner}: {seconds(lambda each=learner: library.find(**judged, by=by, learner=each)):.3f} s")
    vectors = best_coded(library.session.scope(), find_space(by))
    sample = vectors.rows(vectors.visible[:10_000])
    machine = SVC(C=10).fit(sample[:85], np.arange(85) < 11, np.where(np.arange(85) < 21, 1, 0.02))
    peer = seconds(lambda: machine.decision_function(sample), repeat=1) * len(vectors.visible) / len(sample)
    print(f"  scikit-learn's scoring alone, from a tenth: {peer:.2f} s")


def main(photos: str, count: str = "100000") -> None:
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        paths = sorted(Path(photos).rglob("*.jpg"))
        (folder := Path(scratch, "photos")).mkdir()
        for i, path in enumerate(paths[:: max(len(paths) // 200, 1)]):
            shutil.copy(path, folder / f"{i}.jpg")
        library.add(folder, quick=True)
        fill(library, int(count))
        for by in ("mpeg7", "meaning"):
            rounds(library, by)


if __name__ == "__main__":
    main(*sys.argv[1:])
