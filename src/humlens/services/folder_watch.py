"""Noticing new and changed files, and disks that come and go, while the server runs."""

import logging
import os
import threading
import time
from pathlib import Path

import watchfiles

from humlens.catalogue.accounts import all_users
from humlens.catalogue.locations import below
from humlens.catalogue.sources import Source, sources_of
from humlens.index import disks
from humlens.index.walk import is_read, is_skipped
from humlens.services.indexer import Indexer
from humlens.session import Session
from humlens.text import readable

_LOOK_SECONDS = 2
_QUIET_SECONDS = 0.7  # a file that is being copied is left alone until it rests, but no longer than this:
_RESTLESS_SECONDS = 10
_POLL_SECONDS = 30
_MOST_STUMBLES = 3
_RESCAN_SECONDS = 3600  # servers and network mounts announce nothing


class Watch:
    """Asks the indexer to scan a source whenever something in it may have changed."""

    def __init__(self, session: Session, indexer: Indexer) -> None:
        self._db, self._indexer = session.db, indexer
        self._stopping = threading.Event()
        self._rescanned = self._polled_at = time.monotonic()
        self._polled: set[str] = set()  # roots that cannot be watched
        self._stumbles = 0
        self._present = self._look()
        self._unseen = set(self._present)  # what may have changed while nothing was watching
        self._thread = threading.Thread(target=self._work, name="watch", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(5)

    def _look(self) -> dict[int, tuple[str, int]]:
        """The folder and its inode, for each local source that is there."""
        present = {}
        for source in sources_of(self._db, None):
            if source.remote:
                continue
            source = disks.follow(self._db, source)
            if not disks.absence(self._db, source):
                present[source.id] = (source.root, os.stat(source.root).st_ino)
        return present

    def _work(self) -> None:
        polling = False
        while not self._stopping.is_set():
            try:
                self._watch(polling)
            except Exception as error:  # such as the system's limit on watched folders
                if "Unable to decode path" in str(error):
                    self._stumble(str(error))
                elif not isinstance(error, FileNotFoundError):
                    logging.getLogger(__name__).warning("Folders cannot be watched (%s), so they are polled.", error)
                    polling = True
                self._stopping.wait(_LOOK_SECONDS)
                self._present, self._unseen = {}, set(self._present)

    def _stumble(self, error: str) -> None:
        """The watcher stops whenever a name that is not UTF-8 is touched, and is then started again.

        A folder of such a name stops it at every start, so its source alone is polled.
        """
        self._stumbles += 1
        if self._stumbles >= _MOST_STUMBLES:
            roots = {root for root, _ in self._present.values()} - self._polled
            for root in {root for root in roots if f'"{root}{os.sep}' in error} or roots:
                logging.getLogger(__name__).warning("%s holds a name that is not UTF-8, so it is polled.", root)
                self._polled.add(root)
            self._stumbles = 0

    def _watch(self, polling: bool) -> None:
        """Returns when the set of folders has changed."""
        roots = {root for root, _ in self._present.values()}
        self._polled |= {root for root in roots if readable(root) != root}
        if roots <= self._polled:
            self._stopping.wait(_LOOK_SECONDS)
            self._step(set())
            return
        for changes in watchfiles.watch(
            *roots - self._polled,
            watch_filter=None,
            step=round(_QUIET_SECONDS * 1000),
            debounce=_RESTLESS_SECONDS * 1000,
            rust_timeout=_LOOK_SECONDS * 1000,
            yield_on_timeout=True,
            stop_event=self._stopping,
            force_polling=polling or None,
            poll_delay_ms=_POLL_SECONDS * 1000,
            ignore_permission_denied=True,
        ):
            self._stumbles = 0
            if self._step({path for _, path in changes}):
                return

    def _step(self, paths: set[str]) -> bool:
        before, self._present = self._present, self._look()
        due = time.monotonic() - self._rescanned > _RESCAN_SECONDS
        if time.monotonic() - self._polled_at > _POLL_SECONDS:
            self._unseen |= {source for source, (root, _) in self._present.items() if root in self._polled}
            self._polled_at = time.monotonic()
        users = {user.id: user for user in all_users(self._db)}
        for source in sources_of(self._db, None):
            gone = source.id in before and source.id not in self._present
            if due or gone or source.id in self._unseen or any(self._concerns(source, path) for path in paths):
                self._indexer.scan(users[source.owner], [source.id])
        self._unseen = {source for source, folder in self._present.items() if before.get(source) != folder}
        self._rescanned = time.monotonic() if due else self._rescanned
        return before != self._present

    def _concerns(self, source: Source, path: str) -> bool:
        inside = below(source.root, path)
        if inside is None or is_skipped(source.excludes, inside):
            return False
        if not source.inside and Path(path).is_relative_to(self._db.folder.resolve()):
            return False  # the library lies in this source, and every scan writes to it
        return is_read(path) or not os.path.isfile(path)
