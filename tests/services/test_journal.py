"""Every kind of edit is one change in one journal, and undo and redo take it back and forth."""

import pytest
from harness import names, photo, recording

from humlens import HumlensError, NotAllowedError, NotFoundError

EDITS = {
    "tag": lambda library, ids: library.tag(ids[:2], "dog"),
    "key": lambda library, ids: library.set_key(ids[3], "F# minor"),
    "new album": lambda library, ids: library.collect("New", *ids),
    "add to an album": lambda library, ids: library.collect("Trip", ids[3], position=2),
    "reorder": lambda library, ids: library.collect("Trip", ids[2], position=1),
    "take out": lambda library, ids: library.uncollect("Trip", ids[0], ids[1]),
    "rename": lambda library, ids: library.rename_collection("Trip", "Journey"),
    "delete": lambda library, ids: library.delete_collection("Trip"),
    "save a search": lambda library, ids: library.save_search("Songs", "kind:audio"),
    "forget": lambda library, ids: library.forget(ids[0], ids[3]),
    "relate": lambda library, ids: library.relate("Rose", "isMother", "Tom"),
}


@pytest.fixture
def ann(people):
    return people[0]


@pytest.fixture
def ids(ann, media):
    """Three photos, which are in the album Trip, and a song."""
    paths = [*(photo(media / f"{name}.jpg", seed) for seed, name in enumerate("abc")), recording(media / "song.mp3")]
    ann.add(media, quick=True, jobs=1)
    found = [ann.show(path).id for path in paths]
    ann.collect("Trip", *found[:3])
    return found


def state(library):
    return {
        "documents": {hit.id: (library.show(hit.id).keywords, hit.details.get("key")) for hit in library.find()},
        "collections": {one.name: names(library.find(f"in:{one.name}")) for one in library.collections()},
        "statements": library.statements(),
    }


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_undone_and_redone_twice(ann, ids, edit):
    before = state(ann)
    change = edit(ann, ids)
    after = state(ann)
    assert after != before
    assert ann.history()[0].change == change
    for _ in range(2):
        ann.undo()
        assert state(ann) == before
        ann.redo()
        assert state(ann) == after


def test_edits_of_all_kinds_are_undone_in_turn_and_redone_in_turn(ann, ids):
    states = [state(ann)]
    for name in ("tag", "key", "reorder", "take out", "rename", "forget", "relate"):
        EDITS[name](ann, ids)
        states.append(state(ann))
    for earlier in reversed(states[:-1]):
        ann.undo()
        assert state(ann) == earlier
    for later in states[1:]:
        ann.redo()
        assert state(ann) == later
    with pytest.raises(NotFoundError, match="nothing to redo"):
        ann.redo()


def test_a_newer_value_stands(ann, ids):
    _, second, _ = (ann.annotate(ids[0], "caption", caption) for caption in "ABC")
    with pytest.raises(HumlensError, match="newer values stand"):
        ann.undo(second)
    assert ann.show(ids[0]).caption == "C"


def test_taking_out_is_undone_after_the_album_was_renamed(ann, ids):
    change = ann.uncollect("Trip", ids[1])
    ann.rename_collection("Trip", "Journey")
    ann.undo(change)
    assert state(ann)["collections"] == {"Journey": ["a.jpg", "b.jpg", "c.jpg"]}


def test_an_album_that_is_brought_back_is_shared_again(people, ids):
    ann, bob, _ = people
    ann.share(collection="Trip", to="bob")
    ann.delete_collection("Trip")
    assert not bob.find()
    ann.undo()
    assert len(bob.find()) == 3


def test_forgetting_is_all_or_nothing(people, ids, tmp_path):
    ann, bob, _ = people
    ann.share(ids[0], to="bob")
    own = bob.upload(recording(tmp_path / "own.mp3"))
    with pytest.raises(NotAllowedError):
        bob.forget(own.id, ids[0])
    assert len(bob.find()) == 2


def test_nobody_undoes_or_reads_anothers_changes(people, ids):
    ann, bob, _ = people
    change = ann.rename_collection("Trip", "Secret")
    assert bob.history() == []
    with pytest.raises(NotFoundError):
        bob.undo(change)


def test_a_new_edit_leaves_nothing_to_redo(ann, ids):
    ann.forget(ids[0])
    ann.undo()
    ann.tag(ids[1], "dog")
    with pytest.raises(NotFoundError, match="nothing to redo"):
        ann.redo()


def test_undo_passes_over_what_has_been_hidden_since(people, ids):
    ann, bob, _ = people
    ann.share(*ids[:3], to="bob", metadata="add")
    bob.tag(ids[:2], "both")
    bob.tag(ids[2], "last")
    ann.unshare(ids[0], ids[2], to="bob")
    assert [step.summary for step in bob.undo()] == ["tag both"]
    assert [ann.show(id).keywords for id in ids[:3]] == [["both"], [], ["last"]]


def test_a_change_is_undone_for_one_document_only(ann, ids):
    change = ann.tag(ids, "dog")
    ann.undo(change, only=ids[0])
    assert len(ann.find("tag:dog")) == 3
    ann.undo(change)
    assert not ann.find("tag:dog")


def test_history_pages_counts_and_speaks_plainly(ann, ids):
    ann.add_rule("hl:Dog(?x) -> hl:Animal(?x)")
    ann.add_concept("labradoodle", "dog")
    ann.relate("Rose Hill", "isMother", "Tom")
    ann.annotate(ids[0], "caption", "One")
    ann.annotate(ids[0], "caption", "Two")
    ann.tag(ids, "dog", "beach")
    ann.undo(), ann.redo(), ann.undo()
    first = ann.changes(limit=4)
    edits = [*first, *ann.changes(before=first[-1].change)]
    assert [(edit.summary, edit.documents, edit.undoable) for edit in edits[:9]] == [
        ("Undone: added the tag dog, beach", 4, True),
        ("Redone: added the tag dog, beach", 4, False),
        ("Undone: added the tag dog, beach", 4, False),
        ("Added the tag dog, beach", 4, False),
        ("Set the caption to Two", 1, True),
        ("Set the caption to One", 1, True),
        ("Added that Rose Hill is mother of Tom", 0, True),
        ("Added labradoodle as a kind of dog", 0, True),
        ("Added a rule", 0, True),
    ]


def test_undoing_one_relation_or_its_removal_keeps_every_name(ann):
    first = ann.relate("Otto Berg", "isFather", "Ida Berg")
    ann.relate("Ida Berg", "isMother", "Nils Berg")
    removal = ann.unrelate("Ida Berg", "isMother", "Nils Berg")
    ann.undo(first)
    assert ann.people() == []
    ann.undo(removal)
    assert {person.name for person in ann.people()} == {"Ida Berg", "Nils Berg"}
