"""Fields about tags and other annotations."""

from functools import partial

from humlens.catalogue.rights import Right
from humlens.search.fields import Field
from humlens.search.scope import Scope, Sql

TAG_FIELDS = {
    "tag": "1",
    "event": "kind = 'event'",
    **{context: f"context = '{context}'" for context in ("who", "what", "where", "when")},
}
"""The tags among which each field looks."""


def tagged(field: str, scope: Scope, value: str) -> Sql:
    from humlens.search.tag_match import TagMatch

    return TagMatch(scope, value, TAG_FIELDS[field], parts_of_names=field == "who").condition()


def _suggested(scope: Scope, value: str) -> Sql:
    from humlens.knowledge import suggestions

    return Sql(*suggestions.condition(scope, value))


FIELDS = [
    Field("tag", "tag:animal", "Any level of a tag, or a concept with all its kinds", partial(tagged, "tag")),
    Field("who", "who:ann", "A person, group or organisation", partial(tagged, "who")),
    Field("what", "what:boat", "A tag that says what, or a depicted thing", partial(tagged, "what")),
    Field("when", "when:christmas", "A tag that says when", partial(tagged, "when")),
    Field("event", "event:wedding", "A depicted event, by name or type", partial(tagged, "event")),
    Field("suggested", "suggested:animal", "A concept that the model suggests", _suggested, Right.CONTENT),
]
