"""Names can be corrected, and all that names them follows."""

import pytest
from harness import bag, names, photo, xmp
from trials.operations import keywords

from humlens import Library, NotFoundError, UsageError


@pytest.fixture
def files(library, media):
    """a.jpg has a keyword of two levels inside it."""
    inside = xmp(bag("lr:hierarchicalSubject", "Holliday|Rome") + bag("dc:subject", "Holliday", "Rome"))
    paths = [photo(media / "a.jpg", 1, xmp=inside), photo(media / "b.jpg", 2), photo(media / "c.jpg", 3)]
    library.add(media, quick=True, jobs=1)
    return paths


def said(library, path):
    return sorted(annotation.value for annotation in library.annotations(path))


@pytest.mark.parametrize(
    ("old", "new", "value"),
    [
        ("holliday", "Holiday", "Holiday/Rome"),
        ("Rome", "ROME", "Holliday/ROME"),
        ("Rome", "Rôme", "Holliday/Rôme"),
        ("Holliday/Rome", "Places/Italy/Rome", "Places/Italy/Rome"),
        ("Rome", "/Rome", "Rome"),
    ],
)
def test_a_level_is_renamed_or_moved_and_new_files_follow(library, media, files, old, new, value):
    library.save_search("Trip", "kind:photo tag:holliday/rome")
    change = library.rename("tag", old, new)
    later = photo(media / "d.jpg", 4, xmp=xmp(bag("lr:hierarchicalSubject", "Holliday|Rome")))
    library.scan(quick=True, jobs=1)
    assert said(library, files[0]) == said(library, later) == [value]
    assert set(names(library.find("in:Trip"))) == {"a.jpg", "d.jpg"}
    library.undo(change)
    assert said(library, files[0]) == said(library, later) == ["Holliday/Rome"]


def test_typing_a_former_name_or_an_undone_one_gives_that_name(library, files):
    library.rename("tag", "Holliday", "Holiday")
    library.tag(files[1], "Holliday")
    library.rename("tag", "Rome", "Roma")
    library.undo()
    library.tag(files[2], "Holiday/Roma")
    assert [said(library, path) for path in files] == [["Holiday/Rome"], ["Holliday"], ["Holiday/Roma"]]


def test_sidecars_follow_a_rename_and_its_undoing(library, media, files, tmp_path):
    library.annotate(files[1], "person", "Jonh")
    library.write_xmp()
    library.rename("person", "Jonh", "John")
    library.rename("tag", "Holliday", "Holiday")
    library.write_xmp()
    library.scan(quick=True, jobs=1)
    assert keywords(media / "b.jpg.xmp") == {"John"}
    assert b"Jonh" not in (media / "b.jpg.xmp").read_bytes()
    assert b"Holiday|Rome" in (media / "a.jpg.xmp").read_bytes()
    assert (said(library, files[0]), said(library, files[1])) == (["Holiday/Rome"], ["John"])
    with Library(tmp_path / "fresh") as fresh:
        fresh.add(media, quick=True, jobs=1)
        assert names(fresh.find("who:john")) == ["b.jpg"]
    library.undo(), library.undo()
    library.write_xmp()
    assert (said(library, files[0]), said(library, files[1])) == (["Holliday/Rome"], ["Jonh"])
    assert keywords(media / "b.jpg.xmp") == {"Jonh"}


def test_relations_and_searches_follow_a_merge(library, files):
    library.annotate(files[:2], "person", "Tommy")
    library.annotate(files[1:], "person", "Tom")
    library.relate("Rose", "isMother", "Tommy")
    library.save_search("Son", 'who:"Tommy"')
    library.rename("person", "tommy", "Tom")
    assert [(person.name, person.documents) for person in library.people()] == [("Tom", 3), ("Rose", 0)]
    assert [(one.subject, one.value) for one in library.statements()] == [("Rose", "Tom")]
    assert (len(library.find("in:Son")), said(library, files[1])) == (3, ["Tom"])
    library.unannotate(files[1], ids=[library.annotations(files[1])[0].id])
    assert said(library, files[1]) == []


def test_two_people_of_one_name_are_told_apart(library, files):
    library.annotate(files, "person", "Tom Hill")
    library.rename("person", "Tom Hill", "Tom Hill (uncle)", only=files[2])
    assert [(one.name, one.documents) for one in library.people()] == [("Tom Hill", 2), ("Tom Hill (uncle)", 1)]
    assert (len(library.find("who:tom")), len(library.find('who:"tom hill"')), len(library.find("who:to"))) == (3, 2, 0)


def test_what_cannot_be_renamed_says_why(library, files):
    library.tag(files[1], "Work/Rome")
    with pytest.raises(UsageError, match="Holliday/Rome, Work/Rome"):
        library.rename("tag", "Rome", "Roma")
    with pytest.raises(NotFoundError, match="holliday"):
        library.rename("tag", "Holiday", "Trips")
    with pytest.raises(UsageError, match="below itself"):
        library.rename("tag", "Work", "Work/Old")


def test_a_saved_search_follows_its_album(library, files):
    library.collect("Best", files[0])
    library.save_search("Mine", "in:best kind:photo")
    library.rename_collection("Best", "The very best")
    assert names(library.find("in:Mine")) == ["a.jpg"]


def test_a_slash_in_a_name_stays(library, files):
    library.annotate(files[1], "group", "AC/DC")
    library.annotate(files[2], "person", "Rose", event="Christmas 25/12/2024")
    assert [person.name for person in library.people()] == ["AC/DC", "Rose"]
    assert said(library, files[2]) == ["Christmas 25/12/2024", "Rose"]
    assert names(library.find('event:"Christmas 25/12/2024"')) == ["c.jpg"]
    assert (names(library.find("tag:AC/DC")), library.find("tag:dc or event:2024")) == (["b.jpg"], [])


def test_removing_the_tag_rose_leaves_the_person(library, files):
    library.tag(files[1], "rose")
    library.annotate(files[1:], "person", "Rose")
    library.untag(files[1:], "rose")
    assert said(library, files[1]) == said(library, files[2]) == ["Rose"]


def test_relatives_follow_from_parents_and_a_nickname_is_no_sibling(library):
    for parent, child in [("Grace", "Mary"), ("Grace", "Paul"), ("Mary", "Ida")]:
        library.relate(parent, "isMother", child)
    library.relate("Paul", "isFather", "Nils")
    library.relate("Mary", "owl:sameAs", "Molly")
    follows = {(one.subject, one.property, one.value) for one in library.statements(inferred=True)}
    assert follows >= {("Mary", "isAunt", "Nils"), ("Paul", "isUncle", "Ida"), ("Ida", "isCousin", "Nils")}
    assert ("Mary", "isSibling", "Molly") not in follows


def test_a_second_person_may_be_given_the_same_name(library, files):
    library.annotate(files[:2], "person", "Tom Hill")
    library.rename("person", "Tom Hill", "Tom Hill", only=files[1])
    library.undo()
    library.rename("person", "Tom Hill", "Tom Hill", only=files[1])
    assert {person.name: person.documents for person in library.people()} == {"Tom Hill": 1, "Tom Hill (2)": 1}
    assert len(library.find("who:tom")) == 2


def test_a_document_takes_the_old_name_of_its_renamed_tag_again(library, files):
    def tags():
        return sorted(one.value for one in library.annotations(files[1]) if one.origin == "user")

    library.tag(files[1], "dog")
    library.rename("tag", "dog", "puppy")
    library.tag(files[1], "dog")
    assert tags() == ["dog", "puppy"]
    for earlier in (["puppy"], ["dog"], []):
        library.undo()
        assert tags() == earlier
