"""A name for each pixel: by the embedding's patches and the picture's edges, or by the published pipeline."""

import os
import warnings
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image

from humlens.errors import UnavailableError, UsageError
from humlens.media.pictures import as_rgb, reduced
from humlens.pretrained.registry import SIGLIP
from humlens.vision.embedding.towers import see

from . import published
from .edges import enlarge, follow_edges
from .graph import components
from .models import SceneModel, shipped
from .patches import patch_features, views
from .rules import Rules, parse_rules, rules_text
from .scene import Scene, interpret

_EDGE_PIXELS = 80_000


def label_scene(
    picture: np.ndarray,
    *,
    method: str = "default",
    model: SceneModel | str | os.PathLike[str] | None = None,
    rules: Rules | str | os.PathLike[str] | None = None,
) -> Scene:
    """Label a photo. If the embedding model cannot be had, the published method stands in, with a warning.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        method: `default`, or `published` for the dissertation's.
        model: Classes of your own, or the path of their file.
        rules: Rules in place of those about outdoor scenes, or the path of their Turtle file.

    Returns:
        Each pixel's class, the regions and their relations.
    """
    if method not in ("default", "published"):
        raise UsageError(f"The method is 'default' or 'published', not {method!r}.")
    picture = as_rgb(picture)
    model = model if isinstance(model, SceneModel) else SceneModel.load(model) if model else shipped()
    rules = rules if isinstance(rules, Rules) else parse_rules(rules_text(rules))
    if method == "default" and (reason := _obstacle(model)):
        warnings.warn(f"Labelling by the published method, which is much less accurate. {reason}", stacklevel=2)
        method = "published"
    working = np.asarray(reduced(Image.fromarray(picture), published.PIXELS))
    if method == "published":
        vectors = published.texture_vectors(working)
        regions, votes = published.segments(vectors), published.votes(vectors, model)
        scene = interpret(regions, votes, model.classes, rules, picture.shape[:2], method)
        size = picture.shape[1], picture.shape[0]
        return scene.with_pixels(np.asarray(Image.fromarray(scene.numbers).resize(size, Image.Resampling.NEAREST)))
    forward_pass = see(working)
    seen = [
        patch_features(working, forward_pass),
        *(patch_features(v.of(working)) for v in views(*working.shape[:2])[1:]),
    ]
    return from_patches(picture, seen, forward_pass.vector, model, rules)


def from_patches(
    picture: np.ndarray, seen: Sequence[np.ndarray], vector: np.ndarray, model: SceneModel, rules: Rules
) -> Scene:
    """The default method, given the features of the picture's `views` and its embedding."""
    small = np.asarray(reduced(Image.fromarray(picture), _EDGE_PIXELS))
    probabilities = np.zeros((*small.shape[:2], len(model.names)), np.float32)
    for view, features in zip(views(*small.shape[:2]), seen, strict=False):
        part = view.of(probabilities)
        for label, plane in enumerate(np.moveaxis(model.probabilities(features, vector).astype(np.float32), 2, 0)):
            part[..., label] += Image.fromarray(plane).resize(part.shape[1::-1], Image.Resampling.BILINEAR)
    probabilities /= probabilities.sum(2, keepdims=True)
    labels = follow_edges(small, probabilities)
    scene = interpret(components(labels), probabilities, model.names, rules, picture.shape[:2], "default", labels)
    return scene.with_pixels(enlarge(scene.numbers, small, picture))


def at_patches(
    features: np.ndarray, vector: np.ndarray, shape: Sequence[int], model: bytes | None, rules: str | None
) -> Scene:
    """The scene on the 14x14 patches alone, as the library stores it. `model` and `rules` are files' contents."""
    classes, knowledge = _chosen(model, rules)
    probabilities = classes.probabilities(features, vector)
    return interpret(components(probabilities.argmax(2)), probabilities, classes.names, knowledge, shape, "default")


@lru_cache(8)
def _chosen(model: bytes | None, rules: str | None) -> tuple[SceneModel, Rules]:
    return SceneModel.load(model) if model else shipped(), parse_rules(rules_text() if rules is None else rules)


def _obstacle(model: SceneModel) -> str | None:
    if "weights" not in model.arrays:
        return "These classes were trained for that method only."
    try:
        SIGLIP.prepare()
    except UnavailableError as error:
        return str(error)
    return None
