"""The folders that Google Takeout and Apple Photos make: which JSON file is whose, and what is no ordinary photo."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence

from humlens.devices.device import Listed
from humlens.media.formats import format_of
from humlens.media.takeout_folders import is_year

_SUPPLEMENT = "supplemental-metadata"
_LONGEST_NAMES = (46, 47)  # Takeout cuts the name of a JSON file there
_COUNTED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_EDITED = re.compile(
    r"-(edited|effects|bearbeitet|modifié|editado|ha editado|editat|modificato|bewerkt|edytowane|redigerad|redigeret"
    r"|redigert|muokattu|編集済み)(?=(\(\d+\))?\.[^.]*$)"
)
_ALBUM = re.compile(
    r"metadata|metadaten|métadonnées|metadatos|metadati|metadados|metadane|metagegevens|метаданные|メタデータ"
)
_GOOGLE = r"google\s(?:photos|fotos?|foto['’_]s|фото|フォト)"
_DISCARDED_NAME = re.compile(
    r"(?:trash|bin|papierkorb|corbeille|papelera|cestino|prullenbak|lixeira|kosz|корзина|ゴミ箱"
    r"|locked folder|gesperrter ordner|dossier verrouillé|carpeta (?:bloqueada|privada)|cartella protetta"
    r"|vergrendelde map|pasta trancada)"
)
_DISCARDED = re.compile(rf"(?:^|/){_GOOGLE}/{_DISCARDED_NAME.pattern}/")
_PREVIEWS = re.compile(r"\.(?:photos?|ap|migratedphoto|migratedap)library/(?!(?:originals|masters)/|$)")


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def is_discarded(root: str, path: str) -> bool:
    """Whether a path is or lies in Takeout's trash or locked folder. Someone who adds that very folder wants it."""
    return bool(_DISCARDED.search(_key(f"{posixpath.basename(root)}/{path}/")))


def discarded_among(children: Iterable[Listed]) -> set[str]:
    """The trash and the locked folder are also known by the years beside them, however their parent is called."""
    folders = [child.name for child in children if child.kind == "folder"]
    named = {name for name in folders if _DISCARDED_NAME.fullmatch(_key(name))}
    return named if named and any(map(is_year, folders)) else set()


def is_preview(root: str, path: str) -> bool:
    """Whether a path lies in a library of Apple Photos, but not among its originals."""
    return bool(_PREVIEWS.search(_key(f"{posixpath.basename(root)}/{path}/")))


class Records:
    """The JSON files of one folder. `album` describes the folder itself."""

    def __init__(self, folder: str, files: Sequence[Listed]) -> None:
        self._by_name: dict[tuple[str, str], Listed] = {}
        albums = []
        for file in sorted((file for file in files if file.name.lower().endswith(".json")), key=lambda file: file.name):
            name, counter = _without_counter(_key(file.name)[:-5])
            start, dot, end = name.rpartition(".")
            if _ALBUM.fullmatch(name):
                albums.append(file)
            else:
                self._by_name[start if dot and _SUPPLEMENT.startswith(end) else name, counter] = file
        is_takeout = albums and (re.search(_GOOGLE, _key(folder)) or any(map(self._is_described, files)))
        self.album = albums[-1] if is_takeout else None

    def _is_described(self, file: Listed) -> bool:
        return bool(format_of(file.name) and self.own(file.name))

    def own(self, name: str) -> Listed | None:
        """That of `a(1).jpg` is `a.jpg(1).json`, unless the picture had that name from the start."""
        if not self._by_name:
            return None
        stem, suffix = posixpath.splitext(_key(name))
        for start, counter in dict.fromkeys([(stem, ""), _without_counter(stem)]):
            whole = start + suffix
            cut = [whole[:length] for length in _LONGEST_NAMES]
            cut.append(whole.encode(errors="surrogateescape")[: _LONGEST_NAMES[0]].decode(errors="ignore"))
            for spelling in (whole, *cut, start):
                if (spelling, counter) in self._by_name:
                    return self._by_name[spelling, counter]
        return None

    def of_original(self, name: str) -> Listed | None:
        """A picture that was edited in Google Photos has no JSON file of its own."""
        return self.own(_EDITED.sub("", _key(name))) if self._by_name else None


def _without_counter(name: str) -> tuple[str, str]:
    found = _COUNTED.fullmatch(name)
    assert found
    return found[1], found[2] or ""
