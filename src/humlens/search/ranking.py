"""Searches that are scored: by words, by an example, or by both."""

from dataclasses import replace

import numpy as np

from humlens.catalogue.rights import Right
from humlens.model.hits import Hits
from humlens.search import ordinary
from humlens.search.filters import Plan
from humlens.search.hits import hits_for
from humlens.search.query import And, Node
from humlens.search.request import Request
from humlens.search.scope import Scope, Sql
from humlens.search.spaces import Ranking, Space
from humlens.search.vectors import best


def ranked(scope: Scope, request: Request, plan: Plan, filters: Sql, worded: list[Node], space: Space | None) -> Hits:
    """With both words and an example, the words filter the hits, and the example ranks them."""
    numbers = scope.numbers(filters, Right.CONTENT if space else Right.KNOW)
    ranking = _by_words(scope, worded, numbers) if worded else None
    stacks: list[list[int]] = []
    if space:
        words, ranking = ranking, _by_examples(scope, request, space, ranking.numbers if ranking else numbers)
        priority = ranking.scores.astype(np.float64)
        if words:
            described = words.confident[np.searchsorted(words.numbers, ranking.numbers)]
            if request.feedback and not request.feedback.propose:  # a judgement outweighs the words
                described = (described | (ranking.scores == 1)) & (ranking.scores > 0)
            ranking = replace(ranking, confident=ranking.confident & described)
            priority += 10 * described
        if request.example:
            priority[ranking.numbers == request.example.document] += 1
        priority += 100 * ranking.confident
    else:
        assert ranking
        ranking, stacks = _best_of_each_stack(ranking, ordinary.stacks_in(scope, plan.parts, filters))
        priority = ranking.scores.astype(np.float64)
    positions = _ordered(scope, ranking, priority, plan, request.page.stop)[request.page]
    hits = hits_for(scope, ranking.numbers[positions].tolist(), stacks)
    for hit, position in zip(hits, positions, strict=True):
        hit.score, hit.confident = (round(float(ranking.scores[position]), 5), bool(ranking.confident[position]))
        hit.details |= ranking.details(int(ranking.numbers[position]))
    return Hits(hits, len(ranking.numbers))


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


def _by_examples(scope: Scope, request: Request, space: Space, numbers: np.ndarray) -> Ranking:
    if request.feedback:
        from humlens.search import feedback

        return feedback.rank(scope, space, request.example, request.feedback, numbers)
    assert request.example
    return space.rank(scope, request.example, numbers)


def _by_words(scope: Scope, worded: list[Node], numbers: np.ndarray) -> Ranking:
    from humlens.search.words import SURE, strengths

    strength = strengths(scope, And(tuple(worded)), numbers)
    matched = strength > 0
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
