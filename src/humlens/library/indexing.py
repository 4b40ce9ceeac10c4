"""Sources, scans and their state."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from humlens.analysers import all_analysers
from humlens.catalogue import features, sources
from humlens.catalogue.locations import absolute
from humlens.catalogue.rights import Right, listed
from humlens.errors import NotFoundError, UsageError
from humlens.index.report import FailedFile, Report
from humlens.library.base import Base
from humlens.progress import Watcher, unwatched
from humlens.search.hits import hits_for
from humlens.search.scope import Sql
from humlens.text import clean_name, readable
from humlens.vision.embedding.files import is_ready

Folder = str | os.PathLike[str]


@dataclass(frozen=True)
class SourceState:
    """`scanned` is the time of the last scan, in UTC."""

    name: str
    path: str
    reachable: bool
    files: int
    excludes: list[str]
    scanned: str | None


@dataclass(frozen=True)
class Coverage:
    """How many of the documents that an analyser applies to it has seen."""

    done: int
    total: int


@dataclass(frozen=True)
class Status:
    """`model` says whether the model for words and meaning is on this machine."""

    documents: int
    kinds: dict[str, int]
    offline: int
    analysis: dict[str, Coverage]
    model: bool
    failures: list[FailedFile]


class Indexing(Base):
    def add(
        self,
        *folders: Folder,
        quick: bool = False,
        name: str | None = None,
        exclude: Sequence[str] | None = None,
        jobs: int | None = None,
        watcher: Watcher = unwatched,
    ) -> Report:
        """Register folders as sources and index them. `quick` stops after the first pass, which needs no model.

        `exclude` replaces the sources' patterns of names to skip. `jobs` is the number of worker processes.
        """
        added = self.register(*folders, name=name, exclude=exclude)
        own = sources.sources_of(self.db, self.user)
        chosen, others = ([source for source in own if (source.name in added) == side] for side in (True, False))
        return self._scan(chosen, others, quick=quick, retry=False, jobs=jobs, watcher=watcher)

    def register(self, *folders: Folder, name: str | None = None, exclude: Sequence[str] | None = None) -> list[str]:
        """Register folders without indexing them yet. Returns the names of the sources that hold them."""
        if self._remote:  # whoever opens the library's folder is its administrator, and may add for any user
            self._require_administrator("add a source")
        if name is not None and len(folders) != 1:
            raise UsageError("A name goes with exactly one folder.")
        if isinstance(exclude, str):
            exclude = [exclude]
        roots = [self._source_root(folder) for folder in folders]
        with self.db.write():
            for root in roots:
                sources.register(self.db, self.user, root, name=name and clean_name(name, "name"), excludes=exclude)
            own = sources.sources_of(self.db, self.user)
        return [source.name for source in own if any(root.is_relative_to(source.root) for root in roots)]

    def _source_root(self, folder: Folder) -> Path:
        shown = readable(os.fspath(folder))
        if not os.path.isdir(os.path.expanduser(folder)):
            raise NotFoundError(f"'{shown}' is not a folder. Name the folder that holds the files.")
        root = Path(folder).expanduser().resolve()
        if root.is_relative_to(self.folder.resolve()):
            raise UsageError(f"'{shown}' is the library's own folder. Keep the library elsewhere with --library.")
        return root

    def scan(
        self,
        *,
        quick: bool = False,
        retry: bool = False,
        jobs: int | None = None,
        watcher: Watcher = unwatched,
    ) -> Report:
        """Bring every source up to date and finish pending analysis. `retry` also tries failed files again."""
        own = sources.sources_of(self.db, None if self._for_everyone else self.user)
        return self._scan(own, [], quick=quick, retry=retry, jobs=jobs, watcher=watcher)

    def _scan(
        self,
        chosen: Sequence[sources.Source],
        others: Sequence[sources.Source],
        *,
        quick: bool,
        retry: bool,
        jobs: int | None,
        watcher: Watcher,
    ) -> Report:
        from humlens.index.scan import Scan
        from humlens.index.workers import Workers

        if jobs is not None and jobs < 1:
            raise UsageError("The number of jobs must be at least 1.")
        with closing(Workers(jobs)) as runner:
            scan = Scan(self.db, chosen, runner, watcher, others)
            if retry:
                scan.forget_failures()
            scan.quick_pass()
            if not quick:
                scan.deep_pass()
        return scan.report

    def sources(self) -> list[SourceState]:
        """The user's sources. One is reachable if its folder is there now, and is not an empty mount point."""
        states = []
        for source in sources.sources_of(self.db, self.user):
            files = self.db.value("SELECT count(*) FROM locations WHERE source = ?", source.id)
            try:
                reachable = bool(os.listdir(source.root)) or not files
            except OSError:
                reachable = False
            states.append(SourceState(source.name, source.root, reachable, files, source.excludes, source.scanned))
        return states

    def remove_source(self, source: Folder) -> None:
        """Stop indexing a source, given by name or folder. No file is touched, and adding it again restores all."""
        sources.remove(self.db, sources.find_source(self.db, self.user, os.fspath(source)))

    def status(self) -> Status:
        """Counts, failures and how far analysis has come."""
        scope = self._scope()
        with self.db.read():
            counts = self.db.all(f"SELECT d.kind, count(*) FROM documents d WHERE {listed(self.user)} GROUP BY 1")
            analysis = {}
            for analyser in all_analysers():
                total = scope.count(Sql(analyser.applies), Right.CONTENT)
                lacking = Sql(f"{analyser.applies} AND {features.lacking(analyser.name, analyser.version)}")
                analysis[analyser.name] = Coverage(total - scope.count(lacking, Right.CONTENT), total)
            kinds = {row[0]: row[1] for row in counts}
            offline = scope.count(Sql("NOT d.available"))
            return Status(sum(kinds.values()), kinds, offline, analysis, is_ready(), self._failures())

    def _failures(self) -> list[FailedFile]:
        unread = self.db.all(
            "SELECT s.root, f.path, f.reason FROM failures f JOIN sources s ON s.id = f.source WHERE s.owner = ?",
            self.user.id,
        )
        unanalysed = self.db.all(
            "SELECT DISTINCT d.n, f.error FROM features f JOIN documents d ON d.n = f.document "
            f"WHERE f.error NOT NULL AND {listed(self.user, Right.OWN)}"
        )
        hits = hits_for(self._scope(), [document for document, _ in unanalysed])
        return [FailedFile(absolute(root, path), reason) for root, path, reason in unread] + [
            FailedFile(hit.path, reason) for hit, (_, reason) in zip(hits, unanalysed, strict=True)
        ]
