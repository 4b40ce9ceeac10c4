"""The words that no reader took. They go to the stored text and to the picture model."""

from dataclasses import dataclass

from humlens.search.query import And, Filter, Node, Not, Words, any_of
from humlens.search.reading import calendar, english
from humlens.search.reading.people import ANYBODY
from humlens.search.reading.sentence import Sentence
from humlens.text import fold

_ANYBODY = english.listed("people, person, persons, humans, anyone, anybody, someone, somebody, faces")
_SEASIDE = english.listed("sea, seaside, ocean, coast, shore, seashore")
_FOOD = english.listed("meal, meals, eat, ate")
_MEALS = english.listed("dinner, lunch, supper, feast, brunch")


@dataclass(frozen=True)
class Run:
    """Some tokens, by their indexes. The `content` are those that are no filler."""

    indexes: tuple[int, ...]
    content: tuple[int, ...]

    def __add__(self, other: "Run") -> "Run":
        return Run(self.indexes + other.indexes, self.content + other.content)

    @property
    def trimmed(self) -> tuple[int, ...]:
        return tuple(index for index in self.indexes if self.content[0] <= index <= self.content[-1])


def text_of(sentence: Sentence, run: Run) -> str:
    """Without filler at its ends. A description keeps its article, with which the model reads it better."""
    indexes = run.trimmed
    if sentence.is_description and sentence.word(indexes[0] - 1) in ("a", "an", "the", "some"):
        indexes = (indexes[0] - 1, *indexes)
    return " ".join(sentence.tokens[index].text for index in indexes).replace(" ,", ",")


def node_of(sentence: Sentence, run: Run) -> Node:
    terms, text = tuple(sentence.tokens[index].text for index in run.content), text_of(sentence, run)
    is_praised = sentence.word(run.content[0] - 1) in english.PRAISE  # "nice flowers" are not those in the background
    words = Words(terms, text, is_subject=is_praised)
    if any(sentence.tokens[index].quoted for index in run.content):
        return words
    if fold(text) in _ANYBODY:
        return any_of([ANYBODY, *sentence.written(text)])
    ways: list[Node] = [words]
    if namesakes := [Filter("who", name) for index in run.content for name in _namesakes(sentence, index)]:
        ways = [And((words, Not(any_of(namesakes)))), Words((), text)]
    return any_of([*ways, *_seen_as(sentence, fold(text)), *_tagged_kinds(sentence, text)])


def _seen_as(sentence: Sentence, text: str) -> list[Node]:
    """A beach is by the sea, and all food at Christmas is "Christmas dinner", although the model would not say so."""
    is_feast = text in _MEALS and any(token.word in calendar.HOLIDAYS for token in sentence.tokens)
    if is_feast or text in _FOOD:
        return [Words(("food",))]
    return [Words(("beach",))] if text in _SEASIDE else []


def _namesakes(sentence: Sentence, index: int) -> list[str]:
    """The people whose name the stored text would match for "roses" or "a hill". Of them, only the picture counts."""
    word = sentence.tokens[index].word
    if not english.is_ordinary(word):
        return []
    if english.is_plural(word) and not sentence.tagged.meant_by("person", word):
        return sentence.tagged.meant_by("person", word[:-1])
    is_qualified = sentence.has_article(index) or (sentence.is_qualified(index) and not sentence.is_common(index + 1))
    return sentence.tagged.meant_by("person", word) if is_qualified else []


def _tagged_kinds(sentence: Sentence, text: str) -> list[Node]:
    """So that "animals" also finds what is tagged "dog"."""
    if not (sentence.tagged.of("tag") or sentence.tagged.of("event")) or len(text.split()) > 3:
        return []
    taxonomy, own = sentence.knowledge.vocabulary.taxonomy, fold(text).removesuffix("s")
    concepts = taxonomy.named(text)
    kinds = taxonomy.words_for(taxonomy.below(*concepts)) if concepts else []
    others = (kind for kind in kinds if kind.removesuffix("s") != own)
    is_used = any(sentence.tagged.called(topic, kind) for kind in others for topic in ("tag", "event"))
    return [Filter("tag", text)] if is_used else []
