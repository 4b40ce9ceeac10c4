"""Documents' files: getting them, keeping copies, moving them, and uploading new ones."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from humlens import services
from humlens.catalogue import kept
from humlens.catalogue.accounts import find_user
from humlens.catalogue.documents import get, resolve_forgotten, with_companions
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UnavailableError, UsageError
from humlens.library.topic import Topic
from humlens.model.documents import Content, Reference
from humlens.model.sources import Kept, Uploaded
from humlens.storage import kept_copies

if TYPE_CHECKING:
    from humlens.index.workers import Workers


class Files(Topic):
    def content(self, document: Reference) -> Content:
        """Get a document's file. Whoever may not see the metadata gets a copy without any, and a picture as a JPEG.

        Args:
            document: A document's id, or the path of one of its files.

        Returns:
            Its path on this machine, and the name and media type to give it.
        """
        return services.content.file_of(self.session, document)

    def preview(self, document: Reference, *, megapixels: float = 4) -> bytes:
        """Draw a photo of any format, or a video's poster frame.

        Args:
            document: A document's id, or the path of one of its files.
            megapixels: About the largest size.

        Returns:
            An upright sRGB JPEG without metadata.
        """
        return services.content.preview(self.session, document, megapixels=megapixels)

    def stream(self, document: Reference, *, start: float = 0) -> tuple[str, Iterator[bytes]]:
        """Convert a recording to MP3, or a video or a motion photo's clip to MP4, while it is being read.

        Args:
            document: A document's id, or the path of one of its files.
            start: The second to begin at.

        Returns:
            The media type, and the bytes as they are made.
        """
        return services.content.stream(self.session, document, start=start)

    def sound(self, document: Reference) -> Content:
        """Get what a plain player can play.

        Args:
            document: A document's id, or the path of one of its files.

        Returns:
            A MIDI file as WAV, from a simple synthesiser, and any other file as it is.
        """
        return services.content.sound(self.session, document)

    def keep(self, *documents: Reference) -> None:
        """Hold verified copies in the library's folder, so that the documents are always on line.

        Args:
            *documents: Ids or paths of documents.
        """
        for number in [
            member for document in documents for member in services.file_changes.stack_of(self.session, document)
        ]:
            kept_copies.keep(self.session.db, number)

    def release(self, *documents: Reference, force: bool = False) -> None:
        """Undo `keep`, also for a document that has been forgotten.

        Args:
            *documents: Ids or paths of documents.
            force: Drop a copy even if its original cannot be read now.
        """
        db = self.session.db
        parents = [self._own_or_forgotten(document) for document in documents]
        for number in [member for parent in parents for member in with_companions(db, parent)]:
            if kept.copy_of(db, number) and not force and not kept_copies.has_original(db, number):
                name = get(db, number).name
                raise UnavailableError(f"The kept copy of {name} may be the last. Connect its device, or force it.")
            kept_copies.release(db, number)

    def _own_or_forgotten(self, document: Reference) -> int:
        with suppress(NotFoundError):
            return resolve_forgotten(self.session, document, paths=not self.session.remote)
        return self.session.stack_parent(document, Right.OWN)

    def kept(self) -> Kept:
        """Tell how much the user keeps. `is:kept` finds the documents.

        Returns:
            The number of copies, their size and the limit.
        """
        return Kept(*kept.usage(self.session.db, self.session.user.id))

    def limit_kept(self, size: int, *, user: str | None = None) -> None:
        """Set how many bytes a user may keep. Copies beyond a lower limit stay.

        Args:
            size: The limit, in bytes.
            user: Whose limit it is, if not the acting user's.
        """
        self.session.require_administrator("set the limit on kept copies")
        if not 0 <= size < 2**63:
            raise UsageError("The limit is a number of bytes from 0 on.")
        with self.session.db.write():
            owner = self.session.user if user is None else find_user(self.session.db, user)
            kept.set_limit(self.session.db, owner.id, size)

    def move(self, document: Reference, source: str | os.PathLike[str], *, folder: str | None = None) -> str:
        """Move a document's file, sidecars and companions to another of the user's sources. Nothing is overwritten.

        Args:
            document: A document's id, or the path of one of its files.
            source: The name, folder or URL of that source.
            folder: Where below its root. The default is as in the old source.

        Returns:
            The new path.
        """
        return services.move.move_document(self.session, document, source, folder=folder)

    def upload(
        self,
        file: str | os.PathLike[str],
        *,
        name: str | None = None,
        source: str | None = None,
        folder: str | None = None,
        runner: "Workers | None" = None,
    ) -> Uploaded:
        """Copy a file into one of the user's sources, under a free name, and run the quick pass on it.

        Args:
            file: A path on this machine.
            name: The name to give it, if not its own.
            source: The default is the user's local source with the most files of its kind, if nobody else would see
                the file there. Otherwise it is a source inside the library's folder.
            folder: Where below the source's root. The default is `Uploads`.
            runner: Workers to use, which saves starting one for each file.

        Returns:
            The document's id and path, and whether it is new.
        """
        return services.uploads.upload(self.session, file, name=name, source=source, folder=folder, runner=runner)
