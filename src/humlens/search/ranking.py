"""Searches that are scored: by words, by an example, or by both."""

from dataclasses import replace

import numpy as np

from humlens.catalogue.rights import Right
from humlens.model.hits import Hits
from humlens.search import judged_moments, moment_words, ordinary, written
from humlens.search.filters import Plan
from humlens.search.hits import hits_for
from humlens.search.query import And, Node, Words, leaves
from humlens.search.request import Request
from humlens.search.scope import Scope, Sql
from humlens.search.spaces import Ranking, Space
from humlens.search.vectors import best


def ranked(scope: Scope, request: Request, plan: Plan, filters: Sql, worded: list[Node], space: Space | None) -> Hits:
    """One page of the hits."""
    stacks: list[list[int]] = []
    if space:
        ranking, priority = by_examples(scope, request, filters, worded, space)
    else:
        ranking = _by_words(scope, worded, scope.numbers(filters))
        ranking, stacks = _best_of_each_stack(ranking, ordinary.stacks_in(scope, plan.parts, filters))
        priority = ranking.scores.astype(np.float64)
    positions = _ordered(scope, ranking, priority, plan, request.page.stop)[request.page]
    hits = hits_for(scope, ranking.numbers[positions].tolist(), stacks)
    for hit, position in zip(hits, positions, strict=True):
        hit.score, hit.confident = (round(float(ranking.scores[position]), 5), bool(ranking.confident[position]))
        number = int(ranking.numbers[position])
        compared = ranking.details(number)
        if worded and hit.kind == "video":
            hit.details |= {} if "start" in compared else moment_words.details(scope, worded, number)
        elif worded and hit.confident:
            hit.details |= _outline(scope, worded, number)
        hit.details |= compared
    return Hits(hits, len(ranking.numbers))


def _outline(scope: Scope, worded: list[Node], document: int) -> dict[str, object]:
    """Where the model sees the thing. Where the words are written, those are the match, and its guess would mislead."""
    found = scope.found_in(document)
    terms = [term for part in worded for leaf in leaves(part) if isinstance(leaf, Words) for term in leaf.terms]
    return {} if found and written.holds_all(scope, document, terms) else found


def _best_of_each_stack(ranking: Ranking, stacks: list[list[int]]) -> tuple[Ranking, list[list[int]]]:
    """Of equally good ones, the top of the stack stays."""
    if not stacks:
        return ranking, []
    among = np.flatnonzero(np.isin(ranking.numbers, np.concatenate(stacks)))
    position = dict(zip(ranking.numbers[among].tolist(), among.tolist(), strict=True))
    stays = np.ones(len(ranking.numbers), bool)
    for stack in stacks:
        if found := [position[number] for number in stack if number in position]:
            stays[found] = False
            stays[found[int(ranking.scores[found].argmax())]] = True
    return Ranking(ranking.numbers[stays], ranking.scores[stays], ranking.confident[stays]), stacks


def by_examples(
    scope: Scope, request: Request, filters: Sql, worded: list[Node], space: Space
) -> tuple[Ranking, np.ndarray]:
    """The ranking, and the priority by which its documents are listed.

    Beside one example, words filter the hits. Beside judgements they are only evidence, which the judgements outweigh.
    """
    numbers = scope.numbers(filters, Right.CONTENT)
    words = _by_words(scope, worded, numbers) if worded else None
    numbers = words.numbers if words else numbers
    example = request.example and judged_moments.where_described(scope, request.example, worded)
    if request.feedback:
        from humlens.search import feedback

        answers = judged_moments.at_their_matches(scope, request.feedback, space, example, worded)
        ranking = feedback.rank(scope, space, example, answers, numbers, words)
    else:
        assert example
        ranking = space.rank(scope, example, numbers)
    priority = ranking.scores.astype(np.float64)
    if words and not (request.feedback and (request.feedback.yes or request.feedback.no)):
        described = words.confident[np.searchsorted(words.numbers, ranking.numbers)]
        ranking = replace(ranking, confident=ranking.confident & described)
        priority += 10 * described
    if request.example:
        priority[ranking.numbers == request.example.document] += 1
    return ranking, priority + 100 * ranking.confident


def _by_words(scope: Scope, worded: list[Node], numbers: np.ndarray) -> Ranking:
    from humlens.search.words import SURE, strengths

    strength = strengths(scope, And(tuple(worded)), numbers)
    matched = slice(None) if strength.all() else strength > 0  # which spares a large library three copies
    return Ranking(numbers[matched], strength[matched], strength[matched] >= SURE)


def _ordered(scope: Scope, ranking: Ranking, priority: np.ndarray, plan: Plan, count: int) -> np.ndarray:
    """The first positions of a ranking. The plan's order breaks ties, or if asked for, sorts the real matches."""
    if plan.sorted:
        priority = np.where(ranking.confident, np.inf, priority)
    chosen = best(priority, count)
    if len(np.unique(priority[chosen])) == len(chosen) and np.isin(priority, priority[chosen[-1:]]).sum() <= 1:
        return chosen
    tied = ranking.numbers[priority >= priority[chosen[-1]]]
    in_order = scope.in_order(tied.tolist(), plan.order)
    positions = np.searchsorted(ranking.numbers, in_order)
    return np.asarray(positions[best(priority[positions], count)])
