"""Results as JSON, the same on the command line and over HTTP."""

import json
from typing import Any


def to_json(value: object, *, indent: int | None = None) -> str:
    """Objects become their `to_json()` or their fields. All but ASCII is escaped, so any file name survives."""
    return json.dumps(value, default=_plain, indent=indent)


def _plain(item: Any) -> Any:
    return item.to_json() if hasattr(item, "to_json") else vars(item)
