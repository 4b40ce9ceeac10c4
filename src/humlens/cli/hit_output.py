"""Hits as text, as paths and as a playlist."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.cli.output import printable, say, warn
from humlens.text import clock

if TYPE_CHECKING:
    from humlens.model.hits import Hit


def _label(hit: "Hit") -> str:
    return " - ".join(filter(None, [", ".join(hit.details.get("artist", [])), hit.details.get("title")]))


def _span(start: float, end: float) -> str:
    return f"{clock(int(start))}-{clock(int(end))}"


def _passages(hit: "Hit") -> str:
    """Where a melody matches, and in a long query which part of it does."""
    passages = hit.details.get("passages", [])[:3]
    long = any(passage.get("query_end", 0) > 15 for passage in passages)
    return ", ".join(
        f"at {_span(passage['start'], passage['end'])}"
        + (f" like {_span(passage['query_start'], passage['query_end'])}" if long else "")
        for passage in passages
    )


def _moments(hit: "Hit") -> str:
    return ", ".join(f"at {_span(moment['start'], moment['end'])}" for moment in hit.details.get("moments", [])[:3])


def _key(hit: "Hit") -> str:
    return "{key}, {camelot}".format_map(hit.details) if "key" in hit.details else ""


def _region(hit: "Hit") -> str:
    return "at {},{},{},{}".format(*hit.details["region"]) if "region" in hit.details else ""


def print_hits(hits: Sequence["Hit"]) -> None:
    """Real matches first, and the least bad apart."""
    scored = any(hit.score != 1 for hit in hits)
    for confident in (True, False):
        group = [hit for hit in hits if hit.confident == confident]
        if group and not confident:
            say(
                "-- Not sure of these: "
                + ("no hit is good, they" if len(group) == len(hits) else "they")
                + " are only the least bad --"
            )
        for hit in group:
            details: tuple[str, ...] = (_label(hit), _key(hit), _passages(hit), _moments(hit), _region(hit))
            details += ("" if hit.available else "off line",)
            remarks = [f"({text})" for text in details if text]
            say("  ".join([hit.id, *([f"{hit.score:.3f}"] if scored else []), hit.path, *remarks]))
    if not hits:
        warn("No hits.")


def print_paths(hits: Sequence["Hit"], *, null: bool) -> None:
    for hit in hits:
        if null:
            print(hit.path, end="\0")
        elif "\n" in hit.path:
            warn(f"Left out, since its name holds a line break: {hit.path}. -0 prints it.")
        else:
            print(hit.path)


def print_playlist(hits: Sequence["Hit"]) -> None:
    """Extended M3U of what can be played. A path that would break a line is written as a file URL."""
    print("#EXTM3U")
    for hit in hits:
        if hit.kind in ("audio", "video"):
            say(f"#EXTINF:{round(hit.details.get('duration', -1))},{_label(hit) or hit.name}")
            plain = printable(hit.path) == hit.path and not hit.path.startswith("#")
            print(hit.path if plain else Path(hit.path).absolute().as_uri())
