"""What an audit finds, and the verdict that follows from it."""

from dataclasses import dataclass

from humlens.audit.experiment import Outcome
from humlens.audit.sensitivity import Sensitivity
from humlens.audit.statistics import Agreement, Clusters, Factors, Moments
from humlens.audit.structure import Structure

_ENOUGH_DEVIATION = 0.2  # the chapter's bar
_NARROW_DEVIATION = 0.12
_RESEMBLES, _REPEATS = 0.25, 0.8  # shares of variance
_REDUNDANT = 8  # elements for each factor
_STEADY, _UPSET = 0.25, 0.6  # shifts
_GUESSING = 0.56


@dataclass(frozen=True)
class Findings:
    """About one feature. `reference` marks the MPEG-7 descriptors.

    `resemblance` is the share of its variance that each other descriptor predicts, and `known` the share that they
    predict together. `sensitivity` is empty for a table, and `accuracy`, the SVM's, is None without classes.
    """

    name: str
    reference: bool
    moments: Moments
    clusters: Clusters
    factors: Factors
    resemblance: dict[str, float]
    known: float
    sensitivity: dict[str, Sensitivity]
    agreement: Agreement
    accuracy: float | None
    follows_file_order: bool

    @property
    def resembles(self) -> str | None:
        name = max(self.resemblance, key=self.resemblance.__getitem__)
        return name if self.resemblance[name] >= _RESEMBLES else None

    @property
    def verdict(self) -> str:
        """The gravest fault, in a few words."""
        mild = [self.sensitivity[change].shift for change in ("noise", "JPEG") if self.sensitivity]
        faults = {
            "Useless: it is the same for every picture": not self.factors.elements,
            "Suspect: it follows the order of the files": self.follows_file_order,
            "Useless here: it tells the classes apart no better than guessing": (self.accuracy or 1) < _GUESSING,
            "Unstable: slight damage makes a picture a stranger": min(mild, default=0) > _UPSET,
            f"Nothing new: {'the rest of ' * self.reference}MPEG-7 already says most of it": self.known > _REPEATS,
            "Narrow: it uses little of its range": self.moments.average_deviation < _NARROW_DEVIATION,
            "Wasteful: most of its elements never vary": len(self.moments.constant) > self.factors.elements,
            "Useful but redundant: far fewer elements would do": self.factors.redundancy > _REDUNDANT,
            "Varied and new, but noise would be too: give class folders or a function to tell": (
                self.accuracy is None and not self.sensitivity and self.known < 0.05
            ),
        }
        return next((fault for fault, found in faults.items() if found), "Useful")

    @property
    def reasons(self) -> list[str]:
        """The findings in sentences."""
        size, deviation = len(self.moments.means), self.moments.average_deviation
        if not self.factors.elements:
            return [f"None of its {size} elements varies."]
        nearest, relation = self.resembles, "below" if round(deviation, 2) < _ENOUGH_DEVIATION else "which meets"
        reasons = [
            f"{self.factors.elements} of its {size} elements vary, and {self.factors.count} "
            f"factor{'s hold' if self.factors.count > 1 else ' holds'} {self.factors.explained:.0%} of their variance.",
            f"Their deviation is {deviation:.2f}, {relation} the {_ENOUGH_DEVIATION} that tells pictures apart well.",
            f"It resembles {nearest}, which predicts {self.resemblance[nearest]:.0%} of it."
            if nearest
            else f"It resembles no {'other ' * self.reference}MPEG-7 descriptor.",
        ]
        if steady := [change for change, effect in self.sensitivity.items() if effect.shift < _STEADY]:
            reasons.append(f"It withstands {', '.join(steady)}.")
        if upset := [change for change, effect in self.sensitivity.items() if effect.shift > _UPSET]:
            reasons.append(f"It is sensitive to {', '.join(upset)}.")
        if self.accuracy is not None:
            reasons.append(f"An SVM trained on 10% gets {self.accuracy:.0%} right, where guessing gets 50%.")
        return reasons

    def to_json(self) -> dict[str, object]:
        return {"verdict": self.verdict, "reasons": self.reasons, "resembles": self.resembles} | vars(self)


@dataclass(frozen=True)
class Audit:
    """`reference_factors` are those of the eight MPEG-7 descriptors together. `compared_with` is the second
    collection, or None if random halves of the first were compared. `experiment` is empty without class folders."""

    folder: str
    compared_with: str | None
    files: list[str]
    failures: list[str]
    warnings: list[str]
    features: list[Findings]
    reference_factors: Factors
    structure: Structure
    experiment: list[Outcome]
