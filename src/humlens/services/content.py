"""A document's file, as it is or in a form that any browser shows or plays."""

import math
import threading
from collections.abc import Iterator
from pathlib import Path

from humlens.catalogue import documents, retractions
from humlens.catalogue.locations import locations_of
from humlens.catalogue.rights import Right
from humlens.errors import MediaError, UnavailableError, UsageError
from humlens.media.formats import MIDI, VISUAL_KINDS, format_of
from humlens.model.documents import Content, Reference
from humlens.session import Session
from humlens.storage import files
from humlens.storage.cache import cached_file, copy_name
from humlens.text import readable

MOST_MEGAPIXELS = 64


_DECODING = threading.Semaphore(2)  # a large picture takes hundreds of megabytes while it is decoded


def file_of(session: Session, document: Reference) -> Content:
    number = session.document(document, Right.CONTENT)
    if retractions.may_read_as_it_is(session, number):
        return _original(session, number)
    from humlens.media.strip import bare_name, strip

    row = documents.get(session.db, number)
    name = bare_name(row.name)
    known = format_of(name)
    assert known
    stored = copy_name(row.id, row.file_hash, f"-stripped{Path(name).suffix}")

    def write(target: Path) -> None:
        with files.held_open(_original(session, number).path, row.name) as path:
            strip(path, target)

    return Content(cached_file(session.db, stored, write), name, known.mime)


def _original(session: Session, number: int) -> Content:
    own = session.has(Right.OWN, number)
    name = documents.get(session.db, number).name
    known = format_of(name)
    assert known
    try:
        return Content(files.local_file(session.db, number, even_if_changed=own), name, known.mime)
    except UnavailableError as error:
        if not own:
            raise
        location = locations_of(session.db, number)[0]
        raise UnavailableError(
            f"{name} is off line. It was last on '{location.source_name}', at {readable(location.path)}. "
            "Connect that, or scan again if it has moved."
        ) from error


def preview(session: Session, document: Reference, *, megapixels: float = 4) -> bytes:
    from humlens.media.pictures import to_jpeg
    from humlens.media.subject import Subject

    if not 0.01 <= megapixels <= MOST_MEGAPIXELS:
        raise UsageError(f"A preview has from 0.01 to {MOST_MEGAPIXELS} megapixels.")
    file = file_of(session, document)
    known = format_of(file.path)
    if not known or known.kind not in VISUAL_KINDS:
        raise UsageError(f"{file.name} is no photo or video, so it has no preview.")
    try:
        with _DECODING, files.held_open(file.path, file.name) as path, Subject(path) as subject:
            return to_jpeg(subject.decode(round(megapixels * 1e6)).image, quality=88)
    except MediaError as error:
        raise MediaError(f"{file.name}: {error}") from error


def stream(session: Session, document: Reference, *, start: float = 0) -> tuple[str, Iterator[bytes]]:
    from humlens.media.transcode import converted

    if not math.isfinite(start) or start < 0:
        raise UsageError("A stream starts at a number of seconds from 0 up.")
    file = file_of(session, document)
    known = format_of(file.path)
    if known and known.kind == "photo":
        file = _clip_of(session, document, file)
        known = format_of(file.path)
    if not known or known.kind not in ("audio", "video"):
        raise UsageError(f"{file.name} is no recording or video, so it cannot be played.")
    try:
        with files.held_open(file.path, file.name) as path:  # the converter opens it before it returns
            return converted(path, start, pictures=known.kind == "video")
    except MediaError as error:
        raise MediaError(f"{file.name}: {error}") from error


def _clip_of(session: Session, document: Reference, photo: Content) -> Content:
    """The clip inside a motion photo, or beside a Live Photo. Any other photo is returned as it is."""
    from humlens.media.motion import clip_in

    row = documents.get(session.db, session.document(document))
    with files.held_open(photo.path, photo.name) as path:
        clip = clip_in(path.read_bytes())
    if clip:

        def write(target: Path) -> None:
            target.write_bytes(clip)

        cut = cached_file(session.db, copy_name(row.id, row.file_hash, "-clip.mp4"), write)
        return Content(cut, photo.name, "video/mp4")
    where = "d.stack_parent = ? AND d.kind = 'video'"
    beside = session.select("d.id", where=where, values=[row.number], right=Right.CONTENT, companions=True).value()
    return file_of(session, beside) if beside else photo


def sound(session: Session, document: Reference) -> Content:
    file = file_of(session, document)
    if file.mime != MIDI:
        return file
    from humlens.media.midi_sound import write_wav

    row = documents.get(session.db, session.document(document))

    def write(target: Path) -> None:
        with files.held_open(file.path, file.name) as path:
            write_wav(path, target)

    path = cached_file(session.db, copy_name(row.id, row.file_hash, "-sound.wav"), write)
    return Content(path, f"{Path(file.name).stem}.wav", "audio/wav")
