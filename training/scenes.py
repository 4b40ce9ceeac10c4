"""Fit the shipped scene model, and score both methods on scene groups that were left out.

python training/scenes.py MSRC COREL CACHE [--write]

MSRC holds images/, labels/ and classes.txt. COREL has a folder for each class; its photos have no masks, and teach
what is not outdoor scenery. Features are kept in the folder CACHE.
"""

import sys
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import minimum_filter
from skimage import data as samples

from humlens.analysers.scene import is_sure
from humlens.media.pictures import as_rgb, read_picture
from humlens.vision import embed, embed_text
from humlens.vision.embedding.concepts import PROMPT
from humlens.vision.scenes import published
from humlens.vision.scenes.labelling import at_patches, from_patches
from humlens.vision.scenes.models import OTHER, SHIPPED, SceneModel
from humlens.vision.scenes.parts import LENGTH, appearance, cluster_parts, region_vector
from humlens.vision.scenes.patches import SIDE, patch_features, views
from humlens.vision.scenes.rules import Rules, parse_rules, rules_text
from humlens.vision.scenes.scene import interpret
from humlens.vision.scenes.training import UNLABELLED, Lessons, class_shares

CLASSES = (
    *["sky", "water", "grass", "tree", "building", "road", "mountain", "sand", "animal", "person", "vehicle"],
    OTHER,
)
FIVE = 5
GROUPED = {
    "animal": "cow horse sheep bird cat dog",
    "person": "face body",
    "vehicle": "aeroplane car bicycle boat",
    "other": "flower sign book chair",
}
COREL = "food dinosaurs mountains buses flowers africa beach horses monuments elephants"
INDOOR = "astronaut coffee chelsea retina page text coins clock hubble_deep_field immunohistochemistry logo colorwheel"
OUTDOORS = (
    "a landscape, a field of grass, a lawn, trees, a forest, a garden, a park, the sky, clouds, a sunset, the sea, "
    "a lake, a river, a beach, mountains, a building, a house, a street, a city, a harbour, a farm animal in a field, "
    "a bird on water, a bird in the sky, a wild animal, people outdoors, an aeroplane, a car on a road, a boat, "
    "a bench outside, a road sign, a dog on grass"
)
ELSEWHERE = (
    "a room, a living room, a kitchen, a bedroom, an office, a workshop indoors, a shop inside, a restaurant inside, "
    "people indoors, a studio portrait, a pet indoors, a plate of food, food on a table, an object on a table, "
    "a product on a plain background, a document, a screenshot, a diagram, a logo, a piece of fabric, a medical image"
)
CAPTION_SCALE = 112.0  # the model's own, from cosines to log odds
FOLDS = 5


def cached(file: Path, compute):
    if not file.exists():
        np.save(file, compute())
    return np.load(file)


def features(pictures, count: int) -> np.ndarray:
    return np.array([[patch_features(v.of(p)) for v in views(*p.shape[:2])[:count]] for p in pictures], np.float16)


class Data:
    def __init__(self, msrc: Path, corel: Path, cache: Path) -> None:
        self.paths = sorted((msrc / "images").glob("*.jpg"))
        self.pictures = [read_picture(path) for path in self.paths]
        names = {member: group for group, members in GROUPED.items() for member in members.split()}
        listed = [line.split()[1] for line in (msrc / "classes.txt").read_text().splitlines()]
        lookup = np.array([UNLABELLED if n == "void" else CLASSES.index(names.get(n, n)) for n in listed], np.uint8)
        self.masks = [lookup[np.asarray(Image.open(msrc / "labels" / f"{path.stem}.png"))] for path in self.paths]
        groups = [int(path.name.split("_")[0]) for path in self.paths]
        self.folds = np.unique(groups, return_inverse=True)[1] % FOLDS
        cache.mkdir(exist_ok=True)
        self.seen = cached(cache / "msrc.npy", lambda: features(self.pictures, 4))
        self.vectors = cached(cache / "vectors.npy", lambda: embed(self.pictures))
        self.captions = {
            name: CAPTION_SCALE * embed_text(map(PROMPT.format, things.split(", ")))
            for name, things in (("outdoors", OUTDOORS), ("elsewhere", ELSEWHERE))
        } | {"scenery": np.arange(CLASSES.index("animal"))}
        self.corel_paths = [path for name in COREL.split() for path in sorted((corel / name).glob("*.jpg"))[::5]]
        self.corel = cached(cache / "corel.npy", lambda: features(map(read_picture, self.corel_paths), 1))
        beaches = [Image.open(p).resize((SIDE, SIDE)) for p in self.corel_paths if p.parent.name == "beach"]
        self.tints = np.array(beaches, float)[:, None] @ [[1, 0.5], [-1, 0.5], [0, -1]]  # red and yellow
        indoor = (getattr(samples, name)() for name in INDOOR.split())
        self.indoor = cached(
            cache / "indoor.npy", lambda: features((as_rgb(p[..., :3] if p.ndim > 2 else p) for p in indoor), 4)
        )
        self.textures = [
            cached(cache / f"{path.stem}.npy", lambda picture=picture: published.texture_vectors(picture))
            for path, picture in zip(self.paths, self.pictures, strict=True)
        ]

    def lessons(self, fold: int) -> Lessons:
        lessons = Lessons(len(CLASSES))
        for i in np.flatnonzero(self.folds == fold):
            mask = self.masks[i]
            shares = [class_shares(view.of(mask), (SIDE, SIDE), len(CLASSES)) for view in views(*mask.shape)]
            lessons.add_patches(self.seen[i], np.vstack(shares))
            lessons.add_textures(self.textures[i], np.where(mask < FIVE, mask, UNLABELLED))
        return lessons

    def of_corel(self, *names: str) -> np.ndarray:
        return self.corel[[path.parent.name in names for path in self.corel_paths]]

    def fit(self, lessons: Lessons) -> SceneModel:
        """Things indoors are all `other`. Mountains and sand are model-labelled, by a first fit to the masks alone."""
        extra, first, each = Lessons(len(CLASSES)), SceneModel(CLASSES, lessons.regression()), np.eye(len(CLASSES))
        for seen in (self.of_corel("food", "dinosaurs"), self.indoor):
            extra.add_patches(seen, np.tile(each[-1], (seen.size // seen.shape[-1], 1)))
        for folder, name in (("mountains", "mountain"), ("beach", "sand")):
            seen = self.of_corel(folder).astype(np.float32)
            guessed = first.probabilities(seen)
            if name == "mountain":  # whatever is not sky, water or green
                chosen = guessed[..., :4].sum(-1) < 0.5
            else:  # ground in the lower half that is yellow rather than blue or green
                red, yellow = np.moveaxis(self.tints, -1, 0)
                ground = guessed[..., [1, 2, 5, 6]].sum(-1) > 0.5
                chosen = ground & (yellow > 10) & (red > 0) & (np.arange(SIDE)[:, None] >= SIDE // 2)
            labels = each[np.where(chosen, CLASSES.index(name), guessed.argmax(-1))]
            sure = chosen | (guessed[..., :4].max(-1) > 0.8)
            extra.add_patches(seen, (labels * sure[..., None]).reshape(-1, len(CLASSES)))
        return SceneModel(CLASSES, (lessons + extra).regression() | self.captions)


def projection(data: Data) -> dict[str, np.ndarray]:
    """Principal components of the standardised patches of Corel, half whitened. No label and no MSRC photo is used."""
    seen = np.vstack([data.corel[:, 0], data.indoor[:, 0]]).astype(np.float32)
    places = seen.mean(0)
    scale = 1 / (seen.std((0, 1, 2)) + 1e-3)
    rows = ((seen - places) * scale).reshape(-1, len(scale))
    variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    kept = slice(len(CLASSES) - LENGTH, None)
    matrix = (scale[:, None] * axes[:, kept] / variances[kept] ** 0.25).astype(np.float16)
    return {"projection": matrix, "places": (places @ matrix.astype(np.float32)).astype(np.float16)}


def right(found: np.ndarray, truth: np.ndarray, *, only_five: bool = False) -> np.ndarray:
    """Right and scored pixels. Anything else than the five is right when it gets none of their names."""
    scored = truth < FIVE if only_five else truth != UNLABELLED
    return np.array([(np.minimum(found, FIVE) == np.minimum(truth, FIVE))[scored].sum(), scored.sum()])


def validate(data: Data, by_fold: list[Lessons]) -> None:
    totals: dict[str, np.ndarray] = {}
    stages = {"before the rules": Rules(merge=True), "after the rules": parse_rules(rules_text())}
    models = []
    for fold in range(FOLDS):
        others = reduce(add, by_fold[:fold] + by_fold[fold + 1 :])
        model, maps = data.fit(others), SceneModel(CLASSES, others.maps())
        models.append(model)
        for i in np.flatnonzero(data.folds == fold):
            picture, truth, vectors = data.pictures[i], data.masks[i], data.textures[i]
            regions, votes = published.segments(vectors), published.votes(vectors, maps)
            for stage, rules in stages.items():
                found = from_patches(picture, data.seen[i].astype(np.float32), data.vectors[i], model, rules).numbers
                grid = interpret(regions, votes, CLASSES, rules, truth.shape, "published").numbers
                coarse = np.asarray(Image.fromarray(grid).resize(truth.shape[::-1], Image.Resampling.NEAREST))
                for name, score in {
                    f"default, {stage}": right(found, truth),
                    f"default, five classes only, {stage}": right(found, truth, only_five=True),
                    f"published, five classes only, {stage}": right(coarse, truth, only_five=True),
                }.items():
                    totals[name] = totals.get(name, 0) + score
    for name, (good, scored) in sorted(totals.items()):
        print(f"{name}: {good / scored:.1%}")
    validate_search(data, models)


def validate_search(data: Data, models: list[SceneModel]) -> None:
    """The filter and search by region, with each photo labelled by the model that has not seen its group."""
    shares = np.array([[np.mean(mask == label) for label in range(FIVE)] for mask in data.masks])
    seen, common = data.seen[:, 0].astype(np.float32), projection(data)
    unseen = [SceneModel(CLASSES, models[fold].arrays | common) for fold in data.folds]
    stored = [
        at_patches(seen[i], data.vectors[i], mask.shape, unseen[i].to_bytes(), None)
        for i, mask in enumerate(data.masks)
    ]
    patches = [appearance(features, model) for features, model in zip(seen, unseen, strict=True)]
    codes = np.array([cluster_parts(each)[0] for each in patches])
    random, scores, precisions = np.random.default_rng(0), [], []
    for label, name in enumerate(CLASSES[:FIVE]):
        hits = np.array([any(r.label == name and is_sure(r.share, r.confidence) for r in s.regions) for s in stored])
        large, none = shares[:, label] > 0.15, shares[:, label] == 0
        found = 2 * (hits & large).sum()
        scores.append(found / (found + (hits & none).sum() + (large & ~hits).sum()))
        for i in np.flatnonzero(large):
            if len(inside := np.argwhere(minimum_filter(data.masks[i] == label, 65, mode="constant"))):
                (y, x), (height, width) = random.choice(inside) - 32, data.masks[i].shape
                likeness = (codes @ region_vector(patches[i], (x / width, y / height, 64 / width, 64 / height))).max(1)
                likeness[i] = -np.inf
                precisions.append((shares[np.argsort(-likeness)[:10], label] > 0.02).mean())
    print(f"filter F1: {np.mean(scores):.3f}; region precision at 10: {np.mean(precisions):.3f} of {len(precisions)}")


def main(msrc: str, corel: str, cache: str, *options: str) -> None:
    data = Data(Path(msrc), Path(corel), Path(cache))
    by_fold = [data.lessons(fold) for fold in range(FOLDS)]
    if "--write" in options:
        every = reduce(add, by_fold)
        SceneModel(CLASSES, data.fit(every).arrays | every.maps() | projection(data)).save(SHIPPED, overwrite=True)
    else:
        validate(data, by_fold)


if __name__ == "__main__":
    main(*sys.argv[1:])
