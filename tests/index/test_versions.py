"""A better reader reaches the files that a library already knows."""

import pytest
from harness import bag, photo, xmp

from humlens.media import versions


@pytest.fixture
def known(library, media):
    """A photo with a sidecar and corrections."""
    path = photo(media / "a.jpg", 1, xmp=xmp(bag("dc:subject", "inside", "unwanted"), 'xmp:Rating="2"'))
    (media / "a.jpg.xmp").write_bytes(xmp(attributes='dc:title="Beside"'))
    library.add(media, quick=True, jobs=1)
    library.tag(path, "ours")
    library.untag(path, "unwanted")
    library.annotate(path, "rating", 5)
    return path


def spoil(library, sql):
    """Leaves what an earlier, faulty release would have stored."""
    with library.session.db.write():
        library.session.db.run(sql)


def features(library):
    return [tuple(row) for row in library.session.db.all("SELECT serial, analyser FROM features")]


@pytest.mark.parametrize(
    ("fault", "earlier"),
    [
        ("descriptions SET embedded = json_set(embedded, '$.width', 1)", "documents SET reader_version = 0"),
        ("thumbnails SET jpeg = x'00'", "documents SET thumbnail_version = 0"),
        ("locations SET sidecar = '{}'", "locations SET sidecar_version = 0"),
    ],
    ids=["reader", "thumbnail", "sidecar"],
)
def test_the_next_scan_mends_what_an_earlier_version_read(library, known, fault, earlier):
    def state():
        return library.show(known), library.thumbnail(known), library.history(known)

    right, analysed = state(), features(library)
    spoil(library, f"UPDATE {fault}")
    library.scan(quick=True, jobs=1)
    assert state() != right
    spoil(library, f"UPDATE {earlier}")
    report = library.scan(quick=True, jobs=1)
    assert (state(), features(library)) == (right, analysed)
    assert (report.added, report.failures) == (0, [])


def test_a_file_is_read_again_once(library, known, monkeypatch):
    monkeypatch.setitem(versions.READERS, "photo", versions.READERS["photo"] + 1)
    library.scan(quick=True, jobs=1)
    spoil(library, "UPDATE thumbnails SET jpeg = x'00'")
    library.scan(quick=True, jobs=1)
    assert library.thumbnail(known) == b"\0"
