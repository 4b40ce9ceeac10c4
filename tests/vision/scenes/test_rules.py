"""Domain knowledge on label maps that are drawn by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from humlens.errors import UsageError
from humlens.vision.scenes.graph import components
from humlens.vision.scenes.relations import RELATIONS
from humlens.vision.scenes.rules import Rule, Rules, parse_rules, rules_text
from humlens.vision.scenes.scene import interpret

CLASSES = ("sky", "water", "grass", "building", "animal")
OUTDOOR = parse_rules(rules_text())
PREFIX = "@prefix hl: <urn:humlens:ontology#> . "


def scene(*rows, second="b", sure=0.6, rules=OUTDOOR, method="published", cell=10):
    """Each letter is a cell of the class with that initial, and `second` is everywhere the next best."""
    initials = [name[0] for name in CLASSES]
    labels = np.array([[initials.index(letter) for letter in row] for row in rows])
    scores = sure * np.eye(len(CLASSES))[labels]
    scores[..., initials.index(second)] += (1 - sure) / 2
    found = interpret(components(labels), scores, CLASSES, rules, np.multiply(labels.shape, cell), method)
    return ["".join(name[0] for name in row) for row in found.labels], found


def test_nothing_stays_inside_sky():
    rows, found = scene("sss", "sgs", "sss")
    assert rows == ["sss"] * 3
    assert [(c.rule, c.before, c.after) for c in found.changes] == [
        ("nothing inside sky", "grass", "building"),
        ("nothing inside sky", "building", "sky"),
    ]
    assert len(found.regions) == 1


def test_a_bird_in_the_sky_survives_and_so_does_what_the_default_is_sure_of():
    assert scene("sss", "sas", "sss")[0][1] == "sas"
    assert scene("sss", "sbs", "sss", sure=0.9, method="default")[0][1] == "sbs"
    assert scene("sss", "sbs", "sss", sure=0.9)[0][1] == "sss"


def test_the_skys_reflection_becomes_water():
    rows, found = scene("sssss", "wwwww", "wwsww", "wwwww", second="w")
    assert (rows, found.changes[0].rule) == (["sssss", *["wwwww"] * 3], "no sky inside water")


def test_of_water_above_sky_the_weaker_gives_way():
    assert scene("www", "sss", "sss", "ggg", second="s")[0] == ["sss", "sss", "sss", "ggg"]
    assert scene("www", "www", "ggg", "sss", second="w")[0] == ["www", "www", "ggg", "www"]
    assert scene("sss", "www")[1].changes == []


def test_a_sliver_takes_the_label_of_its_likeliest_neighbour():
    rows, found = scene("ggwbb", "ggwbb", cell=4)
    assert (rows, found.changes[0].rule) == (["ggbbb"] * 2, "least size")


def test_relations():
    found = scene("ssssss", "ssssss", "bbbggg", "bbbgag", "bbbggg")[1]
    named = {(found.regions[i].label, relation, found.regions[j].label) for i, relation, j in found.relations}
    assert {("sky", "above", "grass"), ("building", "left", "grass"), ("animal", "inside", "grass")} <= named
    assert not {("building", "above", "grass"), ("sky", "left", "grass"), ("grass", "inside", "animal")} & named


def test_rules_for_another_domain_replace_the_outdoor_ones():
    rules = parse_rules(
        PREFIX + 'hl:dry a hl:RelationRule; hl:subjectLabel "Water"; hl:forbids "touches"; hl:objectLabel "building".'
    )
    rows, found = scene("bbw", "bbg", second="g", rules=rules)
    assert (rows, found.changes[0].rule) == (["bbg", "bbg"], "dry")
    assert scene("sss", "sgs", "sss", rules=rules)[0][1] == "sgs"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hl:r a", "line 1"),
        ("hl:r a hl:SizeRule .", "needs either"),
        ("hl:r a hl:SizeRul .", "'SizeRule'"),
        ('hl:r hl:forbids "abov" .', "'above'"),
        ('hl:r hl:forbid "above" .', "'forbids'"),
        ('hl:r hl:leastPixels "many" .', "numbers"),
    ],
)
def test_a_wrong_rule_is_explained(text, message):
    with pytest.raises(UsageError, match=message):
        parse_rules(PREFIX + text)


def test_an_empty_file_is_not_taken_for_no_rules(tmp_path):
    (tmp_path / "rules.ttl").touch()
    with pytest.raises(UsageError, match="is empty"):
        rules_text(tmp_path / "rules.ttl")


LABELS = st.frozensets(st.sampled_from(CLASSES), max_size=2)
RULE = st.builds(Rule, st.just("size"), st.integers(0, 6)) | st.builds(
    Rule, st.just("relation"), st.just(0), st.sampled_from(sorted(RELATIONS)), LABELS, LABELS
)


@given(st.integers(0, 999), st.booleans(), st.lists(RULE, max_size=5))
def test_any_rules_end_with_every_cell_labelled(seed, merge, rules):
    scores = np.random.default_rng(seed).random((7, 9, len(CLASSES)))
    found = interpret(components(scores.argmax(2)), scores, CLASSES, Rules(merge, tuple(rules)), (7, 9), "published")
    assert sum(region.share for region in found.regions) == pytest.approx(1, abs=0.01)
    assert [found.labels[found.cells == n][0] for n in range(len(found.regions))] == [r.label for r in found.regions]


@given(st.integers(0, 999))
def test_the_outdoor_rules_hold_afterwards(seed):
    scores = np.random.default_rng(seed).random((5, 6, 4)).repeat(2, 0).repeat(2, 1)
    scores += np.random.default_rng(seed).random(scores.shape) / 3
    found = interpret(components(scores.argmax(2)), scores, CLASSES[:4], OUTDOOR, (40, 48), "published")
    assert all(min(region.box[2:]) >= 8 for region in found.regions)
    for i, relation, j in found.relations:
        first, second = found.regions[i].label, found.regions[j].label
        assert (relation, second) != ("inside", "sky")
        assert (first, relation, second) not in {("sky", "inside", "water"), ("water", "above", "sky")}
        assert relation != "touches" or first != second
