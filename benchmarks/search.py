"""Search among many photos, beside FAISS's flat index, with recall against exact float search.

python benchmarks/search.py FOLDER COUNT

The synthetic library is built in FOLDER, and reused if it is there.
"""

import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import synthetic
from measure import seconds

from humlens import Library
from humlens.vision.embedding.things import Thing

WORDS = ["dog", "red boat", "old tree", "a house at night", "flower", "bird", "snow", "bicycle", "soup", "bridge"]
SENTENCES = [f"{words} under a grey sky" for words in WORDS]  # which no window reorders


def median_ms(calls: list) -> float:
    """CPU time, of all threads together."""
    return 1000 * statistics.median(seconds(call, repeat=1, clock=time.process_time) for call in calls)


def main(folder: str, count: str) -> None:
    if not Path(folder).exists():
        build = f"import synthetic, pathlib; synthetic.build(pathlib.Path({folder!r}), {count})"
        subprocess.run([sys.executable, "-c", build], cwd=Path(synthetic.__file__).parent, check=True)
    for words in (["--help"], ["find", "name:123", "taken:2010..2012"], ["find", "red", "boat"]):
        command = [sys.executable, "-m", "humlens", "--library", folder, *words]
        spent = seconds(lambda command=command: subprocess.run(command, capture_output=True, check=True), repeat=3)
        print(f"humlens {' '.join(words):34} {spent:.2f} s")

    with Library(folder) as library:
        examples = [hit.id for hit in library.find(limit=10)]
        by_sentences = [library.find(f'"{sentence}"', limit=10) for sentence in SENTENCES]
        print(f"words that are new {median_ms([lambda words=words: library.find(words) for words in WORDS]):.1f} ms")
        library.find(like=examples[0])
        library.tag(examples[0], f"changed at {time.time()}")
        print(f"words, first after a change {median_ms([lambda: library.find('dog')]):.1f} ms")
        words_ms = median_ms([lambda words=words: library.find(words) for words in WORDS])
        example_ms = median_ms([lambda like=like: library.find(like=like) for like in examples])
        print(f"words {words_ms:.1f} ms, example {example_ms:.1f} ms")
        print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")

        import faiss

        index, ids = faiss.IndexFlatIP(768), []
        cursor = library.session.db.run(
            "SELECT d.id, data FROM features JOIN documents d ON n = document WHERE analyser = 'embedding'"
        )
        while rows := cursor.fetchmany(10_000):
            ids += [row[0] for row in rows]
            index.add(np.frombuffer(b"".join(row[1] for row in rows), "<f2").reshape(-1, 768).astype(np.float32))
    queries = np.array([Thing.named(sentence).vector for sentence in SENTENCES])
    peer_ms = median_ms([lambda query=query: index.search(query[None], 50) for query in queries])
    exact = [{ids[i] for i in row} for row in index.search(queries, 10)[1]]
    recall = np.mean(
        [len(best & {hit.id for hit in hits}) / 10 for best, hits in zip(exact, by_sentences, strict=True)]
    )
    print(f"FAISS {peer_ms:.1f} ms of CPU: words {peer_ms / words_ms:.1f}x, example {peer_ms / example_ms:.1f}x")
    print(f"recall at 10 {recall:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
