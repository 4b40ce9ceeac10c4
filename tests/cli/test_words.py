"""Unquoted words and the shell's patterns are taken as they were meant, or refused."""

import pytest
from harness import photo

from humlens.cli import cli, run
from humlens.cli.tasks import by_task
from humlens.errors import UsageError


@pytest.fixture
def humlens(library, media, monkeypatch, capsys):
    """Runs a command line in a folder of two photos. Gives its exit status and what it said."""
    photo(media / "a.jpg", 1), photo(media / "b.jpg", 2)
    library.add(media, quick=True, jobs=1)
    monkeypatch.chdir(media)
    return lambda line: (run(["--library", str(library.folder), *line.split()]), capsys.readouterr().err)


def values(library, name):
    return [annotation["value"] for annotation in library.annotations(name)]


@pytest.mark.parametrize("kind", ["caption", "title", "comment", "album"])
def test_a_text_needs_no_quotes(humlens, library, kind):
    assert humlens(f"annotate a.jpg {kind} Our trip") == (0, f"Gave 1 document the {kind} 'Our trip'.\n")
    assert values(library, "a.jpg") == ["Our trip"]
    assert humlens(f"unannotate a.jpg {kind} Our trip")[0] == 0
    assert values(library, "a.jpg") == []


def test_leading_documents_are_documents(humlens, library):
    assert humlens("tag a.jpg b.jpg bus red") == (0, "Tagged 2 documents: 'bus', 'red'.\n")
    assert humlens("untag a.jpg b.jpg red")[0] == humlens("annotate a.jpg b.jpg rating 4")[0] == 0
    assert values(library, "a.jpg") == values(library, "b.jpg") == ["bus", "4"]


@pytest.mark.parametrize(
    "line",
    [
        "tag a.jpg b.jpg",
        "tag a.jpg bus b.jpg",
        "tag a.jpg new.jpg bus",
        "tag a.jpg *.png bus",
        "annotate a.jpg new.jpg caption bus",
        "annotate a.jpg person Mary Jane Smith",
        "tag a.jpg Mary Jane --context who",
        "collection add a.jpg b.jpg",
    ],
)
def test_what_is_in_doubt_is_refused(humlens, library, media, line):
    photo(media / "new.jpg", 3)
    assert humlens(line)[0] in (2, 3)
    assert (values(library, "a.jpg"), library.collections()) == ([], [])


def test_known_names_settle_the_doubt(humlens, library):
    library.annotate("b.jpg", "person", "Mary Jane Smith", "Ann", "Bob")
    for words in ("Mary Jane Smith", "Ann Bob", "Cat Dan --each"):
        assert humlens(f"annotate a.jpg person {words}")[0] == 0
    assert values(library, "a.jpg") == ["Mary Jane Smith", "Ann", "Bob", "Cat", "Dan"]


def test_python_refuses_two_values_where_there_is_one(humlens, library):
    with pytest.raises(UsageError, match="one caption"):
        library.annotate("a.jpg", "caption", "Our", "trip")


@pytest.mark.parametrize("word", ["IMG_9999.jpg", "holiday", "holiday/"])
def test_a_mistyped_file_or_a_folder_never_becomes_a_tag(humlens, library, media, word):
    photo(media / "holiday" / "c.jpg", 3)
    assert humlens(f"tag a.jpg {word} bus")[0] in (2, 3)
    assert values(library, "a.jpg") == []


def test_the_library_and_the_user_may_follow_the_verb(humlens, library):
    library.add_user("bob")
    assert run(["tag", "a.jpg", "bus", "--library", str(library.folder)]) == 0
    assert humlens("collection add Trip a.jpg --as bob")[0] == 3
    assert humlens("collection add Trip a.jpg --as owner")[0] == 0
    assert "--as is given twice" in humlens("--as bob find --as owner")[1]
    assert (values(library, "a.jpg"), len(library.collections())) == (["bus"], 1)


def test_search_points_to_find(humlens):
    status, said = humlens("search horse")
    assert (status, "find" in said) == (2, True)


def test_the_help_puts_every_verb_under_one_task():
    verbs = cli.list_commands(None)
    assert sorted(verb for names in by_task(verbs).values() for verb in names) == sorted(verbs)
    assert "Others" not in by_task(verbs)


def test_a_command_that_fails_leaves_no_new_library(tmp_path):
    assert run(["--library", str(tmp_path / "new"), "add", str(tmp_path / "no such folder")]) != 0
    assert not (tmp_path / "new").exists()


def test_a_query_stands_for_documents_in_one_change(humlens, library):
    assert humlens("tag --query kind:photo beach, sunset") == (0, "Tagged 2 documents: 'beach', 'sunset'.\n")
    assert humlens("annotate --query tag:beach captured 2020-01-01T00:30")[0] == 0
    assert humlens("annotate a.jpg captured -1h")[0] == humlens("annotate a.jpg gps -33.9,18.4")[0] == 0
    assert (library.show("a.jpg").captured, library.show("a.jpg").gps) == ("2019-12-31T23:30:00", [-33.9, 18.4])
    assert humlens("untag --query tag:none beach")[0] == 3
    assert humlens("trash --query tag:sunset --yes")[0] == humlens("undo")[0] == 0
    assert len(library.find("is:online")) == 2
