"""How the first and last seconds of a recording or video sound, by which a file that is saved again is recognised."""

from contextlib import suppress
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.errors import MediaError

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes | None:
    from humlens.media.sound import read_blocks, read_ending
    from humlens.music.likeness import ENDING_SECONDS, RATE, Excerpts

    with suppress(MediaError):  # a video need not have sound
        blocks = read_blocks(subject.path, RATE, rough=True)
        return Excerpts.of(blocks, read_ending(subject.path, RATE, ENDING_SECONDS)).to_bytes() or None
    return None


def is_edit_of(new: bytes, old: bytes, *, same_length: bool) -> bool:
    from humlens.music.likeness import Excerpts

    return Excerpts.from_bytes(new).is_edit_of(Excerpts.from_bytes(old), same_length=same_length)


ANALYSER = Analyser("excerpts", 1, frozenset({"audio", "video"}), analyse)
