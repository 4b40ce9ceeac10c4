"""Listening on a port."""

import ipaddress
import socket
import threading
from collections.abc import Callable
from urllib.parse import urlsplit

import uvicorn

from humlens.errors import HumlensError, UsageError
from humlens.library import Library
from humlens.services.folder_watch import Watch
from humlens.services.indexer import Indexer
from humlens.web.app import create_app
from humlens.web.guard import Site


class Server:
    """The port is taken at once, so `url` is right and connections wait until `run` answers them.

    With `watch`, new files are indexed without being asked for.
    """

    def __init__(
        self,
        library: Library,
        indexer: Indexer,
        *,
        host: str = "127.0.0.1",
        port: int = 0,
        public_url: str | None = None,
        watch: bool = False,
    ) -> None:
        public = urlsplit(public_url or "")
        if public_url and (public.scheme not in ("http", "https") or not public.hostname or public.path.strip("/")):
            raise UsageError("The public URL is a scheme and a host without a path, such as https://photos.example.")
        try:
            self._socket = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            raise HumlensError(f"Cannot listen on {host} port {port}: {error.strerror}. Try another --port.") from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = self._socket.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        names = Site.names | {host.lower(), public.hostname or host.lower()}
        if not bound.is_loopback:
            names |= {name := socket.gethostname().lower(), f"{name}.local"}
        origin = f"{public.scheme}://{public.netloc.lower()}" if public_url else None
        shown = "localhost" if bound.is_unspecified else f"[{host}]" if ":" in host else host
        self.local_url = f"http://{shown}:{port}"
        self.url = origin or self.local_url
        self.exposed = not bound.is_loopback and public.scheme != "https"
        self._indexer = indexer
        self._watch = Watch(library.session, indexer) if watch else None
        app = create_app(library, indexer, Site(names, not bound.is_loopback, origin))
        # No access log: the address that signs in holds a token.
        config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=2, lifespan="off")
        self._server = uvicorn.Server(config)

    def run(self, started: Callable[[], object] | None = None) -> None:
        """Serve and index until interrupted or stopped. `started` runs on a thread of its own."""
        self._indexer.start()
        if self._watch:
            self._watch.start()
        if started:
            threading.Thread(target=started, daemon=True).start()
        try:
            self._server.run([self._socket])
        finally:
            if self._watch:
                self._watch.stop()
            self._indexer.stop()
            self._socket.close()

    def stop(self) -> None:
        self._server.should_exit = True
