"""The melody of a recording, a video's sound or a MIDI file: its notes, as `humlens.music.humming.tunes.NOTE`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.ontology.features import Description, Extracted
from humlens.ontology.terms import Triple

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes | None:
    from humlens.media.midi import is_midi, read_score
    from humlens.media.sound import is_silent_film
    from humlens.music.humming.lead import lead
    from humlens.music.humming.tunes import from_notes

    if is_midi(subject.path):
        return lead(read_score(subject.path)).tobytes() or None
    if is_silent_film(subject.path):
        return None
    from humlens.music.transcription import melody_of_blocks

    return from_notes(melody_of_blocks(subject.blocks()).notes).tobytes() or None


def describe(found: Extracted) -> Iterator[Triple]:
    import numpy as np

    from humlens.music.humming.tunes import NOTE

    notes = np.frombuffer(found.stored, NOTE)
    for name, unit in (("start", "milliseconds"), ("length", "milliseconds"), ("cents", "hundredths of a MIDI number")):
        yield from found.data(name, unit, notes[name].tolist())


ANALYSER = Analyser("melody", 1, frozenset({"audio", "video"}), analyse, deep=True)
DESCRIPTION = Description(describe)
