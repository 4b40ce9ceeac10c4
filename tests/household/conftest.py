import pytest
from harness import photo

from humlens import Library


@pytest.fixture
def people(library):
    """The library as ann, bob and cat."""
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
