"""The base of each group of `Library`'s methods."""

import copy
from typing import Self

from humlens.session import Session


class Topic:
    """A topic knows its `session` and the layers below, and never another topic."""

    session: Session

    def _acting_as(self, session: Session) -> Self:
        other = copy.copy(self)
        other.session = session
        return other
