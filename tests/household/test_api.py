"""The whole API, against its own description."""

import inspect
import re
from pathlib import Path

import schemathesis
from harness import recording, serving
from household.model import RUNS
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error

import humlens.web
from humlens import Library

# What only makes sense at the machine itself, or what a route does through another method.
NOT_FOR_VISITORS = {"add", "analyse", "close", "for_visitor", "scan"}


def test_every_method_of_the_library_is_used_by_a_route():
    code = "".join(file.read_text() for file in Path(humlens.web.__file__).parent.rglob("*.py"))
    methods = {name for name, _ in inspect.getmembers(Library, inspect.isfunction) if not name.startswith("_")}
    assert {name for name in methods - NOT_FOR_VISITORS if not re.search(rf"\.{name}\b", code)} == set()


def test_no_request_gives_a_server_error(library, people, photos, media, no_model, subtests):
    """As an administrator, except where a generated path or URL would then be opened."""
    ann = people[0]
    recording(media / "song.mp3", title="Song", album="Album")
    ann.scan(quick=True, jobs=1)
    ids = [hit.id for hit in ann.find()]
    with serving(library) as client:
        described = client.get("/openapi.json").json()
        for result in schemathesis.openapi.from_dict(described).get_all_operations():
            operation = result.ok()
            assert operation.definition.raw.get("description"), operation.label
            cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])

            @settings(max_examples=5 * RUNS, phases=[Phase.generate])
            @given(cases, st.sampled_from([*ids, None]))
            def ask(case, id):
                if id and "id" in (case.path_parameters or {}):
                    case.path_parameters["id"] = id
                headers = {"Authorization": f"Bearer {token}"}  # noqa: B023
                case.call_and_validate(base_url=str(client.base_url), headers=headers, checks=[not_a_server_error])

            library.change_user(ann.user.name, administrator=operation.label != "POST /api/sources")
            token = ann.token()
            with subtests.test(operation.label):
                ask()
