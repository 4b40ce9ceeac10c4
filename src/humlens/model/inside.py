"""What was found inside a picture or a video."""

from humlens.model.record import Record


class Moment(Record):
    """A part of a video, in seconds, for which the frame at its `start` stands."""

    start: float
    end: float
