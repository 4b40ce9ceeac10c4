"""Grouping, on made-up vectors."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sightings import direction, look

from humlens.vision.faces import grouping
from humlens.vision.faces.grouping import NEW, Faces, group
from humlens.vision.faces.line import PUBLISHED, Line, line_of
from humlens.vision.faces.naming import Claim, spread
from humlens.vision.faces.vectors import from_bytes, to_bytes, unit


def faces_of(vectors, pictures=None, unclear=()):
    pictures = np.arange(len(vectors)) if pictures is None else np.array(pictures)
    return Faces(np.array(vectors, np.float32), pictures, ~np.isin(np.arange(len(vectors)), unclear))


def partition(labels):
    return {frozenset(np.flatnonzero(np.asarray(labels) == label).tolist()) for label in set(labels)}


def grouped(faces, known=None, line=None):
    return group(faces, np.full(len(faces.clear), NEW) if known is None else np.array(known), line or Line())


@pytest.mark.parametrize("seed", range(3))
def test_without_the_test_for_chance_it_is_average_linkage(seed):
    rng = np.random.default_rng(seed)
    vectors = unit(rng.standard_normal((150, 12)))
    expected = fcluster(linkage(vectors, "average", "cosine"), 1 - PUBLISHED, "distance")
    assert partition(grouped(faces_of(vectors), line=Line(chance=0.01))) == partition(expected)


def test_people_are_found_across_batches_and_in_any_order(monkeypatch):
    monkeypatch.setattr(grouping, "_BATCH", 32)
    monkeypatch.setattr(grouping, "_COLUMNS", 16)
    people = np.random.default_rng(0).zipf(1.4, 400) % 90
    faces = faces_of([look(str(person), seed) for seed, person in enumerate(people)], unclear=range(0, 400, 7))
    seen_clearly = np.where(np.isin(people, people[faces.clear]), people, -1 - np.arange(400))
    assert partition(grouped(faces)) == partition(seen_clearly)
    labels = np.zeros(0, int)
    for count in (1, 2, 50, 51, 399, 400):
        so_far = Faces(*(values[:count] for values in vars(faces).values()))
        labels = grouped(so_far, [*labels, *[NEW] * (count - len(labels))])
    assert partition(labels) == partition(seen_clearly)


def test_a_new_face_is_linked_with_its_neighbours_alone(monkeypatch):
    people = [*np.arange(300) % 100, 7]
    faces, linked, link = faces_of([look(str(p), seed) for seed, p in enumerate(people)]), [], grouping._Groups._link
    monkeypatch.setattr(grouping._Groups, "_link", lambda own, some, line: linked.extend(some) or link(own, some, line))
    assert partition(grouped(faces, [*people[:-1], NEW])) == partition(people)
    assert len(linked) <= 4


def test_two_faces_of_one_picture_are_two_people_even_if_they_are_twins():
    pictures = [0, 0, 1, 2, 2, 2]
    labels = grouped(faces_of([look("twin", seed) for seed in range(6)], pictures, unclear=[5]))
    assert len(set(zip(labels, pictures, strict=True))) == 6


def test_unclear_faces_join_a_group_but_link_nothing():
    ann, bob = ([look(who, seed, 0.3) for seed in range(2)] for who in ("ann", "bob"))
    between = [unit(direction("ann") + share * direction("bob")) for share in np.linspace(0.8, 1.25, 20)]
    vectors = [*ann, *bob, *between, look("blur", 0), look("blur", 1)]
    labels = grouped(faces_of(vectors, unclear=range(4, 26)))
    assert labels[0] == labels[1] == labels[4] != labels[2] == labels[3] == labels[23]
    assert len(set(labels)) == 4
    assert len(set(grouped(faces_of(vectors))[:4])) == 1  # as they would if they were trusted


def test_a_pair_just_above_the_line_may_be_chance_and_more_so_among_many():
    def is_linked(cosine, faces):
        return len(set(grouped(faces_of([direction("a"), look(f"a~{cosine}", 0)]), line=Line(faces=faces)))) == 1

    assert [is_linked(0.4, 100), is_linked(0.5, 100), is_linked(0.5, 10**5), is_linked(0.65, 10**5)] == [0, 1, 0, 1]


def test_the_line_is_the_published_one_unless_those_who_appear_together_are_more_alike():
    pictures = np.arange(600) // 2
    strangers = np.array([direction(seed) for seed in range(600)])
    strangers[1:20:2] = strangers[0:20:2]  # mirrors
    relatives = unit(strangers + 0.6 * direction("family"))
    assert line_of(strangers, pictures).cosine == line_of(relatives[:40], pictures[:40]).cosine == PUBLISHED
    line = line_of(relatives, pictures)
    assert line.cosine > np.quantile((relatives[20::2] * relatives[21::2]).sum(axis=1), 0.995) > PUBLISHED
    siblings = faces_of([unit(look(str(n % 2), n, 0.4) + 0.85 * direction("family")) for n in range(20)])
    assert (len(set(grouped(siblings))), len(set(grouped(siblings, line=line)))) == (1, 2)


def test_a_refused_face_takes_those_that_are_like_it_along():
    vectors = np.array([unit(look(who, n, 0.4) + direction("kin")) for n, who in enumerate(["a", "a", "b", "b"])])
    first, third, nobody = np.eye(4, dtype=bool)[0], np.eye(4, dtype=bool)[2], np.zeros(4, bool)
    winners, confidences = spread(vectors, [Claim(first, nobody, nobody)])
    assert winners.tolist() == [0] * 4 and confidences[1] > 0.98 > confidences[3]
    assert spread(vectors, [Claim(first, third, nobody)])[0].tolist() == [0, 0, -1, -1]
    assert spread(vectors, [Claim(first, nobody, nobody), Claim(third, nobody, nobody)])[0].tolist() == [0, 0, 1, 1]


def test_a_stored_vector_keeps_its_direction():
    assert from_bytes([to_bytes(7 * direction(1))])[0] @ direction(1) > 0.9999
