"""Write the list by which a search tells ordinary words from names and from slips of the finger.

python training/english_words.py /usr/share/dict/scowl

The folder holds Kevin Atkinson's SCOWL, as Debian's package `scowl` installs it.
"""

import gzip
import sys
from pathlib import Path

from humlens.search.reading.english import WORD_LIST
from humlens.text import fold

SPELLINGS = ("english", "american", "british")


def listed(folder: Path, kinds: tuple[str, ...], levels: tuple[int, ...]) -> set[str]:
    files = [folder / f"{spelling}-{kind}.{level}" for spelling in SPELLINGS for kind in kinds for level in levels]
    lines = [line for file in files if file.exists() for line in file.read_text("utf-8").split()]
    return {fold(line) for line in lines if line.isalpha()}


def main(folder: Path) -> None:
    common = listed(folder, ("words",), (10, 20, 35, 40))
    rare = listed(folder, ("words",), (50,)) - common
    names = listed(folder, ("upper", "proper-names"), (10, 35, 40, 50))
    text = "\n".join(" ".join(sorted(words)) for words in (common, rare, names))
    WORD_LIST.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
