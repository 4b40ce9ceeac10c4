"""Speed of the descriptors, and retrieval by example, feedback and sketch.

python benchmarks/mpeg7.py PHOTOS SHAPES

Both are folders of class folders. Sketches are simulated from the photos that they should find.
"""

import io
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import numpy as np
from measure import seconds
from PIL import Image, ImageColor, ImageFilter
from skimage.feature import canny

from humlens import Library
from humlens.search.request import LEARNERS
from humlens.vision import mpeg7

SIX = ["DominantColor", "ScalableColor", "ColorLayout", "ColorStructure", "HomogeneousTexture", "EdgeHistogram"]
CRAYONS = "black dimgray silver firebrick orange gold forestgreen olive royalblue skyblue purple pink sienna tan"


def extraction(photos: list[Path]) -> None:
    ratios, times = [], []
    for path in photos:
        image, png = Image.open(path).convert("RGB").resize((512, 512), Image.Resampling.BICUBIC), io.BytesIO()
        image.save(png, "PNG")
        picture = np.asarray(image)
        times.append(seconds(lambda picture=picture: mpeg7.describe(picture, SIX), clock=time.process_time))
        ratios.append(times[-1] / seconds(lambda png=png: Image.open(png).load(), clock=time.process_time))
    print(
        f"six descriptors: {1000 * median(times):.1f} ms, {median(ratios):.2f}x a PNG decode, worst {max(ratios):.2f}x"
    )


def average_precision(relevant: list[bool]) -> float:
    return mean(found / rank for found, rank in enumerate(np.flatnonzero(relevant) + 1, 1))


def by_example(library: Library, classes: dict[str, str], queries: list[str]) -> None:
    for by in ("colour", "texture", "mpeg7"):
        ranked = {q: [hit.id for hit in library.find(like=q, by=by, limit=None)][1:] for q in queries}
        print(
            f"{by}: mAP {mean(average_precision([classes[id] == classes[q] for id in ranked[q]]) for q in queries):.3f}"
        )
    for learner in (None, *LEARNERS):
        precisions = []
        for query in queries:
            order, judged = ranked[query], ranked[query][:20]
            if learner:
                yes, no = ([id for id in judged if (classes[id] == classes[query]) == side] for side in (True, False))
                order = [hit.id for hit in library.find(like=query, by=by, yes=yes, no=no, learner=learner, limit=None)]
            precisions.append(
                average_precision([classes[id] == classes[query] for id in order if id not in {query, *judged}])
            )
        print(f"AP on the unjudged after 20 judgements, {learner or 'no feedback'}: {mean(precisions):.3f}")


def by_proposals(library: Library, classes: dict[str, str], queries: list[str]) -> None:
    for propose in (False, True):
        precisions = []
        for query in queries:
            judged: dict[str, list[str]] = {"yes": [query], "no": []}
            for _ in range(4):
                hits = library.find(**judged, by="mpeg7", propose=propose, limit=30)
                for id in [hit.id for hit in hits if hit.id not in judged["yes"] + judged["no"]][:5]:
                    judged["yes" if classes[id] == classes[query] else "no"].append(id)
            hits = library.find(**judged, by="mpeg7", limit=None)
            precisions.append(average_precision([classes[hit.id] == classes[query] for hit in hits]))
        print(f"AP after four rounds of five {'proposals' if propose else 'best hits'}: {mean(precisions):.3f}")


def drawings(path: str, rng: random.Random) -> dict[str, Image.Image]:
    """The strongest contours, and broad patches in 14 crayons, both misplaced by up to 6% and turned by up to 5°."""
    image = Image.open(path).convert("RGB").resize((192, 192))
    strokes = canny(np.asarray(image.convert("L")) / 255, 4, 0.75, 0.93, use_quantiles=True)
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for name in CRAYONS.split() for level in ImageColor.getrgb(name)])
    patches = image.filter(ImageFilter.GaussianBlur(4)).quantize(palette=palette, dither=Image.Dither.NONE)
    slip = {
        "angle": rng.uniform(-5, 5),
        "translate": (rng.uniform(-12, 12), rng.uniform(-12, 12)),
        "fillcolor": "white",
    }
    return {
        "lines": Image.fromarray(~strokes).convert("RGB").filter(ImageFilter.MinFilter(3)).rotate(**slip),
        "patches": patches.filter(ImageFilter.ModeFilter(13)).convert("RGB").rotate(**slip),
    }


def by_sketch(library: Library, paths: list[str], scratch: Path) -> None:
    rng, found = random.Random(0), {}
    for path in paths:
        for style, drawing in drawings(path, rng).items():
            drawing.save(scratch / "sketch.png")
            for by in ("sketch", "mpeg7"):
                hits = library.find(sketch=scratch / "sketch.png", by=by, limit=10)
                found.setdefault((style, by), []).append(path in [hit.path for hit in hits])
    for (style, by), successes in found.items():
        print(f"sketch of {style}, by {by}: its photo is among the first ten in {mean(successes):.0%}")


def indexed(library: Library, folder: str) -> dict[str, str]:
    library.add(folder, quick=True)
    return {hit.id: hit.path for hit in sorted(library.find("kind:photo", limit=None), key=lambda hit: hit.path)}


def main(photos: str, shapes: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        with Library(Path(scratch, "photos")) as library:
            paths = indexed(library, photos)
            classes = {id: Path(path).parent.name for id, path in paths.items()}
            queries = random.Random(0).sample(list(paths), 60)
            extraction([Path(paths[id]) for id in queries[:30]])
            by_example(library, classes, queries)
            by_proposals(library, classes, queries[:30])
            by_sketch(library, [paths[id] for id in queries], Path(scratch))
        with Library(Path(scratch, "shapes")) as library:
            classes = {id: Path(path).parent.name for id, path in indexed(library, shapes).items()}
            found = [
                sum(classes[hit.id] == classes[query] for hit in library.find(like=query, by="shape", limit=40))
                for query in classes
            ]
            print(f"shape: bull's-eye {mean(found) / 20:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
