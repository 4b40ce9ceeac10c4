import time

import httpx
import pytest
from harness import photo, serving

from humlens.catalogue import passwords
from humlens.errors import NotAllowedError, NotFoundError, UsageError

PHRASE = "crème brûlée for two"


def browser(client):
    return httpx.Client(base_url=client.base_url, trust_env=False, timeout=60)


def test_the_command_line_manages_a_household(cli, library, media):
    assert cli("user", "add", "Ann", "--password-stdin", stdin=f"\ufeff{PHRASE}\r\n").returncode == 0
    assert library.sign_in("ann", PHRASE.replace("è", "e\u0300")).user.name == "Ann"
    assert cli("user", "add", "bob", "--password-stdin", stdin="short\n").returncode == 2
    assert cli("--as", "ann", "user", "add", "bob", "--password-stdin", stdin=PHRASE).returncode == 3
    assert cli("group", "add", "family", "ann", "owner").returncode == 0
    assert cli.json("group", "list") == [{"name": "family", "members": ["Ann", "owner"]}]
    token = cli("--as", "ann", "token").stdout.strip()
    assert library.authenticate(token).user.name == "Ann"
    stored = b"".join(file.read_bytes() for file in library.folder.glob("catalogue*"))
    assert b"$argon2id$" in stored and token.encode() not in stored and PHRASE.encode() not in stored
    (listed,) = cli.json("--as", "ann", "token", "list")
    assert cli("token", "revoke", listed["id"]).returncode == 3
    assert cli("--as", "ann", "token", "revoke", listed["id"]).returncode == 0
    assert library.authenticate(token) is None


def test_only_the_administrator_scans_for_everyone(library, people, media):
    ann, bob, _ = people
    ann.register(media)
    photo(media / "a.jpg", 0)
    assert bob.scan(quick=True).added == 0
    assert library.scan(quick=True, jobs=1).added == 1
    assert (len(ann.find()), len(library.find())) == (1, 0)


def test_users_and_groups_share_one_set_of_names(library, people):
    library.add_to_group("family")
    for refused in (lambda: library.add_user("FAMILY"), lambda: library.add_to_group("ann")):
        with pytest.raises(UsageError):
            refused()
    with pytest.raises(NotFoundError):
        library.add_to_group("friends", "family")
    with pytest.raises(NotAllowedError):
        people[0].add_to_group("family", "ann")


def test_a_removed_user_is_shut_out_and_can_be_restored(library, people, photos):
    ann, bob, _ = people
    token, link = ann.token(), ann.link(photos[0]).split("/")[-1]
    ann.share(photos[0], to="bob")
    library.remove_user("ann")
    assert library.authenticate(token) is None and not bob.find()
    with pytest.raises(NotFoundError):
        library.visit(link)
    library.restore_user("ann")
    assert len(bob.find()) == 1


def test_sessions_end_by_signing_out_by_a_new_password_and_with_their_token(library):
    library.add_user("ann", PHRASE)
    with serving(library) as owner, browser(owner) as phone, browser(owner) as laptop:
        for each in (phone, laptop):
            assert each.post("/api/session", json={"name": "ann", "password": PHRASE}).json()["name"] == "ann"
        assert phone.post("/api/users", json={"name": "eve"}).status_code == 403
        assert phone.post("/api/sources", json={"path": str(library.folder.parent)}).status_code == 403
        assert phone.put("/api/password", json={"password": "another phrase"}).status_code == 403
        assert phone.put("/api/password", json={"password": "another phrase", "user": "owner"}).status_code == 403
        assert phone.put("/api/password", json={"password": "another phrase", "current": PHRASE}).status_code == 204
        assert [each.get("/api/session").status_code for each in (phone, laptop)] == [200, 401]
        laptop.cookies = dict(phone.cookies)
        phone.delete("/api/session")
        assert laptop.get("/api/session").status_code == 401

        token = library.token()
        phone.get("/", params={"token": token})
        assert phone.get("/api/session").json()["name"] == "owner"
        library.revoke(token)
        assert phone.get("/api/session").status_code == 401


@pytest.mark.parametrize("name", ["ann", "nobody"])
def test_failed_sign_ins_are_limited_for_a_while(library, monkeypatch, name):
    library.add_user("ann", PHRASE)
    with serving(library) as owner, browser(owner) as phone:
        answers = [phone.post("/api/session", json={"name": name, "password": "wrong"}) for _ in range(6)]
        assert [answer.status_code for answer in answers] == [401] * 5 + [429]
        assert phone.post("/api/session", json={"name": name, "password": PHRASE}).status_code == 429
    later = time.time() + passwords.WINDOW_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert library.sign_in("ann", PHRASE)
