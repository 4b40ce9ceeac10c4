"""OpenSSH, Apache and rclone on loopback, and imitations of the habits of other servers."""

import getpass
import os
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import asyncssh
import pytest
import servers
from cheroot.wsgi import Server
from harness import names, need, photo, program, serving
from werkzeug.wrappers import Response

from humlens.devices import connected
from humlens.devices.addresses import Address, Login
from humlens.errors import UnavailableError

APACHE = """
ServerName localhost
Listen 127.0.0.1:{port}
PidFile {work}/pid
ErrorLog {work}/log
DocumentRoot {folder}
DavLockDB {work}/locks
<Directory {folder}>
Dav On
</Directory>
"""
MODULES = ("mpm_event", "authz_core", "dav", "dav_fs")


@contextmanager
def running(port, *command):
    process = subprocess.Popen([str(part) for part in command], start_new_session=True)
    try:
        while process.poll() is None:
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        assert process.poll() is None
        yield
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(params=["openssh", "apache", "rclone webdav", "rclone s3"])
def real(request, nas, tmp_path):
    """A server's URL and login, and the folder that it serves."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    place, folder, login = f"127.0.0.1:{port}", nas, Login()
    url = f"http://{place}"
    if request.param == "openssh":
        key = asyncssh.generate_private_key("ssh-ed25519")
        key.write_private_key(tmp_path / "key")
        key.write_public_key(tmp_path / "key.pub")
        (tmp_path / "key").chmod(0o600)
        if os.getuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        options = [f"ListenAddress={place}", f"AuthorizedKeysFile={tmp_path}/key.pub", "StrictModes=no", "PidFile=none"]
        options.append("Subsystem=sftp internal-sftp")
        command = [program("sshd"), "-D", "-f", os.devnull, "-h", tmp_path / "key", *(f"-o{one}" for one in options)]
        url = f"sftp://{place}{nas}"
        login = Login(getpass.getuser(), identity=str(tmp_path / "key"), host_key=key.get_fingerprint())
    elif request.param == "apache":
        modules = "".join(f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n" for name in MODULES)
        (tmp_path / "conf").write_text(modules + APACHE.format(port=port, work=tmp_path, folder=nas))
        command = [program("apache2"), "-X", "-f", tmp_path / "conf"]
    else:
        protocol = request.param.split()[1]
        offered = subprocess.run([program("rclone"), "serve", "--help"], capture_output=True, text=True).stdout
        need(f"  {protocol} " in offered, "rclone 1.65 or newer")
        command = [program("rclone"), "serve", protocol, nas, "--addr", place, "--config", os.devnull, "-q"]
        if protocol == "s3":
            command += ["--auth-key", "KEY,SECRET"]
            (folder := nas / "bucket").mkdir()
            url, login = "s3://bucket", Login("KEY", "SECRET", endpoint=url)
    old = photo(folder / "Été #1" / "a b.jpg", 1)
    os.utime(old, (1e9 + 0.7,) * 2)
    with running(port, *command):
        yield url, login, folder


def test_scanning_moving_and_uploading(library, real, media, tmp_path):
    url, login, folder = real
    report = library.add(url, quick=True, name="nas", login=login, jobs=1)
    assert (report.added, report.failures) == (1, [])
    library.add(photo(media / "b.jpg", 2).parent, quick=True, jobs=1)
    library.move(media / "b.jpg", "nas", folder="new/deeper")
    library.move(f"{url}/Été #1/a b.jpg", "media")
    library.upload(photo(tmp_path / "c.jpg", 3), source="nas")
    assert library.scan(quick=True, jobs=1).failures == []
    assert library.scan(quick=True, jobs=1).unchanged == 3
    assert sorted(path.name for path in folder.rglob("*") if path.is_file()) == ["b.jpg", "c.jpg"]


@contextmanager
def imitated(application, refusal):
    """A server whose answer is `refusal(request)`, where that gives one."""

    def answer(request, start):
        return (refusal(request) or application)(request, start)

    server = Server(("127.0.0.1", 0), answer, shutdown_timeout=0.1)
    server.prepare()
    threading.Thread(target=server.serve, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.bind_addr[1]}"
    finally:
        server.stop()


def webdav(folder):
    from wsgidav.wsgidav_app import WsgiDAVApp

    users = {"user_mapping": {"*": True}}
    return WsgiDAVApp({"provider_mapping": {"/": str(folder)}, "simple_dc": users, "logging": {"enable": False}})


def test_one_refusal_is_named_and_the_rest_goes_on(library, nas, tmp_path):
    statuses = {"/odd/": 405, "/broken/": 500, "/locked.jpg": 423}
    for seed, name in enumerate(["odd/a.jpg", "broken/b.jpg", "locked.jpg", "fine/c.jpg"]):
        photo(nas / name, seed)

    def refusal(request):
        path = request["PATH_INFO"]
        status = 400 if path.endswith((".part", ".filepart")) else statuses.get(path)  # the first as Nextcloud does
        return status and Response(status=status)

    with imitated(webdav(nas), refusal) as url:
        report = library.add(url, quick=True, name="nas", jobs=1)
        assert (names(library.find("is:online")), names(report.failures)) == (["c.jpg"], ["locked.jpg"])
        assert sorted(note.split()[0] for note in report.notes) == [f"{url}/broken", f"{url}/odd"]
        assert library.upload(photo(tmp_path / "d.jpg", 9), source="nas").new
        statuses.clear()
        assert library.scan(quick=True, jobs=1).added == 3


def test_s3_without_conditions_and_with_a_redirection_to_nowhere(nas):
    from moto.server import create_backend_app

    moved = []

    def refusal(request):
        if moved or "HTTP_IF_NONE_MATCH" in request:
            request["wsgi.input"].read(int(request.get("CONTENT_LENGTH") or 0))
            return Response(status=301 if moved else 501)
        return None

    with (
        imitated(create_backend_app("s3"), refusal) as endpoint,
        connected(Address("s3://imitated", Login("KEY", "SECRET", endpoint=endpoint))) as device,
    ):
        device._s3.create_bucket(Bucket="imitated")
        device.store(path := photo(nas / "a.jpg", 1), "a.jpg")
        assert device.stat("a.jpg").size == path.stat().st_size
        moved.append(True)
        with pytest.raises(OSError, match="another region"):
            device.list("")


def test_markers_in_known_hosts_and_names_that_are_not_utf8(library, nas, tmp_path):
    photo(nas / os.fsdecode(b"\xe9t\xe9") / os.fsdecode(b"caf\xe9.jpg"), 1)
    (known := tmp_path / "home" / ".ssh" / "known_hosts").parent.mkdir(parents=True)
    other = asyncssh.generate_private_key("ssh-ed25519").export_public_key().decode()
    with servers.sftp(nas) as server:
        lines = f"@cert-authority * {other}@revoked * {other}cut ssh-rsa A\n[127.0.0.1]:{server.relay.port} "
        known.write_text(f"{lines}{server.public_key}@revoked * {server.public_key}")
        with pytest.raises(UnavailableError, match="revoked"):
            library.register(server.url, login=Login("ann", servers.SECRET))
        known.write_text(lines + server.public_key)
        library.add(server.url, quick=True, login=Login("ann", servers.SECRET), jobs=1)
        assert [hit.name for hit in library.find()] == ["café.jpg"]


def test_a_name_that_is_not_utf8_leaves_other_sources_watched(library, media, nas):
    photo(nas / os.fsdecode(b"\xe9t\xe9") / "a.jpg", 1)
    library.add(media, nas, quick=True, jobs=1)
    with serving(library, watch=True):
        deadline = time.monotonic() + 600
        photo(media / "b.jpg", 2)
        while not library.find("name:b.jpg"):
            assert time.monotonic() < deadline
            time.sleep(0.1)
