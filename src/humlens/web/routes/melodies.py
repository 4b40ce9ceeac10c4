"""Search by humming, a document's melody, and the sound of a MIDI file."""

import math
from pathlib import Path
from urllib.parse import quote

from fastapi import Response

from humlens.model.hits import Hit
from humlens.model.music import Tune
from humlens.model.record import Record
from humlens.web.common import BINARY_BODY, Upload, Visitor
from humlens.web.files import ContentResponse
from humlens.web.routing import Json, api_router

router = api_router("melodies")


class Pitch(Record):
    """What was heard: `rate` MIDI numbers a second, null in silence."""

    rate: float
    midi: list[float | None]


class HumHits(Record):
    hits: list[Hit]
    total: int
    unanalysed: int
    notes: list[str]
    pitch: Pitch


@router.post("/hum", openapi_extra=BINARY_BODY)
def search_by_hum(library: Visitor, hum: Upload, q: str = "", limit: int = 50, offset: int = 0) -> Json[HumHits]:
    """Search by the hum in the request's body, in any format of sound or as MIDI.

    `hits` are as from /api/search, and `pitch` is what was heard: `rate` MIDI numbers a second, null in silence.
    """
    from humlens.music.humming.pitch import FRAME_RATE
    from humlens.music.humming.queries import read_hum

    contour = read_hum(hum)
    hits = library.find(q, hum=contour, limit=limit or None, offset=offset)
    heard = [None if math.isnan(pitch) else round(pitch, 2) for pitch in contour.semitones.tolist()]
    return Json(HumHits(hits=hits, **vars(hits), pitch=Pitch(rate=FRAME_RATE, midi=heard)))


@router.get("/documents/{id}/melody")
def melody(library: Visitor, id: str) -> Json[Tune]:
    """The notes of a recording's melody, for a piano roll: `start` and `end` in seconds, `hz`, and `midi`."""
    return Json(library.tune(id))


@router.get("/documents/{id}/melody.mid", response_class=Response)
def melody_as_midi(library: Visitor, id: str) -> Response:
    """The melody as a MIDI file to download."""
    tune = library.tune(id)
    disposition = f"attachment; filename*=utf-8''{quote(Path(tune.name).stem, safe='')}.melody.mid"
    return Response(tune.midi(), media_type="audio/midi", headers={"Content-Disposition": disposition})


@router.get("/documents/{id}/sound", response_class=Response)
def sound(library: Visitor, id: str) -> Response:
    """What an audio element can play, with ranges: a MIDI file rendered as WAV, and any other file as it is."""
    return ContentResponse(library.sound(id))
