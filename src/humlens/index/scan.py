"""The two passes. Results are stored as they come, so a scan that is killed resumes where it was."""

import json
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from pathlib import Path

from humlens.analysers import Analyser, all_analysers
from humlens.catalogue import documents, failures, features, imported, kept, purge
from humlens.catalogue.database import Database
from humlens.catalogue.features import Feature
from humlens.catalogue.geography import gazetteer
from humlens.catalogue.locations import absolute, locations_of
from humlens.catalogue.locations import delete as delete_location
from humlens.catalogue.sources import Source
from humlens.devices.addresses import Address
from humlens.errors import HumlensError, UnavailableError
from humlens.index import covers, disks, identity, installation, playlists, recording, renames
from humlens.index.identity import Found
from humlens.index.jobs import Failure, Job, Outcome
from humlens.index.survey import survey
from humlens.index.workers import Key, Workers
from humlens.media import versions
from humlens.model.sources import FailedFile, Report
from humlens.progress import Progress, Watcher
from humlens.storage import kept_copies
from humlens.storage.logins import address_of
from humlens.text import readable

_GATHERING_SECONDS = 30


@dataclass(frozen=True)
class _Pending:
    """A document that some analysers have yet to see."""

    document: int
    file_hash: bytes
    path: str
    job: Job


@dataclass
class Scan:
    """One run over some sources. `others` are only searched for files that have left them."""

    db: Database
    sources: Sequence[Source]
    runner: Workers
    watcher: Watcher
    others: Sequence[Source] = ()
    analysers: Sequence[Analyser] = field(default_factory=all_analysers)
    report: Report = field(default_factory=Report)
    _changed: set[tuple[int, bytes]] = field(default_factory=set)
    _away: set[str] = field(default_factory=set)
    _albums: set[int] = field(default_factory=set)
    _arrived: set[int] = field(default_factory=set)
    _discarded: int = 0

    def forget_failures(self) -> None:
        """Make this scan try again what has failed."""
        with self.db.write():
            for source in self.sources:
                failures.retry(self.db, source.id)

    def quick_pass(self) -> None:
        """Bring the catalogue up to date with the files, and store what needs no model."""
        failures.retry_after_upgrade(self.db, installation.fingerprint())
        self.sources, self.others = ([disks.follow(self.db, s) for s in some] for some in (self.sources, self.others))
        for source in self.others:
            survey(self.db, source, Report(), self.watcher)
        found: list[Found] = []
        artwork: list[Found] = []
        lists = []
        for source in self.sources:
            surveyed = survey(self.db, source, self.report, self.watcher)
            found += surveyed.found
            artwork += surveyed.artwork
            self._changed |= surveyed.changed
            lists.append((source, surveyed.playlists))
        renames.follow(self.db, found + artwork)
        found.sort(key=lambda file: -file.entry.modified)
        self._read_with_albums(found)
        photos = list(covers.photos_among(self.db, artwork))
        if photos:
            self.read(photos)
        finders = {source.owner: playlists.Finder(self.db, source.owner) for source in self.sources}
        for source, files in lists:
            self.report.notes += playlists.follow(self.db, source, files, finders[source.owner])
        for document in kept.outdated(self.db, {source.owner for source in self.sources}):
            try:
                kept_copies.keep(self.db, document)
            except HumlensError as error:
                self.report.notes.append(f"A kept copy is older than its file. {error}")
        self._analyse("Updating descriptors", [analyser for analyser in self.analysers if not analyser.deep])
        self.report.offline = self.db.value(
            "SELECT count(DISTINCT d.n) FROM documents d JOIN locations l ON l.document = d.n "
            "WHERE NOT l.present AND NOT d.available AND d.active AND l.source IN (SELECT value FROM json_each(?))",
            self._source_ids,
        )

    def _read_with_albums(self, found: list[Found]) -> None:
        """The albums that this brings into being are put in the order of their dates."""
        self.read(found)
        with self.db.write() if self._albums else nullcontext():
            for collection in self._albums:
                imported.order_by_date(self.db, collection)
        if self._discarded:
            count = f"{self._discarded:,} {'file' if self._discarded == 1 else 'files'}"
            self.report.notes.append(f"Not indexed, as from Google Photos' trash or locked folder: {count}.")

    def read(self, found: list[Found]) -> None:
        """Run the quick pass on some files."""
        self._read(self._read(found, trust_hashes=True), trust_hashes=False)

    def deep_pass(self) -> None:
        """Run the slow analysers. A model is fetched only if there is a document for it."""
        gazetteer.prepare(self.watcher)  # or the first sentence that someone types would wait for it
        deep = [analyser for analyser in self.analysers if analyser.deep]
        self.report.analysed += self._analyse("Analysing", self._with_models(deep))
        self._gather(deep)

    def _gather(self, analysers: Sequence[Analyser]) -> None:
        for gather in filter(None, (analyser.gather for analyser in analysers)):
            for owner in {source.owner for source in self.sources}:
                gather(self.db, owner)

    def _with_models(self, analysers: list[Analyser]) -> list[Analyser]:
        """Those whose models are there or can be fetched."""
        for model in dict.fromkeys(model for analyser in analysers for model in analyser.models):
            needing = [analyser for analyser in analysers if model in analyser.models]
            try:
                if not model.is_ready() and self._pending(needing):
                    model.prepare(watcher=self.watcher)
            except UnavailableError as error:
                self.report.notes.append(f"{model.without} {error}")
                analysers = [analyser for analyser in analysers if analyser not in needing]
        return analysers

    @property
    def _source_ids(self) -> str:
        return json.dumps([source.id for source in self.sources])

    @cached_property
    def _servers(self) -> dict[int, Address]:
        return {source.id: address_of(self.db, source) for source in self.sources if source.remote}

    def _read(self, found: list[Found], *, trust_hashes: bool) -> list[Found]:
        """Returns the files that were not decoded for a known hash, which has since gone from the catalogue."""
        again: list[Found] = []
        rewritten: list[tuple[Found, Outcome]] = []
        jobs = ((file, self._reading_job(file, trust_hashes)) for file in found)
        for batch in self._batches("Reading files", jobs, len(found)):
            if any(isinstance(result, Outcome) and result.has_position for _, result in batch):
                gazetteer.prepare(self.watcher)  # not while other writers wait
            with self.db.write():
                for file, result in batch:
                    if isinstance(result, Failure):
                        self._fail(file, result)
                    elif result.discarded:
                        self._discard(file)
                    elif identity.twin(self.db, file, result):
                        self._store(file, result)
                    elif not result.embedded:
                        again.append(file)
                    elif not self._store_by_content(file, result):
                        rewritten.append((file, result))
        # The path counts last, when every file that has merely moved has claimed its document.
        for done, (file, outcome) in enumerate(rewritten):
            self.watcher(Progress("Comparing edited files", done, len(rewritten)))
            ancestor = identity.edited(self.db, file, outcome)
            with self.db.write():
                self._store(file, outcome, ancestor)
        return again

    def _store_by_content(self, file: Found, outcome: Outcome) -> bool:
        """Returns false if only its path can still tell which document a file is."""
        ancestor = identity.retagged(self.db, file, outcome)
        if ancestor is None and file.previous is not None:
            return False
        if ancestor is not None or not file.only_if_known:
            self._store(file, outcome, ancestor)
        return True

    def _batches(
        self, stage: str, jobs: Iterable[tuple[Key, Job]], total: int
    ) -> Iterator[list[tuple[Key, Outcome | Failure]]]:
        """Once a server has failed, the rest of its files wait for the next scan."""
        done = 0
        wanted = (((key, job.server), job) for key, job in jobs if not (job.server and job.server.root in self._away))
        for batch in self.runner.run(wanted):
            results = []
            for (key, server), result in batch:
                if not (server and isinstance(result, Failure) and result.away):
                    results.append((key, result))
                elif server.root not in self._away:
                    self._away.add(server.root)
                    self.report.failures.append(FailedFile(server.root, f"{result.reason}. The next scan goes on"))
            if results:
                yield results
            done += len(batch)
            self.watcher(Progress(stage, done, total))

    def _reading_job(self, file: Found, trust_hashes: bool) -> Job:
        entry, root = file.entry, Path("" if file.source.remote else file.source.root)
        known = self._hashes_read_as_today(file) if trust_hashes and not entry.cover else []
        analysers = [] if file.unchanged else [each for each in self.analysers if not each.deep]
        return Job(
            root / entry.path,
            entry.size,
            entry.modified,
            tuple(analyser for analyser in analysers if entry.format.kind in analyser.kinds),
            read=True,
            sidecars=tuple(root / sidecar for sidecar in entry.sidecars),
            record=root / entry.record if entry.record else None,
            album=root / entry.album if entry.album else None,
            borrows=entry.borrows,
            folder_name=(root / entry.path).parent.name,
            cover=root / entry.cover if entry.cover else None,
            known_hashes=frozenset(known),
            former_size=None if file.previous is None else documents.get(self.db, file.previous).size,
            server=self._servers.get(file.source.id),
        )

    def _hashes_read_as_today(self, file: Found) -> list[bytes]:
        """Of documents that a file may merely be a moved copy of, and that need no reading again."""
        return self.db.column(
            "SELECT file_hash FROM documents WHERE size = ? AND owner = ? AND reader_version >= ? "
            "AND thumbnail_version >= ? ORDER BY n IS ? DESC LIMIT 20",
            file.entry.size,
            file.source.owner,
            versions.READERS[file.entry.format.reader],
            versions.THUMBNAILS,
            file.previous,
        )

    def _registered(self, source: Source) -> bool:
        """Someone may remove a source while it is being scanned."""
        return bool(self.db.value("SELECT 1 FROM sources WHERE id = ? AND NOT removed", source.id))

    def _store(self, file: Found, outcome: Outcome, ancestor: int | None = None) -> None:
        if not self._registered(file.source):
            return
        twin = identity.twin(self.db, file, outcome)
        document = twin or recording.admit(self.db, file, outcome, ancestor, self._changed)
        recording.record(self.db, document, file, outcome)
        if outcome.exported and locations_of(self.db, document):
            self._albums |= imported.store_export(self.db, document, outcome.exported)
            recording.tidy(self.db, document)  # its date may show that a clip beside it is another shot
        self._changed.discard(file.location)
        failures.clear(self.db, *file.location)
        if purge.is_purged(self.db, document):
            return
        is_known = document in (twin, ancestor)
        if document != file.previous:  # a copy and its original that move together stay as they were
            recording.hide_with_originals(self.db, document, file, self._arrived if is_known else ())
            self._arrived.add(document)
        if is_known:
            self.report.updated += 1
        else:
            self.report.added += 1
        self.report.notes += [note for note in outcome.notes if note not in self.report.notes[-20:]]
        self._name_errors(file.source.path_of(file.entry.path), outcome.features)

    def _discard(self, file: Found) -> None:
        """If an earlier release indexed the file, it leaves as an excluded one does."""
        self._discarded += 1
        for location in locations_of(self.db, file.previous) if file.previous else ():
            if (location.source, location.below) == (file.source.id, file.entry.path):
                delete_location(self.db, location.id)
        if file.previous:
            recording.tidy(self.db, file.previous)

    def _fail(self, file: Found, failure: Failure) -> None:
        if file.only_if_known or not self._registered(file.source):
            return
        self.report.failures.append(FailedFile(file.source.path_of(file.entry.path), failure.reason))
        if not file.unchanged:  # or else what an earlier reader made of it still holds
            recording.vacate(self.db, file.source.id, file.entry.path)
        stamp = "" if failure.passing else file.entry.stamp
        failures.record(self.db, *file.location, stamp, readable(failure.reason))

    def _name_errors(self, path: str, results: list[Feature]) -> None:
        for reason in dict.fromkeys(feature.error for feature in results if feature.error):
            self.report.failures.append(FailedFile(path, reason))

    def _pending(self, analysers: Sequence[Analyser]) -> list[_Pending]:
        """Newest first."""
        if not analysers:
            return []
        lacks = [analyser.pending for analyser in analysers]
        rows = self.db.all(
            f"SELECT d.n, d.file_hash, d.duration, s.id, s.root, l.path, l.size, l.modified, {', '.join(lacks)} "
            "FROM documents d CROSS JOIN locations l ON l.document = d.n JOIN sources s ON s.id = l.source "
            f"WHERE d.active AND d.stack_parent IS NULL AND ({' OR '.join(lacks)}) AND l.present "
            "AND +l.source IN (SELECT value FROM json_each(?)) GROUP BY d.n ORDER BY l.modified DESC",
            self._source_ids,
        )
        configured = {s.id: [analyser.for_owner(self.db, s.owner) for analyser in analysers] for s in self.sources}
        pending = []
        for document, file_hash, duration, source, root, path, size, modified, *wanted in rows:
            whole, server = absolute(root, path), self._servers.get(source)
            file, chosen = Path(os.fsdecode(path) if server else whole), tuple(compress(configured[source], wanted))
            job = Job(file, size, modified, chosen, duration=duration or 0, server=server)
            pending.append(_Pending(document, file_hash, whole, job))
        return pending

    def _analyse(self, stage: str, analysers: Sequence[Analyser]) -> int:
        pending, stored, gathered = self._pending(analysers), 0, time.monotonic()
        for batch in self._batches(stage, ((item, item.job) for item in pending), len(pending)):
            with self.db.write():
                for item, result in batch:
                    if isinstance(result, Outcome):
                        results = result.features
                    elif result.passing:
                        self.report.failures.append(FailedFile(item.path, result.reason))
                        continue
                    else:
                        results = [Feature(a.name, a.version, error=result.reason) for a in item.job.analysers]
                    if documents.get(self.db, item.document).file_hash == item.file_hash:
                        for feature in results:
                            features.store(self.db, item.document, feature)
                        self._name_errors(item.path, results)
                        stored += 1
            if time.monotonic() - gathered > _GATHERING_SECONDS:
                self._gather(analysers)
                gathered = time.monotonic()
        return stored
