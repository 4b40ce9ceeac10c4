"""The whole API, against its own description."""

import inspect
import itertools
import json
import re
from pathlib import Path

import pytest
import schemathesis
from harness import photo, recording, serving
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from library.sharing_model import RUNS
from schemathesis.checks import not_a_server_error

import humlens.web
from humlens import Library
from humlens.catalogue import passwords

# What only makes sense at the machine itself, or what a route does through another method.
NOT_FOR_VISITORS = {"add", "analyse", "close", "for_visitor", "relate", "restore", "scan", "unrelate"}
ODD_TEXTS = ["", " ", "\0", "~\0", "a/\ud800", "\udce9", "x" * 5000, "..", "'\"%_[", "sftp://", "s3://[/"]
ODD_NUMBERS = [-1, 0, 2**70, 1e308, float("nan"), float("inf")]


@schemathesis.serializer("application/sparql-query")
def _as_text(context, value):
    return str(value).encode(errors="replace")


def test_every_method_of_the_library_is_used_by_a_route():
    code = "".join(file.read_text() for file in Path(humlens.web.__file__).parent.rglob("*.py"))
    methods = {name for name, _ in inspect.getmembers(Library, inspect.isfunction) if not name.startswith("_")}
    assert {name for name in methods - NOT_FOR_VISITORS if not re.search(rf"\.{name}\b", code)} == set()


@pytest.mark.slow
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


def test_one_odd_value_in_a_good_request_gives_no_server_error(library, people, media, monkeypatch):
    """Generated requests seldom get past the first unknown name."""
    monkeypatch.setattr(passwords, "hashed", lambda password: "not the point here")
    path = photo(media / "trip" / "a.jpg", 0)
    library.add(media, quick=True, jobs=1)
    library.collect("album", id := library.show(path)["id"])
    good = [
        ("PUT", "/api/shares", {"folder": "media/trip", "to": "bob"}),
        ("PUT", "/api/shares", {"collection": "album", "to": "bob"}),
        ("POST", "/api/shares/withdraw", {"query": "a", "to": "bob"}),
        ("POST", "/api/links", {"documents": [id], "name": "trip", "days": 1}),
        ("POST", "/api/tokens", {"name": "phone", "days": 1}),
        ("POST", "/api/session", {"name": "nobody", "password": "whatever"}),
        ("POST", "/api/users", {"name": "dan"}),
        ("PATCH", "/api/users", {"name": "cat", "new_name": "cat"}),
        ("POST", "/api/groups/members", {"name": "family", "users": ["bob"]}),
        ("PATCH", "/api/kept", {"limit": 1, "user": "bob"}),
        ("POST", f"/api/documents/{id}/move", {"source": "media", "folder": "trip"}),
        ("POST", "/api/sources", {"path": str(media), "name": "media", "exclude": ["x"], "user": "owner"}),
    ]
    failed = []
    with serving(library) as client:
        client.headers["Connection"] = "close"
        client.patch("/api/indexing", json={"paused": True})
        for method, route, body in good:
            for field, value in body.items():
                for odd in ODD_NUMBERS if isinstance(value, int) else ODD_TEXTS:
                    if (field, odd) != ("path", ".."):  # that is a real folder
                        sent = json.dumps(body | {field: [odd] if isinstance(value, list) else odd})
                        answer = client.request(
                            method, route, content=sent, headers={"Content-Type": "application/json"}
                        )
                        failed += [(route, sent[:200])] if answer.status_code >= 500 else []
        for field, odd in itertools.product(("like", "hum", "q"), ("~\0", "folder:~\0", "source:\0")):
            failed += [(field, odd)] if client.get("/api/search", params={field: odd}).status_code >= 500 else []
    assert failed == []
