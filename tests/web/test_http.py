"""The API, and what guards it, on a real server."""

import re
import socket

import httpx
import pytest
from harness import names, photo, serving

from humlens import Library


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    media = tmp_path_factory.mktemp("media")
    for seed, name in enumerate(['a"; b=<i>\r\n.jpg', "b.jpg", "c.jpg"]):
        photo(media / name, seed)
    return media


@pytest.fixture(scope="module")
def client(tmp_path_factory, folder):
    with Library(tmp_path_factory.mktemp("library")) as library:
        library.register(folder)
        with serving(library) as client:
            yield client


def document(client, name):
    return "/api/documents/" + client.get("/api/search", params={"q": f"name:{name}"}).json()[0]["id"]


def test_the_server_indexes_and_serves(client, folder):
    assert client.get("/api/status").json()["documents"] == 3
    address = document(client, "b.jpg")
    assert client.get(f"{address}/content").content == (folder / "b.jpg").read_bytes()
    thumbnail = client.get(f"{address}/thumbnail")
    assert thumbnail.headers["content-type"] == "image/jpeg"
    assert client.get(f"{address}/thumbnail", headers={"If-None-Match": thumbnail.headers["etag"]}).status_code == 304
    assert client.post(f"{address}/tags", json={"names": ["<b>"]}).json()["keywords"] == ["<b>"]
    assert client.delete(f"{address}/tags", params={"name": "<b>"}).json()["keywords"] == []


def test_a_file_name_stays_text_in_headers(client):
    disposition = client.get(f"{document(client, '<i>')}/content").headers["content-disposition"]
    assert not re.search('["<\r\n]', disposition)


def test_examples_are_ids_or_uploads_but_never_paths(client, folder):
    assert client.get("/api/search", params={"like": str(folder / "c.jpg")}).status_code == 404
    assert names(client.post("/api/search", content=(folder / "c.jpg").read_bytes()).json())[0] == "c.jpg"
    assert client.post("/api/search", content=b"no picture").status_code == 422
    wrong = client.get("/api/search", params={"q": "takn:2020"})
    assert (wrong.status_code, "taken" in wrong.json()["detail"]) == (400, True)


def test_a_link_put_in_a_files_place_is_not_followed(client, folder, tmp_path):
    address, original = document(client, "c.jpg"), (folder / "c.jpg").rename(tmp_path / "c.jpg")
    (folder / "c.jpg").symlink_to(photo(tmp_path / "private.jpg", 9))
    status = client.get(f"{address}/content").status_code
    original.replace(folder / "c.jpg")
    assert status == 409


@pytest.mark.parametrize("path", ["/api/search", "/api/status", "/api/documents/x", "/api/documents/x/thumbnail"])
@pytest.mark.parametrize("credentials", ["", "Bearer wrong"])
def test_no_token_no_answer(client, path, credentials):
    assert client.get(path, headers={"Authorization": credentials}).status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.test"}, 400),
        ({"Host": "localhost.other.test"}, 400),
        ({"Host": "other.test@localhost"}, 400),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_other_hosts_and_sites_are_refused(client, headers, status):
    assert client.get("/api/search", headers=headers).status_code == status


def test_a_token_in_the_address_becomes_a_cookie(client):
    with httpx.Client(base_url=client.base_url, trust_env=False) as browser:
        assert "set-cookie" not in browser.get("/?token=wrong").headers
        answer = browser.get("/", params={"token": client.headers["Authorization"].split()[1], "q": "boat"})
        assert answer.headers["location"] == "/?q=boat"
        assert "httponly" in answer.headers["set-cookie"].lower()
        assert browser.get("/api/search").status_code == 200
        assert "default-src 'none'" in browser.get("/").headers["content-security-policy"]


def test_a_huge_upload_is_refused_before_it_is_sent(client):
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        connection.sendall(b"POST /api/session HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n")
        assert b" 413 " in connection.recv(100)
