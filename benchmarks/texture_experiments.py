"""The experiments of the dissertation's chapter 2. Each gives tables as {title: {row: {column: percentage}}}."""

from collections import defaultdict
from functools import cache

import numpy as np
from PIL import Image
from scipy.ndimage import distance_transform_cdt
from sklearn.svm import SVC

from humlens.media.pictures import read_picture
from humlens.vision import TextureClassifier, segment, texture_features
from humlens.vision.texture import damage, mosaics
from humlens.vision.texture.features import Surface
from humlens.vision.texture.grids import enlarged
from humlens.vision.texture.segmentation import cluster_patches

REGULAR, TEN = (6, 8, 24, 55, 68, 77, 84, 95), (6, 9, 12, 15, 19, 38, 68, 84, 94, 104)
VISTEX = ["grass_c13", "bark_c02", "brick_c10", "metal_c38", "fabric_c03"]
VISTEX += ["fabric_c43", "food_c51", "leaves_c06", "sand_c07", "water_c08"]
OUTDOOR = {"Branches": 3, "Bricks": 1, "Grass": 2, "Sky": 7, "Water": 10}  # MSRC's tree and building stand in
FEATURES = {"Gs + Gratenh": None, "Gs": "smoothed", "LBP": "lbp", "FLBP": "flbp", "GMRF1-7": "gmrf", "GLCM": "glcm"}
FEATURES["GMRF13+14"] = "gmrf13"
VARIANCES, QUALITIES = (0.0025, 0.01, 0.04), (75, 35, 15)


def grey(path):
    return np.asarray(Image.open(path).convert("L"))[:512, :512]


def plates(data, numbers):
    return [grey(data / "brodatz" / f"D{n}.png") for n in numbers]


@cache
def outdoor(data):
    """For each class, the largest square of it in each of 20 photos, with the photo's scene group."""
    found = defaultdict(list)
    for path in sorted((data / "msrc" / "images").iterdir()):
        labels = np.asarray(Image.open(data / "msrc" / "labels" / f"{path.stem}.png"))
        for name, number in OUTDOOR.items():
            depth = distance_transform_cdt(np.pad(labels == number, 1))[1:-1, 1:-1]
            (y, x), reach = np.unravel_index(depth.argmax(), depth.shape), min(depth.max() - 1, 48)
            if reach >= 24:
                crop = read_picture(path)[y - reach : y + reach, x - reach : x + reach]
                found[name].append((crop, int(path.stem.split("_")[0])))
    return {
        name: [found[name][i] for i in np.unique(np.linspace(0, len(found[name]) - 1, 20, dtype=int))]
        for name in OUTDOOR
    }


class Scores:
    def __init__(self):
        self._values = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))

    def add(self, title, row, column, share):
        self._values[title][row][str(column)].append(100 * share)

    def means(self):
        return {
            title: {row: {column: float(np.mean(v)) for column, v in values.items()} for row, values in rows.items()}
            for title, rows in self._values.items()
        }


def clustered(features, truth, clustering="som", patch=1):
    blocks = [((slice(None), slice(None)), features)]
    found = cluster_patches(lambda: blocks, features.shape[:2], int(truth.max()) + 1, clustering).labels
    return mosaics.accuracy(enlarged(found, patch, truth.shape), truth)


def published(picture, **options):
    return texture_features(picture, method="published", **options)


def linear_svm(data, repeats):
    scores, random = Scores(), np.random.default_rng(0)
    truth = np.repeat([0, 1], 512)
    picture = np.vstack([plate[:256] for plate in plates(data, (84, 24))])
    for row, method in (("Gs + Gratenh", "published"), ("Default features", "default")):
        vectors = texture_features(picture, method=method, patch=16).reshape(1024, -1)
        for count in (1024, 768, 512, 256, 128, 64, 32) * 5 * repeats:
            train, test = np.split(random.permutation(1024), [count])
            test = test if len(test) else train
            scores.add(
                "2.1",
                row,
                count,
                1 - SVC(kernel="linear").fit(vectors[train], truth[train]).score(vectors[test], truth[test]),
            )
    return scores.means()


def segmentation(data, repeats):
    scores, random, textures = Scores(), np.random.default_rng(0), plates(data, REGULAR)
    sets = {"Gs": [0], "Grat": [1], "Gs + Grat": [0, 1], "Gratenh": [2], "Gs + Gratenh": [0, 2]}
    for count in (2, 4, 5, 9) * repeats:
        truth = mosaics.layout(count, (512, 512), random) % 8  # of nine regions, two show the same plate
        picture = mosaics.mosaic([textures[n] for n in random.permutation(8)], truth)
        pixels = published(picture, patch=1, parts=("smoothed", "grating", "enhanced"))[2::5, 2::5]
        for row, parts in sets.items():
            features = np.dstack([pixels[..., 32 * part : 32 * part + 32] for part in parts])
            scores.add("2.2", row, count, clustered(features, truth[2::5, 2::5], "kmeans"))
            scores.add("2.3", row, count, base := clustered(features, truth[2::5, 2::5]))
        for patch in (2, 4, 8, 16) if count > 4 else (4,):
            share = clustered(published(picture, patch=patch), truth, patch=patch)
            if count > 4:
                scores.add("2.4", f"{count} regions", patch, share - base)
            if patch == 4:
                scores.add("2.5", "Gs + Gratenh", count, share)
        scores.add("2.5", "GMRF1-7", count, clustered(published(picture, parts="gmrf"), truth, patch=4))
        add_default(scores, "2.5", picture, truth, count)
    return scores.means()


def add_default(scores, title, picture, truth, count):
    scores.add(title, "Default", count, mosaics.accuracy(segment(picture, int(truth.max()) + 1), truth))
    scores.add(title, "Default, count not given", count, mosaics.accuracy(segment(picture), truth))


def colour_segmentation(data, repeats):
    scores, random, crops = Scores(), np.random.default_rng(0), list(outdoor(data).values())
    texture, cov, hsi = np.split(np.arange(70), [64, 67])
    sets = {"COV": [cov], "HSI": [hsi], "Gs + Gratenh": [texture], "COV + Gs + Gratenh": [cov, texture]}
    sets["HSI + Gs + Gratenh"] = [hsi, texture]
    for count in (4, 5, 9) * repeats:
        chosen = [crops[n % 5][random.integers(len(crops[n % 5]))][0] for n in range(count)]
        truth = mosaics.layout(count, (512, 512), random)
        picture = mosaics.mosaic([np.pad(crop, [(0, 512), (0, 512), (0, 0)], "symmetric") for crop in chosen], truth)
        features = published(picture, parts=("smoothed", "enhanced", "cov", "hsi"))
        for row, parts in sets.items():
            scores.add("2.6", row, count, clustered(features[..., np.concatenate(parts)], truth, patch=4))
        add_default(scores, "2.6", picture, truth, count)
    return scores.means()


def models(*left_out):
    found = {
        row: TextureClassifier("published", parts=part).model for row, part in FEATURES.items() if row not in left_out
    }
    return found | {"Default": TextureClassifier().model}


def block(model, picture):
    return next(model.blocks(Surface(picture)))[1]


def lesson(model, picture, turn=0, examples=1):
    """The published classifiers learn from every seventh patch: neighbours are nearly the same."""
    found = model.lesson(Surface(picture), turn, examples)
    return {"plain": found["plain"][::7]} if hasattr(model, "som") else found


def classification(data, repeats):
    scores, random = Scores(), np.random.default_rng(0)
    albums = {"Brodatz": plates(data, TEN), "VisTex": [grey(data / "vistex" / f"{name}.png") for name in VISTEX]}
    spoilers = {("clean", 0): np.copy, ("uniform noise", 0): lambda p: damage.uniform_noise(p, 0.01, random)}
    spoilers |= {("speckle", v): lambda p, v=v: damage.speckle(p, v, random) for v in VARIANCES}
    spoilers |= {("Gaussian noise", v): lambda p, v=v: damage.gaussian_noise(p, v, random) for v in VARIANCES}
    spoilers |= {("JPEG", q): lambda p, q=q: damage.jpeg(p, q) for q in QUALITIES}
    by_count = {("clean", 0): "clean", ("uniform noise", 0): "uniform noise", ("JPEG", 15): "JPEG 15"}
    for album, textures in albums.items():
        strips = {key: [spoil(texture[452:]) for texture in textures] for key, spoil in spoilers.items()}
        for row, model in models().items():
            lessons = [[lesson(model, texture[:452])] for texture in textures]
            tests = {key: [block(model, s) for s in strips[key]] for key in (by_count if "13" in row else strips)}
            for count in (2, 4, 7, 10):
                model.fit(lessons[:count])
                for key in tests if count == 10 else by_count:
                    share = np.mean([np.mean(model.decide(test) == n) for n, test in enumerate(tests[key][:count])])
                    if key in by_count:
                        scores.add(f"{album}, {by_count[key]}", row, count, share)
                    if key[1] and count == 10 and "13" not in row:
                        scores.add(f"{album}, {key[0]}", row, key[1], share)
    return scores.means()


def materials(data, repeats):
    scores = Scores()
    photos = {name: sorted((data / "vistex").glob(f"{name.lower()}_*")) for name in ("Bark", "Leaves", "Sand", "Water")}
    vistex = {
        name: [(read_picture(p)[128:384, 128:384], fold) for fold, p in enumerate(photos[name])] for name in photos
    }
    crops = {name: [(crop, group % 4) for crop, group in found] for name, found in outdoor(data).items()}
    for title, album, left_out in (("2.7", vistex, ["GLCM"]), ("2.8", crops, ["GLCM", "FLBP", "GMRF13+14"])):
        chosen = models(*left_out) | {"Default, upright only": TextureClassifier(tolerant=False).model}
        for row, model in chosen.items():
            classes = [
                [(fold, lesson(model, p, turn, len(found)), block(model, p)) for turn, (p, fold) in enumerate(found)]
                for found in album.values()
            ]
            for held_out in range(4):
                model.fit([[taught for fold, taught, _ in found if fold != held_out] for found in classes])
                for number, (name, found) in enumerate(zip(album, classes, strict=True)):
                    for test in (test for fold, _, test in found if fold == held_out):
                        scores.add(title, row, name, np.mean(model.decide(test) == number))
    return {
        title: {row: values | {"Average": np.mean(list(values.values()))} for row, values in rows.items()}
        for title, rows in scores.means().items()
    }


def poses(data, repeats):
    """Trained on the upper part of each plate, tested on the lower part, turned or rescaled."""
    scores, whole = Scores(), [np.asarray(Image.open(data / "brodatz" / f"D{n}.png")) for n in TEN]
    chosen = {"Gs + Gratenh": TextureClassifier("published"), "LBP": TextureClassifier("published", parts="lbp")}
    chosen |= {"Default, upright only": TextureClassifier(tolerant=False), "Default": TextureClassifier()}
    for row, classifier in chosen.items():
        model = classifier.model
        model.fit([[lesson(model, plate[:384, :512])] for plate in whole])
        for degrees, zoom in ((0, 1), (20, 1), (45, 1), (90, 1), (0, 0.5), (0, 0.7), (0, 1.4), (0, 2), (60, 1.3)):
            for number, plate in enumerate(whole):
                test = block(model, damage.posed(plate[384:], degrees, zoom)[:160, :160])
                scores.add("Rotation and scale", row, f"{degrees}° ×{zoom}", np.mean(model.decide(test) == number))
    return scores.means()


EXPERIMENTS = (linear_svm, segmentation, colour_segmentation, classification, materials, poses)
