"""Whatever is typed or imported gives an answer or one of our errors, and leaves a graph that can be read."""

import io
import random
import re
from contextlib import suppress

from hypothesis import example, given, settings
from hypothesis import strategies as st

from humlens import HumlensError
from humlens.knowledge import queries
from humlens.ontology.annotations import KINDS
from humlens.ontology.positions import Position
from humlens.ontology.syntax import parse
from humlens.search.query import quoted

PIECES = [*"/\"'<>\\?(),^ \n\0\udce9é%#", "hl:", "my:", "dog", "a", "sameAs", "isMother", "->", "1", "-", "nan", "?x"]
WORDS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
NUMBERS = st.lists(st.floats() | st.integers(0, 200), max_size=6)
POSITIONS = st.none() | st.builds(
    lambda name, numbers: Position(**{name: [numbers] if name == "splines" else numbers}),
    st.sampled_from(["box", "point", "splines"]),
    NUMBERS,
)


@settings(max_examples=40)
@given(st.sampled_from(sorted(KINDS)), WORDS, WORDS, WORDS, POSITIONS)
@example("person", "Ann", "/", "/", None)
def test_any_words(library, photos, kind, first, second, third, position):
    for attempt in (
        lambda: library.annotate(photos[0], kind, first, position=position),
        lambda: library.annotate(photos[0], "person", first, role=second, event=third),
        lambda: library.state(first, second, third),
        lambda: library.state(first, "birthDate", third),
        lambda: library.statements(first, inferred=True),
        lambda: library.add_concept(first, synonyms=[second]),
        lambda: library.add_property(first, inverse=second),
        lambda: library.add_rule(f"{first}({second}) -> {third}"),
        lambda: [library.why(photos[0], f"{field}:{quoted(first)}") for field in ("tag", "where", "suggested", "near")],
        lambda: queries.mentioned(first + second + third),
    ):
        with suppress(HumlensError):
            attempt()
    assert parse(library.export().text.encode())
    while library.statements() or library.annotations(photos[0]):
        library.undo()


def test_any_damage_to_an_export(library, photos):
    library.annotate(photos[0], "person", "Ann", position=Position(box=(1, 2, 30, 40)), role="host", event="Party")
    library.annotate(photos[0], "rating", 3)
    library.collect("best", photos[0])
    rng = random.Random(0)
    for format in ("turtle", "mpeg7", "dig35"):
        lines = library.export("name:a.jpg", format=format).text.replace(" ;", " ;\n").splitlines()
        for i in rng.sample(range(len(lines)), min(len(lines), 40)):
            damaged = [
                *lines[:i],
                rng.choice(["", re.sub(r"\d[\d.]*", rng.choice(["1e999", "x", "-0"]), lines[i])]),
                *lines[i + 1 :],
            ]
            before = library.history()
            try:
                library.import_(io.BytesIO("\n".join(damaged).encode()))
            except HumlensError as error:
                assert "line" in str(error)
                assert library.history() == before
