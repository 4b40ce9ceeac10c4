"""A folder on an SSH server. The server's key must be known before anything is said to it."""

import errno
import logging
import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import paramiko

from humlens.devices.addresses import Address
from humlens.devices.device import TIMEOUT_SECONDS, AwayError, Device, Listed, failure, parents, partial_name
from humlens.devices.local import kind_of

logging.getLogger("paramiko").addHandler(logging.NullHandler())  # or it prints tracebacks of what is handled here


class _OnlyThisKey(paramiko.MissingHostKeyPolicy):
    def __init__(self, fingerprint: str | None) -> None:
        self._fingerprint = (fingerprint or "").strip().rstrip("=")

    def missing_host_key(self, client: paramiko.SSHClient, hostname: str, key: paramiko.PKey) -> None:
        if key.fingerprint != self._fingerprint:
            state = "is not the one that was given" if self._fingerprint else "is unknown"
            raise AwayError(
                f"its host key {state}. If 'ssh-keygen -l' on the server confirms it, "
                f"add the source with --host-key {key.fingerprint}"
            )


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except paramiko.BadHostKeyException:
        raise AwayError("its host key differs from the one in known_hosts") from None
    except paramiko.AuthenticationException:
        raise AwayError("the server refuses the name, password or key") from None
    except UnicodeError:
        raise OSError(errno.EILSEQ, "a name here is not in UTF-8, which SFTP needs") from None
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
        self._root, self._ssh = f"/{address.path}", paramiko.SSHClient()
        self._ssh.set_missing_host_key_policy(_OnlyThisKey(login.host_key))
        as_ssh_would = not (login.password or login.identity)
        try:
            with _translated():
                if not login.host_key:
                    self._ssh.load_system_host_keys()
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
                self._sftp = paramiko.SFTPClient(channel)
        except BaseException:
            self._ssh.close()
            raise

    def _unlinked(self, path: str) -> str:
        """The full path, if none of its parts below the root is a link."""
        for part in filter(None, [*parents(path), path]):
            if kind_of(self._sftp.lstat(posixpath.join(self._root, part)).st_mode or 0) == "link":
                raise OSError(errno.ELOOP, "a link is in the way, and links are not followed")
        return posixpath.join(self._root, path)

    def list(self, folder: str) -> list[Listed]:
        with _translated():
            return [_listed(found.filename, found) for found in self._sftp.listdir_attr(self._unlinked(folder))]

    def stat(self, path: str) -> Listed:
        with _translated():
            return _listed(posixpath.basename(path), self._sftp.lstat(posixpath.join(self._root, path)))

    def fetch(self, path: str, target: Path) -> None:
        with _translated():
            self._sftp.get(self._unlinked(path), os.fspath(target))

    def store(self, file: Path, path: str) -> None:
        partial, target = (posixpath.join(self._root, name) for name in (partial_name(path), path))
        with _translated():
            for folder in parents(path):
                if not self.find(folder):
                    self._sftp.mkdir(posixpath.join(self._root, folder))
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
