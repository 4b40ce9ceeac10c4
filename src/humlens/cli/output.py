"""Printing results and remarks."""

import sys
from collections.abc import Iterable, Sequence

from humlens.json_output import to_json

_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], 0xFFFD) | dict.fromkeys(b"\t\n\r", 0x20)


def printable(value: object) -> str:
    return str(value).translate(_CONTROLS)


def say(line: object = "") -> None:
    """One line of results."""
    print(printable(line))


def warn(line: object) -> None:
    """One line that is not a result."""
    print(printable(line), file=sys.stderr)


def print_json(value: object) -> None:
    print(to_json(value, indent=2 if sys.stdout.isatty() else None))


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def print_listing(as_json: bool, value: object, rows: Iterable[Sequence[object]]) -> None:
    if as_json:
        print_json(value)
    else:
        print_table(rows)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
