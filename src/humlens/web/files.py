"""Sending a document's file."""

import os
from collections.abc import Iterator
from urllib.parse import quote

from fastapi.responses import FileResponse, StreamingResponse
from starlette.types import Receive, Scope, Send

from humlens.devices.local import open_unlinked
from humlens.errors import UnavailableError
from humlens.model.documents import Content


class ContentResponse(FileResponse):
    """The file is opened once, so a link that takes its place while the answer is under way leads nowhere."""

    def __init__(self, content: Content) -> None:
        super().__init__(
            content.path, media_type=content.mime, filename=content.name, content_disposition_type="inline"
        )
        self._content = content

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            file = open_unlinked(self._content.path)
        except OSError as error:
            raise UnavailableError(f"{self._content.name} cannot be read: {error.strerror}.") from error
        with file:
            if os.path.exists(opened := f"/dev/fd/{file.fileno()}"):
                self.path = opened
            await super().__call__(scope, receive, send)


class ArchiveResponse(StreamingResponse):
    def __init__(self, chunks: Iterator[bytes], name: str) -> None:
        encoded = quote(name.strip()[:100] or "Humlens", safe="", errors="replace")
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{encoded}.zip"}
        super().__init__(chunks, media_type="application/zip", headers=headers)
