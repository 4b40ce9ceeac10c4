"""What others have shared with the user."""

import json

from humlens.catalogue import shared_folders
from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.rights import Right
from humlens.search.fields import Field
from humlens.search.scope import Scope, Sql
from humlens.text import fold


def _shared(scope: Scope, value: str) -> Sql:
    if "/" not in value.strip("/"):
        others = "SELECT id FROM users WHERE folded = ? AND id != ?"
        return Sql(f"d.owner IN ({others})", (fold(value.strip("/")), scope.user.id))
    numbers = [file.number for file in shared_folders.files(scope, value)]
    return Sql(f"d.n IN {JSON_LIST}", (json.dumps(numbers),))


FIELDS = [Field("shared", "shared:ann/Trip", "What a user shares with you, or one such folder", _shared, Right.KNOW)]
