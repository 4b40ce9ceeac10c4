"""Finding a picture by the words in it, and who may do so."""

import shutil

import pytest
from films import CAT
from harness import Cli, names, serving
from hypothesis import given
from hypothesis import strategies as st
from papers import RECEIPT, paper

from humlens import Library, NotAllowedError
from humlens.catalogue import features
from humlens.search import misreadings
from humlens.search.scope import Scope

CHAT = ["Messages", "Is the cat at home?", "Yes, see you at eight", "Bring the umbrella"]


@pytest.fixture(scope="module")
def indexed(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("written").resolve()
    (files := folder / "files").mkdir()
    paper(RECEIPT).save(files / "a.jpg")
    paper(CHAT, (750, 1334), 36, ground="#111", ink="white").save(files / "b.png")
    CAT.save(files / "c.jpg")
    CAT.rotate(90).save(files / "Screenshot_20240101.jpg")
    (files / "d.txt").write_text("An umbrella for sale")
    with Library(folder / "library") as library:
        assert library.add(files, jobs=1).failures == []
    return folder


@pytest.fixture
def library(indexed, tmp_path):
    with Library(shutil.copytree(indexed / "library", tmp_path / "library")) as opened:
        yield opened


def sure(hits):
    return [hit.name for hit in hits if hit.confident]


def marked(library, query):
    """The lines with a match, and the middle of each match."""
    lines = library.text(library.find("name:a.jpg")[0].id, query)
    return {line.text: [round(sum(match) / 2, 1) for match in line.matches] for line in lines if line.matches}


def test_words_are_found_also_run_together_or_misread(library):
    there = ["pineapple", "PINEAPPLES", "14.50", "bread", "fresh", "pharmacy", "carpet cleaner", "fresh bread"]
    there += ["1.95 pharmacy", "pharmacy 7.00"]
    assert [term for term in there if sure(library.find(f'text:"{term}"')) != ["a.jpg"]] == []
    assert [term for term in there if not marked(library, f'text:"{term}"')] == []
    assert sure(library.find("pharmacy")) == sure(library.find("receipt pineapple")) == ["a.jpg"]
    assert set(sure(library.find("text:umbrella"))) == {"b.png", "d.txt"}


def test_a_number_is_read_and_never_guessed_from_the_looks(library):
    assert names(library.find("14.50")) == ["a.jpg"]
    assert names(library.find("14.51")) == []


def test_what_is_written_gets_no_outline_from_the_model(library, monkeypatch):
    monkeypatch.setattr(Scope, "found_in", lambda *_: {"region_fractions": [0, 0, 0.2, 0.2]})
    assert "region_fractions" not in library.find("pineapple 14.50")[0].details
    assert "region_fractions" in library.find("receipt pineapple")[0].details


def test_words_that_are_not_there_are_not_claimed(library):
    absent = ["apple", "car", "pet", "lean", "corned", "tonal", "ship", "14.51", "cleaner carpet", "pharmacy corner"]
    absent += ["a.jpg", "screenshot", "document", "*", "NEAR(", "'"]
    assert [term for term in absent if library.find(f'text:"{term}"') or marked(library, f'text:"{term}"')] == []


@given(st.text("abcd", min_size=4, max_size=9), st.text("abcd ", max_size=14), st.data())
def test_the_index_offers_all_that_the_pattern_takes(word, around, data):
    at = data.draw(st.integers(0, len(word) - 1))
    misread = word[:at] + data.draw(st.text("abcd", max_size=2)) + word[at + 1 :]
    stored = f" {around[:7]}{misread}{around[7:]} "
    if misreadings.pattern(word).search(stored):
        assert any(piece in stored for piece in misreadings.pieces(word))
    assert min(map(len, misreadings.pieces(word))) >= 3


def test_a_picture_of_a_thing_comes_before_its_written_name(library):
    assert sure(library.find("cat"))[2:] == ["b.png"]
    assert "Is the cat at home?" in library.why(library.find("name:b.png")[0].id, "cat")[0].steps[0]


def test_matches_are_placed_within_their_lines(library):
    assert marked(library, "bread ^text:total") == {"FRESHBREAD 1.95": [pytest.approx(0.55, abs=0.11)]}
    assert marked(library, "text:shop or carpet").keys() == {"CORNER SHOP", "Carpet cleaner 14.50"}
    assert marked(library, "") == {}


def test_screenshots_and_documents(library):
    assert set(names(library.find("is:screenshot"))) == {"b.png", "Screenshot_20240101.jpg"}
    assert names(library.find("is:document")) == ["a.jpg"]
    assert names(library.find("kind:photo ^is:screenshot ^is:document")) == ["c.jpg"]


def test_text_reaches_the_command_line_and_http_but_no_guest(library):
    id = library.find("name:a.jpg")[0].id
    assert Cli(library.folder)("show", id, "--text").stdout.splitlines() == RECEIPT
    secret = library.link(id).rpartition("/")[2]
    with serving(library) as client:
        assert client.get(f"/api/documents/{id}/text", params={"q": "shop"}).json() == library.text(id, "shop")
        listed = client.get(f"/guest/{secret}/documents", headers={"Authorization": ""})
        assert id in listed.text and "Pineapple" not in listed.text
        for part in ("text", "moments"):
            as_guest = {"Authorization": f"Bearer {secret}"}
            assert client.get(f"/api/documents/{id}/{part}", headers=as_guest).status_code == 401


def test_text_is_content(library):
    library.add_user("bob")
    id = library.find("name:a.jpg")[0].id
    library.share(id, to="bob", content="hide", metadata="see")
    library.share(library.find("name:c.jpg")[0].id, to="bob")
    queries = ["text:pineapple", "text:pharmacy", "pineapple", "pharmacy", "is:document", '"corner shop"']
    with Library(library.folder, user="bob") as bob:
        assert [query for query in queries if sure(bob.find(query))] == []
        assert "a.jpg" in names(bob.find("^text:pineapple ^is:document"))
        assert "Pineapple" not in bob.export().text and bob.why(id, "pineapple") == []
        with pytest.raises(NotAllowedError):
            bob.text(id)
        library.share(id, to="bob", content="view")
        assert [query for query in queries if sure(bob.find(query)) != ["a.jpg"]] == []


def test_purging_leaves_no_word(library):
    id = library.find("name:a.jpg")[0].id
    stored = features.load(library.session.db, library.session.document(id), "writing", 1)
    library.forget(id)
    library.purge(id)
    left = b"".join(path.read_bytes() for path in library.folder.rglob("*") if path.is_file())
    assert [needle for needle in (b"pineappl", b"freshbread", b"pharmcy", stored[20:60]) if needle in left] == []
    assert library.check().problems == [] and names(library.find("text:eight")) == ["b.png"]


def test_a_library_that_was_analysed_before_is_read_at_its_next_scan(library):
    with library.session.db.write():
        library.session.db.run("DELETE FROM features WHERE analyser = 'writing'")
    hits = library.find("text:pineapple")
    assert not hits and "4 photos have not been read" in hits.notes[0]
    library.scan(jobs=1)
    assert names(library.find("text:pineapple")) == ["a.jpg"]
