"""The folders that others have shared with a user. Nothing above them is told, and no folder that is hidden."""

import os
import posixpath
from collections import defaultdict
from dataclasses import dataclass

from humlens.catalogue.folder_grants import REACHES, Place
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.text import readable

_HIDING = (
    "EXISTS (SELECT 1 FROM grants h WHERE h.source = l.source AND h.content = 0 AND length(h.folder) > length(?2) "
    "AND substr(l.path, 1, length(h.folder)) = h.folder AND ({reaches}))"
)


@dataclass(frozen=True)
class SharedFile:
    """A document in a shared folder. `levels` are the folders between the two."""

    number: int
    id: str
    pictured: bool
    levels: tuple[str, ...]


def roots(view: View) -> dict[str, list[Place]]:
    """By the name that the user knows them under, such as `ann/Trip`. One owner's folders of one name are one."""
    rows = view.db.all(
        "SELECT DISTINCT u.name, s.name, g.source, g.folder FROM grants g JOIN users u ON u.id = g.owner "
        f"JOIN sources s ON s.id = g.source WHERE g.owner != ?1 AND (g.content OR g.metadata) AND ({REACHES})",
        view.user.id,
    )
    found = defaultdict(list)
    for owner, source_name, source, folder in rows:
        name = posixpath.basename(_shown(folder).rstrip("/")) or source_name.replace("/", "-")
        found[f"{owner}/{name}"].append((source, folder))
    return found


def files(view: View, path: str) -> list[SharedFile]:
    """What the user knows of below `OWNER/FOLDER/below`. The names of inner folders count as metadata."""
    levels = path.strip("/").split("/")
    inner, found = tuple(levels[2:]), []
    hiding = _HIDING.format(reaches=REACHES.replace("?1", str(view.user.id)))
    for source, folder in roots(view).get("/".join(levels[:2]), []):
        rows = view.select(
            f"d.n, d.id, {view.may(Right.CONTENT)} AND d.n IN (SELECT document FROM thumbnails), l.path, "
            f"{view.may(Right.METADATA)} AND NOT {hiding}",
            tables="locations l JOIN documents d ON d.n = l.document",
            where="l.source = ?1 AND substr(l.path, 1, length(?2)) = ?2 AND (l.present OR NOT d.available)",
            then=f"ORDER BY {view.default_order()}",
            values=(source, folder),
        )
        for number, id, pictured, file, is_placed in rows:
            between = tuple(_shown(file.removeprefix(folder)).split("/")[:-1]) if is_placed else ()
            if between[: len(inner)] == inner:
                found.append(SharedFile(number, id, bool(pictured), between[len(inner) :]))
    return found


def _shown(path: bytes) -> str:
    return readable(os.fsdecode(path))
