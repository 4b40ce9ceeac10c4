"""The folders of a user's sources."""

import os
import sqlite3

from humlens.catalogue.locations import absolute
from humlens.catalogue.rights import Right
from humlens.catalogue.sources import Source, sources_of
from humlens.errors import NotFoundError
from humlens.model.overviews import Folder, Listing
from humlens.search import ordinary
from humlens.search.browse import shared
from humlens.search.query import term
from humlens.search.scope import Scope
from humlens.text import fold, natural, readable

# SQLite takes the other columns of a group from the row that has the minimum: the first with a thumbnail.
_SUMMARY = "count(DISTINCT d.n), CASE WHEN t.document THEN d.id END, min((t.document IS NULL) || d.ordering)"
_TABLES = "locations l JOIN documents d ON d.n = l.document LEFT JOIN thumbnails t ON t.document = d.n"


def listing(scope: Scope, path: str) -> Listing:
    """`path` is a source's name and the folders below it, between slashes. An empty one lists the sources."""
    sources = sources_of(scope.db, scope.user)
    path = path.strip("/")
    if not path:
        return Listing([_whole(scope, source) for source in sources], None, shared.overview(scope))
    source = next((source for source in sources if f"{path}/".startswith(f"{source.name}/")), None)
    if not source and path.startswith(shared.MARK) and (found := shared.listing(scope, path)):
        return found
    if not source:
        raise NotFoundError(f"There is no folder '{readable(path)[:300]}'. Paths begin with the name of a source.")
    below = b""
    for name in path.removeprefix(source.name).split("/")[1:]:
        # Names are looked up as they were shown, since not every one is UTF-8.
        stored = next((row[0] for row in _inside(scope, source, below) if _shown(row[0]) == name), None)
        if stored is None:
            raise NotFoundError(f"There is no folder '{readable(path)[:300]}'.")
        below += stored + b"/"
    rows = _inside(scope, source, below)
    folders = [Folder(_shown(name), f"{path}/{_shown(name)}", count, cover) for name, count, cover, _ in rows]
    query = (
        term("folder", readable(absolute(os.fsencode(source.root), below))) if below else term("source", source.name)
    )
    return Listing(sorted(folders, key=lambda folder: natural(fold(folder.name))), query)


def _shown(name: bytes) -> str:
    return readable(os.fsdecode(name))


def _whole(scope: Scope, source: Source) -> Folder:
    present = ordinary.present(scope)
    where, values = f"l.source = ? AND {present.text}", [source.id, *present.values]
    row = scope.select(_SUMMARY, tables=_TABLES, where=where, values=values, right=Right.OWN).one()
    return Folder(source.name, source.name, count=row[0], cover=row[1])


def _inside(scope: Scope, source: Source, below: bytes) -> list[sqlite3.Row]:
    """The name of each folder right inside one, and its `_SUMMARY`."""
    present = ordinary.present(scope)
    query = scope.select(
        f"substr(l.path, ?3, instr(substr(l.path, ?3), x'2f') - 1) AS inside, {_SUMMARY}",
        tables=_TABLES,
        where="l.source = ?1 AND substr(l.path, 1, ?3 - 1) = ?2 AND instr(substr(l.path, ?3), x'2f') "
        f"AND (l.present OR NOT d.available) AND {present.text}",
        then="GROUP BY inside",
        values=(source.id, below, len(below) + 1, *present.values),
        right=Right.OWN,
    )
    return scope.db.cached(query.identity, query.all)
