"""A picture's labelled regions at the resolution of the model's patches, as deflated JSON.

`regions` are label, share and confidence, `relations` count in them, and `map` has a character for each of the
14x14 patches, whose code is its region's number plus 48.
"""

import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from humlens.analysers import Analyser
from humlens.analysers.embedding import forward_pass
from humlens.catalogue import scenes
from humlens.catalogue.database import Database
from humlens.media.formats import VISUAL_KINDS
from humlens.ontology.features import Description, Extracted
from humlens.ontology.positions import Position
from humlens.ontology.terms import HL, Triple, below, literal
from humlens.pretrained.registry import SIGLIP
from humlens.text import fold
from humlens.vision.scenes.relations import RELATIONS

if TYPE_CHECKING:
    import numpy as np

    from humlens.media.subject import Subject

_PROPERTIES = {name: HL[f"{name}Of" if name in ("left", "right") else name] for name in RELATIONS}


def is_sure(share: float, confidence: float) -> bool:
    """Whether filters count a region: a speck that the model doubts is left out."""
    return share >= 0.06 or confidence >= 0.85


def patches(subject: "Subject") -> "np.ndarray":
    """The subject's patch features, from the forward pass that the embedding makes."""
    from humlens.vision.scenes.patches import patch_features

    return subject.once(patch_features, subject.picture, forward_pass(subject))


def analyse(subject: "Subject", model: bytes | None = None, rules: str | None = None) -> bytes:
    from humlens.vision.scenes.labelling import at_patches

    scene = at_patches(patches(subject), forward_pass(subject).vector, subject.picture.shape[:2], model, rules)
    stored = {
        "regions": [[region.label, region.share, region.confidence] for region in scene.regions],
        "relations": scene.relations,
        "map": "".join(chr(48 + number) for number in scene.cells.ravel().tolist()),
    }
    return zlib.compress(json.dumps(stored, separators=(",", ":")).encode())


def unpacked(data: bytes) -> Any:
    return json.loads(zlib.decompress(data))


def configure(db: Database, owner: int) -> "Callable[[Subject], bytes]":
    model, rules = scenes.settings(db, owner)
    return partial(analyse, model=model, rules=rules)


def derive(db: Database, document: int, data: bytes | None) -> None:
    scenes.clear(db, document)
    if not data:
        return
    stored, shares, sure = unpacked(data), Counter[str](), {}
    for number, (label, share, confidence) in enumerate(stored["regions"]):
        if is_sure(share, confidence):
            shares[fold(label)] += share
            sure[number] = fold(label)
    held = {f"{sure[i]}/{relation}/{sure[j]}" for i, relation, j in stored["relations"] if i in sure and j in sure}
    scenes.store(db, document, shares, held)


def regions_of(stored: Any) -> list[dict[str, Any]]:
    """Each region of an `unpacked` scene with its `outline`, a polygon in fractions of the picture."""
    import numpy as np

    from humlens.vision.scenes.scene import outline

    cells = np.array([ord(character) - 48 for character in stored["map"]]).reshape(14, 14)
    return [
        {"label": label, "share": share, "confidence": confidence, "outline": outline(cells == n).round(4).tolist()}
        for n, (label, share, confidence) in enumerate(stored["regions"])
    ]


def describe(found: Extracted) -> Iterator[Triple]:
    stored = unpacked(found.stored)
    regions = regions_of(stored)
    nodes = [found.part(str(number)) for number in range(len(regions))]
    for node, region in zip(nodes, regions, strict=True):
        yield from found.annotation(node, HL.SceneRegion, region["confidence"])
        yield from ((node, HL.sceneLabel, literal(region["label"])), (node, HL.areaShare, literal(region["share"])))
        corners = region["outline"]  # a straight side is a curve whose control points are its ends
        spline = [n for a, b in zip(corners, corners[1:] + corners[:1], strict=True) for n in (*a, *a, *b)]
        yield node, HL.position, below(node, "outline")
        yield from Position(splines=[spline]).triples(below(node, "outline"))
    for i, relation, j in stored["relations"]:
        yield from ((nodes[i], _PROPERTIES[relation], nodes[j]), (nodes[j], _PROPERTIES[RELATIONS[relation]], nodes[i]))


ANALYSER = Analyser(
    scenes.ANALYSER_NAME, 1, VISUAL_KINDS, analyse, deep=True, models=(SIGLIP,), derive=derive, configure=configure
)
_OUTLINES = (HL.position, HL.Position, HL.Region, HL.Spline, HL.spline, HL.order, HL.points)
DESCRIPTION = Description(
    describe, frozenset({HL.SceneRegion, HL.sceneLabel, HL.areaShare, *_PROPERTIES.values(), *_OUTLINES})
)
