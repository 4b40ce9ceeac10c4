"""The upgrade from format 1 may hide more, never less."""

import sqlite3
from contextlib import closing

from harness import names
from released.archives import unpack
from released.make_fixture import PASSWORD

from humlens import Library


def test_a_hide_of_only_the_content_comes_to_hide_the_details_too(tmp_path):
    folder = unpack(1, tmp_path / "old")
    with closing(sqlite3.connect(folder / "catalogue.sqlite")) as old, old:
        assert old.execute("UPDATE grants SET metadata = NULL WHERE content = 0").rowcount == 1
    with Library(folder) as library:
        assert [share.metadata for share in library.shares() if share.content == "hide"] == ["hide"]
        assert "song.mp3" not in names(library.sign_in("ann", PASSWORD).find())


def test_an_old_link_to_documents_heeds_hides_since_a_query_may_have_made_it(tmp_path):
    with Library(unpack(1, tmp_path / "old")) as library:
        sunset = library.find("name:sunset")[0].id
        assert len(library.links(sunset)) == 1
        library.share(sunset, to="ann", content="hide")
        assert library.links(sunset) == []
        assert [(link.documents, link.left_out) for link in library.links()] == [(0, 1)]
