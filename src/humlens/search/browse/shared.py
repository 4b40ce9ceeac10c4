"""What others have shared, as folders. Their paths begin with a tilde and the owner's name: `~ann/Trip/Day 1`."""

from collections import defaultdict

from humlens.catalogue import shared_folders
from humlens.catalogue.rights import Right
from humlens.catalogue.shared_folders import SharedFile
from humlens.model.overviews import Folder, Listing
from humlens.search import ordinary
from humlens.search.query import term
from humlens.search.scope import Scope
from humlens.text import fold

MARK = "~"


def overview(scope: Scope) -> list[Folder]:
    """Each shared folder. An owner who shares anything outside those also has one for all that they share."""
    folders = _roots(scope, "")
    in_folders = {file.number for files in folders.values() for file in files}
    found = [_folder(name, name, files) for name, files in folders.items()]
    for owner, files in _by_owner(scope).items():
        if any(file.number not in in_folders for file in files):
            found.append(_folder(owner, owner, files))
    return _sorted(found)


def listing(scope: Scope, path: str) -> Listing | None:
    """None if the user knows of nothing there."""
    path = path.removeprefix(MARK)
    if "/" not in path:
        folders = [_folder(name.partition("/")[2], name, files) for name, files in _roots(scope, f"{path}/").items()]
        return Listing(_sorted(folders), term("shared", path)) if path in _by_owner(scope) else None
    files, inner = _files(scope, path), defaultdict(list)
    for file in files:
        if file.levels:
            inner[file.levels[0]].append(file)
    folders = [_folder(name, f"{path}/{name}", inside) for name, inside in inner.items()]
    return Listing(_sorted(folders), term("shared", path)) if files else None


def _files(scope: Scope, path: str) -> list[SharedFile]:
    missing = set(ordinary.missing(scope))
    return [file for file in shared_folders.files(scope, path) if file.number not in missing]


def _roots(scope: Scope, prefix: str) -> dict[str, list[SharedFile]]:
    names = [name for name in shared_folders.roots(scope) if name.startswith(prefix)]
    return {name: files for name in names if (files := _files(scope, name))}


def _by_owner(scope: Scope) -> dict[str, list[SharedFile]]:
    found: dict[str, list[SharedFile]] = defaultdict(list)
    if not scope.db.value("SELECT 1 FROM access WHERE user = ?", scope.user.id):
        return found
    present = ordinary.present(scope)
    for owner, number, id, pictured in scope.select(
        f"u.name, d.n, d.id, {scope.may(Right.CONTENT)} AND d.n IN (SELECT document FROM thumbnails)",
        tables="documents d JOIN users u ON u.id = d.owner",
        where=f"d.owner != {scope.user.id} AND {present.text}",
        values=present.values,
        then=f"ORDER BY {scope.default_order()}",
    ):
        found[owner].append(SharedFile(number, id, bool(pictured), ()))
    return found


def _folder(name: str, path: str, files: list[SharedFile]) -> Folder:
    cover = next((file.id for file in files if file.pictured), None)
    return Folder(name, MARK + path, len({file.number for file in files}), cover)


def _sorted(folders: list[Folder]) -> list[Folder]:
    return sorted(folders, key=lambda folder: (fold(folder.name), folder.name))
