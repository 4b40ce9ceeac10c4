"""A recording's melody, or a MIDI file's: its notes, as `humlens.music.humming.tunes.NOTE`."""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes | None:
    from humlens.media.midi import is_midi, read_score
    from humlens.music.humming.lead import lead
    from humlens.music.humming.tunes import from_notes

    if is_midi(subject.path):
        return lead(read_score(subject.path)).tobytes() or None
    from humlens.music.transcription import melody_of_blocks

    return from_notes(melody_of_blocks(subject.blocks()).notes).tobytes() or None


ANALYSER = Analyser("melody", 1, frozenset({"audio"}), analyse, deep=True)
