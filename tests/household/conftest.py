import os

import pytest
from harness import photo
from household import servers

from humlens import Library
from humlens.catalogue import accounts


@pytest.fixture
def people(library, monkeypatch):
    """The library as ann, bob and cat. Cat comes too late for a seat, as in a large household."""
    monkeypatch.setattr(accounts, "SEATS", 3)
    names = ("ann", "bob", "cat")
    for name in names:
        library.add_user(name)
    opened = [Library(library.folder, user=name) for name in names]
    yield opened
    for each in opened:
        each.close()


@pytest.fixture
def photos(people, media):
    """Three of ann's photos: one at the top, one in `trip` and one in `trip/private`."""
    paths = [photo(media / name, seed) for seed, name in enumerate(["a.jpg", "trip/b.jpg", "trip/private/c.jpg"])]
    people[0].add(media, quick=True, jobs=1)
    return paths


@pytest.fixture
def nas(tmp_path, monkeypatch):
    """An empty folder for a server's files, on a machine whose own logins are out of reach."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "SSH_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache")))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "nas").mkdir()
    return (tmp_path / "nas").resolve()


@pytest.fixture(params=["sftp", "webdav", "s3"])
def server(request, nas):
    with getattr(servers, request.param)(nas) as served:
        yield served
