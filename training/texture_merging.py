"""Fit the network that tells whether two regions show one texture.

    python training/texture_merging.py DATA

It learns from mosaics of synthetic textures and of the VisTex photos in DATA/vistex. It never sees a Brodatz plate
or a Prague mosaic, on which it is scored. The first pass merges as the truth says; the second follows the network,
so that it also learns from the states which its own mistakes lead to.
"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors.numpy import save_file
from sklearn.neural_network import MLPClassifier
from texture_plates import plain, spread, synthetic, varied

from humlens.media.pictures import read_picture
from humlens.vision.texture import damage, merging, mosaics
from humlens.vision.texture.features import Surface
from humlens.vision.texture.grids import pooled
from humlens.vision.texture.regions import find_regions
from humlens.vision.texture.segmentation import working_maps


def plates(data, random, count):
    photos = [read_picture(path) for path in sorted((data / "vistex").glob("*.png"))]
    made = [(-1 - n, synthetic(random)) for n in range(count)]
    return made + [(n, varied(photo, random)) for n, photo in enumerate(photos) for _ in range(count // 50)]


def example(pool, random):
    """A mosaic and its regions."""
    shape = (
        (512, 512)
        if random.random() < 0.5
        else (spread(random, 24, 400) * random.uniform(0.75, 1.28, 2)).astype(int).tolist()
    )
    count = min(random.choice([1, 2, 2, 3, 4, 5, 6, 7, 9, 11]), 2 + shape[0] * shape[1] // 7000)
    truth = mosaics.layout(count, shape, random, random.choice([0.1, 4, 8, 12]) * min(shape) / 512)
    if random.random() < 0.2 and min(shape) > 150:  # a spot
        y, x = np.indices(shape) - (random.random(2) * shape)[:, None, None]
        truth[np.hypot(y, x) < random.uniform(25, 110)] = count
        count += 1
    if count > 3 and random.random() < 0.2:  # one texture in two places
        truth[truth == count - 1] = 0
    chosen = list(dict(pool[n] for n in random.choice(len(pool), 3 * count, replace=False)).values())[:count]
    chosen = [np.rot90(plate, random.integers(4))[:: random.choice([-1, 1])] for plate in chosen]
    if drawn := random.random() < 0.2:
        chosen = [plain(random) if random.random() < 0.75 else plate for plate in chosen]
    if random.random() < 0.75:
        chosen = [np.asarray(Image.fromarray(plate).convert("L")) for plate in chosen]
    if not drawn and random.random() < 0.55:  # alike in brightness and contrast, so that only the pattern tells
        level, contrast = random.uniform(90, 150), spread(random, 25, 70)
        tones = [(np.arange(256) - p[::4].mean()) * min(contrast / (p[::4].std() + 1), 4) + level for p in chosen]
        chosen = [table.clip(0, 255).astype(np.uint8)[p] for table, p in zip(tones, chosen, strict=True)]
    picture = mosaics.mosaic(chosen, truth)
    if random.random() < 0.1:
        picture = damage.gaussian_noise(picture, spread(random, 0.0005, 0.02), random)
    elif random.random() < 0.15:
        picture = damage.jpeg(picture, int(random.integers(15, 90)))
    return picture, truth


def on_cells(picture, truth):
    maps, side = working_maps(Surface(picture))
    return maps, pooled(np.float32(truth == np.arange(truth.max() + 1)[:, None, None]), side).argmax(0)


def lessons(maps, truth, network):
    """The evidence on every pair that comes up, whether it is one texture, and how much that matters."""
    found = []

    def judge(measures, pairs, labels):
        overlap = mosaics.overlaps(labels, truth)
        shares = overlap / overlap.sum(1, keepdims=True)
        same = np.equal(*overlap.argmax(1)[pairs.T])
        weights = shares.max(1)[pairs].min(1) ** 2 * np.sqrt(overlap.sum(1)[pairs].min(1) / len(pairs))
        found.append((measures, same, weights))
        return merging.same_texture(measures, network) + 1 if network else np.where(same, 8 - measures[:, 0], -1)

    find_regions(maps, judge=judge)
    return found


def fitted(found, members=4):
    """Several small networks side by side, averaged, with the scaling of the input folded in."""
    measures, same, weights = (np.concatenate(column) for column in zip(*found, strict=True))
    mean, scale = measures.mean(0), measures.std(0)
    nets = [
        MLPClassifier(
            (24,), alpha=0.1, batch_size=512, learning_rate_init=0.004, tol=1e-3, n_iter_no_change=4, random_state=n
        )
        for n in range(members)
    ]
    for net in nets:
        net.fit((measures - mean) / scale, same, sample_weight=weights / weights.mean())
    hidden = np.hstack([net.coefs_[0] for net in nets]) / scale[:, None]
    network = {
        "hidden": hidden,
        "bias": np.concatenate([net.intercepts_[0] for net in nets]) - mean @ hidden,
        "out": np.concatenate([net.coefs_[1][:, 0] for net in nets]) / members,
        "offset": np.mean([net.intercepts_[1] for net in nets], axis=0),
    }
    return {name: np.ascontiguousarray(values, np.float32) for name, values in network.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--mosaics", type=int, default=600, help="for each pass")
    options, random = parser.parse_args(), np.random.default_rng(0)
    pool, found, network = plates(options.data, random, 300), [], None
    for _ in range(2):
        for _ in range(options.mosaics):
            found += lessons(*on_cells(*example(pool, random)), network)
        network = fitted(found)
    save_file(network, Path(merging.__file__).with_suffix(".safetensors"))


if __name__ == "__main__":
    main()
