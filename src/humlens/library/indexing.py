"""Sources, scans and their state."""

import os
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.analysers import all_analysers
from humlens.catalogue import features, sources
from humlens.catalogue.accounts import find_user
from humlens.catalogue.locations import absolute, is_path
from humlens.catalogue.rights import Right, listed
from humlens.catalogue.sources import Source
from humlens.devices import connected
from humlens.devices.addresses import Address, Login, is_url, parse
from humlens.errors import NotFoundError, UnavailableError, UsageError
from humlens.index import disks
from humlens.library.base import Base
from humlens.model.sources import Coverage, FailedFile, Report, SourceState, Status
from humlens.model.users import User
from humlens.progress import Watcher, unwatched
from humlens.search.hits import hits_for
from humlens.search.scope import Sql
from humlens.storage import logins
from humlens.storage.logins import address_of
from humlens.text import clean_name, readable
from humlens.vision.embedding.files import is_ready

if TYPE_CHECKING:
    from humlens.index.scan import Scan

Folder = str | os.PathLike[str]


class Indexing(Base):
    def add(
        self,
        *folders: Folder,
        quick: bool = False,
        name: str | None = None,
        exclude: Sequence[str] | None = None,
        login: Login | None = None,
        jobs: int | None = None,
        cluster: str | None = None,
        watcher: Watcher = unwatched,
    ) -> Report:
        """Register folders or URLs as sources and index them. `quick` stops after the first pass, which needs no model.

        `exclude` replaces the sources' patterns of names to skip, and `login` adds to what a URL says of its server.
        `jobs` is the number of worker processes, and `cluster` the address of a Dask scheduler to use instead.
        """
        added = self.register(*folders, name=name, exclude=exclude, login=login)
        own = sources.sources_of(self.db, self.user)
        chosen = [source for source in own if source.name in added]
        with self._scan(chosen, own, jobs, watcher, cluster) as scan:
            scan.quick_pass()
            if not quick:
                scan.deep_pass()
        return scan.report

    def register(
        self,
        *folders: Folder,
        name: str | None = None,
        exclude: Sequence[str] | None = None,
        login: Login | None = None,
        user: str | None = None,
    ) -> list[str]:
        """Register folders or URLs, also for another `user`, without indexing them yet. Returns the sources' names."""
        if self._remote or user is not None:  # whoever opens the library's folder is its administrator
            self._require_administrator("add a source")
        if name is not None and len(folders) != 1:
            raise UsageError("A name goes with exactly one folder.")
        if isinstance(exclude, str):
            exclude = [exclude]
        owner = self.user if user is None else find_user(self.db, user)
        addresses = [self._address(owner, os.fspath(folder), login) for folder in folders]
        with self.db.write():
            for address in addresses:
                if not is_url(address.root):
                    disks.adopt(self.db, sources.sources_of(self.db, owner), Path(address.root))
                number = sources.register(
                    self.db, owner, address.root, name=name and clean_name(name, "name"), excludes=exclude
                )
                if is_url(address.root):
                    logins.save(self.db, owner.id, sources.source_by_id(self.db, number).root, address.login)
                elif sources.source_by_id(self.db, number).root == address.root:
                    self.db.update("sources", number, volume=None)  # whichever disk is there now is the right one
            logins.drop_unused(self.db)
            own = sources.sources_of(self.db, owner)
        held = [sources.holding(own, address.root) for address in addresses]
        return [source.name for source in own if source in held]

    def _address(self, owner: User, folder: str, login: Login | None) -> Address:
        """Where a new source is. A server is tried at once, so that a mistake is not stored."""
        if not is_url(folder):
            shown = readable(folder)
            if not (is_path(folder) and os.path.isdir(os.path.expanduser(folder))):
                raise NotFoundError(f"'{shown}' is not a folder. Name the folder that holds the files.")
            root = Path(folder).expanduser().resolve()
            if root.is_relative_to(self.folder.resolve()):
                raise UsageError(f"'{shown}' is the library's own folder. Keep the library elsewhere with --library.")
            return Address(str(root))
        address = parse(folder, login)
        known = sources.holding(sources.sources_of(self.db, owner), address.root)
        earlier = logins.load(self.db, owner.id, known.root) if known else Login()
        if address.protocol == "s3" and not known:
            earlier = Login(endpoint=os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL"))
        address = replace(address, login=replace(earlier, **address.login.stated()))
        try:
            with connected(address) as device:
                device.list("")
        except OSError as error:
            raise UnavailableError(f"{address.root} cannot be added: {error.strerror or error}") from None
        return address

    def scan(
        self,
        *,
        quick: bool = False,
        retry: bool = False,
        only: Collection[int] | None = None,
        jobs: int | None = None,
        cluster: str | None = None,
        watcher: Watcher = unwatched,
    ) -> Report:
        """Bring every source up to date and finish pending analysis. `retry` also tries failed files again.

        `only` narrows it to the sources with these ids.
        """
        own = self._scanned_sources()
        with self._scan(
            [source for source in own if only is None or source.id in only], own, jobs, watcher, cluster
        ) as scan:
            if retry:
                scan.forget_failures()
            scan.quick_pass()
            if not quick:
                scan.deep_pass()
        return scan.report

    def analyse(self, *, jobs: int | None = None, watcher: Watcher = unwatched) -> Report:
        """Finish pending analysis, without looking for new files."""
        with self._scan(self._scanned_sources(), [], jobs, watcher) as scan:
            scan.deep_pass()
        return scan.report

    def _scanned_sources(self) -> list[Source]:
        return sources.sources_of(self.db, None if self._for_everyone else self.user)

    @contextmanager
    def _scan(
        self,
        chosen: Sequence[Source],
        own: Sequence[Source],
        jobs: int | None,
        watcher: Watcher,
        cluster: str | None = None,
    ) -> Iterator["Scan"]:
        """The user's other local sources are looked at too, in case a file has come from there."""
        from humlens.index.scan import Scan
        from humlens.index.workers import Workers

        if jobs is not None and jobs < 1:
            raise UsageError("The number of jobs must be at least 1.")
        others = [source for source in own if source not in chosen and not source.remote]
        with closing(Workers(jobs, cluster)) as runner:
            yield Scan(self.db, chosen, runner, watcher, others)

    def sources(self) -> list[SourceState]:
        """The user's sources, and whether each can be reached now."""
        own = sources.sources_of(self.db, self.user)
        with ThreadPoolExecutor(8) as pool:  # servers that are silent are waited for together
            problems = list(pool.map(self._problem, own))
        files = "SELECT count(*) FROM locations WHERE source = ?"
        return [
            SourceState(s.name, s.root, not problem, self.db.value(files, s.id), s.excludes, s.scanned, problem)
            for s, problem in zip(own, problems, strict=True)
        ]

    def _problem(self, source: Source) -> str | None:
        if not source.remote:
            return disks.absence(self.db, source)
        try:
            with connected(address_of(self.db, source)) as device:
                device.list("")
        except OSError as error:
            return f"is away: {error.strerror or error}"
        return None

    def remove_source(self, source: Folder) -> None:
        """Stop indexing a source, by name or path. No file is touched, and adding it again restores its documents."""
        with self.db.write():
            sources.remove(self.db, sources.find_source(self.db, self.user, os.fspath(source)))
            logins.drop_unused(self.db)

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
