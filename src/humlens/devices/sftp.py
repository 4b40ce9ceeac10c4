"""A folder on an SSH server. The server's key must be known before anything is said to it."""

import errno
import logging
import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import paramiko
from paramiko.hostkeys import HostKeyEntry, InvalidHostKey

from humlens.devices.addresses import Address
from humlens.devices.device import TIMEOUT_SECONDS, AwayError, Device, Listed, failure, parents, partial_name
from humlens.devices.local import kind_of

logging.getLogger("paramiko").addHandler(logging.NullHandler())  # or it prints tracebacks of what is handled here


class _OnlyThisKey(paramiko.MissingHostKeyPolicy):
    def __init__(self, fingerprint: str | None, revoked: set[str]) -> None:
        self._revoked = revoked
        self._fingerprint = (fingerprint or "").strip().rstrip("=")

    def missing_host_key(self, client: paramiko.SSHClient, hostname: str, key: paramiko.PKey) -> None:
        if key.fingerprint in self._revoked:
            raise AwayError("its host key is revoked in known_hosts")
        if key.fingerprint != self._fingerprint:
            state = "is not the one that was given" if self._fingerprint else "is unknown"
            raise AwayError(
                f"its host key {state}. If 'ssh-keygen -l' on the server confirms it, "
                f"add the source with --host-key {key.fingerprint}"
            )


def _known_hosts() -> Iterator[tuple[str, list[str], paramiko.PKey]]:
    """The marker, hosts and key of each line that can be read. paramiko's own reader fails on any marker."""
    try:
        lines = Path("~/.ssh/known_hosts").expanduser().read_text("utf-8", "replace").splitlines()
    except OSError:
        return
    for fields in (line.split() for line in lines if line.strip() and not line.lstrip().startswith("#")):
        marker = fields.pop(0) if fields[0].startswith("@") else ""
        with suppress(InvalidHostKey, paramiko.SSHException, ValueError):
            entry = HostKeyEntry.from_line(" ".join(fields))
            if entry and entry.key:
                yield marker, entry.hostnames, entry.key


def _client(fingerprint: str | None) -> paramiko.SSHClient:
    """One that accepts the key of that fingerprint, or else those in known_hosts, but never one that is revoked."""
    ssh, known = paramiko.SSHClient(), list(_known_hosts())
    revoked = {key.fingerprint for marker, _, key in known if marker == "@revoked"}
    for marker, hosts, key in reversed(known):  # a later line for a host would replace the first
        if not (fingerprint or marker or key.fingerprint in revoked):
            for host in hosts:
                ssh.get_host_keys().add(host, key.get_name(), key)
    ssh.set_missing_host_key_policy(_OnlyThisKey(fingerprint, revoked))
    return ssh


class _AnyNames(paramiko.SFTPClient):
    """Names are bytes in SFTP, and paramiko gives up on a whole folder for one that is not UTF-8."""

    def _request(self, *request: Any) -> tuple[int, Any]:
        kind, answer = super()._request(*request)  # type: ignore[misc]
        answer.get_text = lambda: answer.get_string().decode("utf-8", "surrogateescape")
        return kind, answer


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except paramiko.BadHostKeyException:
        raise AwayError("its host key differs from the one in known_hosts") from None
    except paramiko.AuthenticationException:
        raise AwayError("the server refuses the name, password or key") from None
    except UnicodeError:
        raise OSError(errno.EILSEQ, "the server says something that is not in UTF-8") from None
    except (paramiko.SSHException, paramiko.SFTPError, EOFError) as error:
        raise AwayError(f"the connection failed ({str(error) or 'it was cut'})") from None
    except OSError as error:
        if isinstance(error, AwayError) or error.errno in (errno.ENOENT, errno.EACCES, errno.EEXIST, errno.ELOOP):
            raise
        raise AwayError(error.strerror or str(error) or "the server does not answer") from None


def _listed(name: str, found: paramiko.SFTPAttributes) -> Listed:
    return Listed(name, found.st_size or 0, int(found.st_mtime or 0) * 10**9, kind=kind_of(found.st_mode or 0))


class Sftp(Device):
    def __init__(self, address: Address) -> None:
        login, server = address.login, urlsplit(f"//{address.host}")
        self._root, self._ssh = f"/{address.path}", _client(login.host_key)
        as_ssh_would = not (login.password or login.identity)
        try:
            with _translated():
                self._ssh.connect(
                    server.hostname or "",
                    server.port or 22,
                    login.name,
                    login.password,
                    key_filename=login.identity,
                    allow_agent=as_ssh_would,
                    look_for_keys=as_ssh_would,
                    timeout=TIMEOUT_SECONDS,
                    banner_timeout=TIMEOUT_SECONDS,
                    auth_timeout=TIMEOUT_SECONDS,
                    channel_timeout=TIMEOUT_SECONDS,
                )
                transport = self._ssh.get_transport()
                assert transport
                channel = transport.open_session()
                channel.settimeout(TIMEOUT_SECONDS)
                channel.invoke_subsystem("sftp")
                self._sftp = _AnyNames(channel)
        except BaseException:
            self._ssh.close()
            raise

    def _full(self, path: str) -> bytes:
        return posixpath.join(self._root, path).encode("utf-8", "surrogateescape")

    def _unlinked(self, path: str) -> bytes:
        """The full path, if none of its parts below the root is a link."""
        for part in filter(None, [*parents(path), path]):
            if kind_of(self._sftp.lstat(self._full(part)).st_mode or 0) == "link":
                raise OSError(errno.ELOOP, "a link is in the way, and links are not followed")
        return self._full(path)

    def list(self, folder: str) -> list[Listed]:
        with _translated():
            children = self._sftp.listdir_attr(self._unlinked(folder))  # type: ignore[arg-type]
            return [_listed(found.filename, found) for found in children]

    def stat(self, path: str) -> Listed:
        with _translated():
            return _listed(posixpath.basename(path), self._sftp.lstat(self._full(path)))

    def fetch(self, path: str, target: Path) -> None:
        with _translated():
            self._sftp.get(self._unlinked(path), os.fspath(target))

    def store(self, file: Path, path: str) -> None:
        partial, target = self._full(partial_name(path)), self._full(path)
        with _translated():
            for folder in parents(path):
                if not self.find(folder):
                    self._sftp.mkdir(self._full(folder))
                self._unlinked(folder)
            with suppress(FileNotFoundError):
                self._sftp.remove(partial)
            self._sftp.put(os.fspath(file), partial)
            with suppress(PermissionError):
                self._sftp.utime(partial, (file.stat().st_atime, file.stat().st_mtime))
            if self.find(path):
                self._sftp.remove(partial)
                raise failure(errno.EEXIST)
            self._sftp.rename(partial, target)  # SFTP's own rename refuses to replace

    def remove(self, path: str) -> None:
        with _translated():
            self._sftp.remove(self._unlinked(path))

    def close(self) -> None:
        self._ssh.close()


DEVICE = Sftp
