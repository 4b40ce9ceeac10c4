"""Telling from a file's name that it is one frame of a burst, or an edited copy of another file."""

import re
from dataclasses import dataclass

_EDITED_WORDS = "edited|edit|bearbeitet|modifi(?:é|e\u0301)|bewerkt|editado|modificato|edytowane|redigerad|編集済み"
_EDITED = re.compile(rf"(.+?)(?:[-_ ](?:{_EDITED_WORDS})| \((?:{_EDITED_WORDS})\))(?:[-_ ]?\d{{1,2}}|\(\d+\))?", re.I)
_EDITED_ON_AN_IPHONE = re.compile(r"(IMG_)E(\d+)")
_COUNTER = re.compile(r"\(\d+\)$")
_BURSTS = [
    re.compile(r".*_BURST(\d{14,17})(?:_COVER)?(?:_TOP)?", re.I),  # 00001IMG_00001_BURST20190714120000123
    re.compile(r"(.+)_BURST\d{1,3}(?:_COVER)?", re.I),  # IMG_20190714_120000_BURST002
    re.compile(r"(\d{8}_\d{6})_0\d\d"),  # 20190714_120000_002
]


@dataclass(frozen=True)
class Member:
    """Files of one folder with the same `series` belong together. The lowest `rank` stands for them."""

    series: str
    rank: int


ORIGINAL_RANK = 2


def original_named(stem: str) -> str | None:
    """The name of the original, if this is that of an edited copy."""
    edited = _EDITED.fullmatch(stem) or _EDITED_ON_AN_IPHONE.fullmatch(stem)
    return "".join(edited.groups()) if edited else None


def originals_named(stem: str) -> set[str]:
    """All the names that an edited copy may come from. Takeout's `a-edited(1)` is the copy of `a(1)`."""
    original = original_named(stem)
    if not original:
        return set()
    return {original, original + "".join(_COUNTER.findall(stem)), *originals_named(original)}


def member_named(stem: str) -> Member | None:
    """An edited copy's series is the name of its original, which it stands before."""
    edited = original_named(stem)
    original = edited or stem
    for pattern in _BURSTS:
        if burst := pattern.fullmatch(original):
            return Member(f"burst {burst[1]}", 0 if edited else 1 if "_COVER" in original.upper() else ORIGINAL_RANK)
    return Member(original, 0) if edited else None
