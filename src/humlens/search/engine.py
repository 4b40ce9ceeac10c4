"""Running a search. Filters alone stay in SQL, and load neither NumPy nor the model."""

from humlens.analysers import Analyser, embedding, parts
from humlens.catalogue.rights import Right
from humlens.errors import UsageError
from humlens.model.hits import Hits
from humlens.pretrained.registry import SIGLIP
from humlens.search import face_moments, ordinary
from humlens.search.conditions import condition
from humlens.search.examples import Example
from humlens.search.filters import Plan, plan
from humlens.search.hits import hits_for
from humlens.search.query import And, Node, Words, leaves
from humlens.search.request import Request
from humlens.search.scope import EVERYTHING, Scope, Sql, joined
from humlens.search.spaces import Space, find_space


def search(scope: Scope, request: Request) -> Hits:
    with scope.db.read():
        planned = plan(scope, request.query)
        worded, filters = _split(scope, planned)
        space = _space(scope, request)
        needed = [*([space.analyser] if space else []), *([embedding.ANALYSER] if worded else [])]
        unanalysed = max((scope.unanalysed(analyser, filters) for analyser in needed), default=0)
        if unanalysed:
            scope.notes.append(
                f"{unanalysed:,} {'document is' if unanalysed == 1 else 'documents are'} not analysed for this "
                "search yet, so hits may be missing. A full scan ('humlens scan') analyses them."
            )
        if worded and not _can_look(scope, filters):
            filters, worded = joined("AND", (filters, condition(scope, And(tuple(worded))))), []
        if space or worded:
            from humlens.search.ranking import ranked

            hits = ranked(scope, request, planned, filters, worded, space)
        else:
            hits = _listed(scope, request, planned, filters)
        face_moments.mark(scope, planned.parts, hits)
        hits.unanalysed, hits.notes, hits.reading = unanalysed, scope.notes, planned.reading
        return hits


def matching(scope: Scope, query: str) -> Sql:
    """The condition that a query's confident hits meet."""
    planned = plan(scope, query)
    worded, filters = _split(scope, planned)
    if not worded or not _can_look(scope, filters):
        return joined("AND", (filters, condition(scope, And(tuple(worded))))) if worded else filters
    from humlens.search.words import SURE, strengths

    numbers = scope.numbers(filters)
    return _one_of(numbers[strengths(scope, And(tuple(worded)), numbers) >= SURE].tolist())


def matching_request(scope: Scope, request: Request) -> Sql:
    """Like `matching`, for a search that may also have examples and judgements."""
    space = _space(scope, request)
    if not space:
        return matching(scope, request.query)
    from humlens.search.ranking import by_examples

    worded, filters = _split(scope, plan(scope, request.query))
    if worded and not _can_look(scope, filters):
        filters, worded = joined("AND", (filters, condition(scope, And(tuple(worded))))), []
    ranking, _ = by_examples(scope, request, filters, worded, space)
    return _one_of(ranking.numbers[ranking.confident].tolist())


def _one_of(numbers: list[int]) -> Sql:
    return Sql("d.n IN (SELECT value FROM json_each(?))", (str(numbers),))


def confident_hits(scope: Scope, query: str, right: Right) -> list[int]:
    """The numbers of those on which the user has a right, in ascending order."""
    with scope.db.read():
        where = matching(scope, query)
        return scope.select("d.n", where=where.text, then="ORDER BY d.n", values=where.values, right=right).column()


def _split(scope: Scope, planned: Plan) -> tuple[list[Node], Sql]:
    """The parts that hold bare words, and the condition of the rest."""
    worded = [part for part in planned.parts if any(isinstance(leaf, Words) for leaf in leaves(part))]
    filters = condition(scope, And(tuple(part for part in planned.parts if part not in worded)))
    return worded, ordinary.without_missing(scope, planned.parts, filters)


def _listed(scope: Scope, request: Request, planned: Plan, filters: Sql) -> Hits:
    page, stacks = request.page, ordinary.stacks_in(scope, planned.parts, filters)
    filters = ordinary.only_tops(filters, stacks)
    numbers = scope.select(
        "d.n",
        where=filters.text,
        then=f"ORDER BY {planned.order} LIMIT ? OFFSET ?",
        values=(*filters.values, page.stop - page.start, page.start),
    ).column()
    whole = not page.start and len(numbers) < page.stop
    return Hits(hits_for(scope, numbers, stacks), len(numbers) if whole else scope.count(filters))


def _embedded(scope: Scope, analyser: Analyser = embedding.ANALYSER) -> bool:
    """Whether the model, or another analyser, has seen any picture that the user may see."""
    analysed = scope.select(
        "1",
        tables="features f CROSS JOIN documents d ON d.n = f.document",
        where="f.analyser = ? AND f.version = ?",
        then="LIMIT 1",
        values=(analyser.name, analyser.version),
        right=Right.CONTENT,
    )
    return scope.db.cached(analysed.identity, lambda: bool(analysed.value()), annotations=False)


def _any_picture(scope: Scope, filters: Sql) -> bool:
    return bool(
        scope.select("1", where=f"{embedding.ANALYSER.applies} AND {filters.text}", values=filters.values).value()
    )


def _can_look(scope: Scope, filters: Sql) -> bool:
    """Whether words can be matched against what pictures show."""
    if not _embedded(scope) or (filters != EVERYTHING and not _any_picture(scope, filters)):
        return False
    if not SIGLIP.is_ready():
        scope.notes.append("The model is missing, so words match only text. Run 'humlens model' to fetch it.")
    return SIGLIP.is_ready()


def _space(scope: Scope, request: Request) -> Space | None:
    if not (request.example or request.feedback):
        return None
    if request.example and request.example.hum and (request.by or "melody").lower() != "melody":
        raise UsageError(f"A hum is compared by melody, not by '{request.by}'.")
    rejected = request.feedback.no if request.feedback else ()
    return find_space(request.by or default_space(scope, request.example or next(iter(rejected), None)))


def default_space(scope: Scope, example: Example | None) -> str:
    """Melody for sound. For pictures meaning, or region for a part of one, once it can judge the example and more."""
    if example and (example.hum or example.kind(scope) == "audio"):
        return "melody"
    if example and example.region and SIGLIP.is_ready() and _embedded(scope, parts.ANALYSER):
        return "region"
    if _embedded(scope) and (not example or SIGLIP.is_ready() or example.stored(scope, embedding.ANALYSER)):
        return "meaning"
    if example:
        scope.notes.append("Searching by colour, texture and shape, since the model has not analysed these photos yet.")
    return "mpeg7"
