"""Ranges, as several fields take them: `A`, `A..B`, `A..` or `..B`, with the ends included."""

from collections.abc import Callable
from typing import Any

from humlens.errors import UsageError
from humlens.search.scope import Sql, joined


def is_range(text: str) -> bool:
    return ".." in text or "…" in text


def between(column: str, bounds: Callable[[str], tuple[Any, ...]], text: str) -> Sql:
    """`bounds` gives the least and the greatest value that one end means."""
    first, dots, last = text.replace("…", "..").partition("..")
    last = last if dots else first
    if not first and not last:
        raise UsageError("A range needs at least one end, as in 2019.. or ..2021.")
    low = bounds(first)[0] if first else None
    high = bounds(last)[1] if last else None
    if low is not None and high is not None and low > high:
        raise UsageError(f"The range {text} runs backwards. Write {last}..{first}.")
    ends = ((">=", low), ("<=", high))
    return joined("AND", (Sql(f"{column} {sign} ?", (end,)) for sign, end in ends if end is not None))
