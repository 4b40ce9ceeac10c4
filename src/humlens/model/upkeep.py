"""What exports, imports, sidecars and checks report."""

from dataclasses import dataclass, field

EXPORT_FORMATS = {
    "turtle": "text/turtle",
    "jsonld": "application/ld+json",
    "mpeg7": "application/xml",
    "dig35": "application/xml",
}


@dataclass(frozen=True)
class Exported:
    """`left_out` counts what the format cannot hold. `text` is empty if it went to a file."""

    documents: int
    left_out: dict[str, int]
    text: str = field(default="", repr=False)


@dataclass(frozen=True)
class Imported:
    """`added` annotations and statements form the `change` that `undo` takes.

    `missing` names the documents that this library lacks, and `left_out` counts what has no place in it.
    """

    documents: int
    added: int
    change: int | None
    missing: list[str]
    left_out: dict[str, int]


@dataclass(frozen=True)
class Remark:
    """What there is to say about one file."""

    path: str
    reason: str


@dataclass
class Written:
    """The sidecars that were `written`, or would be; those that wait for their disk; those that could not be
    parsed or replaced; and the users' annotations that gave way to an edit by another program. `left_out` are the edits
    that no sidecar can hold.
    """

    written: list[str] = field(default_factory=list)
    pending: list[Remark] = field(default_factory=list)
    failures: list[Remark] = field(default_factory=list)
    overruled: list[Remark] = field(default_factory=list)
    left_out: list[Remark] = field(default_factory=list)


@dataclass
class Checkup:
    """`problems` need the administrator. `notes` say what was mended or passed over."""

    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
