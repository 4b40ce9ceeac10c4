"""Which document a file is: by its hash, then by the hash of its picture or sound alone, then by its path.

So moving, copying and retagging keep a document's id and annotations. A copy that is edited while the original
stays splits off, taking the annotations along. A different picture at an old path inherits nothing.
"""

import os
import posixpath
from dataclasses import dataclass

from humlens.analysers import Analyser, excerpts, text
from humlens.catalogue import documents, features
from humlens.catalogue.database import Database
from humlens.catalogue.sources import Source
from humlens.index.jobs import Outcome
from humlens.index.walk import Entry
from humlens.media.formats import VISUAL_KINDS
from humlens.media.metadata import Metadata
from humlens.text import readable

_RETAGGING_SECONDS = 1  # by how much new tags can change the length that is estimated for a file
_REENCODING_SECONDS = 0.3


@dataclass(frozen=True)
class Found:
    """A file to read. `previous` is the document that was last at its path, with the `stamp` that it had.

    One that is `unchanged` is read only because a reader has. One that is `only_if_known` never becomes a new document.
    """

    source: Source
    entry: Entry
    previous: int | None
    stamp: str | None = None
    only_if_known: bool = False

    @property
    def unchanged(self) -> bool:
        return self.stamp == self.entry.stamp

    @property
    def location(self) -> tuple[int, bytes]:
        """Its source and path, as the catalogue holds them."""
        return self.source.id, os.fsencode(self.entry.path)


def twin(db: Database, found: Found, outcome: Outcome) -> int | None:
    """The owner's document with the very same bytes."""
    row = documents.with_file_hash(db, found.source.owner, outcome.file_hash)
    return row.number if row else None


def retagged(db: Database, found: Found, outcome: Outcome) -> int | None:
    """The owner's document with the same picture or sound: the one at this path, or else one that is missed.

    The hash covers only the start of a long recording, so its length must agree too.
    """
    assert outcome.embedded
    document: int | None = db.value(
        "SELECT n FROM documents WHERE content_hash = ? AND owner = ? AND kind = ? "
        "AND abs(coalesce(duration, 0) - ?) <= ? ORDER BY n IS ? DESC, available, name = ? DESC, n",
        outcome.content_hash,
        found.source.owner,
        found.entry.format.kind,
        outcome.embedded.metadata.duration or 0,
        _RETAGGING_SECONDS,
        found.previous,
        readable(posixpath.basename(found.entry.path)),
    )
    return document


def has_same_content(db: Database, document: int, outcome: Outcome) -> bool:
    """Whether what was analysed of a document holds for a file too."""
    assert outcome.embedded
    old = documents.embedded_metadata_of(db, document)
    same_start = documents.get(db, document).content_hash == outcome.content_hash
    return same_start and _length_difference(outcome.embedded.metadata, old) <= _RETAGGING_SECONDS


def has_grown(db: Database, found: Found, outcome: Outcome) -> bool:
    """Whether the document that was at this path is the start of the file, as when it was seen while being copied."""
    return found.previous is not None and outcome.start_hash == documents.get(db, found.previous).file_hash


def edited(db: Database, found: Found, outcome: Outcome) -> int | None:
    """The document that was at this path, if the new content is recognisably a version of it."""
    if found.previous is None or not outcome.embedded:
        return None
    if has_grown(db, found, outcome) or _is_version(db, found.previous, found.entry.format.kind, outcome):
        return found.previous
    return None


def was_never_heard(db: Database, document: int) -> bool:
    """Whether a recording or video has no excerpts yet, as in a library from a release without them."""
    return bool(db.value(f"SELECT 1 FROM documents d WHERE d.n = ? AND {excerpts.ANALYSER.pending}", document))


def _is_version(db: Database, document: int, kind: str, outcome: Outcome) -> bool:
    """Only the two files count, not what people have said of the first."""
    assert outcome.embedded
    if kind == "text":
        return text.is_edit_of(*_new_and_old(db, document, text.ANALYSER, outcome))
    new, old = outcome.embedded.metadata, documents.embedded_metadata_of(db, document)
    if kind in VISUAL_KINDS and _is_same_shot(new, old):
        return True
    has_picture = kind in VISUAL_KINDS and bool(outcome.thumbnail)
    if kind != "photo" and not _sounds_alike(db, document, outcome, has_picture=has_picture):
        return False
    return not has_picture or _looks_alike(outcome.thumbnail, documents.thumbnail_of(db, document))


def _sounds_alike(db: Database, document: int, outcome: Outcome, *, has_picture: bool) -> bool:
    assert outcome.embedded
    new, old = outcome.embedded.metadata, documents.embedded_metadata_of(db, document)
    same_length = _length_difference(new, old) <= _REENCODING_SECONDS
    if was_never_heard(db, document):  # this is a guess, so `admit` withdraws the document's shares
        return same_length and new.title == old.title
    new_sound, old_sound = _new_and_old(db, document, excerpts.ANALYSER, outcome)
    if new_sound and old_sound:
        return excerpts.is_edit_of(new_sound, old_sound, same_length=same_length)
    return same_length and (has_picture or not old_sound)


def _length_difference(one: Metadata, other: Metadata) -> float:
    return abs((one.duration or 0) - (other.duration or 0))


def _new_and_old(
    db: Database, document: int, analyser: Analyser, outcome: Outcome
) -> tuple[bytes | None, bytes | None]:
    new = next((feature.data for feature in outcome.features if feature.analyser == analyser.name), None)
    return new, features.load(db, document, analyser.name, analyser.version)


def _is_same_shot(new: Metadata, old: Metadata) -> bool:
    """One camera at one second. A bare date, or the midnight of a clock that was never set, fits many shots."""
    has_time = bool(new.captured and "T" in new.captured and not new.captured.endswith("T00:00:00"))
    return has_time and bool(new.model) and (new.captured, new.model) == (old.captured, old.model)


def _looks_alike(new: bytes | None, old: bytes | None) -> bool:
    from humlens.media.pictures import from_bytes
    from humlens.vision.likeness import is_edit_of

    first, second = from_bytes(new or b""), from_bytes(old or b"")
    return bool(first and second and is_edit_of(first.image, second.image))
