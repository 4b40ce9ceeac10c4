"""The JSON that results become, as pydantic models for `/openapi.json`. Answers are not validated against them."""

import dataclasses
import inspect
import operator
import types
import typing
from functools import cache, reduce
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model

from humlens.model.hits import Hit
from humlens.model.music import KeyCount, Keys, Tune
from humlens.model.record import Record
from humlens.music.tonality.names import Key


class HitJson(BaseModel):
    """A hit with its details. Each scalar and each way of searching may add keys, such as `key` or `start`."""

    model_config = ConfigDict(title="Hit", extra="allow")

    id: str
    path: str
    name: str
    kind: str
    available: bool
    score: float
    confident: bool
    thumbnail: bool
    width: int | None = None
    height: int | None = None
    duration: float | None = None
    captured: str | None = None
    title: str | None = None
    artist: list[str] | None = None
    album: str | None = None
    disc: int | None = None
    track: int | None = None
    rating: float | None = None


class KeySpanJson(BaseModel):
    start: float
    end: float
    key: str | None
    camelot: str | None
    confidence: float | None


class KeyEstimateJson(BaseModel):
    key: str
    camelot: str
    confidence: float
    runner_up: str | None
    runner_up_confidence: float
    tuning_hz: float | None
    tuning_cents: float | None
    timeline: list[KeySpanJson]


class KeysJson(BaseModel):
    """The key that counts, and its origin: `user`, `tag` or `detected`."""

    key: str | None
    camelot: str | None
    key_origin: str | None
    key_set_by: str | None
    key_tagged: str | None
    key_detected: str | None
    key_confidence: float | None
    compatible: list[str]
    detected: KeyEstimateJson | None


class KeyCountJson(BaseModel):
    """`compatible` has the Camelot codes of the keys that mix with this one."""

    key: str
    count: int
    short: str
    camelot: str
    open_key: str
    compatible: list[str]


class NoteJson(BaseModel):
    """Times are in seconds."""

    model_config = ConfigDict(extra="allow")

    start: float
    end: float
    hz: float
    midi: int


class TuneJson(BaseModel):
    name: str
    notes: list[NoteJson]
    tuning: float


# These have a `to_json` of their own.
_WRITTEN_AS: dict[Any, Any] = {Hit: HitJson, Key: str, Keys: KeysJson, KeyCount: KeyCountJson, Tune: TuneJson}


def schema_of(kind: Any) -> Any:
    """The type of what `json_output.to_json` makes of a value of this type."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return reduce(operator.or_, map(schema_of, arguments))
    if origin:
        return origin[tuple(map(schema_of, arguments))]
    if kind in _WRITTEN_AS:
        return _WRITTEN_AS[kind]
    if isinstance(kind, type) and (issubclass(kind, Record) or dataclasses.is_dataclass(kind)):
        return _model_of(kind)
    return kind


@cache
def _model_of(kind: type) -> Any:
    annotations = typing.get_type_hints(kind)
    if any(kind in typing.get_args(annotation) for annotation in annotations.values()):
        return kind  # a tree, which pydantic describes by itself
    optional = kind.defaults if issubclass(kind, Record) else {}
    fields: dict[str, Any] = {
        name: (schema_of(annotations[name]), optional.get(name, ...)) for name in inspect.get_annotations(kind)
    }
    return create_model(kind.__name__, __doc__=kind.__doc__, **fields)
