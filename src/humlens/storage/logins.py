"""Logins for servers. They lie beside the catalogue, in a file that only the library's administrator can read."""

import json
import os
from pathlib import Path

from humlens.catalogue.database import Database
from humlens.catalogue.sources import Source
from humlens.devices.addresses import Address, Login
from humlens.devices.local import flush
from humlens.errors import HumlensError

FILE_NAME = "logins.json"


def _all(db: Database) -> dict[str, dict[str, str]]:
    try:
        logins: dict[str, dict[str, str]] = json.loads((db.folder / FILE_NAME).read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        raise HumlensError(f"{db.folder / FILE_NAME} is damaged. Delete it, and add each server again.") from None
    return logins


def load(db: Database, owner: int, root: str) -> Login:
    return Login(**_all(db).get(f"{owner} {root}", {}))


def save(db: Database, owner: int, root: str, login: Login) -> None:
    """Call it inside a change of the catalogue, which keeps other writers out."""
    _write(db, _all(db) | {f"{owner} {root}": login.stated()})


def drop_unused(db: Database) -> None:
    """Delete the logins of servers that are no longer sources. Call it inside a change of the catalogue."""
    sources = db.all("SELECT owner, root FROM sources WHERE NOT removed")
    used = {f"{owner} {os.fsdecode(root)}" for owner, root in sources}
    logins = _all(db)
    if logins.keys() - used:
        _write(db, {name: login for name, login in logins.items() if name in used})


def _write(db: Database, logins: dict[str, dict[str, str]]) -> None:
    fresh = Path(db.folder, f"{FILE_NAME}.new")
    with open(fresh, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        json.dump({key: value for key, value in logins.items() if value}, file, indent=1)
    flush(fresh)
    fresh.replace(db.folder / FILE_NAME)


def address_of(db: Database, source: Source) -> Address:
    return Address(source.root, load(db, source.owner, source.root)) if source.remote else Address(source.root)
