"""Passwords, as Argon2 hashes, and the limit on guessing them."""

import hashlib
import math
import threading
import time
import unicodedata

from humlens.catalogue.accounts import user_of
from humlens.catalogue.database import Database
from humlens.errors import LockedOutError, UsageError
from humlens.model.users import User
from humlens.text import fold, readable

SHORTEST, LONGEST = 8, 1024
WINDOW_SECONDS = 300
TRIES_FOR_A_NAME, TRIES_FROM_AN_ADDRESS = 5, 30

_hashing = threading.Semaphore(2)  # each hash takes 64 MB


def _typed(password: str) -> str:
    """Keyboards differ in how they compose accents."""
    return unicodedata.normalize("NFKC", readable(password))


def hashed(password: str) -> str:
    from argon2 import PasswordHasher

    if not SHORTEST <= len(password) <= LONGEST:
        raise UsageError(f"A password has {SHORTEST} to {LONGEST:,} characters.")
    with _hashing:
        return PasswordHasher().hash(_typed(password))


def verify(db: Database, name: str, password: str, address: str) -> User | None:
    """The user with this name and password. An unknown name takes as long, and counts alike, as a wrong password."""
    row = db.one("SELECT * FROM users WHERE folded = ? AND kind = 'user' AND password NOT NULL", fold(name))
    return user_of(row) if attempt(db, fold(name), row and row["password"], password, address) else None


def attempt(db: Database, name: str, password_hash: str | None, password: str, address: str) -> bool:
    """Whether a password is the hashed one. Failures are counted under `name`."""
    from argon2 import PasswordHasher
    from argon2.exceptions import VerificationError

    name_hash = hashlib.sha256(name.encode()).digest()  # people mistype their password into the name's field
    _count_attempt(db, name_hash, address)
    if not password_hash:
        hashed("nobody has this name")
        return False
    try:
        with _hashing:
            PasswordHasher().verify(password_hash, _typed(password[: LONGEST + 1]))
    except VerificationError:
        return False
    with db.write():
        db.run("DELETE FROM attempts WHERE name_hash = ?", name_hash)
    return True


def store(db: Database, user: User, password_hash: str) -> None:
    """Set a password, which also lifts a lock-out."""
    db.update("users", user.id, password=password_hash)
    db.run("DELETE FROM attempts WHERE name_hash = ?", hashlib.sha256(fold(user.name).encode()).digest())


def _count_attempt(db: Database, name_hash: bytes, address: str) -> None:
    """An attempt counts before it is judged, so that many at once get no further than one after another."""
    now = time.time()
    with db.write():
        db.run("DELETE FROM attempts WHERE at NOT BETWEEN ? AND ?", now - WINDOW_SECONDS, now + WINDOW_SECONDS)
        limits = {"name_hash": (name_hash, TRIES_FOR_A_NAME), "address": (address, TRIES_FROM_AN_ADDRESS)}
        for column, (value, most) in limits.items():
            count, oldest = db.one(f"SELECT count(*), min(at) FROM attempts WHERE {column} = ?", value)
            if count >= most:
                raise LockedOutError(math.ceil(oldest + WINDOW_SECONDS - now))
        db.insert("attempts", name_hash=name_hash, address=address, at=now)
