"""Signing in and out, users, groups and tokens."""

from typing import Annotated

from fastapi import HTTPException, Query, Request, Response

from humlens.errors import LockedOutError
from humlens.library import Library
from humlens.model.record import Record
from humlens.model.users import Group, Token
from humlens.web.common import Visitor, cookie_name, start_session
from humlens.web.routing import Body, Json, api_router

router = api_router("accounts")


class Credentials(Body):
    name: str
    password: str


class NewUser(Body):
    name: str
    password: str | None = None
    administrator: bool = False


class UserChange(Body):
    name: str
    new_name: str | None = None
    administrator: bool | None = None


class NewPassword(Body):
    password: str
    current: str | None = None
    user: str | None = None


class Members(Body):
    name: str
    users: list[str] = []


class NewToken(Body):
    name: str = ""
    days: float | None = None


class Member(Record):
    name: str
    administrator: bool


class Account(Record):
    """`password` says whether the visitor has one."""

    name: str
    administrator: bool
    groups: list[str]
    password: bool


class Secret(Record):
    token: str


def _about(library: Library) -> Json[Account]:
    user = library.user
    groups = [group.name for group in library.groups() if user.name in group.members]
    return Json(
        Account(name=user.name, administrator=user.administrator, groups=groups, password=library.has_password())
    )


@router.post("/session")
def sign_in(request: Request, credentials: Credentials) -> Json[Account]:
    """Sign in, which sets the session's cookie. 401 if wrong, and 429 after too many failures."""
    library: Library = request.app.state.library
    try:
        address = request.client.host if request.client else ""
        visitor = library.sign_in(credentials.name, credentials.password, address=address)
    except LockedOutError as error:
        raise HTTPException(429, str(error), {"Retry-After": str(error.seconds)}) from None
    if not visitor:
        raise HTTPException(401, "The name or the password is wrong.")
    answer = _about(visitor)
    start_session(request, answer, visitor)
    return answer


@router.get("/session")
def who_am_i(library: Visitor) -> Json[Account]:
    """The visitor's name and groups, whether they are an administrator, and whether they have a password."""
    return _about(library)


@router.delete("/session", status_code=204)
def sign_out(library: Visitor, request: Request, response: Response) -> None:
    """End the session."""
    library.sign_out()
    response.delete_cookie(cookie_name(request))


@router.put("/password", status_code=204)
def set_password(library: Visitor, new: NewPassword) -> None:
    """Change the visitor's password, given the `current` one. An administrator may set that of another `user`."""
    library.set_password(new.password, user=new.user, current=new.current)


@router.get("/users")
def users(library: Visitor, removed: bool = False) -> Json[list[Member]]:
    """Everyone who can be shared with, or for administrators those who were `removed`."""
    return Json([Member(name=user.name, administrator=user.administrator) for user in library.users(removed=removed)])


@router.post("/users", status_code=204)
def add_user(library: Visitor, user: NewUser) -> None:
    """Add a user. For administrators."""
    library.add_user(user.name, user.password, administrator=user.administrator)


@router.patch("/users", status_code=204)
def change_user(library: Visitor, change: UserChange) -> None:
    """Rename a user, or make or unmake an administrator. For administrators."""
    library.change_user(change.name, new_name=change.new_name, administrator=change.administrator)


@router.delete("/users", status_code=204)
def remove_user(library: Visitor, name: str) -> None:
    """Shut a user out, and suspend what they share. For administrators."""
    library.remove_user(name)


@router.post("/users/restore", status_code=204)
def restore_user(library: Visitor, name: str) -> None:
    """Bring a removed user back. For administrators."""
    library.restore_user(name)


@router.get("/groups")
def groups(library: Visitor) -> Json[list[Group]]:
    """Every group with its members."""
    return Json(library.groups())


@router.delete("/groups", status_code=204)
def delete_group(library: Visitor, name: str) -> None:
    """Delete a group. For administrators."""
    library.delete_group(name)


@router.post("/groups/members", status_code=204)
def add_to_group(library: Visitor, members: Members) -> None:
    """Put users in a group, which is created if need be. For administrators."""
    library.add_to_group(members.name, *members.users)


@router.delete("/groups/members", status_code=204)
def remove_from_group(library: Visitor, name: str, user: Annotated[list[str], Query()]) -> None:
    """Take users out of a group. For administrators."""
    library.remove_from_group(name, *user)


@router.get("/tokens")
def tokens(library: Visitor) -> Json[list[Token]]:
    """The visitor's API tokens and sessions."""
    return Json(library.tokens())


@router.post("/tokens")
def new_token(library: Visitor, token: NewToken) -> Json[Secret]:
    """A new API token, which is shown this once."""
    return Json(Secret(token=library.token(name=token.name, days=token.days)))


@router.delete("/tokens/{id}", status_code=204)
def revoke_token(library: Visitor, id: str) -> None:
    """End a token or a session."""
    library.revoke(id)
