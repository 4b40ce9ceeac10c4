import io
import shutil
from dataclasses import replace

import numpy as np
import pytest
from harness import names, serving
from PIL import Image

from humlens import Library
from humlens.errors import NotFoundError, UsageError
from humlens.learn.relevance import Relevance
from humlens.search import feedback
from humlens.search.engine import matching
from humlens.search.hits import hits_for
from humlens.search.request import LEARNERS
from humlens.search.spaces import Ranking, colour
from humlens.services import searches

HUES = {"red": (200, 40, 40), "green": (40, 170, 60), "blue": (40, 60, 200)}


def tinted(path, hue, seed):
    rng = np.random.default_rng(seed)
    pixels = (HUES[hue] + rng.normal(0, 35, (6, 8, 3))).clip(0, 255).astype(np.uint8)
    Image.fromarray(pixels).resize((96, 72), Image.Resampling.BICUBIC).save(path)


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    root = tmp_path_factory.mktemp("feedback").resolve()
    (root / "media").mkdir()
    for seed in range(36):
        hue = list(HUES)[seed % 3]
        tinted(root / "media" / f"{hue}{seed // 3}.png", hue, seed)
    with Library(root / "library") as library:
        library.add(root / "media", quick=True)
    return root


@pytest.fixture
def library(indexed, tmp_path):
    with Library(shutil.copytree(indexed / "library", tmp_path / "library")) as opened:
        yield opened


@pytest.fixture
def ids(library):
    return {hit.name.removesuffix(".png"): hit.id for hit in library.find(limit=None)}


def hues(hits):
    return [name.removesuffix(".png").rstrip("0123456789") for name in names(hits)]


@pytest.mark.parametrize("learner", LEARNERS)
def test_yes_comes_first_its_kind_next_and_no_last(library, ids, learner):
    hits = library.find(yes=[ids["red0"], ids["red1"]], no=[ids["blue0"]], by="colour", learner=learner)
    assert names(hits)[:2] == ["red0.png", "red1.png"]
    assert hues(hits)[:12] == ["red"] * 12
    assert (hits[-1].name, hits[-1].score, hits[-1].confident) == ("blue0.png", 0, False)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_one_yes_is_a_search_by_example(library, ids):
    assert library.find(yes=[ids["green3"]], by="mpeg7") == library.find(like=ids["green3"], by="mpeg7")


def test_a_group_of_examples_finds_what_is_like_any(library, ids, cli):
    group = [ids[name] for name in ("red0", "red1", "blue0", "blue1")]
    hits = library.find(like=group, by="colour")
    assert hits[0].id == group[0]
    assert set(hues(hits)[:20]) == {"red", "blue"}
    assert names(cli.json("find", *(word for id in group for word in ("--like", id)), "--by", "colour")) == names(hits)


def test_noes_alone_push_their_kind_down(library, ids):
    assert hues(library.find(no=[ids["red0"], ids["red1"]]))[-10:] == ["red"] * 10


def test_feedback_keeps_to_the_filter(library, ids):
    assert set(hues(library.find("name:green", yes=[ids["red0"]], no=[ids["blue0"]]))) == {"green"}


def test_judging_every_photo_still_ranks(library, ids):
    assert len(library.find(yes=list(ids.values()))) == len(library.find(no=list(ids.values()))) == 36


def test_a_space_without_vectors_takes_feedback_too(library, ids, monkeypatch):
    monkeypatch.setattr(colour, "SPACE", replace(colour.SPACE, codings=()))
    assert hues(library.find(yes=[ids["red0"], ids["red1"]], no=[ids["blue0"]], by="colour"))[:12] == ["red"] * 12
    assert hues(library.find(icons=["#c82828"], no=[ids["blue0"]]))[:12] == ["red"] * 12
    with pytest.raises(UsageError, match="no vectors"):
        library.save_concept("reds", yes=[ids["red0"]], by="colour")


def test_proposals_start_at_random_and_then_lie_nearest_the_boundary(library, ids):
    pages = [names(library.find(propose=True, limit=12, offset=offset)) for offset in (0, 12, 24)]
    assert sorted(name for page in pages for name in page) == sorted(names(library.find()))
    assert set(hues(library.find(propose=True, limit=12))) == set(HUES)
    judged = {"yes": [ids["red0"], ids["red1"]], "no": [ids["blue0"]], "by": "colour"}
    doubts = {hit.id: abs(hit.score - 0.5) for hit in library.find(**judged) if 0 < hit.score < 1}
    proposed = [doubts[hit.id] for hit in library.find(**judged, propose=True)]
    assert proposed == pytest.approx(sorted(doubts.values()), abs=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"yes": ["red0"], "no": ["red0"]}, "both yes and no"),
        ({"yes": ["red0"], "learner": "lineer"}, "Did you mean 'linear'"),
        ({"yes": ["red0"] * 2001}, "at most 2,000"),
    ],
)
def test_wrong_feedback_is_refused(library, ids, options, message):
    with pytest.raises(UsageError, match=message):
        library.find(
            **{key: [ids[name] for name in value] if key != "learner" else value for key, value in options.items()}
        )


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_concept_filters_photos_added_later(library, ids, media, learner):
    yes, no = [ids[f"red{i}"] for i in range(4)], [ids["blue0"], ids["green0"]]
    library.save_concept("Röd", yes=yes, no=no, by="mpeg7", learner=learner)
    for seed, hue in enumerate(HUES, 100):
        tinted(media / f"{hue}99.png", hue, seed)
    library.add(media, quick=True)
    assert names(library.find("concept:rod name:99")) == ["red99.png"]
    assert set(hues(library.find("concept:rod"))) == {"red"}
    assert library.find("concept:rod").total + library.find("^concept:rod").total == 39


def test_a_concept_is_taught_listed_and_deleted(library, ids, cli):
    assert (
        cli("concept", "save", "warm", "--yes", ids["red0"], "--no", ids["blue0"], "--kernel", "linear").returncode == 0
    )
    with pytest.raises(UsageError, match="already"):
        library.save_concept("WARM", yes=[ids["green0"]])
    assert cli("concept", "teach", "warm", "--yes", ids["blue0"], "--no", ids["green0"]).returncode == 0
    yes, no = [ids["red0"], ids["blue0"]], [ids["green0"]]
    assert cli.json("concept", "list") == [{"name": "warm", "by": "mpeg7", "learner": "linear", "yes": yes, "no": no}]
    assert "blue0.png" in names(library.find("concept:warm"))
    with pytest.raises(UsageError, match="Did you mean 'warm'"):
        library.find("concept:worm")
    with library.session.db.write():
        library.session.db.run("UPDATE saved_concepts SET version = 0")
    with pytest.raises(UsageError, match="train it again"):
        library.find("concept:warm")
    library.teach_concept("warm")
    assert library.find("concept:warm")
    assert cli("concept", "delete", "warm", "-y").returncode == 0
    assert library.saved_concepts() == []


def test_another_user_learns_nothing_from_private_photos(library, ids, media):
    library.save_concept("mine", yes=[ids["red0"]])
    library.add_user("ann", "a long password")
    for seed in range(9):
        tinted(media / f"{seed}.png", list(HUES)[seed % 3], 200 + seed)
    with Library(library.folder, user="ann") as ann, Library(media.parent / "alone") as alone:
        answers = []
        for each in (ann, alone):
            each.add(media, quick=True)
            hits = each.find(yes=[media / "0.png"], no=[media / "1.png"], by="mpeg7")
            answers.append({hit.name: hit.score for hit in hits})
        assert answers[0] == pytest.approx(answers[1], abs=2e-3)
        assert ann.saved_concepts() == []
        with pytest.raises(NotFoundError):
            ann.find(yes=[media / "0.png"], no=[ids["red0"]])


def test_over_http(library, ids):
    sketch = io.BytesIO()
    Image.new("RGB", (50, 50), HUES["green"]).save(sketch, "PNG")
    with serving(library) as client:
        judged = {"yes": [ids["red0"], ids["red1"]], "no": [ids["blue0"]], "by": "colour"}
        assert names(client.get("/api/search", params=judged).json()) == names(library.find(**judged))
        assert len(client.get("/api/search?propose=true&limit=5").json()) == 5
        assert hues(client.get("/api/search?icon=blue@top&icon=blue@bottom").json())[:12] == ["blue"] * 12
        assert hues(client.post("/api/search?sketch=true", content=sketch.getvalue()).json())[:12] == ["green"] * 12
        assert client.post("/api/saved-concepts", json={"name": "reds", **judged}).status_code == 204
        assert client.patch("/api/saved-concepts", json={"name": "reds", "yes": [ids["red2"]]}).status_code == 204
        assert len(client.get("/api/saved-concepts").json()[0]["yes"]) == 3
        assert set(hues(client.get("/api/search?q=concept:reds").json())) == {"red"}
        assert client.delete("/api/saved-concepts?name=reds").status_code == 204
        assert client.delete("/api/saved-concepts?name=reds").status_code == 404
        assert client.get("/api/search", params={"yes": library.find()[0].path}).status_code == 404
        for wrong in (
            "icon=x",
            "icon=red@nan,0,1,1",
            "icon=red&by=shape",
            "learner=x",
            "by=sketch",
            "icon=red&region=0,0,1,1",
        ):
            assert client.get(f"/api/search?{wrong}").status_code == 400


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        ("linear", {"kernel": "linear"}),
        ("polynomial", {"kernel": "poly", "degree": 2, "gamma": 0.5, "coef0": 0.5}),
        ("radial", {"kernel": "rbf", "gamma": 0.75}),
    ],
)
def test_scores_by_matrix_product_equal_scikit_learns(learner, options):
    from sklearn.svm import SVC

    vectors = np.random.default_rng(0).normal(3, 2, (200, 20)).astype(np.float32)
    relevant = vectors[:40, 0] > 3
    model = Relevance.from_bytes(Relevance.fit(learner, vectors[:40], relevant, np.ones(40), vectors).to_bytes())
    scaled = (vectors - vectors.mean(axis=0)) / np.sqrt(vectors.var(axis=0).sum())
    expected = SVC(C=10, **options).fit(scaled[:40], relevant).decision_function(scaled)
    assert model.decide(vectors) == pytest.approx(expected, abs=0.01)


def test_binary_independence_weighs_a_term_by_its_odds():
    terms = np.array([[1, 1], [1, 0], [1, 0], [0, 1], [0, 0], [0, 0]], np.float32)
    model = Relevance.fit("probabilistic", terms, np.arange(6) < 3, np.ones(6), terms)
    assert model.weights[0] > 0
    assert model.weights[1] == pytest.approx(0)
    assert list(model.decide(terms) > 0) == [True] * 3 + [False] * 3


def test_a_judgement_outweighs_the_words(model, media, tmp_path):
    paths = [media / f"{name}.png" for name in ("zebra a", "zebra b", "other a", "other b")]
    for seed, path in enumerate(paths):
        tinted(path, list(HUES)[seed % 3], seed)
    with Library(tmp_path / "embedded") as embedded:
        embedded.add(media, jobs=1)
        hits = embedded.find("zebra", yes=[paths[2]], no=[paths[0]])
    assert (hits[0].name, hits[0].confident, hits[-1].name) == ("other a.png", True, "zebra a.png")


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_kind_that_was_accepted_comes_before_what_only_the_words_find(library, ids, learner):
    yes, no = [ids[f"red{i}"] for i in range(5)], [ids[f"blue{i}"] for i in range(3)]
    scope = library.session.scope()
    numbers = scope.numbers()
    tagged = np.isin(numbers, scope.numbers(matching(scope, "name:blue")))
    words = Ranking(numbers, np.where(tagged, 0.8, 0.3), tagged)

    def ranked(yes):
        judged = searches.feedback_of(library.session, yes, no, learner)
        found = feedback.rank(scope, colour.SPACE, None, judged, numbers, words)
        return hits_for(scope, found.numbers[np.argsort(-found.scores)].tolist()), found.confident

    hits, confident = ranked(yes)
    assert hues(hits)[:12] == ["red"] * 12
    assert not confident[tagged].any()
    assert not ranked([])[1][~tagged].any()  # noes alone add nothing to what the words find


@pytest.mark.parametrize("how", ["forget", "trash"])
def test_an_answer_on_a_photo_that_is_gone_is_left_out(library, media, ids, how):
    tinted(media / "red99.png", "red", 99)
    library.add(media, quick=True, jobs=1)
    (gone,) = (hit.id for hit in library.find("name:red99"))
    library.save_concept("before", yes=[gone, ids["red0"]], no=[ids["blue0"]])
    getattr(library, how)(gone)
    hits = library.find(yes=[gone, ids["red0"]], no=[ids["blue0"]], by="colour")
    assert hits == library.find(yes=[ids["red0"]], no=[ids["blue0"]], by="colour")
    assert "1 of your answers is left out" in hits.notes[0]
    assert hues(library.find("name:green", no=[gone], by="colour")) == ["green"] * 12
    library.save_concept("after", yes=[gone, ids["red0"]])
    library.teach_concept("before", yes=[ids["red1"]], no=[gone])
    assert [concept.yes for concept in library.saved_concepts()] == [[ids["red0"]], [ids["red0"], ids["red1"]]]


@pytest.mark.parametrize("inside", [True, False])
def test_a_concept_keeps_its_box(library, ids, media, inside):
    tinted(path := media / "mixed.png", "blue", 50)
    tinted(media / "patch.png", "red", 51)
    mixed = Image.open(path).resize((384, 288))
    mixed.paste(Image.open(media / "patch.png"), (20, 30))
    mixed.save(path)
    (media / "patch.png").unlink()
    if inside:
        library.add(media, quick=True, jobs=1)
    library.save_concept("patch", yes=[path, ids["red0"]], no=[ids["green0"]], region=(20, 30, 96, 72), by="colour")
    library.teach_concept("patch", yes=[path] if inside else [], no=[ids["green1"]])
    assert library.saved_concepts()[0].region == ([20, 30, 96, 72] if inside else None)
    assert set(hues(library.find("concept:patch ^name:mixed"))) == {"red"}
    with pytest.raises(UsageError, match="covers nothing"):
        library.save_concept("beside", yes=[path], region=(900, 900, 5, 5))


def test_a_concept_whose_examples_are_gone_says_so(library, ids):
    library.add_user("bob")
    library.share(query="name:red", to="bob")
    with Library(library.folder, user="bob") as bob:
        bob.save_concept("red", yes=[ids["red0"]], by="colour")
        assert (hits := bob.find("concept:red")) and not hits.notes
        library.share(ids["red0"], to="bob", content="hide")
        assert not (hits := bob.find("concept:red"))
        assert hits.notes == ["The concept 'red' finds nothing, since all its examples are gone. Teach it new ones."]


def test_facets_count_the_confident_hits_of_an_example_or_a_refinement(library, ids, media, cli):
    for hue in HUES:
        library.tag([id for name, id in ids.items() if name.startswith(hue)], hue)
    library.tag(ids["red0"], *(f"tag {i}" for i in range(60)))
    tinted(outside := media / "outside.png", "green", 70)

    def tags(facets):
        return {value.value: value.count for facet in facets if facet.field == "tag" for value in facet.values}

    judged = {"yes": [ids[f"red{i}"] for i in range(4)], "no": [ids["blue0"]]}
    for search in (judged, {"like": ids["blue1"]}, {"like": outside, "no": [ids["red0"]]}):
        sure = hues(hit for hit in library.find(**search, by="colour") if hit.confident)
        counted = tags(library.facets(**search, by="colour"))
        assert 0 < len(sure) < 36
        assert [counted.get(hue, 0) for hue in HUES] == [sure.count(hue) for hue in HUES]
    assert len(tags(library.facets())) == 63
    assert len(tags(library.facets(limit=5))) == 5
    listed = cli("browse", "facets", "--like", ids["blue1"], "--by", "colour", "--limit", "0").stdout
    assert "tag:blue" in listed
    assert "tag:red" not in listed


def test_a_concept_remembers_examples_from_outside(library, ids, media):
    for seed in range(4):
        tinted(media / f"{seed}.png", "green", 300 + seed)
    library.save_concept("greens", yes=sorted(media.iterdir()))
    shutil.rmtree(media)
    library.teach_concept("greens", no=[ids["red0"]])
    assert set(hues(library.find("concept:greens"))) == {"green"}
