"""Albums, artists, keys and melodies."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from humlens.music.tonality.estimates import KeyEstimate
from humlens.music.tonality.names import Key, read_key

if TYPE_CHECKING:
    from humlens.music.notes import Note


@dataclass(frozen=True)
class Keys:
    """`chosen_by` names whoever set `chosen`; if that is None, they said that there is no key.

    `tagged` is the text of the file's key tag as it stands, which need not name a key.
    """

    chosen: Key | None
    chosen_by: str | None
    tagged: str | None
    detected: KeyEstimate | None

    @property
    def origin(self) -> str | None:
        """Which of them counts: `user`, else `tag`, else `detected`."""
        if self.chosen_by:
            return "user"
        if read_key(self.tagged or ""):
            return "tag"
        return "detected" if self.detected else None

    @property
    def key(self) -> Key | None:
        if self.chosen_by:
            return self.chosen
        return read_key(self.tagged or "") or (self.detected.key if self.detected else None)

    def summary(self) -> dict[str, Any]:
        """What `show` gives, in plain values."""
        return {
            "key": self.key and str(self.key),
            "camelot": self.key and self.key.camelot,
            "key_origin": self.origin,
            "key_set_by": self.chosen_by,
            "key_tagged": self.tagged,
            "key_detected": self.detected and str(self.detected),
            "key_confidence": self.detected and self.detected.confidence,
        }

    def to_json(self) -> dict[str, Any]:
        return self.summary() | {"compatible": self.key.compatible if self.key else [], "detected": self.detected}


@dataclass(frozen=True)
class KeyCount:
    """How many recordings are in a key."""

    key: Key
    count: int

    def to_json(self) -> dict[str, Any]:
        names = {"short": self.key.short, "camelot": self.key.camelot, "open_key": self.key.open_key}
        return vars(self) | names | {"compatible": [key.camelot for key in self.key.compatible]}


@dataclass(frozen=True)
class Tune:
    """The notes of the document called `name`. `tuning` is the frequency of A4."""

    name: str
    notes: "tuple[Note, ...]"
    tuning: float

    def midi(self) -> bytes:
        """A Standard MIDI File."""
        from humlens.music.midi_export import midi_bytes

        return midi_bytes(self.notes, tuning=self.tuning)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"notes": [note.described(self.tuning) for note in self.notes]}


@dataclass(frozen=True)
class Album:
    """`id` is that of its first track, and `cover` that of one with a thumbnail. `duration` is in seconds."""

    id: str
    title: str
    artist: str | None
    year: int | None
    tracks: int
    duration: float
    cover: str | None


@dataclass(frozen=True)
class Artist:
    """`tracks` counts their recordings, and `cover` is the id of one with a thumbnail."""

    name: str
    tracks: int
    cover: str | None
