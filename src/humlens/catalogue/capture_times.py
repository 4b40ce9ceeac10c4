"""When a document was made, where its file says so only by its name, or only in UTC."""

from datetime import timedelta, timezone, tzinfo

from humlens.catalogue.file_annotations import CORRECTION
from humlens.catalogue.geography import borders
from humlens.media.dates import are_simultaneous, has_time, in_zone, moment_in_name
from humlens.media.metadata import Metadata

NAME = "file name"

_DEGREES_AN_HOUR = 15


def completed(metadata: Metadata, names: list[str]) -> Metadata:
    """With the date in the first name that has one, if the file has none, and with the wall time of its position."""
    named = next(filter(None, map(moment_in_name, names)), None)
    if named and not metadata.year and metadata.captured_from != CORRECTION:
        known = metadata.moment
        if known and metadata.zone_unknown and has_time(named) and not named[1] and not metadata.gps:
            is_better = are_simultaneous(known, named) or not metadata.is_surely_dated  # the name has the wall time
        else:
            is_better = not metadata.is_surely_dated and not (known and known[0].startswith(named[0]))
        if is_better:
            metadata = metadata.dated(named, NAME, utc_only=True)
    if metadata.moment and metadata.zone_unknown and metadata.gps:
        zone = zone_at(*metadata.gps)
        metadata = metadata.dated(in_zone(metadata.moment, zone), f"{metadata.captured_from}, in the position's zone")
    return metadata


def zone_at(latitude: float, longitude: float) -> tzinfo:
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    try:
        return ZoneInfo(borders.zone_at(latitude, longitude))
    except ZoneInfoNotFoundError:  # a zone that is newer than this machine's tables
        return timezone(timedelta(hours=round(longitude / _DEGREES_AN_HOUR)))
