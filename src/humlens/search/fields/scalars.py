"""A field for each scalar that an analyser declares, such as the musical key."""

from functools import partial

from humlens.analysers import Analyser, all_scalars
from humlens.catalogue import scalars
from humlens.model.analysis import Scalar
from humlens.search.fields import Field
from humlens.search.fields.ranges import between, is_range
from humlens.search.scope import Scope, Sql
from humlens.text import fold


def _condition(scalar: Scalar, analyser: Analyser, scope: Scope, text: str) -> Sql:
    chosen = f"SELECT document FROM chosen_scalars WHERE name = '{scalar.name}'"
    is_unset = f"{scalars.column(scalar)} IS NULL"
    is_undecided = f"{is_unset} AND d.n NOT IN ({chosen})"
    waiting = scope.unanalysed(analyser, Sql(is_undecided), scalars.right_for(scalar))
    if waiting:
        what = "Recordings" if set(analyser.kinds) == {"audio"} else "Documents"
        scope.note(f"{what} whose {scalar.name} has not been detected yet: {waiting:,}. 'humlens scan' does that.")
    text = fold(text)
    if text == scalars.NONE:
        return Sql(f"({analyser.applies} AND {is_unset} AND NOT ({analyser.pending} AND {is_undecided}))")
    matches = _matches(scalar, text)
    return Sql(f"d.n IN (SELECT document FROM scalars WHERE name = '{scalar.name}' AND {matches.text})", matches.values)


def _matches(scalar: Scalar, text: str) -> Sql:
    """A condition on `value`. One that is given alone matches all that the facet counts under it."""
    if scalar.matches:
        values = tuple(scalar.matches(text))
        return Sql(f"value IN ({', '.join('?' * len(values))})", values)
    if is_range(text):
        return between("value", lambda end: (scalar.parse(end),) * 2, text)
    return Sql("round(value / ?) = round(? / ?)", (scalar.step, scalar.parse(text), scalar.step))


FIELDS = [
    Field(
        scalar.name,
        f"{scalar.name}:{scalar.example}",
        scalar.help,
        partial(_condition, scalar, analyser),
        scalars.right_for(scalar),
    )
    for scalar, analyser in all_scalars()
]
