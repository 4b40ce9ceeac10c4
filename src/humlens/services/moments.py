"""A video's moments and their frames, as the deep pass stored them."""

import math

from humlens.analysers.moments import ANALYSER
from humlens.catalogue import features
from humlens.errors import UsageError
from humlens.model.inside import Moment
from humlens.session import Session


def moments(session: Session, number: int) -> list[Moment]:
    spans = (segment.span for segment in features.segments_of(session.db, number, ANALYSER.name))
    return [Moment(start=start, end=end) for start, end in filter(None, spans)]


def frame(session: Session, number: int, at: float) -> bytes | None:
    """That of the moment which a time lies in. None if the document has no moments."""
    if not math.isfinite(at) or at < 0:
        raise UsageError("A time in a video is a number of seconds from 0 up.")
    moment = features.segment_at(session.db, number, ANALYSER.name, at)
    return features.segment_picture(session.db, number, ANALYSER.name, moment.number) if moment else None
