"""The ways in which documents can be alike. Each module here is one, named as for `--by`, and defines `SPACE`."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.discovery import module_names
from humlens.errors import UsageError
from humlens.search.examples import Example
from humlens.search.scope import Scope
from humlens.text import suggestion

if TYPE_CHECKING:
    import numpy as np

    from humlens.search.table import Convert


@dataclass(frozen=True)
class Ranking:
    """Ascending document `numbers`, each with a score (higher is better) and whether it is a real match.

    `details` gives what else a hit should say, such as where it matches. It is asked only of hits that are shown.
    """

    numbers: "np.ndarray"
    scores: "np.ndarray"
    confident: "np.ndarray"
    details: Callable[[int], dict[str, object]] = lambda document: {}

    @classmethod
    def empty(cls) -> "Ranking":
        import numpy as np

        return cls(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, bool))


@dataclass(frozen=True)
class Coding:
    """An analyser's results as vectors whose Euclidean distance means something.

    `convert` gives (n, length) codes and (n,) float32 scales, whose product is the vectors, as `vectors.quantised`
    does. It names a `table`, so pass the same function that the space ranks with.
    """

    analyser: Analyser
    convert: "Convert"


@dataclass(frozen=True)
class Space:
    """`rank` scores those of the candidates that `analyser` has seen, with 1 for the example itself.

    Feedback and saved concepts learn from the first of the `codings` that covers the library. A space without any
    still takes feedback, which then learns from the scores that `rank` gives against the judged examples.
    """

    analyser: Analyser
    rank: "Callable[[Scope, Example, np.ndarray], Ranking]"
    codings: tuple[Coding, ...] = ()


def space_names() -> list[str]:
    return module_names(__name__)


def find_space(name: str) -> Space:
    name = name.lower().replace("color", "colour")
    if name not in space_names():
        raise UsageError(f"There is no space '{name}' to search by. {suggestion(name, space_names())}")
    space: Space = importlib.import_module(f"{__name__}.{name}").SPACE
    return space
