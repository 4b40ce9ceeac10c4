"""A person or a tag keeps its identity when its name changes."""

import pytest
from harness import names

from humlens import UsageError
from humlens.catalogue import entities
from humlens.services import edits


def entity(library, kind, *levels):
    found = None
    for name in levels:
        found = entities.find(library.session.db, library.user.id, kind, name, found)
    return found


def edit(library, function, *arguments):
    with edits.change(library.session) as change:
        function(change, *arguments)


def said(library, path):
    return [annotation.value for annotation in library.annotations(path)]


def test_a_renamed_person_is_found_under_the_new_name_and_the_old_one_is_an_alias(library, people, photos):
    ann = people[0]
    ann.annotate(photos[0], "person", "Emma")
    emma = entity(ann, "person", "emma")
    edit(ann, entities.rename, emma, "Emma Peel")
    assert names(ann.find('who:"Emma Peel"')) == ["a.jpg"]
    assert entity(ann, "person", "Emma") == entity(ann, "person", "Emma Peel") == emma
    assert library.check().problems == []
    assert said(ann, photos[0]) == ["Emma Peel"]


def test_renaming_a_level_renames_all_below_it_and_is_undone(people, photos):
    ann = people[0]
    ann.tag(photos[0], "Places/Gent/Castle")
    edit(ann, entities.rename, entity(ann, "tag", "Places", "Gent"), "Ghent")
    assert said(ann, photos[0]) == ["Places/Ghent/Castle"]
    assert (names(ann.find("tag:ghent")), names(ann.find("tag:gent"))) == (["a.jpg"], [])
    ann.undo()
    assert said(ann, photos[0]) == ["Places/Gent/Castle"]


def test_a_merge_is_undone_to_the_very_documents(people, photos):
    ann = people[0]
    ann.annotate(photos[0], "person", "Tom")
    ann.annotate(photos[1], "person", "Thomas")
    edit(ann, entities.merge, entity(ann, "person", "Tom"), entity(ann, "person", "Thomas"))
    assert set(names(ann.find("who:Thomas"))) == {"a.jpg", "b.jpg"}
    ann.undo()
    assert (names(ann.find("who:Thomas")), names(ann.find("who:Tom"))) == (["b.jpg"], ["a.jpg"])


def test_nothing_is_merged_into_what_lies_below_it(people, photos):
    ann = people[0]
    ann.tag(photos[0], "Places/Ghent")
    with pytest.raises(UsageError, match="below"):
        edit(ann, entities.merge, entity(ann, "tag", "Places"), entity(ann, "tag", "Places", "Ghent"))
    assert said(ann, photos[0]) == ["Places/Ghent"]


def test_one_users_rename_leaves_anothers_names_alone(people, photos):
    ann, bob, _ = people
    ann.share(photos[0], to="bob", metadata="add")
    ann.annotate(photos[1], "person", "Mum")
    bob.annotate(ann.show(photos[0]).id, "person", "Mum")
    edit(ann, entities.rename, entity(ann, "person", "Mum"), "Rose")
    assert (said(ann, photos[0]), said(ann, photos[1])) == (["Mum"], ["Rose"])
