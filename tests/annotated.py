"""Fixtures for the tests of annotations. The `conftest.py` of each folder that uses them imports them."""

import pytest
from harness import photo

from humlens.index import jobs, workers


class Here:
    """Does a scan's jobs in this process, which spares each test the start of a worker."""

    width = 1
    perform = staticmethod(jobs.perform)

    def close(self):
        pass


@pytest.fixture(autouse=True)
def no_worker_processes(monkeypatch):
    monkeypatch.setattr(workers, "Processes", lambda count: Here())


@pytest.fixture
def photos(library, media):
    """Four pictures of 320x240 in the library."""
    paths = [photo(media / f"{name}.jpg", seed) for seed, name in enumerate("abcd")]
    library.add(media, quick=True)
    return paths


@pytest.fixture
def ask(library):
    return lambda pattern, who=library: who.sparql(f"ASK {{ {pattern} }}").json()["boolean"]


@pytest.fixture
def found(library):
    """The first letters of the names of a query's hits."""
    return lambda query, who=library: "".join(sorted(hit.name[0] for hit in who.find(query)))
