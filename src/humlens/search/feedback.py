"""Relevance feedback in any space: learning from judged documents, and choosing what to ask about next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from humlens.catalogue.rights import Right
from humlens.learn.relevance import Relevance
from humlens.search.examples import Example
from humlens.search.moment_examples import with_judged_moments
from humlens.search.request import Feedback
from humlens.search.scope import Scope, Sql
from humlens.search.spaces import Coding, Ranking, Space
from humlens.search.table import table
from humlens.search.vectors import CODING, best

# Most of a library is not what is looked for. So a sample of it joins the judged, as faintly trusted noes.
_GUESSES, _TRUST_IN_A_GUESS = 64, 0.02
_POPULATION = 512
_MOST_ANCHORS = 8
# Of the log odds of the query's words, beside a margin that is 1 for a typical yes and -1 for the rest.
_WEIGHT_AGAINST, _WEIGHT_FOR, _HEAD_START = 0.7, 0.3, 0.7
_DOUBT_FROM_NOES = 2
_MOST_ODDS = 4.0
_CHUNK = 512  # as floats, this many vectors stay in the processor's cache

Rows = Callable[[np.ndarray], np.ndarray]
"""From the numbers of documents to their float32 vectors."""


@dataclass(frozen=True)
class Coded:
    """The vectors of a coding. `visible` are the documents that have one and that the user may see."""

    coding: Coding
    visible: np.ndarray
    rows: Rows

    def of(self, scope: Scope, example: Example) -> np.ndarray:
        data = np.frombuffer(example.feature(scope, self.coding.analyser), np.uint8)
        codes, scales = self.coding.convert(data[None])
        return np.asarray(codes[0] * scales[0])


def coded(scope: Scope, coding: Coding) -> Coded:
    held = table(scope.db, coding.analyser, coding.convert)

    def rows(numbers: np.ndarray) -> np.ndarray:
        vectors: np.ndarray = held.arrays[0][numbers].astype(np.float32)
        vectors *= held.arrays[1][numbers, None]
        return vectors

    return Coded(coding, held.held(scope.numbers(right=Right.CONTENT)), rows)


def best_coded(scope: Scope, space: Space) -> Coded:
    """The first of a space's codings that covers as many documents as any, so that none goes missing."""
    return max((coded(scope, coding) for coding in space.codings), key=lambda choice: len(choice.visible))


def _decisions(model: Relevance, rows: Rows, numbers: np.ndarray) -> np.ndarray:
    chunks = (numbers[start : start + _CHUNK] for start in range(0, len(numbers), _CHUNK))
    return np.concatenate([np.zeros(0), *(model.decide(rows(chunk)) for chunk in chunks)])


def judged_by(scope: Scope, model: Relevance, vectors: Coded, numbers: np.ndarray) -> Ranking:
    """The model's margins. By meaning, a video has that of its moments if they do better."""
    margins = _decisions(model, vectors.rows, numbers)
    ranking = Ranking(numbers, margins, margins > 0)
    return with_judged_moments(scope, ranking, model.decide) if vectors.coding is CODING else ranking


def trained(scope: Scope, vectors: Coded, yes: Sequence[Example], feedback: Feedback) -> Relevance:
    judged = [vectors.of(scope, example) for example in (*yes, *feedback.no)]
    unjudged = np.setdiff1d(vectors.visible, _documents([*yes, *feedback.no]), assume_unique=True)
    return _fit(feedback.learner, np.array(judged), len(yes), vectors.rows, unjudged)


def basis(vectors: Coded, feedback: Feedback) -> list[int]:
    """The documents that a model is `trained` on: the judged, and a sample of the rest."""
    judged = _documents([*feedback.yes, *feedback.no])
    return [*judged, *_spaced(np.setdiff1d(vectors.visible, judged, assume_unique=True), _POPULATION).tolist()]


def _documents(examples: Sequence[Example]) -> list[int]:
    return sorted({example.document for example in examples if example.document is not None})


def _spaced(numbers: np.ndarray, count: int) -> np.ndarray:
    return numbers if len(numbers) <= count else numbers[np.linspace(0, len(numbers) - 1, count).astype(int)]


def _fit(learner: str, judged: np.ndarray, yeses: int, rows: Rows, unjudged: np.ndarray) -> Relevance:
    """The first `yeses` of the judged vectors are relevant. Without any, the guesses are taken to be."""
    population = rows(_spaced(unjudged, _POPULATION)) if len(unjudged) else np.zeros_like(judged[:1])
    guesses = _spaced(population, _GUESSES)
    relevant = np.r_[np.arange(len(judged)) < yeses, np.full(len(guesses), not yeses)]
    trust = np.r_[np.ones(len(judged)), np.full(len(guesses), _TRUST_IN_A_GUESS * (_GUESSES / len(guesses)) ** 0.5)]
    return Relevance.fit(learner, np.vstack([judged, guesses]), relevant, trust, np.vstack([judged, population]))


def _by_likeness(
    scope: Scope, space: Space, yes: Sequence[Example], feedback: Feedback, candidates: np.ndarray
) -> Ranking:
    """For a space without vectors, a document's vector is its scores against the first few judged examples.

    The scores that come back are the model's decisions, and the details are those for the first example.
    """
    numbers = np.union1d(candidates, _documents([*yes, *feedback.no])).astype(np.int64)
    anchors = [*yes[:_MOST_ANCHORS], *feedback.no[: _MOST_ANCHORS // 2]]
    rankings = [space.rank(scope, anchor, numbers) for anchor in anchors]
    scores = np.zeros((len(numbers), len(anchors)), np.float32)
    for column, ranking in zip(scores.T, rankings, strict=True):
        others = ranking.scores[ranking.scores < 1]
        # An example's perfect score for itself would tell the machine nothing about the others.
        column[np.searchsorted(numbers, ranking.numbers)] = ranking.scores.clip(max=others.max() if len(others) else 1)

    def rows(wanted: np.ndarray) -> np.ndarray:
        return np.asarray(scores[np.searchsorted(numbers, wanted)])

    ranked = np.intersect1d(np.concatenate([ranking.numbers for ranking in rankings]), candidates)
    unjudged = np.setdiff1d(ranked, _documents([*yes, *feedback.no]))

    def vector(example: Example) -> np.ndarray:
        """An example from outside the library has no scores, so its best hit stands in for it."""
        if example.document is not None:
            return rows(np.array([example.document])).ravel()
        own = space.rank(scope, example, unjudged)
        return np.asarray(rows(own.numbers[best(own.scores, 1)]).sum(axis=0))

    def details(document: int) -> dict[str, object]:
        return rankings[0].details(document) if yes and document in rankings[0].numbers else {}

    margins = np.zeros(len(ranked))
    if len(unjudged):
        judged = np.array([vector(example) for example in (*yes, *feedback.no)])
        margins = _decisions(_fit(feedback.learner, judged, len(yes), rows, unjudged), rows, ranked)
    return Ranking(ranked, margins, margins > 0, details)


def _shuffled(scope: Scope, space: Space, candidates: np.ndarray) -> Ranking:
    """The order is the same at every call, so that its pages fit together."""
    everything = scope.numbers(Sql(space.analyser.applies), Right.CONTENT)
    wanted = np.isin(everything, candidates, assume_unique=True)
    scores = np.random.default_rng(0).random(len(everything))
    return Ranking(everything[wanted], scores[wanted], np.ones(wanted.sum(), bool))


def with_words(
    margins: np.ndarray, strengths: np.ndarray, accepted: np.ndarray, rejected: np.ndarray, any_yes: bool
) -> np.ndarray:
    """The learner's margins, moved by how strongly the query's words match each document.

    Words count against a document only as far as they fit it worse than they fit a yes: to accept horses that the
    model hardly calls "animal" is to say that such a match will do. They count for it only as far as they tell the
    yeses from the noes, which "animal" does not for horses and elephants. Noes alone only take hits away.
    """
    likelihood = strengths.clip(1e-6, 1 - 1e-6)
    odds = np.log(likelihood / (1 - likelihood)).clip(max=_MOST_ODDS)
    if not any_yes:
        return np.asarray(np.minimum(margins, odds / _MOST_ODDS))
    odds -= odds[accepted].min(initial=0)
    of_yeses = odds[accepted].mean() if accepted.any() else _MOST_ODDS
    of_noes = odds[rejected].clip(0).mean() if rejected.any() else 0
    trust = np.clip(1 - _DOUBT_FROM_NOES * of_noes / (of_yeses + 1e-3), 0, 1)
    against = _WEIGHT_AGAINST * np.minimum(odds, 0)
    return np.asarray(margins + against + trust * (_HEAD_START + _WEIGHT_FOR * np.maximum(odds, 0)))


def rank(
    scope: Scope,
    space: Space,
    example: Example | None,
    feedback: Feedback,
    candidates: np.ndarray,
    words: Ranking | None = None,
) -> Ranking:
    """Documents judged yes score 1 and those judged no 0. The others are real matches from 0.5 up.

    `words` has the strength of the query's words for every candidate.
    """
    yes = [*([example] if example else []), *feedback.yes]
    if not yes and not feedback.no:
        return _shuffled(scope, space, candidates)
    if space.codings:
        vectors = best_coded(scope, space)
        numbers = np.intersect1d(candidates, vectors.visible, assume_unique=True)
        learnt = judged_by(scope, trained(scope, vectors, yes, feedback), vectors, numbers)
        if not yes:  # the moment that is least like the noes is no match
            learnt = Ranking(learnt.numbers, learnt.scores, learnt.confident)
    else:
        learnt = _by_likeness(scope, space, yes, feedback, candidates)
    numbers, margins = learnt.numbers, learnt.scores
    accepted, rejected = np.isin(numbers, _documents(yes)), np.isin(numbers, _documents(feedback.no))
    if words and (feedback.yes or feedback.no):
        strengths = words.scores[np.searchsorted(words.numbers, numbers)]
        margins = with_words(margins, strengths, accepted, rejected, bool(yes))
    if feedback.propose:  # the nearer the boundary, the more a judgement teaches
        fresh = ~(accepted | rejected)
        return Ranking(numbers[fresh], 1 / (1 + abs(margins[fresh])), np.ones(fresh.sum(), bool), learnt.details)
    scores = np.select([accepted, rejected], [1, 0], 0.5 + 0.5 * margins / (1 + abs(margins)))
    return Ranking(numbers, scores, scores > 0.5, learnt.details)
