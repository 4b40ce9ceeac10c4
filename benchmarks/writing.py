"""Reading written words beside RapidOCR's default call, on one thread each, in CPU time with decoding.

python benchmarks/writing.py DATA FOLDER [PEER_STEP]

DATA holds `scene-text` (Street View Text, with `words.csv`), `corel1k`, `captions` (COCO) and `msrc`. Receipts and
the like are made up, from a seed and on photos that the gate has not seen, and kept in FOLDER. The embedding is not
counted, since the deep pass has it anyway. The peer runs on every PEER_STEP-th picture, and 0 leaves it out.
"""

import csv
import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
from PIL import Image

from humlens.analysers import writing
from humlens.analysers.embedding import forward_pass
from humlens.media.subject import Subject
from humlens.search.written import places
from humlens.text import words

sys.path.append(str(Path(__file__).parents[1]))
from training.writing.material import labelled, split
from training.writing.samples import GOODS, SORTS

Pictures = dict[Path, list[str]]

MADE_UP = {"sign": 60, "receipt": 21, "screenshot": 21, "page": 6, "whiteboard": 9}
SIZES = [(1200, 1600), (768, 1024), (3000, 4000)]
RIGHT_SORT = {"receipt": "document", "page": "document", "whiteboard": "document", "screenshot": "screenshot"}


def street_signs(data: Path) -> dict[str, Pictures]:
    """The reader's settings were chosen on every other photo."""
    shown = defaultdict(list)
    for row in csv.DictReader((data / "scene-text" / "words.csv").read_text().splitlines()):
        shown[data / "scene-text" / row["file"]].append(row["word"])
    pictures = sorted(shown.items())
    return {"street signs, tuned on": dict(pictures[::2]), "street signs": dict(pictures[1::2])}


def made_up(bare: list[Path], folder: Path) -> dict[str, Pictures]:
    if not (folder / "words.json").exists():
        rng, written = np.random.default_rng(2), {}
        for sort, count in MADE_UP.items():
            for index in range(count):
                size = (1024, 768) if sort == "sign" else SIZES[index % len(SIZES)]
                sample = SORTS[sort](rng, Image.open(rng.choice(bare)).convert("RGB").resize(size))
                name = f"{sort}-{index}.{'png' if sort == 'screenshot' else 'jpg'}"
                sample.image.save(folder / name, quality=90, compress_level=1)
                written[name] = sorted({word for word in words(" ".join(sample.words)) if len(word) > 2})
        (folder / "words.json").write_text(json.dumps(written))
    written = json.loads((folder / "words.json").read_text())
    return {sort: {folder / name: shown for name, shown in written.items() if sort in name} for sort in MADE_UP}


def without_text(data: Path, folder: Path) -> list[Path]:
    """Those in which the reader, run without the gate, finds nothing."""
    if not (folder / "bare.json").exists():
        bare = [str(path) for path in split(data)[1] if labelled(Image.open(path).convert("RGB"))[0] == "none"]
        (folder / "bare.json").write_text(json.dumps(bare))
    return [Path(path) for path in json.loads((folder / "bare.json").read_text())]


def enlarged(paths: list[Path], folder: Path) -> Pictures:
    """To the 12 MP of a phone."""
    for path in paths:
        if not (folder / f"large-{path.name}").exists():
            Image.open(path).resize((4000, 3000), Image.Resampling.BILINEAR).save(folder / f"large-{path.name}")
    return {folder / f"large-{path.name}": [] for path in paths}


def timed(call: Callable[..., object], *arguments: object) -> tuple[object, float]:
    start = time.process_time()
    return call(*arguments), time.process_time() - start


def measure(name: str, pictures: Pictures, peer: Callable[[Path], str], step: int) -> None:
    read, sorted_right, found, claimed, ours, paired, theirs, theirs_found = ([] for _ in range(8))
    passed_over = 0
    for index, (path, shown) in enumerate(pictures.items()):
        with Subject(path) as subject:
            forward_pass(subject)
            data, seconds = timed(writing.analyse, subject)
        lines, sort = writing.unpack(data)
        read.append(bool(lines))
        if shown and not lines:
            passed_over += any(word.lower() in peer(path) for word in shown)
        sorted_right.append(sort == RIGHT_SORT.get(name, ""))
        ours.append(seconds)
        found += [bool(places(lines, word)) for word in shown[:: len(shown) // 20 + 1]]
        if name in MADE_UP:
            claimed += [bool(places(lines, good)) for good in GOODS if good not in " ".join(shown)]
        if step and index % (step if shown else 10 * step) == 0:
            text, peer_seconds = timed(peer, path)
            paired.append(seconds)
            theirs.append(peer_seconds)
            theirs_found += [word.lower() in text for word in shown]
    print(
        f"{name} ({len(pictures)}): {1000 * np.mean(ours):.0f} ms, read {sum(read)}, sorted right {sum(sorted_right)}"
    )
    if found:
        print(f"  passed over although RapidOCR reads one of their words: {passed_over}")
        print(f"  words found {np.mean(found):.3f}; absent ones claimed {sum(claimed)} of {len(claimed)}")
    if theirs:
        share = np.sum(paired) / np.sum(theirs)
        print(f"  on {len(theirs)}: RapidOCR {1000 * np.mean(theirs):.0f} ms, Humlens {share:.2f} of that", end="")
        print(f"; its text holds {np.mean(theirs_found):.3f} of the words" if theirs_found else "")


def main(data: str, work: str, step: str = "1") -> None:
    import cv2
    from rapidocr import RapidOCR

    cv2.setNumThreads(1)
    engine = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
    (folder := Path(work)).mkdir(parents=True, exist_ok=True)
    bare = without_text(Path(data), folder)
    groups = street_signs(Path(data)) | made_up(bare, folder)
    groups |= {"no text": {path: [] for path in bare}, "no text, 12 MP": enlarged(bare[::3], folder)}
    first = next(iter(groups["receipt"]))  # loads the models
    writing.analyse(Subject(first))
    engine(first)
    for name, pictures in groups.items():
        measure(name, pictures, lambda path: "".join(words(" ".join(engine(path).txts or ()))), int(step))


if __name__ == "__main__":
    main(*sys.argv[1:])
