"""What people say of faces, and how faces follow the life of a library. The vectors are made up."""

import base64
import io
import random
import shutil
from contextlib import closing, suppress
from pathlib import Path

import pytest
from click.testing import CliRunner
from harness import names, photo, serving, video, xmp
from sightings import box, sight

from humlens import Library, NotFoundError, Position, UnavailableError, UsageError
from humlens.catalogue import sources
from humlens.cli import cli
from humlens.index.scan import Scan
from humlens.index.workers import Workers
from humlens.progress import unwatched

# The photos that are there from the start, and three that a test may show faces in later.
SEEN = {
    "a1": ["ann"],
    "a2": ["ann"],
    "a3": ["ann", "bob"],
    "b1": ["bob"],
    "y1": ["young"],
    "y2": ["young"],
    "s": ["sue"],
}
LATER = ("n1", "n2", "n3")
ANN, BOB, YOUNG = "1", "2", "3"
REGION = (
    '<mwg-rs:Regions xmlns:mwg-rs="http://www.metadataworkinggroup.com/schemas/regions/" rdf:parseType="Resource" '
    'xmlns:stArea="http://ns.adobe.com/xmp/sType/Area#"><mwg-rs:RegionList><rdf:Bag><rdf:li rdf:parseType="Resource">'
    "<mwg-rs:Name>Ann</mwg-rs:Name><mwg-rs:Type>Face</mwg-rs:Type>"
    '<mwg-rs:Area stArea:x="0.16" stArea:y="0.36" stArea:w="0.3" stArea:h="0.45" stArea:unit="normalized"/>'
    "</rdf:li></rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>"
)


class Home:
    """A library of photos that are known by their names."""

    def __init__(self, library, folder, runner):
        self.library, self.folder, self.runner = library, folder, runner

    def __getitem__(self, name):
        return self.folder / (name if "." in name else f"{name}.jpg")

    def scan(self):
        db = self.library.session.db
        Scan(db, sources.sources_of(db, self.library.user), self.runner, unwatched).quick_pass()

    def sight(self, name, *people, **options):
        sight(self.library, self[name], *people, **options)

    def face(self, name, place=0):
        return self.library.faces_in(self[name])[place]

    def groups(self, **options):
        """The photos of each group, by its name. Those without one are under None."""
        found = {}
        for group in self.library.faces(singles=True, **options):
            photos = " ".join(sorted(Path(face.path).stem + "*" * face.automatic for face in group.faces))
            found |= {group.name: photos} if group.name else {None: {*found.get(None, ()), photos}}
        return found

    def found(self, query=None, **options):
        return sorted(Path(hit.name).stem for hit in self.library.find(query, **options) if hit.confident)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faces").resolve() / "home"
    for seed, name in enumerate([*SEEN, *LATER]):
        photo(folder / "photos" / f"{name}.jpg", seed, (200, 160))
    video(folder / "photos" / "film.mp4", 1, seconds=1)
    with closing(Workers(1)) as runner:
        with Library(folder / "library") as library:
            library.register(folder / "photos")
            (home := Home(library, folder / "photos", runner)).scan()
            for name, people in SEEN.items():
                home.sight(name, *people, gather=name == "s")
        yield folder, shutil.copytree(folder, folder.with_name("copy")), runner


@pytest.fixture
def home(prepared):
    folder, copy, runner = prepared
    shutil.rmtree(folder)
    shutil.copytree(copy, folder)
    with Library(folder / "library") as library:
        yield Home(library, folder / "photos", runner)


@pytest.fixture
def named(home):
    """Ann's group has her name, and a later photo is an automatic match."""
    home.library.name_faces(ANN, name="Ann")
    home.sight("n1", "ann")
    return home


def test_faces_are_grouped_and_a_new_one_joins_under_the_same_number(home):
    assert home.groups() == {None: {"a1 a2 a3", "a3 b1", "y1 y2", "s"}}
    assert [(group.id, group.size) for group in home.library.faces()] == [(ANN, 3), (BOB, 2), (YOUNG, 2)]
    home.sight("n1", "bob")
    assert (home.face("n1").group, home.face("n1").region) == (BOB, [10, 40, 40, 40])
    assert home.library.face_picture(BOB).startswith(b"\xff\xd8")


def test_a_name_reaches_searches_people_relatives_and_the_graph(named):
    library, everywhere = named.library, ["a1", "a2", "a3", "n1"]
    assert named.found("who:ann") == named.found("tag:person") == named.found("ann") == everywhere
    assert [(person.name, person.documents) for person in library.people()] == [("Ann", 4)]
    assert [offer.count for offer in library.complete("who:")] == [4]
    library.relate("Ann", "isMother", "Tom")
    parents = library.sparql('SELECT ?d { ?d hl:depicts [ hl:isParent [ hl:name "Tom" ] ] }').json()
    assert len(parents["results"]["bindings"]) == 4
    match = 'ASK { ?m a hl:FaceMatch ; hl:item [ hl:name "Ann" ] ; hl:confidence ?c FILTER(?c > 0.9) }'
    assert library.sparql(match).json()["boolean"]
    assert "automatic match with Ann" in library.why(named["n1"], "who:ann")[0].steps[0]
    library.confirm_faces("Ann")
    assert not library.sparql(match).json()["boolean"]


def test_a_match_is_marked_and_reaches_a_sidecar_only_once_confirmed(named):
    library, face = named.library, named.face("n1")
    (tag,) = library.show(named["n1"]).tags
    assert (face.name, face.automatic, tag.origin, tag.confidence) == ("Ann", True, "automatic", face.confidence)
    assert sorted(Path(path).name for path in library.write_xmp().written) == ["a1.jpg.xmp", "a2.jpg.xmp", "a3.jpg.xmp"]
    library.import_(io.BytesIO(library.export().text.encode()))
    assert named.face("n1").automatic
    assert library.confirm_faces(face.id) and not library.confirm_faces(face.id)
    (written,) = library.write_xmp().written
    assert "<mwg-rs:Name>Ann" in Path(written).read_text() and not named.face("n1").automatic


def test_a_region_in_a_file_or_a_drawn_box_names_its_group_at_once(home):
    home["a1.jpg.xmp"].write_bytes(xmp(REGION))
    home.scan()
    home.library.annotate(home["b1"], "person", "Bob", position=Position(box=(0, 20, 90, 140)))  # his whole body
    home.library.annotate(home["a3"], "person", "Both", position=Position(box=(0, 0, 200, 160)))
    home.library.annotate(home["y1"], "person", "Behind the camera")
    assert home.groups() == {"Ann": "a1 a2* a3*", "Bob": "a3* b1", None: {"y1 y2", "s"}}


@pytest.mark.parametrize(("keyword", "other"), [("Ann", "Picnic"), ("People/Ann", "Boats/Ann")])
def test_the_keyword_that_repeats_a_region_goes_with_it(home, keyword, other):
    keywords = "".join(f"<rdf:li>{each}</rdf:li>" for each in (keyword, other))
    tags = f'<k:TagsList xmlns:k="http://www.digikam.org/ns/1.0/"><rdf:Seq>{keywords}</rdf:Seq></k:TagsList>'
    home["a1.jpg.xmp"].write_bytes(xmp(REGION + tags))
    home.scan()
    before = home.library.annotations(home["a1"])
    assert sorted(each["value"] for each in before) == sorted(["Ann", keyword, other])
    home.library.name_faces(home.face("a1").id, name="Eve")
    assert sorted(each["value"] for each in home.library.annotations(home["a1"])) == sorted([other, "Eve"])
    home.library.undo()
    assert home.library.annotations(home["a1"]) == before


def test_an_unclear_face_never_carries_a_name_from_one_cluster_to_another(home):
    home.sight("n1", "bob?")
    home.library.name_faces(home.face("n1").id, name="Ann")
    assert home.groups()["Ann"] == "a3* b1* n1"  # while it is all that is known of her
    home.library.name_faces(ANN, name="Ann")
    assert home.groups() == {"Ann": "a1 a2 a3 n1", None: {"a3 b1", "y1 y2", "s"}}


def test_one_photo_never_gets_a_person_twice_by_itself(named):
    named.library.merge_faces("Ann", YOUNG)
    named.sight("n2", "young~0.6", "ann")

    def seen():
        return [face.name for face in named.library.faces_in(named["n2"])]

    assert seen() == [None, "Ann"]  # the surer one
    named.library.reject_faces(named.face("n2", 1).id)
    assert seen() == ["Ann", None]
    named.library.undo()
    assert seen() == [None, "Ann"]
    named.library.name_faces(named.face("n2").id, name="Ann")
    assert seen() == ["Ann", None]


def test_a_photo_has_one_face_of_a_merged_group_and_a_video_one_in_each_moment(home):
    home.library.merge_faces(ANN, YOUNG)
    home.sight("n1", "young~0.6", "ann")
    home.sight("film.mp4", "ann", "young", spans=[(0, 0.5), (0.5, 1)])
    assert home.groups() == {None: {"a1 a2 a3 film film n1 y1 y2", "a3 b1", "n1", "s"}}
    assert home.face("n1", 1).group == home.face("a1").group


def test_merging_two_people_does_not_give_a_photo_of_both_one_of_them_twice(home):
    home.library.name_faces(home.face("a1").id, name="Ann")
    home.library.name_faces(home.face("b1").id, name="Bob")
    home.library.merge_faces("Ann", "Bob")
    assert home.groups()["Ann"] == "a1 a2* a3* b1"
    home.library.undo()
    assert [face.name for face in home.library.faces_in(home["a3"])] == ["Ann", "Bob"]


def test_rejecting_a_face_takes_its_like_along_and_taking_it_out_does_not(named):
    for name in ("n2", "n3"):
        named.sight(name, "ann~0.65", seed="a cousin")
    named.library.reject_faces(named.face("n2").id)
    assert named.groups()["Ann"] == "a1 a2 a3 n1*"
    named.library.undo()
    named.library.take_out_faces(named.face("n2").id)
    assert named.groups()["Ann"] == "a1 a2 a3 n1* n3*"


EDITS = {
    "name": (lambda h: h.library.name_faces(BOB, name="Bob"), {"Bob": "a3 b1", None: {"y1 y2", "s"}}),
    "merge": (lambda h: h.library.merge_faces(BOB, YOUNG), {None: {"a3 b1 y1 y2", "s"}}),
    "merge into a person": (
        lambda h: h.library.merge_faces(YOUNG, "ann"),
        {"Ann": "a1 a2 a3 n1* y1 y2", None: {"a3 b1", "s"}},
    ),
    "take out": (lambda h: h.library.take_out_faces(h.face("y1").id), {None: {"a3 b1", "y1", "y2", "s"}}),
    "take out of a person": (
        lambda h: h.library.take_out_faces(h.face("a1").id),
        {"Ann": "a2 a3 n1*", None: {"a1", "a3 b1", "y1 y2", "s"}},
    ),
    "reject": (
        lambda h: h.library.reject_faces(h.face("n1").id, h.face("a1").id),
        {"Ann": "a2 a3", None: {"a1 n1", "a3 b1", "y1 y2", "s"}},
    ),
    "untag": (
        lambda h: h.library.untag([h["n1"], h["a1"]], "Ann"),
        {"Ann": "a2 a3", None: {"a1 n1", "a3 b1", "y1 y2", "s"}},
    ),
    "confirm": (lambda h: h.library.confirm_faces("Ann"), {"Ann": "a1 a2 a3 n1"}),
    "hide": (lambda h: h.library.hide_faces(YOUNG), {None: {"a3 b1", "s"}}),
    "another name": (lambda h: h.library.name_faces(h.face("n1").id, name="Eve"), {"Ann": "a1 a2 a3", "Eve": "n1"}),
    "rename only": (
        lambda h: h.library.rename("person", "Ann", "Eve", only=h["n1"]),
        {"Ann": "a1 a2 a3", "Eve": "n1"},
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_each_edit_is_undone_and_redone_and_outlasts_regrouping_and_another_model(named, edit):
    library, (act, changed) = named.library, EDITS[edit]
    before, expected = library.faces(singles=True), named.groups() | changed
    assert act(named)
    assert named.groups() == expected
    library.undo()
    assert library.faces(singles=True) == before
    library.redo()
    library.regroup_faces()
    assert library.check().problems == []
    assert named.groups() == expected
    for name, people in (SEEN | {"n1": ["ann"]}).items():
        named.sight(name, *people, model="another", gather=name == "n1")
    assert named.groups() == expected


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_undo_exactly_and_leave_nothing_stale(home, seed):
    library, rng = home.library, random.Random(seed)
    home.sight("n1", "ann?", "young")

    def state():
        return library.faces(singles=True), library.faces(hidden=True)

    def edit(face, other, name):
        return rng.choice(
            [
                lambda: library.name_faces(rng.choice([face.id, face.group]), name=name),
                lambda: library.merge_faces(face.group, rng.choice([other.id, other.group])),
                lambda: library.separate_faces(face.group, other.group),
                lambda: library.reject_faces(face.id),
                lambda: library.take_out_faces(face.id),
                lambda: library.hide_faces(face.group, hidden=rng.random() < 0.7),
                lambda: library.annotate(face.document, "person", name, position=Position(box=face.region)),
                lambda: library.untag(face.document, name),
            ]
        )()

    for _ in range(15):
        before = state()
        faces = [face for groups in before for group in groups for face in group.faces]
        with suppress(UsageError, NotFoundError):
            if edit(
                *rng.sample(sorted(faces, key=lambda face: (face.path, face.region)), 2), rng.choice(["Ann", "Bob"])
            ):
                after = state()
                assert library.undo() and state() == before
                assert library.redo() and state() == after
    last = state()
    assert library.check().problems == [] and state() == last


def test_vectors_of_different_models_never_meet(named):
    named.sight("n2", "ann", model="another")
    assert named.face("n2").name is None
    assert named.found(like=named["n2"], by="face") == ["n2"]
    assert named.library.face_questions() == []


def test_later_faces_follow_a_merge_and_a_hide(home):
    library = home.library
    library.merge_faces(ANN, YOUNG)
    assert library.hide_faces(BOB) and not library.hide_faces(BOB)
    home.sight("n1", "young", "bob")
    assert home.groups() == {None: {"a1 a2 a3 n1 y1 y2", "s"}}
    assert (home.groups(hidden=True), len(library.faces_in(home["n1"]))) == ({None: {"a3 b1 n1"}}, 1)
    library.hide_faces(BOB, hidden=False)
    assert "a3 b1 n1" in home.groups()[None]


def test_one_box_names_a_group_that_was_merged_or_hidden(home):
    library = home.library
    library.merge_faces(ANN, YOUNG)
    library.hide_faces(ANN)
    library.annotate(home["a1"], "person", "Ann", position=Position(box=(10, 40, 40, 40)))
    home.sight("n1", "young")
    assert home.groups()["Ann"] == "a1 a2* a3* n1* y1* y2*"
    library.untag(home["a2"], "Ann")
    assert home.found("who:ann") == ["a1", "a3", "n1", "y1", "y2"]
    library.trash(home["a1"])
    assert home.found("who:ann") == []
    library.hide_faces(ANN, hidden=False)
    library.annotate(home["n1"], "person", "Eve", position=Position(box=(10, 40, 40, 40)))  # which came after the merge
    assert home.groups()["Eve"] == "a2* a3* n1 y1* y2*"


def test_a_group_that_holds_a_rejected_face_never_gets_that_name(named):
    named.library.reject_faces(named.face("n1").id)
    named.library.merge_faces(named.face("n1").group, YOUNG)
    assert (named.groups()["Ann"], "n1 y1 y2" in named.groups()[None]) == ("a1 a2 a3", True)


def test_a_face_that_was_taken_out_does_not_name_its_former_group(home):
    home.library.take_out_faces(home.face("a1").id)
    home.library.name_faces(home.face("a1").id, name="Eve")
    assert home.groups()["Eve"] == "a1"


def test_renaming_and_merging_people_takes_matches_and_refusals_along(named):
    library = named.library
    named.sight("n2", "ann")
    library.reject_faces(named.face("n2").id)
    library.name_faces("Ann", name="Ann Smith")
    assert (named.groups()["Ann Smith"], named.found('who:"ann smith"')) == ("a1 a2 a3 n1*", ["a1", "a2", "a3", "n1"])
    library.name_faces(YOUNG, name="Annie")
    library.merge_faces("Annie", "Ann Smith")
    assert named.groups() == {"Annie": "a1 a2 a3 n1* y1 y2", None: {"a3 b1", "s", "n2"}}
    library.undo()
    assert named.groups()["Annie"] == "y1 y2"


def test_a_former_number_means_only_its_own_faces(named):
    named.library.name_faces(YOUNG, name="Ann")
    named.library.name_faces(YOUNG, name="Zoe")
    assert (named.groups()["Ann"], named.groups()["Zoe"]) == ("a1 a2 a3 n1*", "y1 y2")


def test_the_closest_calls_are_asked_once(home):
    library = home.library
    home.sight("n1", "ann~0.43")
    home.sight("n2", "young~0.43", "young")
    (question,) = library.face_questions()  # and not about two faces of one photo
    assert (question.one.id, question.other.id) == (ANN, home.face("n1").group)
    library.separate_faces(ANN, question.other.id)
    assert library.face_questions() == []
    library.name_faces(ANN, name="Ann")
    library.regroup_faces()
    assert library.face_questions() == []
    library.undo()
    library.undo()
    assert library.face_questions() == [question]


def test_the_trash_and_purging_take_a_name_along_with_its_only_example(home):
    library = home.library
    library.name_faces(face := home.face("a1").id, name="Ann")
    library.trash(home["a1"])
    assert home.found("who:ann") == [] and "a2 a3" in home.groups()[None]
    library.undo()
    assert home.found("who:ann") == ["a1", "a2", "a3"]
    library.reject_faces(home.face("a2").id)
    vector = library.session.db.value("SELECT vector FROM faces WHERE said")
    library.trash(home["a1"])
    library.empty_trash()
    with pytest.raises(NotFoundError):
        library.face_picture(face)
    assert vector not in b"".join(path.read_bytes() for path in library.folder.glob("catalogue*"))
    assert (library.check().problems, "a2 a3" in home.groups()[None]) == ([], True)


def test_purging_a_missing_example_ends_its_matches(home):
    home.library.name_faces(home.face("a1").id, name="Ann")
    id = home.face("a1").document
    home["a1"].unlink()
    home.scan()
    assert home.groups()["Ann"] == "a2* a3*"
    home.library.purge(id)
    assert (home.found("who:ann"), home.library.people()) == ([], [])


def test_the_duplicate_that_stays_has_what_was_said_of_the_other(named):
    library = named.library
    library.hide_faces(BOB)
    named.sight("n2", "ann", "bob")
    library.resolve_duplicates([named["a3"], named["n2"]], keep=named["n2"])
    library.trash(named["b1"])
    assert (named.groups()["Ann"], named.groups(hidden=True)) == ("a1 a2 n1* n2", {None: {"n2"}})
    library.annotate(named["n3"], "person", "Ann", position=Position(box=(11, 41, 40, 40)))
    library.resolve_duplicates([named["a1"], named["n3"]], keep=named["a1"])
    assert len(library.annotations(named["a1"])) == 1


def test_a_backup_holds_groups_portraits_and_verdicts(named, tmp_path):
    named.library.hide_faces(BOB)
    named.library.backup(tmp_path / "backup")
    with Library(tmp_path / "restored") as restored:
        restored.restore(tmp_path / "backup")
        assert (restored.faces(), len(restored.faces(hidden=True))) == (named.library.faces(), 1)
        assert restored.face_picture("Ann")


def test_switching_off_deletes_faces_and_keeps_what_was_said(named):
    library = named.library
    library.hide_faces(BOB)
    vectors = library.session.db.column("SELECT vector FROM faces")
    library.use_faces(False)
    stored = b"".join(path.read_bytes() for path in library.folder.glob("catalogue*"))
    assert not any(vector in stored for vector in vectors)
    named.sight("n2", "ann")  # as by a scan that was under way
    assert (named.groups(), named.found("who:ann"), library.face_status().waiting) == ({}, ["a1", "a2", "a3"], 0)
    assert not library.session.db.value("SELECT count(*) FROM segment_pictures")
    with pytest.raises(UnavailableError, match="switched off"):
        library.find(like=named["a1"], by="face")
    library.use_faces(True)
    assert library.face_status().waiting == 11
    for name in ("a1", "n1", "b1"):
        named.sight(name, *SEEN.get(name, ["ann"]))
    assert named.groups() == {"Ann": "a1 n1*"}


def test_others_see_only_confirmed_names_and_change_no_group(named):
    library = named.library
    library.add_user("bob")
    library.share(query="kind:photo", to="bob", content="view", metadata="change")
    with Library(library.folder, user="bob") as bob:
        ids = {name: named.face(name).document for name in ("n1", "b1")}
        assert sorted(names(bob.find("who:ann"))) == ["a1.jpg", "a2.jpg", "a3.jpg"]
        assert (bob.faces(singles=True), bob.faces_in(ids["n1"]), bob.show(ids["n1"]).tags) == ([], [], [])
        assert "FaceMatch" in library.export().text and "FaceMatch" not in bob.export().text
        for refused in (bob.face_picture, bob.confirm_faces, bob.take_out_faces):
            with pytest.raises(NotFoundError):
                refused(named.face("n1").id)
        before = library.faces()
        bob.annotate(ids["b1"], "person", "Ann", position=Position(box=(10, 40, 40, 40)))
        bob.use_faces(False)
        library.remove_user("bob")
        assert library.faces() == before
        library.restore_user("bob")
        assert sum(hit.confident for hit in bob.find(like=ids["n1"], by="face")) == 4
        library.share(named["a2"], to="bob", content="hide", metadata="see")
        assert "a2.jpg" not in names(bob.find(like=ids["n1"], by="face"))


def test_no_export_or_guest_gets_a_vector(named):
    library = named.library
    secret = library.link(query="kind:photo", originals=True).rpartition("/")[2]
    visit = repr(library.visit(secret))
    exports = "".join(library.export(format=format).text for format in ("turtle", "jsonld", "mpeg7", "dig35"))
    graph = library.sparql("SELECT ?o { ?s hl:values ?o }").content.decode()
    for vector in library.session.db.column("SELECT vector FROM faces"):
        numbers = " ".join(str(number) for number in memoryview(vector).cast("b")[:8])
        forms = (base64.b64encode(vector).decode()[:24], vector.hex()[:24], numbers)
        assert not any(form in exports + graph + visit for form in forms)
    assert "Ann" not in visit and "face" not in visit.lower()


def test_search_by_face_takes_a_region_and_follows_what_was_said(named):
    assert named.found(like=named["a3"], by="face", region=(55, 30, 60, 60)) == ["a3", "b1"]
    named.library.merge_faces("Ann", YOUNG)
    named.library.reject_faces(named.face("n1").id)
    assert named.found(like=named["a1"], by="face") == ["a1", "a2", "a3", "y1", "y2"]
    assert named.library.find(like=named["a1"], by="face")[0].details["region_fractions"] == [*box(0)]
    with pytest.raises(UsageError, match="No face is found in that part"):
        named.found(like=named["a1"], by="face", region=(150, 0, 40, 30))


def test_an_example_that_is_in_no_group_finds_the_group_that_it_would_join(named):
    named.library.merge_faces("Ann", YOUNG)
    named.library.reject_faces(named.face("a2").id)
    named.sight("n2", "ann~0.55", gather=False)
    assert named.found(like=named["n2"], by="face") == ["a1", "a3", "n1", "n2", "y1", "y2"]
    named.sight("n3", "ann~0.3", gather=False)
    assert named.found(like=named["n3"], by="face") == ["n3"]


def test_a_face_in_a_video_finds_its_moment_and_is_named_by_it(named):
    library = named.library
    named.sight("film.mp4", "sue", "ann", "ann", spans=[(0, 3), (3, 5), (5, 9)])
    (hit,) = library.find("kind:video", like=named["a1"], by="face")
    assert {moment["start"] for moment in hit.details["moments"]} == {3, 5} and hit.details["start"] in (3, 5)
    assert library.find("who:ann kind:video")[0].details["start"] == 3
    library.confirm_faces("Ann")
    library.name_faces(named.face("film.mp4").id, name="Sue")
    assert [(face.start, face.name) for face in library.faces_in(hit.id)] == [(0, "Sue"), (3, "Ann"), (5, "Ann")]
    library.reject_faces(named.face("film.mp4", 1).id)
    assert [one.value for one in library.annotations(hit.id)] == ["Ann", "Sue"]
    library.reject_faces(named.face("film.mp4", 2).id)
    library.untag(hit.id, "Sue")
    assert (library.annotations(hit.id), {face.name for face in library.faces_in(hit.id)}) == ([], {None})


def test_what_makes_no_sense_is_refused_and_changes_nothing(named):
    library, before = named.library, named.library.faces()
    for wrong, message in [
        (lambda: library.name_faces(BOB, name=" "), "empty"),
        (lambda: library.name_faces(name="Bob"), "at least one"),
        (lambda: library.name_faces("Ann", BOB, name="Eve"), "has a name already"),
        (lambda: library.confirm_faces("Ann", BOB), "without a name"),
        (lambda: library.reject_faces(named.face("n1").id, BOB), "nobody yet"),
        (lambda: library.take_out_faces(BOB), "single faces"),
        (lambda: library.merge_faces(BOB, BOB), "at least two"),
        (lambda: library.separate_faces("Ann", ANN), "in one group"),
        (lambda: library.hide_faces(BOB, "Ann"), "no stranger"),
        (lambda: library.faces(limit=-1), "negative"),
    ]:
        with pytest.raises(UsageError, match=message):
            wrong()
    for unknown in ("99", "9" * 30, "Nobody", "0123456789abcdef-0", "²", ""):
        with pytest.raises(NotFoundError):
            library.name_faces(BOB, unknown, name="Bob")
    assert library.faces() == before
    library.name_faces(BOB, name="3")
    assert [library.face_group(group.id).name for group in library.faces()] == ["Ann", "3", None]


def test_the_command_line_reaches_everything(named):
    def run(*words):
        done = CliRunner().invoke(cli, ["--library", str(named.library.folder), "faces", *words])
        assert done.exit_code == 0, done.exception
        return done.output

    assert "4 faces, 1 automatic" in run() and "lacks detector.onnx" in run()
    assert "Ann (automatic, " in run("show", "Ann").splitlines()[0] and "group 2" in run("show", str(named["b1"]))
    assert "Added the person Bob" in run("name", BOB, "Bob")
    assert "not Ann" in run("reject", named.face("a1").id)
    run("confirm", "Ann")
    run("separate", "Ann", YOUNG)
    run("merge", YOUNG, named.face("s").id)
    run("remove", named.face("y1").id)
    run("hide", named.face("s").id)
    run("regroup")
    assert (run("questions", "--json"), "2 faces" in run("--hidden")) == ("[]\n", True)
    assert named.groups() == {"Ann": "a2 a3 n1", "Bob": "a3 b1", None: {"a1", "y1"}}
    run("off", "--yes")
    assert "switched off" in run("--all") and "switched off" not in run("on")


def test_http_reaches_everything(named):
    with serving(named.library) as client:

        def post(action, *faces, **more):
            answer = client.post(f"/api/faces/{action}", json=({"faces": faces} if faces else {}) | more)
            assert answer.is_success, answer.text

        match = client.get("/api/faces/group", params={"group": "Ann", "doubtful": True, "limit": 1}).json()["faces"]
        assert match == client.get(f"/api/documents/{match[0]['document']}/faces").json()
        assert client.get(f"/api/faces/{match[0]['id']}/picture").headers["content-type"] == "image/jpeg"
        post("confirm", match[0]["id"])
        post("name", BOB, name="Bob")
        post("reject", named.face("a1").id)
        post("separate", one="Ann", other=YOUNG)
        post("merge", YOUNG, named.face("s").id)
        post("take-out", named.face("y1").id)
        post("hide", named.face("s").id)
        post("regroup")
        assert named.groups() == {"Ann": "a2 a3 n1", "Bob": "a3 b1", None: {"a1", "y1"}}
        assert [len(group["faces"]) for group in client.get("/api/faces?sample=1&singles=1&limit=1").json()] == [1] * 3
        client.put("/api/faces/status", json={"enabled": False})
        assert (client.get("/api/faces/status").json()["enabled"], client.get("/api/faces").json()) == (False, [])
