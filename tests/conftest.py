import os

import pytest
import servers
from harness import DATA, Cli, need, photo, program
from hypothesis import HealthCheck, settings

from humlens import HumlensError, Library
from humlens.catalogue import accounts
from humlens.catalogue.geography import gazetteer
from humlens.cores import cache_folder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")
os.environ.setdefault("MPLBACKEND", "Agg")
os.environ["HUMLENS_FACE_MODEL"] = os.devnull  # no test downloads them, and those that need them name their own
os.environ["HUMLENS_CACHE"] = str(cache_folder())  # it stays where it is when a test moves the home folder


@pytest.fixture(autouse=True)
def _never_the_users_library(tmp_path, monkeypatch):
    monkeypatch.setenv("HUMLENS_LIBRARY", str(tmp_path / "default library"))


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def cli(tmp_path):
    """The command line, on the same library as the fixture `library`."""
    return Cli(tmp_path / "library")


@pytest.fixture
def media(tmp_path):
    """An empty folder for files."""
    (tmp_path / "media").mkdir()
    return (tmp_path / "media").resolve()


@pytest.fixture(scope="session")
def data():
    """Public labelled data, which is not part of the project."""
    if not DATA.is_dir():
        pytest.skip(f"needs the data sets in {DATA}")  # even in CI, since they cannot be installed
    return DATA


@pytest.fixture(scope="session")
def model():
    """The real model, downloaded if need be."""
    from humlens.pretrained.registry import SIGLIP

    try:
        return SIGLIP.prepare()
    except HumlensError as error:
        return need(False, f"the model ({error})")


@pytest.fixture(scope="session", autouse=True)
def gazetteer_file():
    """Opened before any test can name another cache folder, so a machine builds it once."""
    gazetteer.ask("SELECT 1")
    return cache_folder() / gazetteer.FILE_NAME


@pytest.fixture
def no_model(tmp_path, monkeypatch, gazetteer_file):
    """A machine without the model, on which it cannot be had. It has the gazetteer, which takes seconds to build."""
    (tmp_path / "empty cache").mkdir()
    (tmp_path / "empty cache" / gazetteer_file.name).symlink_to(gazetteer_file)
    monkeypatch.setenv("HUMLENS_CACHE", str(tmp_path / "empty cache"))
    monkeypatch.setenv("HUMLENS_MODEL", str(tmp_path / "no model"))


@pytest.fixture(scope="session")
def chromium():
    return program("chromium")


@pytest.fixture(scope="session")
def mpeg7_schema(data, tmp_path_factory):
    """The MPEG-7 schema of 2004, for lxml. The one attribute that it imports from the web is declared locally."""
    from lxml import etree

    local = tmp_path_factory.mktemp("schema") / "xml.xsd"
    local.write_text(
        '<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="http://www.w3.org/XML/1998/namespace">'
        '<attribute name="lang" type="language"/></schema>'
    )
    schema = etree.parse(data / "standards" / "mpeg7-v2.xsd")
    schema.find("{*}import").set("schemaLocation", local.as_uri())
    return etree.XMLSchema(schema)


@pytest.fixture
def people(library, monkeypatch):
    """The library as ann, bob and cat. Cat comes too late for a slot of permission bits, as in a large household."""
    monkeypatch.setattr(accounts, "BIT_SLOTS", 3)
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
