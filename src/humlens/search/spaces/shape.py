"""Pictures of like silhouettes: MPEG-7's two shape descriptors, and the spectrum of the outline."""

from dataclasses import replace

import numpy as np

from humlens.search.blends import Blend
from humlens.search.examples import Example
from humlens.search.scope import Scope
from humlens.search.spaces import Ranking
from humlens.vision.shapes import filled

_BLEND = Blend(outline=1, ContourShape=0.5, RegionShape=0.3, sure=0.55)


def rank(scope: Scope, example: Example, candidates: np.ndarray) -> Ranking:
    if example.drawn:
        with example.subject(scope) as subject:
            example = replace(example, image=filled(subject.image))
    return _BLEND.rank(scope, example, candidates)


SPACE = replace(_BLEND.space, rank=rank)
