"""The routes describe what they take and give, and refuse what they do not know."""

import re

import pytest
from harness import photo, recording, serving
from jsonschema_rs import Draft202012Validator

from humlens import Library

ARGUMENTS = {"q": "", "text": "ta", "name": "Rose", "path": "media"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    base = tmp_path_factory.mktemp("schemas")
    picture = photo(base / "media" / "a.jpg", 1)
    song = recording(base / "media" / "song.mp3", title="Song", artist="Band", album="Songs")
    with Library(base / "library") as library:
        library.add(base / "media", quick=True, jobs=1)
        library.tag(picture, "dog", region=(1, 2, 30, 40))
        library.annotate(picture, "person", "Rose")
        library.relate("Rose", "isMother", "Tom")
        library.set_key(song, "Am")
        library.collect("Trip", picture)
        library.add_user("bob")
        library.add_to_group("family", "bob")
        library.share(picture, to="bob")
        with serving(library) as served:
            yield served


@pytest.fixture(scope="module")
def openapi(client):
    return client.get("/openapi.json").json()


def operations(openapi):
    return [(method, path, about) for path, methods in openapi["paths"].items() for method, about in methods.items()]


def answer_schema(about):
    success = next(answer for status, answer in about["responses"].items() if status.startswith("2"))
    return success.get("content", {}).get("application/json", {}).get("schema")


def test_no_answer_in_json_is_left_undescribed(openapi):
    assert [f"{method} {path}" for method, path, about in operations(openapi) if answer_schema(about) == {}] == []


def test_every_body_refuses_unknown_keys(openapi):
    bodies = [about.get("requestBody", {}).get("content", {}) for _, _, about in operations(openapi)]
    names = {name for body in bodies for name in re.findall(r"schemas/(\w+)", str(body.get("application/json")))}
    assert len(names) > 20
    assert {name for name in names if openapi["components"]["schemas"][name].get("additionalProperties", True)} == set()


def test_answers_fit_their_schemas(client, openapi):
    checked = set()
    for method, path, about in operations(openapi):
        if method != "get" or not answer_schema(about):
            continue
        needed = [one["name"] for one in about.get("parameters", []) if one["in"] == "query" and one["required"]]
        for hit in client.get("/api/search").json():
            answer = client.get(path.replace("{id}", hit["id"]), params={name: ARGUMENTS.get(name) for name in needed})
            if answer.status_code == 200:
                Draft202012Validator(answer_schema(about) | {"components": openapi["components"]}).validate(
                    answer.json()
                )
                checked.add(path)
    assert len(checked) > 30


def test_an_unknown_key_is_refused_and_changes_nothing(client):
    answer = client.post("/api/collections/items", json={"name": "New", "ids": []})
    assert (answer.status_code, "ids" in answer.text) == (422, True)
    assert "New" not in client.get("/api/collections").text


def test_an_unknown_parameter_is_refused_with_the_right_one(client):
    answer = client.get("/api/search", params={"query": "horse"})
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith("There is no parameter 'query'.")
    assert "'limit'" in client.get("/api/search", params={"limt": 1}).json()["detail"]
