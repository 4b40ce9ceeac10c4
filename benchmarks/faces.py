"""Faces: grouping beside DBSCAN, what finding them adds to the deep pass, and 100,000 of them in a library.

python benchmarks/faces.py pairs PORTRAITS   # a folder for each person, whose face is at each picture's centre
python benchmarks/faces.py cost PORTRAITS [PHOTO...]
python benchmarks/faces.py scale [COUNT]

It uses the models that `humlens` would.
"""

import json
import resource
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import synthetic
from measure import seconds
from PIL import Image, ImageFilter

from humlens import Library
from humlens.analysers.faces import ANALYSER
from humlens.catalogue import features
from humlens.media.subject import Subject
from humlens.model.analysis import Segment
from humlens.pretrained.registry import FACES
from humlens.vision.faces import vectors
from humlens.vision.faces.cutting import Pyramid
from humlens.vision.faces.finding import find_faces
from humlens.vision.faces.grouping import NEW, Faces, group
from humlens.vision.faces.line import Line, line_of
from humlens.vision.faces.networks import networks_in


@dataclass(frozen=True)
class Labelled:
    """Faces with the `folders` of their photos. `people` names the labelled faces, and is empty for others."""

    faces: Faces
    folders: np.ndarray
    people: np.ndarray

    def only(self, chosen: np.ndarray) -> "Labelled":
        faces = Faces(*(values[chosen] for values in vars(self.faces).values()))
        return Labelled(faces, self.folders[chosen], self.people[chosen])


def spoiled(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Blurred, or with a face of 20 to 40 pixels, as in the background of a snapshot."""
    return (
        image.filter(ImageFilter.GaussianBlur(rng.uniform(1.5, 4)))
        if rng.random() < 0.5
        else image.reduce(int(rng.integers(3, 7)))
    )


def faces_in(folder: str) -> dict[str, Labelled]:
    """The portraits as they are, and with a third of them spoiled."""
    networks, rng = networks_in(FACES.prepare()), np.random.default_rng(0)
    rows: dict[str, list] = {"As they are": [], "A third blurred or tiny": []}
    for number, path in enumerate(sorted(Path(folder).glob("*/*.jpg"))):
        image = Image.open(path).convert("RGB")
        found = find_faces(Pyramid(image), *networks)
        worse = find_faces(Pyramid(spoiled(image, rng)), *networks) if rng.random() < 1 / 3 else found
        for some, faces in zip(rows.values(), (found, worse), strict=True):
            for face in faces:
                left, top, width, height = face.box
                person = path.parent.name if 0 < 0.5 - left < width and 0 < 0.5 - top < height else ""
                some.append((vectors.to_bytes(face.vector), number, face.clear, path.parent.name, person))
    labelled = {}
    for title, some in rows.items():
        stored, *columns = zip(*some, strict=True)
        pictures, clear, folders, people = map(np.array, columns)
        labelled[title] = Labelled(Faces(vectors.from_bytes(stored), pictures, clear), folders, people)
    return labelled


def count_pairs(labels) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(labels).values())


def wrong_pairs(labels: np.ndarray, people) -> tuple[int, int]:
    """The pairs of two people that are in one group, and the pairs of one person that are not."""
    known = [(label, person) for label, person in zip(labels.tolist(), people, strict=True) if person]
    right = count_pairs(known)
    return count_pairs(label for label, _ in known) - right, count_pairs(person for _, person in known) - right


def grouped(faces: Faces, chance: float = Line.chance, known: np.ndarray | None = None) -> np.ndarray:
    line = replace(line_of(faces.vectors[faces.clear], faces.pictures[faces.clear]), chance=chance)
    return group(faces, np.full(len(faces.clear), NEW) if known is None else known, line)


def one_by_one(faces: Faces, seed: int) -> np.ndarray:
    """Photos arrive singly in a random order. As in a library, all are grouped anew when their number has doubled."""
    arrival = np.random.default_rng(seed).permutation(faces.pictures.max() + 1)[faces.pictures]
    order, labels, last = np.argsort(arrival, kind="stable"), np.zeros(0, int), 0
    for count in np.cumsum(np.unique(arrival, return_counts=True)[1]):
        so_far = Faces(*(values[order[:count]] for values in vars(faces).values()))
        if count >= 2 * last:
            labels, last = np.zeros(0, int), count
        labels = grouped(so_far, known=np.r_[labels, np.full(count - len(labels), NEW)])
    return labels[np.argsort(order)]


def dbscan(faces: Faces, cosine: float, neighbours: int) -> np.ndarray:
    from sklearn.cluster import dbscan

    distances = (1 - faces.vectors @ faces.vectors.T).clip(0)
    labels = dbscan(distances, 1 - cosine, min_samples=neighbours, metric="precomputed")[1]
    return np.where(labels < 0, -1 - np.arange(len(labels)), labels)


def report(method: str, errors) -> None:
    merged, split = np.mean(errors, axis=0)
    print(f"  {method}: {merged + split:.0f} wrong pairs, {merged:.0f} merged and {split:.0f} split")


def pairs(folder: str) -> None:
    """The people are halved at random, 20 times. Each half is scored with the setting that is best on the other."""
    methods = {
        "Humlens": [partial(grouped, chance=chance) for chance in (3e-6, 1e-5, 3e-5, 1e-4, 3e-4)],
        "DBSCAN": [partial(dbscan, cosine=c / 100, neighbours=n) for c, n in product(range(38, 66), (1, 3, 4))],
    }
    for title, whole in faces_in(folder).items():
        names, halves = np.unique(whole.folders), []
        for seed in range(20):
            chosen = np.isin(whole.folders, np.random.default_rng(seed).permutation(names)[: len(names) // 2])
            halves += [whole.only(chosen), whole.only(~chosen)]
        true_pairs = np.mean([count_pairs(filter(None, half.people)) for half in halves])
        print(f"{title}: {np.count_nonzero(whole.people)} labelled faces, and {true_pairs:.0f} true pairs in a half")
        each = np.arange(len(halves))
        for method, settings in methods.items():
            errors = np.array([[wrong_pairs(run(half.faces), half.people) for run in settings] for half in halves])
            best = errors.sum(axis=2).argmin(axis=1)
            report(f"{method}, set on the other half", errors[each, best[each ^ 1]])
            report(f"{method}, at the one setting that is best on all", errors[:, errors.sum(axis=(0, 2)).argmin()])
        report("Humlens as it ships", [wrong_pairs(grouped(half.faces), half.people) for half in halves])
        report("The same, photo by photo", [wrong_pairs(one_by_one(half.faces, 0), half.people) for half in halves[:6]])
        report("The same, at once, on those six halves", [wrong_pairs(grouped(h.faces), h.people) for h in halves[:6]])


def report_cost(title: str, path: Path) -> None:
    """Against decoding a photo at the working size, as the deep pass does without faces."""

    def deep_pass(*, with_faces: bool) -> int:
        with Subject(path, detailed=with_faces) as subject:
            return len(subject.picture) and with_faces and len(ANALYSER.run(subject).segments)

    count = deep_pass(with_faces=True)
    spent = [seconds(partial(deep_pass, with_faces=on), repeat=9, clock=time.process_time) for on in (False, True)]
    print(f"{title}: {count} found, {1000 * (spent[1] - spent[0]):.0f} ms more than {1000 * spent[0]:.0f} ms")


def cost(folder: str, *photos: str) -> None:
    """On any photos that are named, and on noisy 12 MP JPEGs."""
    for photo in map(Path, photos):
        report_cost(photo.name, photo)
    noise = np.random.default_rng(0).normal(0, 4, (3000, 4000, 1))
    backdrop = np.asarray(synthetic_backdrop()) + noise
    portrait = Image.open(min(Path(folder).glob("*/*.jpg")))
    with tempfile.TemporaryDirectory() as name:
        for title, side, orientation in (
            ("no face", 0, 1),
            ("100 px", 208, 1),
            ("600 px", 1250, 1),
            ("600 px, held upright", 1250, 6),
        ):
            image = Image.fromarray(backdrop.clip(0, 255).astype(np.uint8))
            if side:
                image.paste(portrait.resize((side, side)).rotate(90 * (orientation == 6)), (1500, 900))
            exif = Image.Exif()
            exif[0x112] = orientation
            image.save(path := Path(name, "photo.jpg"), quality=92, exif=exif)
            report_cost(title, path)


def synthetic_backdrop() -> Image.Image:
    from skimage import data

    return Image.fromarray(data.coffee()).resize((4000, 3000))


def made_up_people(count: int, rng: np.random.Generator) -> np.ndarray:
    """A third of the faces are strangers who are seen once. The others are of 2,000 people, by Zipf's law."""
    weights = 1 / np.arange(1, 2001)
    people = rng.choice(2000, count, p=weights / weights.sum())
    return np.where(rng.random(count) < 1 / 3, 2000 + np.arange(count), people)


def scale(count: str = "100000") -> None:
    """Two faces to a photo. Two of one person have a cosine of about 0.6, and a fifth of all are unclear."""
    rng, total = np.random.default_rng(0), int(count) + 2
    people = made_up_people(total, rng)
    people[1::2] = np.where(people[1::2] == people[::2], 2000 + np.arange(1, total, 2), people[1::2])
    directions = vectors.unit(rng.standard_normal((total + 2000, 128), np.float32))
    with tempfile.TemporaryDirectory() as name, Library(Path(name, "library")) as library:
        Path(name, "photos").mkdir()
        Image.new("RGB", (400, 300)).save(Path(name, "photos", "a.jpg"))
        library.add(Path(name, "photos"), quick=True, jobs=1)
        db, owner = library.session.db, library.user.id
        synthetic.multiply(db, "photo", total // 2 - 1)

        def store(documents: range) -> None:
            with db.write():
                for document in documents:
                    looks = directions[people[2 * document - 2 : 2 * document]] + rng.normal(0, 0.07, (2, 128))
                    about = [json.dumps({"clear": bool(rng.random() > 0.2), "quality": 0.5}).encode() for _ in looks]
                    segments = [
                        Segment(n, (0.1 + n / 2, 0.1, 0.2, 0.2), None, vectors.to_bytes(looks[n]), about[n])
                        for n in (0, 1)
                    ]
                    features.store(db, document, features.Feature(ANALYSER.name, 1, b"made up", segments=(*segments,)))

        def timed(title: str, call) -> None:
            print(f"{title}: {seconds(call, repeat=1, clock=time.process_time):.2f} s")

        store(range(1, total // 2))
        timed(f"Grouping {count} faces", lambda: ANALYSER.gather(db, owner))
        print(f"Peak memory of the whole process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
        labels = np.array(db.column("SELECT label FROM faces ORDER BY document, number"))
        merged, split = wrong_pairs(labels, [str(person) for person in people[:-2]])
        print(f"{merged} pairs merged and {split} split, of {count_pairs(people[:-2].tolist())} true pairs")
        timed("Listing the groups", lambda: library.faces(limit=60, sample=1))
        largest = library.faces(limit=1, sample=1)[0]
        timed(f"Naming the largest, of {largest.size} faces", lambda: library.name_faces(largest.id, name="Ann"))
        store(range(total // 2, total // 2 + 1))
        timed("A new photo joins", lambda: ANALYSER.gather(db, owner))
        timed("Questions", library.face_questions)
        timed("Search by face", lambda: library.find(like=largest.faces[0].document, by="face"))


if __name__ == "__main__":
    {"pairs": pairs, "cost": cost, "scale": scale}[sys.argv[1]](*sys.argv[2:])
