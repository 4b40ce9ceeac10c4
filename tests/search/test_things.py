"""Small things by their name, where they are, and look-alikes by meaning."""

import shutil

import numpy as np
import pytest
from harness import names
from still_lifes import CUP, write_still_lifes

from humlens import Library
from humlens.catalogue import features
from humlens.search import things
from humlens.search.diffusion import diffused_cosines
from humlens.vision.embedding import windows
from humlens.vision.embedding.reference import reference
from humlens.vision.embedding.things import Thing


@pytest.fixture(scope="module")
def indexed(model, tmp_path_factory):
    root = tmp_path_factory.mktemp("things").resolve()
    with Library(root / "library") as library:
        library.add(write_still_lifes(root / "media"), jobs=1)
    return root


@pytest.fixture
def library(indexed, tmp_path):
    with Library(shutil.copytree(indexed / "library", tmp_path / "library")) as opened:
        yield opened


def sure(hits):
    return names(hit for hit in hits if hit.confident)


def overlap(first, second):
    """Of two boxes: what they share, over what either covers."""
    masks = np.zeros((2, 512, 512), bool)
    for mask, (left, top, width, height) in zip(masks, (first, second), strict=True):
        mask[top : top + height, left : left + width] = True
    return masks.all(axis=0).sum() / masks.any(axis=0).sum()


def test_a_small_thing_is_found_with_its_place(library):
    hits = library.find("coffee cup")
    assert sure(hits) == ["0.jpg"]
    assert overlap(hits[0].details["region"], CUP) > 0.3
    assert not any("region" in hit.details for hit in hits[1:])
    assert "outlines" in library.why(hits[0].id, "coffee cup")[0].steps[-1]
    assert "0.jpg" not in sure(library.find("astronaut ^cup"))


def test_a_sentence_hands_the_model_only_what_is_left(library, indexed):
    library.annotate(indexed / "media" / "0.jpg", "captured", "2019-07-12")
    library.annotate(indexed / "media" / "4.jpg", "person", "Cat Stevens")
    assert sure(library.find("show me the astronaut in summer 2019")) == ["0.jpg"]
    assert {"0.jpg", "1.jpg"}.intersection(sure(library.find("astronauts but no cups"))) == {"1.jpg"}
    assert sure(library.find("astronaut in 2020")) == sure(library.find("astronaut in Paris")) == []
    assert (sure(library.find("photos of Cat")), sure(library.find("photos of a cat"))) == (["4.jpg"], ["3.jpg"])
    assert (sure(library.find("a beautiful cat")), sure(library.find("a beautiful coffee cup"))) == (["3.jpg"], [])


def test_the_subject_of_a_picture_has_no_box_and_absent_things_no_confident_hit(library):
    assert sure(library.find("cat")) == sure(library.find("animals")) == ["3.jpg"]
    assert "region" not in library.find("brick wall")[0].details
    assert sure(library.find("a rocket stands on its launch pad at dusk")) == ["2.jpg"]
    assert not any(sure(library.find(thing)) for thing in ("bicycle", "piano", "pizza", "snowman", "giraffe"))


def test_a_likeness_that_is_clear_among_few_is_not_among_many(library, monkeypatch):
    cup = Thing.named("cup")
    assert cup.proof(10) < cup.proof(1000) < cup.proof(100_000) == cup.proof(1_000_000)
    before = library.find("coffee cup")
    monkeypatch.setattr(Thing, "proof", lambda self, pictures: 50)
    after = library.find("coffee cup")
    assert (names(after), sure(after), "region" in after[0].details) == (names(before), [], False)
    assert sure(library.find("cat")) == ["3.jpg"]  # no other word is a better name for that picture


def test_a_filter_changes_no_score_and_gets_a_look_of_its_own(library, indexed, monkeypatch):
    for query, like in (("coffee cup", None), ("", indexed / "media" / "1.jpg")):
        everywhere = {hit.name: hit.score for hit in library.find(query, like=like)}
        assert {hit.name: hit.score for hit in library.find(f"{query} ^name:3", like=like)}.items() < everywhere.items()
    monkeypatch.setattr(things, "LOOKED_INTO", 1)
    monkeypatch.setattr(things, "_FEW", 1)
    assert "region" in library.find("coffee cup name:0")[0].details


def test_photos_without_windows_answer_until_the_next_scan_adds_them(library):
    complete, db = library.find("coffee cup"), library.session.db
    with db.write():
        for document in db.column("SELECT n FROM documents"):
            features.withdraw(db, document, "windows")
    hits = library.find("cat")
    assert (sure(hits), hits.total, hits.unanalysed) == (["3.jpg"], 6, 0)
    assert "Small things may be missed in 6" in hits.notes[0]
    library.scan(jobs=1)
    assert library.find("coffee cup") == complete
    assert library.find("cat").notes == []


def test_private_photos_do_not_move_another_users_scores_or_boxes(library, indexed):
    shared = [indexed / "media" / name for name in ("0.jpg", "2.jpg", "4.jpg")]
    library.add_user("ann")
    for path in shared:
        library.share(path, to="ann", content="view", metadata="hide")

    def answers():
        with Library(library.folder, user="ann") as ann:
            found = [ann.find(words) for words in ("coffee cup", "astronaut", "cat", "a woman in an orange suit")]
            return [*found, ann.find(like=found[0][0].id)]

    beside_private = answers()
    library.forget(*(path for path in (indexed / "media").iterdir() if path not in shared))
    assert answers() == beside_private
    assert {"region", "region_fractions"} & set(beside_private[0][0].details) == {"region_fractions"}


@pytest.mark.parametrize("inside", [True, False])
def test_a_concept_from_a_box_finds_what_the_search_by_that_box_did(library, indexed, tmp_path, inside):
    path = indexed / "media" / "1.jpg"
    example, face = path if inside else tmp_path / "outside.jpg", (170, 60, 120, 140)
    if not inside:
        example.write_bytes(path.read_bytes() + b"\0")
    found = sure(library.find(like=example, region=face))
    library.save_concept("faces", yes=[example], region=face)
    if not inside:
        example.unlink()
    assert library.saved_concepts()[0].by == "region"
    assert sorted(names(library.find("concept:faces"))) == sorted(found) == ["0.jpg", "1.jpg"]
    library.teach_concept("faces", no=[indexed / "media" / "0.jpg"])
    assert "0.jpg" not in names(library.find("concept:faces"))


def test_stored_bits_give_nearly_the_dot_products_and_the_best_windows_box():
    rng, usual = np.random.default_rng(0), reference()
    vectors = rng.normal(0, 0.03, (windows.WINDOWS, 512)) @ usual.directions.T
    window_of_patch = rng.integers(1, windows.WINDOWS, (14, 14))
    window_of_patch[9:12, 2:6] = 0
    records = np.frombuffer(windows.encode(usual.window + vectors, window_of_patch), windows.RECORD)
    assert records.nbytes < 2048
    (dots,) = windows.dots(records, vectors[0])
    assert dots == pytest.approx(vectors @ vectors[0], abs=0.06)
    assert windows.box(records[0], dots) == (2 / 14, 9 / 14, 4 / 14, 3 / 14)


def test_a_blank_picture_has_windows_too(model):
    vectors, window_of_patch = windows.cut(np.zeros((14, 14, 768), np.float32))
    records = np.frombuffer(windows.encode(vectors, window_of_patch), windows.RECORD)
    assert np.isfinite(windows.dots(records, Thing.named("cup").vector)).all()


def test_diffusion_brings_the_examples_kind_together():
    rng, kinds = np.random.default_rng(0), np.arange(200) % 10
    vectors = (rng.normal(size=(10, 64))[kinds] + rng.normal(0, 1.5, (200, 64))).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    def among_the_first(likeness):
        firsts = (np.argsort(-likeness(np.roll(vectors, -example, axis=0)))[:20] for example in range(10))
        return np.mean([kinds[first] == 0 for first in firsts])

    assert among_the_first(diffused_cosines) > among_the_first(lambda each: each @ each[0]) + 0.1
