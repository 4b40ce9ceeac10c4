"""Folders and servers, their scans, and how far those have come."""

import os
from collections.abc import Collection, Sequence

from humlens import services
from humlens.catalogue import sources
from humlens.devices.addresses import Login
from humlens.library.topic import Topic
from humlens.model.sources import FolderOrUrl, Report, SourceState, Status
from humlens.progress import Watcher, unwatched


class Sources(Topic):
    def add(
        self,
        *folders: FolderOrUrl,
        quick: bool = False,
        name: str | None = None,
        exclude: Sequence[str] | None = None,
        login: Login | None = None,
        jobs: int | None = None,
        cluster: str | None = None,
        watcher: Watcher = unwatched,
    ) -> Report:
        """Register folders or servers as sources, and index them.

        Args:
            *folders: Folders of this machine, or URLs of SFTP, WebDAV or S3 servers.
            quick: Stop after the first pass, which needs no model.
            name: What to call the source, if there is one. The default is the folder's name.
            exclude: Patterns of names to skip, in place of those that the sources have.
            login: What the URL does not say of a server's login.
            jobs: The number of worker processes. The default is one for each core.
            cluster: The address of a Dask scheduler, to use in place of local processes.
            watcher: Is told how far the work has come. It may raise to stop it.

        Returns:
            What was added, and which files failed.
        """
        added = self.register(*folders, name=name, exclude=exclude, login=login)
        own = sources.sources_of(self.session.db, self.session.user)
        chosen = [source for source in own if source.name in added]
        with services.scans.scanning(self.session, chosen, own, jobs, watcher, cluster) as scan:
            scan.quick_pass()
            if not quick:
                scan.deep_pass()
        return scan.report

    def register(
        self,
        *folders: FolderOrUrl,
        name: str | None = None,
        exclude: Sequence[str] | None = None,
        login: Login | None = None,
        user: str | None = None,
    ) -> list[str]:
        """Register folders or servers as sources, without indexing them yet.

        Args:
            *folders: Folders of this machine, or URLs of SFTP, WebDAV or S3 servers.
            name: What to call the source, if there is one.
            exclude: Patterns of names to skip, in place of those that the sources have.
            login: What the URL does not say of a server's login.
            user: Whose sources they are, if not the acting user's.

        Returns:
            The sources' names.
        """
        return services.scans.register(self.session, *folders, name=name, exclude=exclude, login=login, user=user)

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
        """Bring the sources up to date, and finish pending analysis.

        Args:
            quick: Stop after the first pass, which needs no model.
            retry: Also try the files that failed and have not changed since.
            only: The ids of the sources to scan. The default is all.
            jobs: The number of worker processes. The default is one for each core.
            cluster: The address of a Dask scheduler, to use in place of local processes.
            watcher: Is told how far the work has come. It may raise to stop it.

        Returns:
            What has changed, and which files failed.
        """
        return services.scans.scan(
            self.session, quick=quick, retry=retry, only=only, jobs=jobs, cluster=cluster, watcher=watcher
        )

    def analyse(self, *, jobs: int | None = None, watcher: Watcher = unwatched) -> Report:
        """Finish pending analysis, without looking for new files.

        Args:
            jobs: The number of worker processes. The default is one for each core.
            watcher: Is told how far the work has come. It may raise to stop it.

        Returns:
            How many documents were analysed, and which failed.
        """
        return services.scans.analyse(self.session, jobs=jobs, watcher=watcher)

    def sources(self, *, everyone: bool = False, removed: bool = False) -> list[SourceState]:
        """List the user's sources.

        Args:
            everyone: Also the folders and servers that were added for other users. That takes an administrator.
            removed: Those that were removed, and can be added again.

        Returns:
            Each with whether it can be reached now.
        """
        return services.scans.states(self.session, everyone=everyone, removed=removed)

    def remove_source(self, source: FolderOrUrl) -> None:
        """Stop indexing a source. No file is touched, and adding it again restores its documents and shares.

        Args:
            source: Its name, folder or URL.
        """
        services.scans.remove(self.session, os.fspath(source))

    def status(self) -> Status:
        """Tell how far indexing has come.

        Returns:
            Counts, each analyser's progress, and the files that failed.
        """
        return services.scans.status(self.session)
