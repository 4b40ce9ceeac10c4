"""What key finding returns. It needs no NumPy, since the catalogue reads it."""

import math
from dataclasses import dataclass
from typing import Any, Self

from humlens.music.tonality.names import Key, parse_key


@dataclass(frozen=True)
class KeySpan:
    """A stretch of a recording, in seconds. `key` is None where there is none."""

    start: float
    end: float
    key: Key | None
    confidence: float | None = None

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"camelot": self.key and self.key.camelot}


@dataclass(frozen=True)
class KeyEstimate:
    """The key of a whole recording. `str()` gives `A minor` or `C# major`.

    By the default method a confidence is the probability of being right. By the published ones it is the share of
    the time, and `tuning_hz`, the pitch of A4, is not measured. The spans of `timeline` cover the recording.
    """

    key: Key
    confidence: float
    runner_up: Key | None
    runner_up_confidence: float
    tuning_hz: float | None
    timeline: tuple[KeySpan, ...]

    def __str__(self) -> str:
        return str(self.key)

    @property
    def camelot(self) -> str:
        return self.key.camelot

    @property
    def tuning_cents(self) -> float | None:
        """How far the tuning lies above A4 = 440 Hz."""
        return self.tuning_hz and round(1200 * math.log2(self.tuning_hz / 440), 1)

    def to_json(self) -> dict[str, Any]:
        return {"key": self.key, "camelot": self.camelot, "tuning_cents": self.tuning_cents} | vars(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(
            parse_key(fields["key"]),
            fields["confidence"],
            fields["runner_up"] and parse_key(fields["runner_up"]),
            fields["runner_up_confidence"],
            fields["tuning_hz"],
            tuple(
                KeySpan(span["start"], span["end"], span["key"] and parse_key(span["key"]), span["confidence"])
                for span in fields["timeline"]
            ),
        )
