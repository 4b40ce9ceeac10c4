"""Real hums among MIDI songs: ranks, confidence and speed, for the singers tuned on and those left out.

python benchmarks/humming.py CORPUS TUNES

CORPUS is MIR-QBSH: `songs/`, and `queries.csv` with the columns `file` (`queries/p<singer>_...`) and `song`.
TUNES is a folder of other MIDI files, such as 2,000 of the Essen collection.
"""

import csv
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from humlens import Library


def sung(corpus: Path) -> list[tuple[Path, str]]:
    with (corpus / "queries.csv").open() as table:
        return [(corpus / row["file"], row["song"]) for row in csv.DictReader(table)]


def main(corpus: Path, tunes: Path) -> None:
    queries = sung(corpus)
    singers = [path.name.split("_")[0] for path, _ in queries]
    tuned_on = np.isin(singers, sorted(set(singers))[::2])
    with tempfile.TemporaryDirectory() as folder, Library(folder) as library:
        library.add(tunes)
        unknown = np.array([any(hit.confident for hit in library.find(hum=path, limit=1)) for path, _ in queries])
        library.add(corpus / "songs")
        wall, cpu = time.perf_counter(), time.process_time()
        answers = [library.find(hum=path, limit=20) for path, _ in queries]
        wall, cpu = (time.perf_counter() - wall) / len(queries), (time.process_time() - cpu) / len(queries)
        print(f"{library.status().documents:,} songs: {wall:.3f} s a query, {cpu:.3f} s of CPU")
    found = [[Path(hit.name).stem for hit in hits] for hits in answers]
    ranks = np.array(
        [names.index(song) + 1 if song in names else np.inf for names, (_, song) in zip(found, queries, strict=True)]
    )
    claimed = np.array([hits[0].confident for hits in answers])
    for name, chosen in (("tuned on", tuned_on), ("left out", ~tuned_on)):
        print(
            f"singers {name} ({chosen.sum()} queries): MRR {np.mean(1 / ranks[chosen]):.3f}, "
            f"first {np.mean(ranks[chosen] == 1):.3f}, top 10 {np.mean(ranks[chosen] <= 10):.3f}, "
            f"right first hits claimed {claimed[chosen & (ranks == 1)].mean():.3f}, "
            f"unknown tunes claimed {unknown[chosen].mean():.3f}"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
