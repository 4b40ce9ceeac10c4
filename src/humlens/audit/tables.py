"""A user's feature as a table with a row for each picture: CSV as people save it, or NPY."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from statistics import mode
from tokenize import TokenError

import numpy as np

from humlens import limits
from humlens.errors import UsageError
from humlens.media.formats import format_of
from humlens.text import fold

Row = tuple[int, list[str]]
"""A line's number, and its cells."""

_TEXT_HEADINGS = re.compile(r"(file|image|picture|photo)?[ _]?(name|path|id)?|class|label|category")
_COMMAS = ". If numbers have decimal commas, divide the cells by semicolons"
_LIKE_A_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,' ]*(e[-+]?\d+)?", re.IGNORECASE)
_SPELLINGS = {
    mark: re.compile(rf"[-+]?([1-9]\d{{0,2}}([{group}' ]\d{{3}})+|\d+|(?=[{mark}]\d))([{mark}]\d*)?(e[-+]?\d+)?", re.I)
    for mark, group in (".,", ",.")
}


def read_table(path: Path, files: Sequence[str]) -> np.ndarray:
    """A row of floats for each of the pictures, whose paths below their folder are `files`."""
    try:
        if path.stat().st_size > limits.TABLE_BYTES:
            raise UsageError(f"it is larger than {limits.TABLE_BYTES >> 20:,} MB")
        values = _read_npy(path) if path.suffix.lower() == ".npy" else _read_csv(path, files)
        if len(values) != len(files):
            raise UsageError(
                f"it has {len(values):,} rows of numbers for {len(files):,} pictures. Give one row for each, in the "
                "order of their paths, or save a CSV with a column of file names"
            )
        if not values.size:
            raise UsageError("it has no column of numbers")
        if not np.isfinite(values).all():
            raise UsageError(f"row {np.argwhere(~np.isfinite(values))[0, 0] + 1} holds a value that is not finite")
    except (UsageError, csv.Error) as error:
        raise UsageError(f"{path} cannot be used: {error}.") from error
    return values


def _read_npy(path: Path) -> np.ndarray:
    try:
        with path.open("rb") as file:
            values = np.lib.format.read_array(file)
        return np.asarray(values.astype(float, casting="same_kind").reshape(len(values), -1))
    except (ValueError, TypeError, MemoryError, OverflowError, SyntaxError, TokenError) as error:
        raise UsageError(f"it is no NumPy array of real numbers ({error})") from error


def _read_csv(path: Path, files: Sequence[str]) -> np.ndarray:
    text = path.read_text("utf-8-sig", "replace")
    if "\0" in text:
        raise UsageError("it is not UTF-8 text. Save it as 'CSV UTF-8'")
    delimiter, rows = _split(text)
    heading, rows = _without_heading(rows, len(files))
    columns = list(zip(*(cells for _, cells in rows), strict=True))
    named = [bool(heading and heading[i] and _TEXT_HEADINGS.fullmatch(fold(heading[i]))) for i in range(len(columns))]
    texts = [i for i, cells in enumerate(columns) if any(cells) and (named[i] or not any(map(_is_number, cells)))]
    used = [i for i, cells in enumerate(columns) if any(cells) and i not in texts]
    if heading and not heading[0] and _counts_up(columns[0]):
        used = used[1:]  # the row numbers that pandas and R add
    if not used:
        raise UsageError("it has no column of numbers")
    if delimiter == "," and not heading and len(used) == 2 and all(c.isdigit() for c in columns[used[1]]):
        raise UsageError(
            f"line {rows[0][0]} may be two whole numbers, or one with a decimal comma. Add a row of column names"
        )
    if any(_names_files(columns[i]) for i in texts):
        rows = _in_order(rows, texts, files)
    return _numbers([(line, [cells[i] for i in used]) for line, cells in rows], delimiter)


def _is_number(cell: str) -> bool:
    return bool(_LIKE_A_NUMBER.fullmatch(cell))


def _names_files(cells: Sequence[str]) -> bool:
    """Unlike classes and remarks, names differ from row to row, or have a picture's suffix."""
    return len(set(filter(None, cells))) == len(cells) or any(map(format_of, cells))


def _counts_up(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(start + i) for i in range(len(cells))] for start in (0, 1))


def _split(text: str) -> tuple[str, list[Row]]:
    """By the first delimiter that divides most lines. Empty rows and comments are dropped."""
    lines = [line.strip(" ") for line in text.replace("−", "-").replace("\xa0", " ").split("\n")]
    for delimiter in "\t;|, ":
        reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=delimiter, skipinitialspace=True)
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        rows = [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith(("# ", "```"))]
        if 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows):
            break
    return delimiter, rows


def _without_heading(rows: list[Row], pictures: int) -> tuple[list[str], list[Row]]:
    """The names of the columns, if any, and the rows of data, all of one length. Titles above them are dropped."""
    counts = [sum(map(_is_number, cells)) for _, cells in rows]
    if not any(counts):
        raise UsageError("it holds no numbers. Give a row of them for each picture")
    usual = mode(filter(None, counts))
    first = next(i for i, count in enumerate(counts) if 2 * count > usual)
    if len(rows) - first > pictures and _counts_up([cell for cell in rows[first][1] if _is_number(cell)]):
        first += not any("." in cell for cell in rows[first][1])  # columns named 0, 1, 2, ...
    lengths = [len(cells) - next(i for i, cell in enumerate(reversed(cells)) if cell) for _, cells in rows]
    width, filled = mode(len(cells) for _, cells in rows[first:]), mode(lengths[first:])
    for (line, cells), length in zip(rows[first:], lengths[first:], strict=True):
        if length > width or len(cells) < filled:
            raise UsageError(f"line {line} has {length} cells and most have {filled}{_COMMAS if length > 1 else ''}")
    above = lengths[first - 1] if first else 0
    if 1 < above < filled <= 2 * above and not any("." in cell for cell in rows[first][1][1:]):
        raise UsageError(f"line {rows[first - 1][0]} names {above} columns and the next has {filled}{_COMMAS}")
    rows = [(line, (cells + [""] * width)[:width]) for line, cells in rows]
    return rows[first - 1][1] if above >= filled else [], rows[first:]


def _in_order(rows: list[Row], texts: list[int], files: Sequence[str]) -> list[Row]:
    """Each picture's row, by the column of text that names most of them: by path, or by name if that is unique."""

    def spellings(path: str) -> list[str]:
        parts = PurePosixPath(fold(path).replace("\\", "/")).parts or ("",)
        return [*("/".join(parts[i:]) for i in range(len(parts))), parts[-1].rpartition(".")[0]]

    claims = Counter(spelling for file in files for spelling in spellings(file))
    known = {spelling: file for file in files for spelling in spellings(file) if claims[spelling] == 1}
    known |= {spellings(file)[0]: file for file in files}
    names = max(
        ([next((known[s] for s in spellings(cells[i])[:-1] if s in known), "") for _, cells in rows] for i in texts),
        key=lambda found: len(set(found)),
    )
    by_file: dict[str, Row] = {}
    for name, row in zip(names, rows, strict=True):
        if name and by_file.setdefault(name, row) is not row:
            raise UsageError(f"lines {by_file[name][0]} and {row[0]} are both for {name}")
    if missing := [file for file in files if file not in by_file]:
        raise UsageError(
            f"no row names {missing[0]} ({len(missing):,} of {len(files):,} pictures lack one). "
            "Name each by its path below the folder, or leave out all columns of text"
        )
    return [by_file[file] for file in files]


def _numbers(rows: list[Row], delimiter: str) -> np.ndarray:
    """The decimal mark is the one that fits every cell."""
    cells = [(line, cell) for line, row in rows for cell in row]
    misfits = {mark: [each for each in cells if not form.fullmatch(each[1])] for mark, form in _SPELLINGS.items()}
    mark = min(".," if any("." in cell for _, cell in cells) else ",.", key=lambda mark: len(misfits[mark]))
    for line, cell in misfits[mark][:1]:
        raise UsageError(f"line {line} has '{cell[:40]}' where a number like 1{mark}5 should be")
    marked = [(line, cell) for line, cell in cells if mark in cell]
    if not any(misfits.values()) and 0 < len(marked) < len(cells) and (delimiter, mark) != (",", "."):
        raise UsageError(
            f"'{marked[0][1]}' in line {marked[0][0]} may have decimals or thousands. "
            "Save it without thousands separators, and with the same number of decimals throughout"
        )
    plain = str.maketrans({"'": "", " ": "", ".": "", ",": ""} | {mark: "."})
    return np.array([float(cell.translate(plain)) for _, cell in cells]).reshape(len(rows), -1)
