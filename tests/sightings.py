"""Faces without the networks: made-up vectors, stored as the analyser stores its own."""

import json
import zlib

import numpy as np
from harness import picture

from humlens.analysers.faces import ANALYSER
from humlens.catalogue import features
from humlens.media.pictures import to_jpeg
from humlens.model.analysis import Segment
from humlens.vision.faces.vectors import to_bytes, unit

PORTRAIT = to_jpeg(picture(0, (32, 32)))


def direction(seed):
    return unit(np.random.default_rng(zlib.crc32(str(seed).encode())).standard_normal(128))


def look(who, seed, noise=0.6):
    """A vector of a person such as `ann`, or of a look-alike at some cosine from them, such as `ann~0.4`."""
    who, _, cosine = who.partition("~")
    own, other = direction(who), direction((who, seed))
    if cosine:
        return float(cosine) * own + np.sqrt(1 - float(cosine) ** 2) * unit(other - own * (own @ other))
    return unit(own + noise * other)


def box(place):
    """That of the face at a place, counted from the left."""
    return 0.05 + 0.25 * place, 0.25, 0.2, 0.25


def sight(library, document, *people, model="one", spans=None, seed=None, gather=True):
    """Store a face for each of some people. A name that ends in `?` is an unclear face."""
    segments = [
        Segment(
            number,
            box(0 if spans else number),
            spans and spans[number],
            to_bytes(look(who.rstrip("?"), (seed or getattr(document, "name", document), number, model))),
            json.dumps({"clear": not who.endswith("?"), "quality": 0.5}).encode(),
            PORTRAIT,
        )
        for number, who in enumerate(people)
    ]
    db = library.session.db
    with db.write():
        found = features.Feature(ANALYSER.name, ANALYSER.version, model.encode(), segments=tuple(segments))
        features.store(db, library.session.document(document), found)
    if gather:
        ANALYSER.gather(db, library.user.id)
