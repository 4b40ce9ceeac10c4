"""MIDI files, with the few words that they say about themselves."""

import hashlib
from pathlib import Path

from humlens.media.metadata import Metadata
from humlens.media.midi import read_score
from humlens.media.readers import Reading
from humlens.text import fold, readable

_LONGEST_VALUE = 2_000
_NO_TITLES = ("untitled", "tempo", "tempo track", "conductor", "conductor track", "control track", "melody", "track 1")


def read(path: Path) -> Reading:
    score = read_score(path)
    texts = {
        kind: [text for value in values if (text := " ".join(readable(value[:_LONGEST_VALUE].strip("\0")).split()))]
        for kind, values in score.texts.items()
    }
    titles = [name for name in texts.get("track_name", []) if fold(name) not in _NO_TITLES]
    metadata = Metadata(
        duration=round(score.duration, 3),
        title=next(iter(titles), None),
        caption=" ".join(texts.get("text", []))[:_LONGEST_VALUE] or None,
        rights=next(iter(texts.get("copyright", [])), None),
    )
    played = b"".join(part.notes.tobytes() for part in score.parts) or path.read_bytes()
    return Reading(metadata, texts, hashlib.sha256(played).digest(), None)
