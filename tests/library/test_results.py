"""What `Library` returns has a type that `humlens` exports."""

import inspect
import json
import re

import humlens
from humlens import Library


def test_every_result_is_of_an_exported_or_a_standard_type():
    methods = [method for name, method in inspect.getmembers(Library, inspect.isfunction) if not name.startswith("_")]
    returned = " ".join(str(method.__annotations__["return"]) for method in methods)
    named = set(re.findall(r"\b[A-Z]\w+", returned))
    assert named - {"None", "Optional", "Self", "Path", "Any", "Iterator", "Sequence"} - set(humlens.__all__) == set()
    assert "dict[str, typing.Any]" not in returned


def test_a_document_is_a_dictionary_with_attributes(people, photos):
    shown = people[0].show(photos[0])
    assert isinstance(shown, humlens.Document)
    assert (shown.width, shown["width"], json.loads(json.dumps(shown))["width"]) == (320, 320, 320)
    assert (shown.original, "original" in shown) == (None, False)
