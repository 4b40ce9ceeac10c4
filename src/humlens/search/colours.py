"""Words that name a thing by its colour. The model finds any bus so like "yellow bus" that all would be sure."""

import numpy as np

from humlens.search.scope import Scope
from humlens.search.vectors import Vectors
from humlens.vision.embedding.things import Thing

_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "grey", "gray")
_LONGEST_NAME = 3  # in words, with the colour
_OTHER_COLOUR = 1.0  # log odds


def of_another_colour(scope: Scope, text: str, pictures: np.ndarray) -> np.ndarray:
    """Which of some analysed pictures are of the thing, and fit it clearly better without the colour."""
    colour, *rest = text.lower().split() or [""]
    is_coloured_thing = colour in _COLOURS and 0 < len(rest) < _LONGEST_NAME and "and" not in rest
    if not is_coloured_thing or not len(pictures):
        return np.zeros(len(pictures), bool)
    vectors = Vectors(scope.db)
    plain, coloured = Thing.named(" ".join(rest)), Thing.named(text)
    without_colour, with_colour = (plain.in_whole(vectors.dots(pictures, one.vector)) for one in (plain, coloured))
    return np.asarray((without_colour >= 0) & (without_colour - with_colour > _OTHER_COLOUR))
