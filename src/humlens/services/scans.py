"""Registering sources, scanning them, and telling how far that has come."""

import os
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.analysers import all_analysers
from humlens.catalogue import sources
from humlens.catalogue.accounts import find_user, name_of
from humlens.catalogue.geography import gazetteer
from humlens.catalogue.locations import absolute, below, is_path
from humlens.catalogue.rights import Right
from humlens.catalogue.sources import Source
from humlens.devices import connected
from humlens.devices.addresses import Address, Login, is_url, parse
from humlens.errors import NotFoundError, UnavailableError, UsageError
from humlens.index import disks
from humlens.index.walk import exclusion, is_skipped
from humlens.model.sources import Coverage, FailedFile, FolderOrUrl, Report, SourceState, Status
from humlens.model.users import User
from humlens.pretrained.registry import SIGLIP
from humlens.progress import Watcher, unwatched
from humlens.search.hits import hits_for
from humlens.search.scope import Sql
from humlens.session import Session
from humlens.storage import logins
from humlens.storage.logins import address_of
from humlens.text import clean_name, readable

if TYPE_CHECKING:
    from humlens.index.scan import Scan


def register(
    session: Session,
    *folders: FolderOrUrl,
    name: str | None = None,
    exclude: Sequence[str] | None = None,
    login: Login | None = None,
    user: str | None = None,
) -> list[str]:
    if user is not None:
        session.require_administrator("add a source")
    if name is not None and len(folders) != 1:
        raise UsageError("A name goes with exactly one folder.")
    if isinstance(exclude, str):
        exclude = [exclude]
    owner = session.user if user is None else find_user(session.db, user)
    removed = {os.fspath(folder): _removed_source(session, owner, os.fspath(folder)) for folder in folders}
    as_before = name is None and exclude is None
    returning = {path: source for path, source in removed.items() if source and (as_before or source.inside)}
    if session.remote and not (returning and returning.keys() == removed.keys()):
        session.require_administrator("add a source")  # whoever opens the library's folder is its administrator
    addresses = [_address(session, owner, path, login) for path in removed if path not in returning]
    restored = list(returning.values())
    with session.db.write():
        for source in restored:
            sources.restore(session.db, owner, source)
        for address in addresses:
            known = sources.sources_of(session.db, owner)
            _refuse_skipped(known, address.root)
            if not is_url(address.root):
                disks.adopt(session.db, known + sources.sources_of(session.db, owner, removed=True), Path(address.root))
            number = sources.register(
                session.db, owner, address.root, name=name and clean_name(name, "name"), excludes=exclude
            )
            if is_url(address.root):
                logins.save(session.db, owner.id, sources.source_by_id(session.db, number).root, address.login)
            elif sources.source_by_id(session.db, number).root == address.root:
                sources.set_volume(session.db, number, None)  # whichever disk is there now is the right one
        logins.drop_unused(session.db)
        own = sources.sources_of(session.db, owner)
    roots = [each.root for each in restored] + [address.root for address in addresses]
    held = [sources.holding(own, root) for root in roots]
    return [source.name for source in own if source in held or source.root in roots]


def _removed_source(session: Session, owner: User, reference: str) -> Source | None:
    """A removed local source by its very root, or else by its name. Its owner may bring that back unaided."""
    removed = [source for source in sources.sources_of(session.db, owner, removed=True) if not source.remote]
    by_root = [source for source in removed if source.root == reference]
    names_a_folder = not session.remote and is_path(reference) and os.path.isdir(reference)
    by_name = [] if names_a_folder else [source for source in reversed(removed) if source.name == reference]
    return next(iter(by_root + by_name), None)


def _refuse_skipped(own: Sequence[Source], root: str) -> None:
    outer = sources.holding(own, root)
    path = outer and below(outer.root, root)
    if outer and path and is_skipped(outer.excludes, path):
        patterns = [pattern for pattern in outer.excludes if exclusion([pattern])(path)]
        advice = (
            f"It fits the pattern '{patterns[0]}'. Add {readable(outer.root)} again with other patterns to skip."
            if patterns
            else "Hidden and system folders are never scanned, so rename it."
        )
        raise UsageError(f"'{readable(root)}' lies in the source '{outer.name}', which skips it. {advice}")


def remove(session: Session, reference: str) -> None:
    with session.db.write():
        source = sources.find_source(session.db, session.user, reference)
        if source.remote and session.remote:  # its login goes with it
            session.require_administrator("remove a server, since only they can add it again")
        sources.remove(session.db, source)
        logins.drop_unused(session.db)


def _address(session: Session, owner: User, folder: str, login: Login | None) -> Address:
    """Where a new source is. A server is tried at once, so that a mistake is not stored."""
    if not is_url(folder):
        shown = readable(folder)
        if not (is_path(folder) and os.path.isdir(os.path.expanduser(folder))):
            raise NotFoundError(f"'{shown}' is not a folder. Name the folder that holds the files.")
        root = Path(folder).expanduser().resolve()
        if root.is_relative_to(session.db.folder.resolve()):
            raise UsageError(f"'{shown}' is the library's own folder. Keep the library elsewhere with --library.")
        return Address(str(root))
    address = parse(folder, login)
    known = sources.holding(sources.sources_of(session.db, owner), address.root)
    earlier = logins.load(session.db, owner.id, known.root) if known else Login()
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
    session: Session,
    *,
    quick: bool = False,
    retry: bool = False,
    only: Collection[int] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    watcher: Watcher = unwatched,
) -> Report:
    own = _scanned_sources(session)
    with scanning(
        session, [source for source in own if only is None or source.id in only], own, jobs, watcher, cluster
    ) as scan:
        if retry:
            scan.forget_failures()
        scan.quick_pass()
        if not quick:
            scan.deep_pass()
    return scan.report


def analyse(session: Session, *, jobs: int | None = None, watcher: Watcher = unwatched) -> Report:
    with scanning(session, _scanned_sources(session), [], jobs, watcher) as scan:
        scan.deep_pass()
    return scan.report


def prepare_places(watcher: Watcher) -> None:
    """What the first scan on a machine does, for one that has no library yet."""
    gazetteer.prepare(watcher)


def _scanned_sources(session: Session) -> list[Source]:
    return sources.sources_of(session.db, None if session.for_everyone else session.user)


@contextmanager
def scanning(
    session: Session,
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
        yield Scan(session.db, chosen, runner, watcher, others)


def states(session: Session, *, everyone: bool = False, removed: bool = False) -> list[SourceState]:
    db = session.db
    if everyone:
        session.require_administrator("list other users' sources")
    listed = sources.sources_of(db, None if everyone else session.user, removed=removed)
    listed = [source for source in listed if source.owner == session.user.id or not source.inside]
    with ThreadPoolExecutor(8) as pool:  # servers that are silent are waited for together
        problems = list(pool.map(partial(_problem, session), listed))
    files = f"SELECT count(*) FROM {'former_locations' if removed else 'locations'} WHERE source = ?"
    return [
        SourceState(
            s.name, s.root, not problem, db.value(files, s.id), s.excludes, s.scanned, problem, name_of(db, s.owner)
        )
        for s, problem in zip(listed, problems, strict=True)
    ]


def _problem(session: Session, source: Source) -> str | None:
    if source.removed:
        return "was removed"
    if not source.remote:
        return disks.absence(session.db, source)
    try:
        with connected(address_of(session.db, source)) as device:
            device.list("")
    except OSError as error:
        return f"is away: {error.strerror or error}"
    return None


def status(session: Session) -> Status:
    scope = session.scope()
    with session.db.read():
        kinds = dict(map(tuple, session.select("d.kind, count(*)", then="GROUP BY 1")))
        analysis = {}
        for analyser in all_analysers():
            total = scope.count(Sql(analyser.applies), Right.CONTENT)
            analysis[analyser.name] = Coverage(total - scope.unanalysed(analyser), total)
        offline = scope.count(Sql("NOT d.available"))
        return Status(sum(kinds.values()), kinds, offline, analysis, SIGLIP.is_ready(), _failures(session))


def _failures(session: Session) -> list[FailedFile]:
    unread = session.db.all(
        "SELECT s.root, f.path, f.reason FROM failures f JOIN sources s ON s.id = f.source WHERE s.owner = ?",
        session.user.id,
    )
    unanalysed = session.select(
        "DISTINCT d.n, f.error",
        tables="features f JOIN documents d ON d.n = f.document",
        where="f.error NOT NULL",
        right=Right.OWN,
    ).all()
    hits = hits_for(session.scope(), [document for document, _ in unanalysed])
    return [FailedFile(absolute(root, path), reason) for root, path, reason in unread] + [
        FailedFile(hit.path, reason) for hit, (_, reason) in zip(hits, unanalysed, strict=True)
    ]
