"""The kinds of things that can be said of a document, and what each must look like."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from humlens import limits
from humlens.errors import UsageError
from humlens.media.dates import parse_moment
from humlens.media.metadata import position
from humlens.ontology.positions import Position
from humlens.ontology.terms import HL
from humlens.text import clean_name, fold, join_levels, readable, split_levels, suggestion

CONTEXTS = ("who", "what", "where", "when", "misc")
AGENTS = {"person": HL.Person, "group": HL.Group, "organisation": HL.Organisation}
STARS = (0.0, 5.0)

_SLASH_IN_A_NAME = re.compile(r"(\d(?=/\d)|\b[A-Z]{1,3}(?=/[A-Z]{1,3}\b))/")


@dataclass(frozen=True)
class Kind:
    """`concept` is the class of such an annotation, and `property` says the same directly of the document.

    A kind with a `context` is a tag, and one with an `individual` names one of that class. `field` is the part of
    `Metadata` that it sets, after `read`. Of a `single` one, a new value replaces the last.
    """

    help: str
    concept: str
    property: str = ""
    context: str = ""
    individual: str = ""
    types: tuple[str, ...] = ()
    field: str = ""
    single: bool = False
    read: Callable[[str], Any] = str


def _gps(text: str) -> list[float]:
    latitude, longitude = map(float, text.split(","))
    if not (found := position(latitude, longitude)):
        raise ValueError(text)
    return found


def _moment(text: str) -> tuple[str, str | None]:
    moment = parse_moment(text)
    if not moment or re.sub(r"\D", "", text.replace("Z", "0000")).replace("0", "") != re.sub(
        r"[\D0]", "", "".join(filter(None, moment))
    ):
        raise ValueError(text)
    return moment


def _count(text: str) -> int:
    if not 0 <= int(text) <= 9999:
        raise ValueError(text)
    return int(text)


def _field(help: str, property: str, field: str, read: Callable[[str], Any] = str, single: bool = True) -> Kind:
    return Kind(help, HL.Attribute, property, field=field, single=single, read=read)


KINDS = {
    "tag": Kind("a free tag; A/B/C is a hierarchy", HL.FreeTag, HL.keyword, "misc"),
    "person": Kind("someone who is depicted", HL.Depiction, context="who", individual=HL.Person),
    "group": Kind("a group of people that is depicted", HL.Depiction, context="who", individual=HL.Group),
    "organisation": Kind("an organisation that is depicted", HL.Depiction, context="who", individual=HL.Organisation),
    "thing": Kind(
        "a depicted concept, or one with its name: Dog/Rex", HL.Depiction, context="what", individual=HL.TangibleThing
    ),
    "event": Kind(
        "a depicted event, after its type if any: Wedding/Ann and Bob",
        HL.Depiction,
        context="what",
        individual=HL.Event,
    ),
    "rating": Kind(
        "a number on a scale, by default 0 to 5", HL.Rating, HL.stars, field="rating", single=True, read=float
    ),
    "comment": Kind("any text", HL.Comment, HL.comment),
    "claimer": Kind("who claims the rights", HL.IPRClaim, types=tuple(AGENTS)),
    "terms": Kind(
        "terms of exploitation", HL.IPRExploitation, HL.usageTerms, types=("restriction", "obligation", "mechanism")
    ),
    "thumbnail": Kind("the document that stands for this one", HL.Attribute, HL.thumbnail, single=True),
    "title": _field("the title", HL.title, "title"),
    "caption": _field("the caption", HL.caption, "caption"),
    "creator": _field("one who made it", HL.creator, "creator", single=False),
    "copyright": _field("the copyright notice", HL.copyright, "rights"),
    "captured": _field(
        "a time such as 2021, 2021-07-31 or 2021-07-31T18:30:00+02:00", HL.creationTime, "captured", _moment
    ),
    "gps": _field("latitude and longitude such as 51.05,3.72", "", "gps", _gps),
    "label": _field("a colour label such as Red", HL.colourLabel, "label"),
    "make": _field("the camera's make", HL.cameraMake, "make"),
    "model": _field("the camera's model", HL.cameraModel, "model"),
    "artist": _field("one who performs it", HL.artist, "artist", single=False),
    "album": _field("the album", HL.album, "album"),
    "genre": _field("a genre", HL.genre, "genre", single=False),
    "year": _field("the year of release", HL.year, "year", _count),
    "track": _field("the number of the track", HL.track, "track", _count),
    "language": Kind("the language of a text or song", HL.Attribute, HL.language),
    "rejection": Kind("a suggested concept that is not there", HL.Attribute),
}


@dataclass(frozen=True)
class Annotation:
    """What is said. A depicted individual may have a `role` in an `event`; a rating has a `scale`."""

    kind: str
    value: str
    context: str = ""
    position: Position | None = None
    role: str = ""
    event: str = ""
    type: str = ""
    scale: tuple[float, float] | None = None

    @property
    def levels(self) -> list[str]:
        """Someone's name is one level. In the name of an event or a thing, `25/12` and `AC/DC` are no hierarchies."""
        if "/" not in self.value:
            return [self.value.strip()] if fold(self.value) else []
        if self.kind in AGENTS and not self.value.lower().startswith("people/"):
            return ["/".join(split_levels(self.value))] if split_levels(self.value) else []
        return split_levels(self.value if self.kind == "tag" else _SLASH_IN_A_NAME.sub(r"\g<1>\\/", self.value))

    @property
    def path(self) -> str:
        """The value as a tag with the same levels."""
        return self.value if split_levels(self.value) == self.levels else join_levels(self.levels)

    @property
    def individual(self) -> str:
        """The class of the individual that this names, if it does."""
        return KINDS[self.kind].individual or (HL.Person if self.context == "who" else "")

    @property
    def stars(self) -> float:
        """A rating on the scale of 0 to 5."""
        low, high = self.scale or STARS
        return round((float(self.value) - low) / (high - low) * 5, 2)

    def __str__(self) -> str:
        return f"{self.kind} {self.value[:200]}"

    def checked(self) -> "Annotation":
        """With defaults filled in and text tidied. Refuses what does not fit the kind."""
        if self.kind not in KINDS:
            raise UsageError(
                f"There is no kind of annotation '{readable(self.kind)[:40]}'. {suggestion(self.kind, KINDS)}"
            )
        kind = KINDS[self.kind]
        annotation = replace(
            self,
            value=self._value(kind),
            context=_one_of(
                "context", self.context or kind.context, CONTEXTS if self.kind == "tag" else (kind.context,)
            ),
            type=_one_of("type", self.type or next(iter(kind.types), ""), kind.types or ("",)),
            role=self.role and clean_name(self.role, "role"),
            event=self.event and clean_name(self.event, "name of an event"),
            scale=self._scale(),
        )
        if kind.context and not annotation.levels:
            raise UsageError("A tag needs more than slashes.")
        if (annotation.role or annotation.event) and annotation.individual in ("", HL.Event):
            raise UsageError("Only a person, group, organisation or thing has a role in an event.")
        if annotation.position and not (kind.context or self.kind in ("rating", "comment")):
            raise UsageError(f"A {self.kind} is about the whole document, so it has no position.")
        return annotation

    def _value(self, kind: Kind) -> str:
        if kind.concept == HL.Attribute and kind.field and not self.value.strip():
            return ""  # which says that the document has no such detail, whatever its file says
        if self.kind in ("comment", "caption", "terms", "copyright") and fold(self.value[:100] + self.value[-100:]):
            if len(self.value) > limits.COMMENT_CHARACTERS:
                raise UsageError(f"A {self.kind} may have at most {limits.COMMENT_CHARACTERS:,} characters.")
            text = unicodedata.normalize("NFC", readable(self.value))
            return (" " if self.kind == "terms" else "\n").join(text.strip().splitlines())
        text = clean_name(self.value, self.kind)
        try:
            return as_text(kind.read(text))
        except ValueError:
            raise UsageError(f"'{text[:60]}' does not fit {self.kind}, which is {kind.help}.") from None

    def _scale(self) -> tuple[float, float] | None:
        if self.kind != "rating":
            if self.scale:
                raise UsageError("Only a rating has a scale.")
            return None
        low, high = map(float, self.scale or STARS)
        if not (math.isfinite(high - low) and low < high):
            raise UsageError("A scale runs from a lower number to a higher one.")
        if not low <= float(self.value) <= high and (float(self.value), low, high) != (-1, *STARS):
            raise UsageError(f"The rating {self.value} is outside its data range, the scale from {low:g} to {high:g}.")
        return low, high


def value_for(kind: str, path: str) -> str:
    """The inverse of `Annotation.path`: a slash is escaped only where this kind needs it."""
    plain = path.replace("\\/", "/")
    return plain if plain != path and Annotation(kind, plain).levels == split_levels(path) else path


def last_level(kind: str, value: str) -> str:
    """The name at the end of a value, without its type or the levels above it."""
    return next(reversed(Annotation(kind, value).levels), value)


def as_text(value: Any) -> str:
    """The inverse of a kind's `read`."""
    if isinstance(value, tuple):
        return "".join(filter(None, value))
    if isinstance(value, list):
        return ",".join(map(as_text, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _one_of(what: str, value: str, known: tuple[str, ...]) -> str:
    if value not in known:
        hint = suggestion(value, known) if len(known) > 1 else "This kind of annotation takes none."
        raise UsageError(f"There is no {what} '{readable(value)[:40]}'. {hint}")
    return value
