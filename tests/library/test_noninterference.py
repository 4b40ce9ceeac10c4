"""A document that a user may not know of changes nothing that they see.

Three users act at random, each time through the command line, `Library` or HTTP. They also copy and move files, rename
folders, remove and add their source, upload, use the trash and make guest links. Every outcome must be the model's.
And all that Bob gets from any interface must follow from the model's projection for him: whenever that is as it was
before, after private changes or after a share was taken back, so are his answers, byte for byte.
"""

import json
import shutil
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from harness import bag, photo, serving, video, xmp
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from library.sharing_model import CONTENT, METADATA, RUNS, Document, Model, lies_in
from sightings import sight
from travels import GHENT, LAGOS, ROME, position_in_xmp

from humlens import Library
from humlens.analysers import embedding, melody, moments, writing
from humlens.catalogue import features, sources
from humlens.cli import cli
from humlens.errors import NotAllowedError, NotFoundError
from humlens.index.scan import Scan
from humlens.index.workers import Workers
from humlens.model.analysis import Segment
from humlens.music.midi_export import midi_bytes
from humlens.music.notes import Note
from humlens.progress import unwatched
from humlens.search.browse import journeys
from humlens.vision.writing.spelling import spell

USERS, FOLDERS, WORDS = ("ann", "bob", "cat"), ("trip", "trip/secret", "work"), ("dog", "Ghent", "Mia", "picnic")
NO_SUCH_ID = "0123456789abcdef"
GRAPH = """SELECT ?s ?p ?o { ?s ?p ?o FILTER(STRSTARTS(STR(?s), "urn:humlens:") && !CONTAINS(STR(?s), "#")) }"""
QUERIES = [
    "dog",
    "who:zoe or people:1..",
    "zoe",
    "tag:animal or who:mia",
    "^tag:picnic sort:-taken",
    "in:ann/album",
    "tag:x folder:secret",
    "source:no",
    "shared:ann/trip or shared:ann/files/trip/secret",
    "where:Italië or near:ghent or area:30,-10,40,0",
    "day:05-01",
    "text:invoice or is:document",
    'pharmacy or "secret 2"',
    "kind:video ^text:secret cat",
]
SENTENCES = ["Mia", "Miia's child", "Ghnet or Rom", "Tokyo", "with my Zorki", "Praktika", "no dogs", "last summer"]
"""Each is read in another way by whoever sees a name, a place or a title that Ann's steps bring in."""

actors = st.sampled_from(["ann", "ann", "ann", "cat", "bob"])
doors = st.sampled_from(["python", "command", "http"])
picks = st.integers(0, 99)


def look_inside(library, id, seed):
    """Store written words for a photo and moments for a video, as the deep pass would."""
    if library.show(id).kind == "photo":
        text = f"invoice pharmcy secret {seed}"
        spellings = ([(word.text, 0, 1) for word in group] for group in spell(text, lambda word: word != "pharmcy"))
        data = writing.pack([writing.StoredLine(text, [[0, 0]] * 4, *spellings)], "document")
        found = features.Feature(writing.ANALYSER.name, writing.ANALYSER.version, data)
    else:
        codes = np.random.default_rng(seed).integers(-60, 128, (3, 768), np.int8)
        frames = (Segment(i, span=(i, i + 1), vector=codes[i].tobytes(), picture=b"frame %d" % seed) for i in range(3))
        found = features.Feature(moments.ANALYSER.name, moments.ANALYSER.version, segments=tuple(frames))
    with library.session.db.write():
        features.store(library.session.db, library.session.document(id), found)


class Household(RuleBasedStateMachine):
    def __init__(self, runner):
        super().__init__()
        self.stack, self.model, self.runner, self.seen, self.own_steps = ExitStack(), Model(), runner, {}, 0
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        self.library = self.stack.enter_context(Library(self.folder / "library"))
        self.users, self.links = {}, []
        for name in USERS:
            self.library.add_user(name)
            self.users[name] = self.stack.enter_context(Library(self.library.folder, user=name))
            for folder in FOLDERS:
                (self.folder / name / folder).mkdir(parents=True)
            self.users[name].register(self.folder / name, name="files")
            self.users[name].collect("album")
            self.model.albums[name] = []
        self.library.add_to_group("family")
        self.tokens = {name: {"Authorization": f"Bearer {user.token()}"} for name, user in self.users.items()}
        self.client = self.stack.enter_context(serving(self.library))
        paths = self.client.get("/openapi.json").json()["paths"]
        self.routes = {
            path: {parameter["name"] for parameter in methods["get"].get("parameters", [])}
            for path, methods in paths.items()
            if "get" in methods and path.startswith("/api/")
        }

    def teardown(self):
        self.stack.close()

    def command(self, user, *words):
        done = CliRunner().invoke(cli, ["--library", str(self.library.folder), "--as", user, *words])
        if done.exception:
            raise done.exception
        return done.output

    def act(self, user, door, python, words, request):
        """The HTTP status of an action, whichever way it is done."""
        self.own_steps += user == "bob"
        if door == "http":
            method, path, options = request
            status = self.client.request(method, path, headers=self.tokens[user], **options).status_code
            return 200 if status == 204 else status
        try:
            python(self.users[user]) if door == "python" else self.command(user, *words)
        except (NotFoundError, NotAllowedError) as error:
            return 404 if isinstance(error, NotFoundError) else 403
        return 200

    def verdict(self, user, document, allowed):
        return 404 if not self.model.knows(user, document) else 200 if allowed else 403

    def pick(self, number):
        return self.model.documents[number % len(self.model.documents)]

    def may(self, user, document, level):
        return METADATA.index(self.model.rights(user, document)["metadata"]) >= METADATA.index(level)

    def path(self, owner, folder):
        return self.folder / owner / self.model.on_disk(owner, folder)

    def scan(self, user):
        library = self.users[user]
        self.own_steps += user == "bob"
        Scan(
            library.session.db, sources.sources_of(library.session.db, library.user), self.runner, unwatched
        ).quick_pass()

    def selection(self, user, kind, number):
        """The ids and options that name something to share, and the model's targets for it."""
        if kind == "document":
            return [self.pick(number).id], {}, [self.pick(number).id]
        if kind == "folder":
            folder = ["", *FOLDERS][number % 4]
            return [], {"folder": f"files/{self.model.on_disk(user, folder)}"}, [("folder", folder)]
        if kind == "collection":
            return [], {"collection": "album"}, [("album",)]
        own = [d for d in self.model.documents if d.owner == user and self.model.is_listed(d)]
        return [], {"query": "tag:picnic"}, [d.id for d in own if any(name == "picnic" for name, _ in d.tags)]

    @initialize()
    def begin(self):
        for user, seed in (("bob", 0), ("bob", 1), ("bob", 3), ("ann", 0), ("ann", 2), ("ann", 3), ("ann", 4)):
            self.add(user, seed, FOLDERS[seed % 3])
        self.add("ann", 1, "trip")
        self.share("ann", "python", "document", 4, "bob", "view", "add")
        self.join_or_leave_the_family("bob")
        self.share("ann", "python", "folder", 1, "family", "view", "see")
        self.share("ann", "python", "folder", 2, "family", "hide", None)
        self.link("ann", "folder", 0)

    @rule(user=actors, seed=st.integers(0, 15), folder=st.sampled_from([*FOLDERS, None]))
    def add(self, user, seed, folder):
        """The same seed gives every user the same bytes. Without a folder, the upload must be private."""
        is_known = any((d.owner, Path(d.name).stem) == (user, str(seed)) for d in self.model.documents)
        if is_known or (folder and user in self.model.removed):
            return
        rng, library = np.random.default_rng(seed), self.users[user]
        if seed % 4 == 3:
            notes = [Note(i / 2, i / 2 + 0.45, 440 * 2 ** (step / 12)) for i, step in enumerate(rng.integers(0, 9, 24))]
            (file := self.folder / f"{seed}.mid").write_bytes(midi_bytes(notes))
        elif seed % 4 == 1 and user != "bob":
            file = video(self.folder / f"{seed}.mp4", seed, seconds=1)
        else:
            position = position_in_xmp(*(GHENT, ROME, GHENT, LAGOS, ROME)[seed % 5])
            time = f'exif:DateTimeOriginal="{2000 + seed * 7 % 20}-05-01T10:00:00"'
            said = xmp(bag("dc:subject", f"Topic/{seed}"), f"{time} {position}")
            file = photo(self.folder / f"{seed}.jpg", seed, (96, 72), xmp=said)
        self.own_steps += user == "bob"
        where = {"source": "files", "folder": self.model.on_disk(user, folder)} if folder else {}
        uploaded = library.upload(file, runner=self.runner, **where)
        if uploaded.new:
            folders = {folder or "Uploads"} if Path(uploaded.path).is_relative_to(self.folder / user) else set()
            self.model.documents.append(Document(uploaded.id, user, file.name, folders))
            assert folder or (library.audience(uploaded.id), library.links(uploaded.id)) == ({}, [])
            db, vector = library.session.db, rng.standard_normal(768) + 1
            Scan(db, sources.sources_of(db, library.user), self.runner, unwatched, (), [melody.ANALYSER]).deep_pass()
            data, analyser = (vector / np.linalg.norm(vector)).astype("<f2").tobytes(), embedding.ANALYSER
            with db.write():
                if file.suffix != ".mid":
                    features.store(
                        db,
                        library.session.document(uploaded.id),
                        features.Feature(analyser.name, analyser.version, data),
                    )
            if file.suffix != ".mid":
                look_inside(library, uploaded.id, seed)
            if file.suffix == ".jpg":
                sight(library, uploaded.id, "zoe", f"friend {seed % 3}", seed=str(seed))

    @rule(user=actors, door=doors, number=picks, action=st.sampled_from(["name", "name", "merge", "hide", "remove"]))
    def say_who_a_face_is(self, user, door, number, action):
        """A name in one photo becomes an automatic match in the owner's others, which Bob may see."""
        document, library = self.pick(number), self.users[user]
        face, other = f"{document.id}-0", f"{document.id}-1"
        is_named = any(name == "Zoe" for name, _ in document.tags)
        if not document.name.endswith(".jpg") or is_named:
            return
        is_own = document.owner == user and self.model.is_listed(document)
        if is_own and action != "name" and any(each.name for each in library.faces_in(document.id)):
            return
        python, words, route, body = {
            "name": (lambda one: one.name_faces(face, name="Zoe"), [face, "Zoe"], "name", {"name": "Zoe"}),
            "merge": (lambda one: one.merge_faces(face, other), [face, other], "merge", {"faces": [face, other]}),
            "hide": (lambda one: one.hide_faces(other), [other], "hide", {"faces": [other]}),
            "remove": (lambda one: one.take_out_faces(face), [face], "take-out", {}),
        }[action]
        request = ("POST", f"/api/faces/{route}", {"json": {"faces": [face]} | body})
        assert self.act(user, door, python, ["faces", action, *words], request) == (200 if is_own else 404)
        if is_own and action == "name":
            document.tags |= {("Zoe", user)}
            document.said = [*document.said, "Zoe"]

    @rule(
        user=actors,
        door=doors,
        kind=st.sampled_from(["document", "document", "folder", "collection", "query"]),
        number=picks,
        to=st.sampled_from([*USERS, "bob", "family"]),
        content=st.sampled_from([None, *CONTENT]),
        metadata=st.sampled_from([None, *METADATA]),
    )
    def share(self, user, door, kind, number, to, content, metadata):
        """With neither right, it is `unshare`."""
        if to == user or (kind == "folder" and user in self.model.removed):
            return
        document, (ids, options, targets) = self.pick(number), self.selection(user, kind, number)
        expected = self.verdict(user, document, document.owner == user) if kind == "document" else 200
        rights = {aspect: level for aspect, level in (("content", content), ("metadata", metadata)) if level}
        verb, route = ("share", ("PUT", "/api/shares")) if rights else ("unshare", ("POST", "/api/shares/withdraw"))
        options |= rights
        assert expected == self.act(
            *(user, door, lambda library: getattr(library, verb)(*ids, to=to, **options)),
            [verb, *ids, "--with", to, *(f"--{name}={value}" for name, value in options.items())],
            (*route, {"json": {"documents": ids, "to": to, **options}}),
        )
        if content == "hide":
            rights.setdefault("metadata", "hide")
        for target in targets if expected == 200 else ():
            for aspect in rights or ("content", "metadata"):
                self.model.grants.pop((user, target, to, aspect), None)
                self.model.grants |= {(user, target, to, aspect): rights[aspect]} if rights else {}

    @rule(user=actors, kind=st.sampled_from(["document", "folder", "collection", "query"]), number=picks)
    def link(self, user, kind, number):
        document, (ids, options, targets) = self.pick(number), self.selection(user, kind, number)
        is_own = document.owner == user and self.model.is_listed(document)
        if {"document": is_own, "folder": user not in self.model.removed}.get(kind, targets):
            self.own_steps += user == "bob"
            secret = self.users[user].link(*ids, originals=number % 2 == 0, **options).rpartition("/")[2]
            self.links.append((secret, user, kind, targets))

    @rule(number=picks, to=st.sampled_from(FOLDERS), keep=st.booleans())
    def copy_or_move_a_file(self, number, to, keep):
        document = self.pick(number)
        if not document.folders or to in document.folders or not self.model.is_listed(document):
            return
        old = min(document.folders)
        (shutil.copy2 if keep else shutil.move)(
            self.path(document.owner, old) / document.name, self.path(document.owner, to)
        )
        self.scan(document.owner)
        self.model.move(document, None if keep else old, to)

    @rule(user=actors, folder=st.sampled_from(FOLDERS))
    def rename_a_folder(self, user, folder):
        """A folder is known by its files, so each one that moves holds some."""
        own = [document for document in self.model.documents if document.owner == user]
        held = {place for document in own if not document.trashed for place in document.folders}
        moving = [other for other in FOLDERS if lies_in(other, folder)]
        if not all(any(lies_in(place, other) for place in held) for other in moving):
            return
        if user not in self.model.removed:
            old = self.path(user, folder)
            self.model.renamed ^= {(user, folder)}
            old.rename(self.path(user, folder))
            self.scan(user)

    @rule(user=actors, door=doors)
    def remove_or_add_the_source(self, user, door):
        if user in self.model.removed:
            self.users[user].register(self.folder / user)
            self.scan(user)
        else:
            words, request = ["sources", "--remove", "files", "--yes"], ("DELETE", "/api/sources?name=files", {})
            assert self.act(user, door, lambda library: library.remove_source("files"), words, request) == 200
        self.model.removed ^= {user}

    @rule(user=actors, door=doors, number=picks, word=st.sampled_from(WORDS))
    def toggle_a_tag(self, user, door, number, word):
        document = self.pick(number)
        id, authors = document.id, {author for name, author in document.tags if name == word}
        route, context = f"/api/documents/{id}/tags", "who" if word == "Mia" else "misc"
        if authors:
            request = ("DELETE", route, {"params": {"name": word}})
            status = self.act(user, door, lambda library: library.untag(id, word), ["untag", id, word], request)
        else:
            request = ("POST", route, {"json": {"names": [word], "context": context}})
            words = ["tag", id, word, "--context", context]
            status = self.act(user, door, lambda library: library.tag(id, word, context=context), words, request)
        assert status == self.verdict(user, document, self.may(user, document, "change" if authors - {user} else "add"))
        if status == 200:
            document.tags ^= {(word, author) for author in authors or [user]}
            document.said = [*document.said, word]

    @rule(user=actors, door=doors, number=picks)
    def put_in_the_album(self, user, door, number):
        id = (document := self.pick(number)).id
        request = ("POST", "/api/collections/items", {"json": {"name": "album", "documents": [id]}})
        status = self.act(
            user, door, lambda library: library.collect("album", id), ["collection", "add", "album", id], request
        )
        assert status == self.verdict(user, document, True)
        if status == 200:
            self.model.albums[user] = [*(other for other in self.model.albums[user] if other != id), id]

    @rule(number=picks, door=doors)
    def forget_or_remember(self, number, door):
        id, undo = (document := self.pick(number)).id, document.forgotten
        if document.trashed or (document.folders and document.owner in self.model.removed):
            return
        assert 200 == self.act(  # noqa: SIM300
            *(document.owner, door, lambda library: (library.remember if undo else library.forget)(id)),
            ["forget", id, "--undo" if undo else "--yes"],
            ("DELETE" if undo else "PUT", f"/api/forgotten/{id}", {}),
        )
        document.forgotten = not undo

    @rule(number=picks, user=actors, door=doors)
    def trash_or_restore(self, number, user, door):
        id = (document := self.pick(number)).id
        if document.forgotten or (document.folders and document.owner in self.model.removed):
            return
        body = {"json": {"documents": [id]}}
        if document.trashed:
            expected, words = 200 if user == document.owner else 404, ["trash", "--undo", id]
            status = self.act(
                user, door, lambda library: library.untrash(id), words, ("POST", "/api/trash/restore", body)
            )
        else:
            expected, words = self.verdict(user, document, user == document.owner), ["trash", id, "--yes"]
            status = self.act(user, door, lambda library: library.trash(id), words, ("POST", "/api/trash", body))
        assert status == expected
        document.trashed ^= status == 200

    @rule(user=st.sampled_from(USERS))
    def join_or_leave_the_family(self, user):
        (self.library.remove_from_group if user in self.model.family else self.library.add_to_group)("family", user)
        self.model.family ^= {user}

    @rule(number=picks, word=st.sampled_from(WORDS))
    def ann_works_alone(self, number, word):
        ann, document = self.users["ann"], self.pick(number)
        ann.relate("Mia", "isMother", f"{word} junior")
        ann.add_concept(f"{word} kind", "animal")
        ann.link(collection="album")
        if document.owner == "ann" and self.model.is_listed(document) and not self.model.knows("bob", document):
            ann.keep(document.id)
            ann.annotate(document.id, "comment", f"{word} {len(document.said)}")
            document.said = [*document.said, "kept"]

    @rule(number=picks, town=st.sampled_from(["Rome", "Ghent", "Tokyo"]))
    def ann_moves_a_photo_whose_details_bob_does_not_see(self, number, town):
        ann, document = self.users["ann"], self.pick(number)
        is_hers = document.owner == "ann" and self.model.is_listed(document) and document.name.endswith(".jpg")
        if is_hers and not self.may("bob", document, "see"):
            ann.annotate(document.id, "gps", town)
            ann.annotate(document.id, "captured", f"{1990 + number % 30}-05-01T12:00:00")
            ann.annotate(document.id, "make", "Zorki Praktica")
            ann.annotate(document.id, "title", "No dogs")
            document.said = [*document.said, f"{town} {number}"]

    @invariant()
    def each_has_the_models_rights(self):
        for name, library in self.users.items():
            assert {hit.id for hit in library.find(limit=None)} == self.model.known(name)
            for document in self.model.documents:
                if self.model.knows(name, document):
                    rights, shown = self.model.rights(name, document), library.show(document.id)
                    assert shown["access"] == rights | {"own": document.owner == name}
                    tags = {(tag["name"], tag["author"]) for tag in shown["tags"] if tag["origin"] == "user"}
                    assert tags == (document.tags if rights["metadata"] != "hide" else set())

    @invariant()
    def guests_get_the_models_documents(self):
        for secret, *link in self.links:
            assert {hit.id for hit in self.library.visit(secret).documents} == self.model.for_guests(*link), link

    @invariant()
    def bob_sees_only_his_projection(self):
        view = self.view()
        earlier = self.seen.setdefault((self.own_steps, self.model.projection("bob")), view)
        for asked in view:
            assert view[asked] == earlier[asked], asked
        everything = repr(view)
        assert str(self.folder / "ann") not in everything and str(self.folder / "cat") not in everything
        for document in self.model.documents:
            if document.owner != "bob":
                assert (document.id in everything) == self.model.knows("bob", document)

    def get(self, path, /, **parameters):
        answer = self.client.get(path, params=parameters, headers=self.tokens["bob"])
        assert answer.status_code < 500, (path, parameters)
        return answer.status_code, answer.content, *map(answer.headers.get, ("x-total", "x-notes", "x-reading"))

    def ask(self, route, id="", **parameters):
        """With those of the parameters that the route takes."""
        return self.get(route.replace("{id}", id), **{k: v for k, v in parameters.items() if k in self.routes[route]})

    def view(self):
        bob, known = self.users["bob"], sorted(self.model.known("bob"))
        view = {route: self.ask(route, text="mi", q="kind:photo") for route in self.routes if "{" not in route}
        unknown = [document.id for document in self.model.documents if document.id not in known]
        for route in (route for route in self.routes if "{id}" in route and "stream" not in route):
            view |= {(route, id): self.ask(route, id, q="tag:animal") for id in known[:3]}
            for id in unknown[-1:]:
                hidden, absent = (self.ask(route, each, q="dog") for each in (id, NO_SUCH_ID))
                assert repr(hidden).replace(id, NO_SUCH_ID) == repr(absent), route
        for document in (each for each in self.model.documents if each.id in known and each.owner != "bob"):
            route = f"/api/documents/{document.id}"
            view[route] = self.get(f"{route}/thumbnail", at=1), self.get(f"{route}/text", q="pharmacy")
            if self.model.rights("bob", document)["content"] == "hide":
                assert [status for status, *_ in view[route]] == [403, 403]
        view |= {query: self.get("/api/search", q=query) for query in QUERIES}
        view |= {sentence: bob.reading(sentence) for sentence in SENTENCES}
        view["sentence"] = self.get("/api/search", q="photos of Miia in Ghnet or Tokyo")
        for folder in bob.folders("").shared:
            view[folder.path] = self.get("/api/folders", path=folder.path)
        view |= {("map", zoom): self.get("/api/places", zoom=zoom) for zoom in (0, 4)}
        view["this day"] = self.get("/api/on-this-day", day="2030-05-01")
        view["hum"] = self.get("/api/search", hum="C D E F G G A G")
        for id in known[:4]:
            view |= {(id, by): self.get("/api/search", like=id, by=by) for by in ("", "colour", "mpeg7", "face")}
        if pictures := [hit.id for hit in bob.find("kind:photo ^shared:ann ^shared:cat")]:
            bob.save_concept("mine", yes=pictures[:1], no=pictures[1:2], replace=True)
            view["feedback"] = [vars(hit) for hit in bob.find(yes=pictures[:1], no=pictures[1:2])]
            view["concept"] = self.get("/api/search", q="concept:mine")
            bob.delete_concept("mine")
        view |= {name: self.get("/api/export", format=name) for name in ("jsonld", "mpeg7", "dig35")}
        status, rows, *_ = self.get("/sparql", query=GRAPH)
        assert status == 200
        view["sparql"] = sorted(map(json.dumps, json.loads(rows)["results"]["bindings"]))
        for words in (["find", "--json"], ["status"], ["people"], ["faces", "--all", "--json"], ["history"]):
            view[tuple(words)] = self.command("bob", *words)
        return view


@pytest.fixture(autouse=True)
def _one_photo_is_a_trip(monkeypatch):
    """A household has too few for real ones."""
    monkeypatch.setattr(journeys, "_LEAST_PICTURES", 1)


@pytest.mark.slow
@pytest.mark.parametrize("machine", ["no_model", "model"])
def test_what_a_user_may_not_know_changes_nothing(request, machine):
    request.getfixturevalue(machine)
    with closing(Workers(1)) as runner:
        chosen = settings(max_examples=3 * RUNS, stateful_step_count=25, phases=[Phase.generate])
        run_state_machine_as_test(lambda: Household(runner), settings=chosen)


def test_a_household_that_meets_every_change_to_its_files(no_model):
    """Random runs may be short of any of these steps, and this one has them all."""
    with closing(Workers(1)) as runner, (household := Household(runner)).stack:
        steps = [
            (household.toggle_a_tag, "ann", "python", 6, "Mia"),
            (household.ann_moves_a_photo_whose_details_bob_does_not_see, 6, "Ghent"),
            (household.ann_works_alone, 6, "dog"),
            (household.say_who_a_face_is, "ann", "command", 6, "name"),  # in a photo that Bob does not know of
            (household.copy_or_move_a_file, 5, "trip/secret", True),
            (household.trash_or_restore, 6, "ann", "http"),
            (household.rename_a_folder, "ann", "trip"),
            (household.trash_or_restore, 6, "ann", "command"),
            (household.rename_a_folder, "ann", "trip/secret"),
            (household.remove_or_add_the_source, "ann", "http"),
            (household.add, "ann", 9, None),
            (household.remove_or_add_the_source, "ann", "python"),
            (household.copy_or_move_a_file, 6, "trip", False),
        ]
        for step, *arguments in [(household.begin,), *steps]:
            step(*arguments)
            household.each_has_the_models_rights()
            household.guests_get_the_models_documents()
            household.bob_sees_only_his_projection()
        seen_by_bob = household.pick(4).id
        assert (
            household.model.knows("bob", household.pick(4))
            and household.users["ann"].faces_in(seen_by_bob)[0].automatic
        )
        read_by_ann = [str(household.users["ann"].reading(sentence)) for sentence in SENTENCES[:2]]
        assert read_by_ann == ["Mia (person)", "dog junior (person)"]
        assert household.model.renamed == {("ann", "trip"), ("ann", "trip/secret")}


def test_hidden_positions_change_neither_the_map_nor_trips_nor_this_day(no_model):
    with closing(Workers(1)) as runner, (household := Household(runner)).stack:
        household.begin()
        household.share("ann", "python", "document", 3, "bob", "view", "hide")
        before = household.view()
        for number in (3, 6):
            household.ann_moves_a_photo_whose_details_bob_does_not_see(number, "Rome")
        assert len(household.users["ann"].find("where:rome taken:1993..1996")) == 2
        assert household.view() == before
        assert all(b'"query"' in before[asked][1] for asked in ("/api/places", "/api/trips", "this day"))
