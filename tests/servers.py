"""Real SFTP, WebDAV and S3 servers on loopback, each behind a relay that can fail as networks do."""

import asyncio
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from humlens.devices.addresses import Login

SECRET = "s3cr/t:p@ss#1"


class Relay:
    """Passes connections on. `budget` is how many more bytes the server may send before it is cut or falls silent."""

    def __init__(self, port):
        self.budget, self.silent, self.sent = None, False, 0
        self.heard = bytearray()
        self._target, self._listener = ("127.0.0.1", port), socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, server = self._listener.accept()[0], socket.create_connection(self._target)
                for ends in ((client, server, False), (server, client, True)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink, answering):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if answering and self.budget is not None:
                    data, cut = data[: self.budget], len(data) > self.budget
                    self.budget -= len(data)
                    if cut and not self.silent:
                        sink.sendall(data)
                        break
                self.heard += b"" if answering else data
                self.sent += answering * len(data)
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
        source.close()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


@dataclass
class Served:
    """`folder` is where the server keeps its files, if it has such a place."""

    url: str
    login: Login
    relay: Relay
    folder: Path | None = None


@contextmanager
def _relayed(port):
    relay = Relay(port)
    try:
        yield relay
    finally:
        relay.close()


@contextmanager
def sftp(folder, client_key=None):
    import asyncssh

    class Doorman(asyncssh.SSHServer):
        def password_auth_supported(self):
            return True

        def validate_password(self, username, password):
            return (username, password) == ("ann", SECRET)

        def public_key_auth_supported(self):
            return bool(client_key)

        def validate_public_key(self, username, key):
            return key.public_data == client_key.public_data

    async def listen():
        return await asyncssh.listen("127.0.0.1", 0, server_factory=Doorman, server_host_keys=[key], sftp_factory=True)

    key, loop = asyncssh.generate_private_key("ssh-ed25519"), asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = asyncio.run_coroutine_threadsafe(listen(), loop).result()
    with _relayed(server.get_port()) as relay:
        login = Login("ann", SECRET, host_key=key.get_fingerprint())
        served = Served(f"sftp://127.0.0.1:{relay.port}{folder}", login, relay, folder)
        served.public_key = key.export_public_key().decode()
        yield served
    loop.call_soon_threadsafe(server.close)


@contextmanager
def webdav(folder, *, digest=False, basic=None):
    from cheroot.wsgi import Server
    from wsgidav.wsgidav_app import WsgiDAVApp

    config = {
        "provider_mapping": {"/dav": str(folder)},
        "simple_dc": {"user_mapping": {"*": {"ann": {"password": SECRET}}}},
        "http_authenticator": {
            "accept_basic": basic or not digest,
            "accept_digest": digest,
            "default_to_digest": digest,
        },
        "logging": {"enable": False},
    }
    server = Server(("127.0.0.1", 0), WsgiDAVApp(config), shutdown_timeout=0.1)
    server.prepare()
    threading.Thread(target=server.serve, daemon=True).start()
    with _relayed(server.bind_addr[1]) as relay:
        yield Served(f"http://127.0.0.1:{relay.port}/dav", Login("ann", SECRET), relay, folder)
    server.stop()


@contextmanager
def s3(folder):
    import httpx
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    with _relayed(server.get_host_and_port()[1]) as relay, httpx.Client(trust_env=False) as client:
        endpoint = f"http://127.0.0.1:{relay.port}"
        client.post(f"{endpoint}/moto-api/reset").raise_for_status()
        client.put(f"{endpoint}/bucket").raise_for_status()
        yield Served("s3://bucket/ann", Login("KEY", SECRET, endpoint=endpoint), relay)
    server.stop()
