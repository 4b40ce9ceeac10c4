"""What was found inside a picture or a video."""

from humlens.model.record import Record


class Moment(Record):
    """A part of a video, in seconds, for which the frame at its `start` stands."""

    start: float
    end: float


class WrittenLine(Record):
    """A line of text in a picture. `outline` is its four corners in fractions of the picture, clockwise from the top
    of its first letter. Each of the `matches` is where a word of the query begins and ends, in fractions of the line.
    """

    text: str
    outline: list[list[float]]
    matches: list[list[float]]
