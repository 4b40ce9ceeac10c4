import os

import pytest
from harness import DATA, Cli, need, program
from hypothesis import HealthCheck, settings

from humlens import HumlensError, Library

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")
os.environ.setdefault("MPLBACKEND", "Agg")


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
    need(DATA.is_dir(), f"the data sets in {DATA}")
    return DATA


@pytest.fixture(scope="session")
def model():
    """The real model, downloaded if need be."""
    from humlens.vision.embedding.files import prepare

    try:
        return prepare()
    except HumlensError as error:
        return need(False, f"the model ({error})")


@pytest.fixture
def no_model(tmp_path, monkeypatch):
    """A machine without the model, on which it cannot be had."""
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
