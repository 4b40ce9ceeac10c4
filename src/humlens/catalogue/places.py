"""Where documents were made: their positions, and the places in which those lie."""

import json

from humlens.catalogue import tags
from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.geography.positions import place_at
from humlens.catalogue.triggers import Derivation, Input


def locate(db: Database, document: int, gps: list[float] | None) -> None:
    """Keep the position of a document, or that it has none."""
    known = db.one("SELECT latitude, longitude FROM located WHERE document = ?", document)
    if gps and (not known or list(known) != gps):
        db.run("REPLACE INTO located (document, latitude, longitude) VALUES (?, ?, ?)", document, *gps)
    elif known and not gps:
        db.run("DELETE FROM located WHERE document = ?", document)


def place_of(db: Database, document: int) -> str | None:
    place: str | None = db.value("SELECT path FROM located JOIN terms ON id = term WHERE document = ?", document)
    return place


def tile_server(db: Database) -> tuple[str, str]:
    """Its address and its credit. Both are empty if none is named."""
    address, credit = db.one("SELECT tile_address, tile_credit FROM library")
    return address, credit


def set_tile_server(db: Database, address: str, credit: str) -> None:
    db.run("UPDATE library SET tile_address = ?, tile_credit = ?", address, credit)


def _name_places(db: Database, documents: list[int]) -> None:
    for document, latitude, longitude in db.all(
        f"SELECT document, latitude, longitude FROM located WHERE document IN {JSON_LIST} ORDER BY latitude",
        json.dumps(documents),
    ):
        path = place_at(latitude, longitude)
        db.run("UPDATE located SET term = ? WHERE document = ?", path and tags.term(db, path), document)


DERIVATION = Derivation("places", (Input("located", "latitude longitude"),), _name_places)
