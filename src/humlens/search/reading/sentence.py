"""A sentence that is being read: its tokens, what the library holds, and the parts that readers make of it."""

from collections.abc import Container
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from humlens.search.query import STORED_TEXT, Filter, Node
from humlens.search.reading import english, names
from humlens.search.reading.tokens import Token
from humlens.search.scope import Scope
from humlens.search.stored_text import is_written
from humlens.text import fold, words

if TYPE_CHECKING:
    from humlens.knowledge.user_knowledge import Knowledge

LONGEST_NAME = 8
_LONGEST_PHRASE = 5
_PRONOUNS = english.listed("i, we, you, they, he, she, id")
_MORE_THINGS = english.listed(
    """lily, iris, violet, jasmine, holly, heather, hazel, olive, ginger, basil, robin, jay, wren, amber, ruby, pearl,
    crystal, teddy, brook, wood, stone, reed, berry, turkey, china, bath, orange, jersey, mobile, reading, cork"""
)


@dataclass(frozen=True)
class Part:
    """What the tokens from `first` up to `stop` ask for.

    A document has only one value of a `group`, such as its place, so parts of one group are alternatives.
    """

    topic: str
    label: str
    node: Node
    first: int
    stop: int
    group: str = ""
    note: str = ""


@dataclass
class Sentence:
    """`position` is where readers are asked to start. They do not read on into a quoted or excluded word.

    A sentence that `is_description` says at length what one picture shows, so few of its words are read as more.
    """

    scope: Scope
    tokens: list[Token]
    today: date
    position: int = 0
    is_description: bool = False
    is_about_music: bool = False
    _phrases: dict[int, list[str]] = field(default_factory=dict)
    _keys: dict[tuple[int, int], str] = field(default_factory=dict)

    def word(self, index: int) -> str:
        if not 0 <= index < len(self.tokens):
            return ""
        token = self.tokens[index]
        return "" if token.quoted or (token.excluded and index != self.position) else token.word

    def move_to(self, index: int) -> None:
        self.position = index
        self._phrases.clear()

    def stops(self, first: int, longest: int = LONGEST_NAME) -> list[int]:
        """Where a phrase that starts at a token can stop, the farthest first."""
        stop = first
        while stop < first + longest and self.word(stop):
            stop += 1
        return list(range(stop, first, -1))

    def phrase(self, first: int, stop: int) -> str:
        return " ".join(token.word for token in self.tokens[first:stop])

    def text(self, first: int, stop: int) -> str:
        """As it was typed, but for slips and a possessive ending."""
        text = " ".join(token.text for token in self.tokens[first:stop]).replace(" ,", ",")
        return text[:-2] if self.tokens[stop - 1].possessive and fold(text).endswith("'s") else text

    def key(self, first: int, stop: int) -> str:
        if (first, stop) not in self._keys:
            self._keys[first, stop] = names.key_of(self.text(first, stop))
        return self._keys[first, stop]

    def match(self, first: int, phrases: Container[str]) -> int:
        """Where the longest of some phrases stops that starts at a token, or 0."""
        if first not in self._phrases:
            self._phrases[first] = [self.phrase(first, stop) for stop in self.stops(first, _LONGEST_PHRASE)]
        starting = self._phrases[first]
        for i, phrase in enumerate(starting):
            if phrase in phrases:
                return first + len(starting) - i
        return 0

    def skip(self, first: int, phrases: Container[str]) -> int:
        return self.match(first, phrases) or first

    def before(self, index: int) -> str:
        """The word that leads up to a token, apart from "the"."""
        return self.word(index - 2) if self.word(index - 1) == "the" else self.word(index - 1)

    @cached_property
    def filler(self) -> set[int]:
        """The tokens that say nothing of what is sought, as all but one in "show me the cake we baked"."""
        found: set[int] = set()
        for i, token in enumerate(self.tokens):
            if not self.word(i) or token.excluded:
                continue
            found.update(range(i, self.match(i, english.FILLER_PHRASES)))
            is_opening = len(found - {i}) == i and self.word(i - 1) not in english.ARTICLES and i + 1 < len(self.tokens)
            is_request = token.word in english.REQUESTS and (is_opening or self.word(i - 1) in _PRONOUNS)
            is_our_doing = self.word(i - 1) in ("i", "we") and english.is_ordinary(token.word) and token.word[-1] != "s"
            is_our_doing &= not (token.word in ("eat", "ate") and self.word(0) == "what")
            if token.word in english.FILLER or token.is_mark or is_request or is_our_doing:
                found.add(i)
        return found

    def is_common(self, index: int) -> bool:
        """Whether a token is an everyday word that says something, and so may form a compound with its neighbour."""
        word = self.word(index)
        return index not in self.filler and word not in _NO_COMPOUND and english.is_ordinary(word)

    def is_ordinary(self, first: int, stop: int) -> bool:
        """Whether a name could as well be everyday words."""
        return all(map(english.is_ordinary, words(self.text(first, stop))))

    def is_marked_as_name(self, index: int) -> bool:
        """Any sentence may begin with a capital, so the first word proves nothing."""
        return index > 0 and self.tokens[index].capital

    def has_article(self, index: int) -> bool:
        return self.word(index - 1) in english.ARTICLES

    def is_qualified(self, index: int) -> bool:
        """As the rose is in "red rose" and "lovely rose"."""
        return self.is_common(index - 1) or self.word(index - 1) in english.PRAISE

    def is_thing(self, text: str) -> bool:
        """Whether a picture can show what an everyday word means."""
        return text in _MORE_THINGS or bool(self.knowledge.vocabulary.taxonomy.named(text))

    def written(self, text: str) -> list[Node]:
        """The filter for a phrase in the stored text, if the user can see any such text."""
        return [Filter(STORED_TEXT, text)] if is_written(self.scope, [text]) else []

    @cached_property
    def tagged(self) -> names.Names:
        return names.tagged(self.scope)

    @cached_property
    def described(self) -> names.Names:
        return names.described(self.scope)

    @cached_property
    def knowledge(self) -> "Knowledge":
        from humlens.knowledge.user_knowledge import knowledge

        return knowledge(self.scope.db, self.scope.user.id)


_NO_COMPOUND = english.OCCASIONS | english.listed(
    """not, no, without, except, excluding, minus, neither, alone, before, after, since, until, till, last, past, next,
    today, yesterday, early, late, spring, summer, autumn, winter, photo, photos, picture, pictures, image, images,
    shots, video, videos, clips, movies"""
)
