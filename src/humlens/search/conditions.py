"""A query's tree as SQL."""

from humlens.search.fields import all_fields
from humlens.search.query import ANY_TEXT, STORED_TEXT, And, Filter, Node, Not, Words
from humlens.search.scope import Scope, Sql, joined
from humlens.search.stored_text import text_match, typed_match


def condition(scope: Scope, node: Node) -> Sql:
    """What a tree asks of a document, with its words matching stored text only."""
    if isinstance(node, Words):
        return joined("AND", (text_match(scope, term) for term in node.terms)) if node.terms else Sql("0")
    if isinstance(node, Filter) and node.field in (STORED_TEXT, ANY_TEXT):
        return (typed_match if node.field == STORED_TEXT else text_match)(scope, node.value)
    if isinstance(node, Filter):
        field = all_fields()[node.field]
        return joined("AND", (field.condition(scope, node.value), Sql(scope.may(field.right))))
    if isinstance(node, Not):
        inner = condition(scope, node.part)
        return Sql(f"({inner.text} IS NOT 1)", inner.values)
    return joined("AND" if isinstance(node, And) else "OR", (condition(scope, part) for part in node.parts))
