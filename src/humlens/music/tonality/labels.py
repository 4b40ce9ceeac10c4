"""A user's labelled clips, as a CSV file or as folders."""

import csv
import os
import unicodedata
from pathlib import Path

from humlens.errors import UsageError
from humlens.media.formats import format_of
from humlens.music.tonality.names import Key, parse_key, read_key

_LARGEST_TABLE_BYTES = 16 << 20


def labelled_clips(source: str | os.PathLike[str]) -> list[tuple[Path, Key]]:
    """Read a set of recordings with known keys.

    Args:
        source: A folder that has a subfolder named after each key, or a CSV file. That has a column `file`, with paths
            that start from its own folder, and a column `key`.

    Returns:
        Each file with its key.
    """
    source = Path(source)
    try:
        clips = _from_folders(source) if source.is_dir() else _from_table(source)
        if not clips:
            raise UsageError("It holds no labelled recordings.")
    except (UsageError, csv.Error) as error:
        raise UsageError(f"{source}: {error}") from error
    return clips


def _from_folders(root: Path) -> list[tuple[Path, Key]]:
    files = [path.relative_to(root) for path in sorted(root.glob("*/**/*")) if path.is_file()]
    return [
        (root / file, parse_key(file.parts[0]))
        for file in files
        if (known := format_of(file)) and known.kind == "audio" and not any(p.startswith(".") for p in file.parts)
    ]


def _from_table(path: Path) -> list[tuple[Path, Key]]:
    if path.stat().st_size > _LARGEST_TABLE_BYTES:
        raise UsageError(f"A table of labels may have at most {_LARGEST_TABLE_BYTES >> 20} MB.")
    lines = path.read_text("utf-8-sig", "replace").split("\n")
    for delimiter in ",;\t|":
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows = ([cell.strip() for cell in row] for row in reader)
        headings = ([cell.lower() for cell in row] for row in rows)
        if heading := next((row for row in headings if {"file", "key"} <= set(row)), None):
            named = ((reader.line_num, dict(zip(heading, row, strict=False))) for row in rows if any(row))
            return [_clip(path.parent, line, row.get("file", ""), row.get("key", "")) for line, row in named]
    raise UsageError("No row has the headings 'file' and 'key'. Add one, and save the table as CSV in UTF-8.")


def _clip(folder: Path, line: int, name: str, label: str) -> tuple[Path, Key]:
    spellings = [folder / name, *(folder / unicodedata.normalize(form, name) for form in ("NFC", "NFD"))]
    file, key = next(filter(os.path.isfile, spellings), None), read_key(label)
    if not file:
        raise UsageError(f"Line {line} names '{name[:200]}', which is no file. Correct it, and save the CSV in UTF-8.")
    if not key:
        raise UsageError(f"Line {line} has '{label[:50]}' for a key. Write one such as Am, Bb major or 8A.")
    return file, key
