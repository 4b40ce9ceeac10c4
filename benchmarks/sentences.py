"""How long it takes to read a sentence, in a library with many names.

python benchmarks/sentences.py FOLDER COUNT

The synthetic library is built in FOLDER, and reused if it is there. Times are CPU.
"""

import random
import statistics
import sys
import time
from pathlib import Path

import synthetic
from measure import seconds

from humlens import Library
from humlens.demo import write_demo

PEOPLE, TAGS, TOWNS = 300, 1000, 200
SENTENCES = [
    "dog",
    "red boat at night",
    "show me the photos of Emma and Tom from last summer",
    "Tom's mother at the beach in Portugal, but no dogs",
    "horses in Lodnon between March and June 2015",
    "pictures taken with my iPhone near Ghent on Christmas Eve",
    "Ema with elefants in Nairobbi",
    "the song Not Without You by Otto Verne",
    "videos from Italy or Spain without Emma",
    "A woman in a red jacket is skiing down a slope, with mountains behind her",
]


def build(folder: Path, count: int) -> None:
    rng = random.Random(0)

    def name() -> str:
        return "".join(rng.choice("bdfgklmnprstv") + rng.choice("aeiou") for _ in range(rng.randint(2, 4))).title()

    with Library(folder) as library:
        library.add(write_demo(folder.with_name(folder.name + " demo")), quick=True)
        synthetic.multiply(library.session.db, "photo", count)
        ids = [hit.id for hit in library.find("kind:photo", limit=5000)]
        said = [("person", person) for person in ("Emma Visser", "Tom Hill")]
        said += [("person", f"{name()} {name()}") for _ in range(PEOPLE)]
        said += [("tag", name()) for _ in range(TAGS)]
        said += [("gps", town) for town in ("London", "Ghent", "Nairobi", "Lisbon", "Rome")]
        said += [("gps", f"{rng.uniform(44, 53):.3f},{rng.uniform(0, 25):.3f}") for _ in range(TOWNS)]
        for kind, value in said:
            library.annotate(rng.sample(ids, 5), kind, value)
        library.relate("Emma Visser", "isMother", "Tom Hill")


def main(folder: str, count: str) -> None:
    if not Path(folder).exists():
        build(Path(folder), int(count))
    with Library(folder) as library:

        def read(sentence: str) -> float:
            return 1000 * seconds(lambda: library.reading(sentence), repeat=1, clock=time.process_time)

        print(f"all {len(SENTENCES)} in a new process {sum(map(read, SENTENCES)):.0f} ms")
        warm = [statistics.median(read(sentence) for _ in range(5)) for sentence in SENTENCES]
        print(f"a sentence: median {statistics.median(warm):.1f} ms, most {max(warm):.1f} ms")
        first, cold = library.find(limit=1)[0].id, []
        for sentence in SENTENCES:
            library.annotate(first, "comment", str(time.time()))
            cold.append(read(sentence))
        print(f"first after a change: median {statistics.median(cold):.1f} ms, most {max(cold):.1f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
