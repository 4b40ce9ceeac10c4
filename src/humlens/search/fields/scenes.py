"""The field for the labelled regions of a picture."""

import re

from humlens.analysers.scene import ANALYSER
from humlens.catalogue import features
from humlens.catalogue.rights import Right
from humlens.errors import UsageError
from humlens.search.fields import Field
from humlens.search.scope import Scope, Sql
from humlens.text import fold, suggestion
from humlens.vision.scenes.relations import RELATIONS

_SHARE = re.compile(r"(.+?)\s*([<>]=?)\s*(\d{1,3}(?:[.,]\d+)?)\s*(%?)")
_SYNONYMS = {"over": "above", "under": "below", "in": "inside", "beside": "touches", "nextto": "touches"}
_WITH = "d.n IN (SELECT document FROM scene_shares WHERE label = ? AND {})"


def _scene(scope: Scope, value: str) -> Sql:
    lacking = features.lacking(ANALYSER.name, ANALYSER.version)
    if pending := scope.unanalysed(ANALYSER):
        scope.note(f"Pictures whose scene has not been labelled yet: {pending:,}. 'humlens scan' does that.")
    value = fold(value)
    if "/" in value:
        return _related(value)
    found = _SHARE.fullmatch(value)
    if not found:
        if re.search("[<>%]", value):
            raise UsageError("A share is written as in scene:sky>30%.")
        return Sql(_WITH.format("1"), (_label(scope, value),))
    share = float(found[3].replace(",", "."))
    share /= 100 if found[4] or share > 1 else 1
    values = (_label(scope, found[1]), share)
    if found[2].startswith(">"):
        return Sql(_WITH.format(f"share {found[2]} ?"), values)
    more = _WITH.format(f"NOT share {found[2]} ?")
    return Sql(f"(NOT {lacking} AND {ANALYSER.applies} AND NOT {more})", values)


def _label(scope: Scope, label: str) -> str:
    """A label that no picture of the user's has may be a slip of the finger, so the others are named."""
    tables = "scene_shares s CROSS JOIN documents d ON d.n = s.document"
    if not scope.select("1", tables=tables, where="s.label = ?", values=[label], right=Right.CONTENT).value():
        known = scope.select("DISTINCT s.label", tables=tables, right=Right.CONTENT).column()
        if known:
            scope.note(f"No picture has a region '{label}'. {suggestion(label, known)}")
    return label


def _related(value: str) -> Sql:
    parts = [part.strip() for part in value.split("/")]
    if len(parts) != 3 or not all(parts):
        raise UsageError("A relation is written as in scene:sky/above/water.")
    first, relation, second = parts
    relation = re.sub(r"[-_ ]|of$", "", relation)
    relation = _SYNONYMS.get(relation, relation)
    if relation not in RELATIONS:
        raise UsageError(f"There is no relation '{parts[1]}'. {suggestion(relation, RELATIONS)}")
    ways = [f"|{first}/{relation}/{second}|", f"|{second}/{RELATIONS[relation]}/{first}|"]
    return Sql(
        f"({_WITH.format('1')} AND EXISTS (SELECT 1 FROM scene_relations WHERE document = d.n "
        "AND (instr(relations, ?) OR instr(relations, ?))))",
        (first, *ways),
    )


FIELDS = [
    Field("scene", "scene:sky>30%", "A region's label, with a share or as in sky/above/water", _scene, Right.CONTENT)
]
