"""The way in: a recording becomes a key, by any of the three methods."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from humlens.errors import UsageError
from humlens.media.subject import SOUND_RATE
from humlens.music.signals import Sound, blocks_of
from humlens.music.tonality.chroma import chromagram
from humlens.music.tonality.estimates import KeyEstimate
from humlens.music.tonality.tracking import track

if TYPE_CHECKING:
    from humlens.music.tonality.key_tree import KeyTree


def key(
    sound: Sound,
    rate: float | None = None,
    *,
    method: str | None = None,
    components: int | None = None,
    tree: "KeyTree | None" = None,
) -> KeyEstimate | None:
    """Find the key of a recording, and its changes.

    Args:
        sound: The path of a file, or mono samples.
        rate: Samples a second, if `sound` is an array.
        method: `default`, or the dissertation's `distance` or `tree`.
        components: For those two, how many components of the Shepard basis to work in. The default is 4.
        tree: One's own tree.

    Returns:
        The estimate, or None if there is no key.
    """
    method = method or ("tree" if tree else "default")
    if method not in ("default", "distance", "tree"):
        raise UsageError(f"There is no key method {method!r}. Choose default, distance or tree.")
    if tree and (method != "tree" or components is not None):
        raise UsageError("A tree of your own goes with the method 'tree' only, and has its own number of components.")
    if method == "default":
        if components is not None:
            raise UsageError("Components belong to the methods 'distance' and 'tree'. Choose one of them.")
        return key_of_blocks(blocks_of(sound, rate, SOUND_RATE, rough=True))

    from humlens.music.tonality.induction import induced_images
    from humlens.music.tonality.key_tree import cadence_tree
    from humlens.music.tonality.published import assignments, vote
    from humlens.music.tonality.templates import DistanceModel

    model = DistanceModel(components) if method == "distance" else tree or cadence_tree(components)
    return vote(assignments(induced_images(sound, rate), model.classify))


def key_of_blocks(blocks: Iterable[np.ndarray]) -> KeyEstimate | None:
    """The default method on mono float32 blocks of any length at `SOUND_RATE`. Only a few are held at a time."""
    return track(chromagram(blocks))
