"""How the first seconds of a recording or video sound, by which a file that is saved again is recognised."""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.errors import MediaError

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes | None:
    from humlens.media.sound import read_blocks
    from humlens.music import likeness

    try:
        return likeness.opening(read_blocks(subject.path, likeness.RATE, rough=True))
    except MediaError:  # a video need not have sound
        return None


def is_edit_of(new: bytes | None, old: bytes | None) -> bool:
    from humlens.music import likeness

    return new is not None and old is not None and likeness.is_edit_of(new, old)


ANALYSER = Analyser("opening", 1, frozenset({"audio", "video"}), analyse)
