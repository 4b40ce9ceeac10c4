"""Which document of the library a record is about."""

import posixpath
import re

from humlens.catalogue import documents
from humlens.catalogue.locations import documents_at
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.errors import UsageError
from humlens.exchange.batch import Record
from humlens.text import fold


class Matcher:
    """By id, then by the file's hash, then by that of its content. Only a record without hashes goes by its path,
    and then by a file name that just one document has.
    """

    def __init__(self, view: View) -> None:
        self._view, self._db, self._user = view, view.db, view.user
        self._names: dict[str, list[int]] = {}

    def find(self, record: Record) -> int | None:
        name = posixpath.basename(record.path.replace("\\", "/"))
        found = self._where("d.id = ?", record.id, Right.KNOW, name)
        for column, digest in (("file_hash", record.file_hash), ("content_hash", record.content_hash)):
            if digest and not re.fullmatch("([0-9a-f]{2})+", digest):
                raise UsageError(f"'{digest[:70]}' is not a hash.")
            found = found or self._where(f"d.{column} = ?", bytes.fromhex(digest), Right.CONTENT, name)
        if not (found or record.file_hash or record.content_hash):
            path = re.sub("^file:(//(localhost)?)?", "", record.path)
            at = documents_at(self._db, self._user.id, path) if path.startswith("/") else []
            found = next((n for n in at if self._where("d.n = ?", n, Right.KNOW, name)), None) or self._by_name(name)
        return found and documents.stack_parent_of(self._db, found)

    def _where(self, condition: str, value: object, right: Right, name: str) -> int | None:
        number: int | None = self._view.select(
            "d.n",
            where=condition,
            then="ORDER BY d.owner != ?, d.name != ?, d.n",
            values=(value, self._user.id, name),
            right=right,
            companions=True,
        ).value()
        return number

    def _by_name(self, name: str) -> int | None:
        if not self._names:
            for number, known in self._view.select("d.n, d.name", companions=True):
                self._names.setdefault(fold(known), []).append(number)
        numbers = self._names.get(fold(name), [])
        return numbers[0] if len(numbers) == 1 else None
