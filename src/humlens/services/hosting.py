"""What a server needs of its library besides `Library`: room for a request's body, and an id for its cookie."""

from contextlib import AbstractContextManager
from pathlib import Path

from humlens.catalogue import maintenance
from humlens.session import Session
from humlens.storage import cache


def folder_for_upload(session: Session) -> AbstractContextManager[Path]:
    return cache.scratch(session.db)


def require_space(session: Session, size: int) -> None:
    cache.require_space(session.db, size, "this upload")


def library_id(session: Session) -> str:
    return maintenance.library_id(session.db)
