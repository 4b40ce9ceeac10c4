import json
import logging
import os
import sys
from dataclasses import replace
from urllib.parse import quote

import pytest
import servers
from harness import bag, names, photo, xmp
from servers import SECRET

from humlens.devices import connect, connected
from humlens.devices.addresses import Address, Login, parse
from humlens.errors import HumlensError, UnavailableError, UsageError

ODD = "Été #1/50% a+b?.jpg"


def fill(server, tmp_path, paths):
    with connected(Address(server.url, server.login)) as device:
        for seed, path in enumerate(paths):
            device.store(photo(tmp_path / f"{seed}.jpg", seed), path)


def test_a_server_is_indexed_served_kept_and_moved_to_and_from(library, server, tmp_path, media, caplog):
    caplog.set_level(logging.INFO)
    fill(server, tmp_path, [ODD, "b.jpg", "@eaDir/junk.jpg"])
    (tmp_path / "side").write_bytes(xmp(bag("dc:subject", "picnic")))
    with connected(Address(server.url, server.login)) as device:
        device.store(tmp_path / "side", f"{ODD}.xmp")
        with pytest.raises(FileExistsError):
            device.store(tmp_path / "side", "b.jpg")
    assert library.add(server.url, quick=True, name="nas", login=server.login, jobs=1).added == 2
    assert library.scan(quick=True).unchanged == 2
    (hit,) = library.find("tag:picnic source:nas")
    assert hit.path == f"{server.url}/{ODD}"
    assert library.content(hit.path).path.read_bytes() == (tmp_path / "0.jpg").read_bytes()

    library.register(media)
    assert library.move(hit.id, "media") == str(media / ODD)
    assert (media / f"{ODD}.xmp").exists() and [source.files for source in library.sources()] == [1, 1]
    library.move(hit.id, "nas", folder="back/again")
    assert not [file for file in media.rglob("*") if file.is_file()]
    with connected(Address(server.url, server.login)) as device:
        assert [file for file in device.list(os.path.dirname(ODD)) if file.kind == "file"] == []
        assert len(device.list("back/again")) == 2

    library.keep(f"{server.url}/b.jpg")
    server.relay.budget = 0
    assert library.scan(quick=True).offline == 1
    assert [source.reachable for source in library.sources()] == [False, True]
    assert names(library.find("is:kept is:online")) == ["b.jpg"]
    assert library.content(f"{server.url}/b.jpg").path.read_bytes() == (tmp_path / "1.jpg").read_bytes()
    assert library.show(hit.id)["state"] == "off line" and library.thumbnail(hit.id)

    told = json.dumps([library.show(hit.id), [vars(source) for source in library.sources()]]) + caplog.text
    assert SECRET not in told
    assert all(SECRET.encode() not in file.read_bytes() for file in library.folder.glob("catalogue*"))
    assert (library.folder / "logins.json").stat().st_mode & 0o077 == 0
    library.remove_source("nas")
    assert SECRET not in (library.folder / "logins.json").read_text()


@pytest.mark.slow
def test_a_server_that_is_cut_off_or_silent_loses_nothing(library, server, tmp_path, monkeypatch):
    fill(server, tmp_path, ["a/1.jpg", "b/2.jpg", "c/3.jpg"])
    with connected(Address(server.url, server.login)) as device:
        device.store(tmp_path / "0.jpg", "c/copy.jpg")
    library.register(server.url, login=server.login)
    server.relay.budget = 20_000  # past the listing, and into the files
    assert library.scan(quick=True, jobs=1).failures
    server.relay.budget = None
    assert not library.scan(quick=True, jobs=1).failures
    library.tag(library.find()[0].id, "picnic")
    before, server.relay.sent = [library.show(hit.id) for hit in library.find()], 0
    assert len(before) == 3 and library.scan(quick=True).unchanged == 4
    listing = server.relay.sent

    monkeypatch.setattr(sys.modules[f"humlens.devices.{Address(server.url).protocol}"], "TIMEOUT_SECONDS", 0.5)
    for share, silent in ((0.3, False), (0.6, False), (0.9, False), (0.8, True)):
        server.relay.budget, server.relay.silent = int(share * listing), silent
        assert "is away" in library.scan(quick=True).notes[0]
        assert len(library.find("is:offline")) == 3
    monkeypatch.undo()
    server.relay.budget = None
    assert library.scan(quick=True).unchanged == 4
    assert [library.show(hit.id) for hit in library.find()] == before


def test_unknown_and_changed_host_keys_are_refused(cli, library, nas, tmp_path):
    import asyncssh

    key, known = asyncssh.generate_private_key("ssh-ed25519"), tmp_path / "home" / ".ssh" / "known_hosts"
    key.write_private_key(tmp_path / "key")
    known.parent.mkdir(parents=True)
    with servers.sftp(nas, key) as server:
        url = server.url.replace("//", f"//ann:{quote(SECRET, safe='')}@")
        refused = cli("add", url, "--quick")
        assert refused.returncode == 3 and server.login.host_key in refused.stderr and "s3cr" not in refused.stderr
        with pytest.raises(UnavailableError, match="not the one"):
            library.register(url, login=Login(host_key="SHA256:other"))
        known.write_text(f"[127.0.0.1]:{server.relay.port} {key.export_public_key().decode()}")
        with pytest.raises(UnavailableError, match="differs"):
            library.register(url)
        assert library.sources() == []
        known.write_text(f"[127.0.0.1]:{server.relay.port} {server.public_key}")
        with pytest.raises(UnavailableError, match="refuses"):
            library.register(url, login=Login(password="wrong"))
        assert library.register(server.url, login=Login("ann", identity=str(tmp_path / "key"))) == ["nas"]


def test_links_on_a_server_are_not_followed(library, nas, tmp_path):
    secret, inside = photo(tmp_path / "outside" / "a.jpg", 0), photo(nas / "sub" / "a.jpg", 1)
    (nas / "file.jpg").symlink_to(secret)
    (nas / "folder").symlink_to(secret.parent)
    with servers.sftp(nas) as server:
        assert library.add(server.url, quick=True, login=server.login, jobs=1).added == 1
        inside.unlink()
        inside.symlink_to(secret)
        with pytest.raises(UnavailableError):
            library.content(library.find()[0].id)


def test_a_move_between_two_names_for_one_folder_deletes_nothing(library, nas):
    path = photo(nas / "a.jpg", 0)
    library.add(nas, quick=True, jobs=1)
    with servers.webdav(nas, digest=True) as server:
        with pytest.raises(UnavailableError, match="refuses"):
            library.register(server.url, login=replace(server.login, password="wrong"))
        library.register(server.url, login=server.login)
        with pytest.raises(HumlensError, match="exists already"):
            library.move(path, "dav")
    assert path.exists()


def test_s3_without_keys_is_anonymous_and_looks_no_further(nas, monkeypatch):
    from botocore import UNSIGNED, utils

    def refuse(*arguments, **options):
        raise AssertionError("a metadata client was made")

    monkeypatch.setattr(utils.IMDSFetcher, "__init__", refuse)
    monkeypatch.setattr(utils.ContainerMetadataFetcher, "__init__", refuse)
    monkeypatch.setenv("AWS_DEFAULTS_MODE", "auto")
    with servers.s3(nas) as server:
        device = connect(Address(server.url, Login(endpoint=server.login.endpoint)))
        assert device.list("") == [] and device._s3.meta.config.signature_version is UNSIGNED


def test_a_large_file_goes_to_s3_in_parts(nas, monkeypatch):
    from humlens.devices import s3

    monkeypatch.setattr(s3, "_PART_BYTES", 5 << 20)
    (nas / "film").write_bytes(os.urandom(6 << 20))
    with servers.s3(nas) as server, connected(Address(server.url, server.login)) as device:
        device.store(nas / "film", "film.mp4")
        device.fetch("film.mp4", nas / "back")
    assert (nas / "back").read_bytes() == (nas / "film").read_bytes()


@pytest.mark.parametrize(
    ("url", "root", "name", "password"),
    [
        ("SFTP://ann@NAS.local:022//a//b/", "sftp://nas.local:22/a/b", "ann", None),
        ("s3://KEY:se/cr+et@bucket/x", "s3://bucket/x", "KEY", "se/cr+et"),
        (
            "https://a%40b:p@ss@host/dav/ann@example.org/My%20Photos",
            "https://host/dav/ann@example.org/My Photos",
            "a@b",
            "p@ss",
        ),
        ("dav://[::1]:8080", "dav://[::1]:8080", None, None),
    ],
)
def test_a_url_is_split_from_its_login(url, root, name, password):
    assert parse(url) == Address(root, Login(name, password))


@pytest.mark.parametrize(
    "url", ["ftp://a:hunter2@b/", "sftp://a:hunter2@b:99999", "s3://a:hunter2@b/../c", "sftp://hunter2@"]
)
def test_a_wrong_url_is_not_repeated(url):
    with pytest.raises(UsageError) as refusal:
        parse(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("basic", [False, True])
def test_a_server_that_takes_digest_never_hears_the_password(library, nas, media, basic):
    path = photo(media / "a.jpg", 1)
    library.add(media, quick=True, jobs=1)
    with servers.webdav(nas, digest=True, basic=basic) as server:
        library.register(server.url, login=server.login)
        library.move(path, "dav")
    assert (nas / "a.jpg").exists()
    assert b"authorization: digest" in server.relay.heard.lower()
    assert b"authorization: basic" not in server.relay.heard.lower()
