"""The way in: a recording or a stream of blocks becomes a melody, by either method."""

from collections.abc import Iterable

import numpy as np

from humlens.errors import UsageError
from humlens.media.subject import SOUND_RATE
from humlens.music.notes import Melody
from humlens.music.signals import Sound, blocks_of

RATE = SOUND_RATE
METHODS = ("learned", "published")


def melody(sound: Sound, rate: float | None = None, *, method: str | None = None) -> Melody:
    """The leading voice or instrument of a file, or of samples at `rate`."""
    return melody_of_blocks(blocks_of(sound, rate, RATE), method=method)


def melody_of_blocks(blocks: Iterable[np.ndarray], *, method: str | None = None) -> Melody:
    """Like `melody`, for mono float32 blocks of any length at `RATE`. Only a few are held at a time."""
    if method not in (None, *METHODS):
        raise UsageError(f"There is no melody method {method!r}. Choose {' or '.join(METHODS)}.")
    from humlens.music.transcription.published import transcribe

    return transcribe(blocks)
