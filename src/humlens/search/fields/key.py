"""The field for a recording's musical key."""

from humlens.analysers.key import ANALYSER
from humlens.catalogue import features
from humlens.catalogue.rights import Right
from humlens.music.tonality.names import NO_KEY, WHEEL, parse_key
from humlens.search.fields import Field
from humlens.search.scope import Scope, Sql
from humlens.text import fold

_UNSET = "d.kind = 'audio' AND d.wheel IS NULL"
_PENDING = f"{features.lacking(ANALYSER.name, ANALYSER.version)} AND d.n NOT IN (SELECT document FROM chosen_keys)"


def _in_key(scope: Scope, value: str) -> Sql:
    if pending := scope.count(Sql(f"{_UNSET} AND {_PENDING}"), Right.METADATA):
        scope.note(f"Recordings whose key has not been detected yet: {pending:,}. 'humlens scan' does that.")
    value = fold(value)
    if value == NO_KEY:
        return Sql(f"({_UNSET} AND NOT ({_PENDING}))")
    key = parse_key(value.removeprefix("~"))
    places = [WHEEL.index(match) for match in (key.compatible if value.startswith("~") else [key])]
    return Sql(f"d.wheel IN ({', '.join(map(str, places))})")


FIELDS = [Field("key", "key:~8A", "A musical key (Am, 8A, 1m, none); with ~, also those that mix with it", _in_key)]
