"""Tables 1 to 6 of Eidenberger and Zaharieva's chapter, as Markdown, and the time of a whole audit.

python benchmarks/audit_tables.py PHOTOS TEXTURES [PLOTS]

PHOTOS has class folders. 426 flat-colour emblems are drawn in place of the chapter's coats of arms.
With the folder PLOTS, the map of the emblems' elements is saved there.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from humlens import audit
from humlens.audit import experiment, plots, statistics
from humlens.audit.collection import extracted, pictures_in
from humlens.audit.features import REFERENCE
from humlens.progress import unwatched

TINCTURES = ["#f0c020", "#ffffff", "#d02020", "#2040b0", "#101010", "#208030", "#702080"]
SHIELD = [(15, 8), (185, 8), (185, 110), (172, 150), (145, 178), (100, 196), (55, 178), (28, 150), (15, 110)]
DIVISIONS = [
    [],
    [(0, 0), (100, 0), (100, 200), (0, 200)],
    [(0, 0), (200, 0), (200, 70), (0, 70)],
    [(0, 0), (200, 200), (0, 200)],
    [(0, 25), (25, 0), (200, 175), (175, 200)],
    [(0, 150), (100, 50), (200, 150), (200, 190), (100, 90), (0, 190)],
    [(0, 0), (100, 0), (100, 200), (200, 200), (200, 100), (0, 100)],
]


def emblem(rng: np.random.Generator) -> Image.Image:
    """A divided shield with stars, discs or polygons on it."""
    field, part, charge = (str(colour) for colour in rng.permutation(TINCTURES)[:3])
    image, mask = Image.new("RGB", (200, 200), field), Image.new("1", (200, 200))
    draw = ImageDraw.Draw(image)
    if division := DIVISIONS[rng.integers(len(DIVISIONS))]:
        draw.polygon(division, part)
    count, points, waist = int(rng.integers(1, 6)), int(rng.integers(2, 12)), rng.choice([0.4, 0.7, 1])
    for centre in 100 + 95j + (count > 1) * 46 * np.exp(2j * np.pi * (np.arange(count) / count + rng.integers(4) / 4)):
        rays = np.exp(1j * np.pi * np.arange(2 * points) / points) * np.tile([1, waist], points) * 1j
        draw.polygon([(z.real, z.imag) for z in centre + rays * rng.uniform(45, 60) / count**0.6], charge, "black")
    ImageDraw.Draw(mask).polygon(SHIELD, 1)
    image = Image.composite(image, Image.new("RGB", image.size, "white"), mask)
    ImageDraw.Draw(image).polygon(SHIELD, None, "black", 2)
    return image


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|")


def structure_tables(sets: dict[str, dict[str, np.ndarray]]) -> None:
    """Elements are scaled over the three collections together, as in the chapter's one data matrix."""
    scaled = {
        name: {f: statistics.normalised(m, np.vstack([each[f] for each in sets.values()])) for f, m in matrices.items()}
        for name, matrices in sets.items()
    }
    print("Table 1: clusters and greatest distance, for", *sets)
    for feature in REFERENCE:
        found = [statistics.clusters(matrices[feature.name]) for matrices in scaled.values()]
        row(feature.name, *(f"{each.count}, {each.greatest_distance:.0%}" for each in found))
    print("Table 2: elements, factors, explained, by the first, redundancy")
    for name, matrices in scaled.items():
        f = statistics.factors(statistics.varimax(statistics.principal_loadings(np.hstack(list(matrices.values())))))
        row(name, f.elements, f.count, f"{f.explained:.0%}", f"{f.first:.0%}", f"{f.redundancy:.1f}")
    print("Tables 3 and 4: average mean ± average deviation, for", *sets)
    for feature in REFERENCE:
        moments = [statistics.moments(matrices[feature.name]) for matrices in scaled.values()]
        row(feature.name, *(f"{each.average_mean:.2f} ± {each.average_deviation:.2f}" for each in moments))


def retrieval_tables(outcomes: list[experiment.Outcome]) -> None:
    print("Tables 5 and 6: recall / precision at 1% and at 10% training")
    for feature in ("MPEG-7", *experiment.controls(1, np.random.default_rng())):
        for kernel in experiment.KERNELS:
            own = [each for each in outcomes if (each.feature, each.kernel) == (feature, kernel)]
            row(feature, kernel, *(f"{100 * each.recall:.0f} / {100 * each.precision:.0f}" for each in own))


def main(photos: str, textures: str, plot_folder: str = "") -> None:
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as emblems:
        for i in range(426):
            emblem(rng).save(Path(emblems, f"{i}.png"))
        sets = {}
        for name, folder, most in (("Brodatz", textures, 112), ("Corel", photos, 260), ("emblems", emblems, 426)):
            files = rng.permutation(pictures_in(Path(folder)))[:most].tolist()
            sets[name] = extracted(Path(folder), files, REFERENCE, unwatched).matrices
        structure_tables(sets)
        if plot_folder:
            plots.element_map(audit.examine(emblems, {})).savefig(Path(plot_folder, "emblem-map.png"), dpi=70)
    start, cpu = time.perf_counter(), time.process_time()
    found = audit.examine(photos)
    audit.to_html(found)
    print(f"Audit of {len(found.files)}: {time.perf_counter() - start:.0f} s, {time.process_time() - cpu:.0f} CPU s")
    retrieval_tables(found.experiment)


if __name__ == "__main__":
    main(*sys.argv[1:])
