"""A wrong SPARQL query says where it is wrong, and why."""

import pytest

from humlens import UsageError


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("SELECT * {\n  ?d hl:depicts ?x\n  ?x a hl:Dog .\n}", "line 2, column 19: a full stop is probably missing"),
        ("SELECT * { ?d hl:depicts ?x hl:title ?t }", "a semicolon is probably missing after ?x"),
        ("SELECT * { ?d hl:depicts ?x", "line 1, column 10: this { is never closed"),
        ("SELCT * { ?d ?p ?x }", "SELCT should probably be SELECT"),
        ("SELECT * { ?d hll:title ?x }", "column 15: the prefix hll: is not declared. Try hl:"),
        ("SELECT * { ?d hl:title “Rome” }", "a curly one"),
        ("SELECT * { ?d hl:title Rome }", "Rome needs a ?, a prefix or quotation marks"),
    ],
)
def test_the_place_and_a_likely_cause_are_named(library, query, said):
    with pytest.raises(UsageError) as refusal:
        library.sparql(query)
    assert said in str(refusal.value)


def test_an_unknown_term_suggests_the_nearest(library):
    assert library.sparql("ASK { ?d hl:depict [a hl:Dog] }").notes == (
        "There is no term hl:depict. Did you mean hl:depicts?",
    )
