"""The JSON files of Google Takeout and osxphotos, when their pictures leave a folder."""

from collections.abc import Container, Iterable

from humlens.catalogue.database import Database
from humlens.devices.device import Device
from humlens.index.walk import Entry
from humlens.storage.cache import scratch


def is_exported(db: Database, device: Device, record: str) -> bool:
    """Another program's file is left alone, although it has a picture's name."""
    from humlens.media.exports import is_record

    with scratch(db) as temporary:
        device.fetch(record, copy := temporary / "copy")
        return is_record(copy)


def is_still_needed(record: str, folder: Iterable[Entry], leaving: Container[str]) -> bool:
    """A picture shares its JSON file with its edited copy and its clip."""
    return any(entry.record == record and entry.path not in leaving for entry in folder)
