"""Fields about tags."""

from functools import partial

from humlens.catalogue.tags import tag_key
from humlens.search.fields import Field
from humlens.search.scope import Scope, Sql


def _tagged(context: str | None, scope: Scope, value: str) -> Sql:
    return Sql(
        "d.n IN (SELECT document FROM tags WHERE term IN (SELECT id FROM terms WHERE instr(key, ?)) "
        "AND removed = 0 AND context = coalesce(?, context))",
        (tag_key(value), context),
    )


FIELDS = [
    Field("tag", "tag:belgium", "Any level of a tag, with everything below it", partial(_tagged, None)),
    Field("who", "who:ann", "A tag that says who", partial(_tagged, "who")),
    Field("what", "what:boat", "A tag that says what", partial(_tagged, "what")),
    Field("where", "where:ghent", "A tag that says where", partial(_tagged, "where")),
    Field("when", "when:christmas", "A tag that says when", partial(_tagged, "when")),
]
