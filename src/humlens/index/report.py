"""What a scan tells its caller."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class FailedFile:
    path: str
    reason: str


@dataclass
class Report:
    """Counts of files. `updated` ones were known, and have moved or changed. `notes` are warnings for people."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    offline: int = 0
    analysed: int = 0
    failures: list[FailedFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def extend(self, other: "Report") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)
