"""The libraries that released versions made, and ways to compare catalogues."""

import tarfile
from pathlib import Path

FOLDER = Path(__file__).parent
RELEASED = sorted(int(path.name.split(".")[0].removeprefix("format-")) for path in FOLDER.glob("format-*.tar.xz"))
_COUNTERS = {"library", "revisions", "statement_stamps", "sqlite_sequence", "sqlite_schema"}


def unpack(version, folder):
    with tarfile.open(FOLDER / f"format-{version}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def tables(library):
    return library.session.db.column(
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'virtual')"
    )


def contents(library):
    """Every row, apart from those that only count changes."""
    return {
        name: sorted(map(tuple, library.session.db.all(f"SELECT * FROM {name}")), key=repr)
        for name in {*tables(library)} - _COUNTERS
    }
