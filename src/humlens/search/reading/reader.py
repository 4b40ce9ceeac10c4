"""From the bare words of a query to filters, words for the picture model, and an account of both."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from humlens.model.reading import Reading
from humlens.search.query import ANY_TEXT, And, Filter, Node, Not, Or, Words, all_of, any_of, leaves
from humlens.search.reading import english, kinds, logic, music, slips
from humlens.search.reading.elements import Element, elements_of
from humlens.search.reading.leftovers import Run
from humlens.search.reading.logic import Wish
from humlens.search.reading.phrases import phrases_of
from humlens.search.reading.sentence import Part, Sentence
from humlens.search.reading.tokens import tokens_of
from humlens.search.scope import Scope
from humlens.search.stored_text import is_title, is_written

_WORDS_OF_A_DESCRIPTION = 4
_LONGEST_TEXT_MATCH = 40


def today() -> date:
    return date.today()


def read(scope: Scope, query: str, tree: Node) -> tuple[Node, Reading]:
    """The tree of a query with each of its sentences read, and their phrases."""
    reader = _Reader(scope, query, Reading())
    is_sorted = any(isinstance(leaf, Filter) and leaf.field == "sort" for leaf in leaves(tree))
    return reader.node(tree, is_alone=True, may_sort=not is_sorted, is_excluded=False), reader.reading


@dataclass(frozen=True)
class _Reader:
    scope: Scope
    query: str
    reading: Reading

    def node(self, node: Node, *, is_alone: bool, may_sort: bool, is_excluded: bool) -> Node:
        """Filler that `is_alone` in its conjunction is all there is to search for."""
        if isinstance(node, Not):
            return Not(self.node(node.part, is_alone=True, may_sort=False, is_excluded=not is_excluded))
        if isinstance(node, Or):
            return Or(
                tuple(self.node(one, is_alone=True, may_sort=False, is_excluded=is_excluded) for one in node.parts)
            )
        if isinstance(node, And):
            is_alone &= len(node.parts) == 1
            parts = (
                self.node(one, is_alone=is_alone, may_sort=may_sort, is_excluded=is_excluded) for one in node.parts
            )
            return And(tuple(parts))
        if isinstance(node, Filter) or not node.typed:
            return node
        sentence = sentence_of(self.scope, node)
        wishes = wishes_in(sentence, is_alone=is_alone)
        if not wishes:
            return And(()) if not is_alone or _asks_for_everything(sentence) else Or(())
        shared, clauses = logic.clauses_of(sentence, wishes)
        for phrase in phrases_of(self.query, sentence, shared, clauses):
            is_alternative = phrase.alternative and not is_excluded  # not (a or b) is not a, and not b
            self.reading.append(replace(phrase, excluded=phrase.excluded != is_excluded, alternative=is_alternative))
        for wish in wishes:
            if isinstance(wish.what, Part) and wish.what.note:
                self.scope.note(wish.what.note)
                self.reading.notes.append(wish.what.note)
        orders = [choice for choice in shared if choice[0].topic == "order"]
        shared = [choice for choice in shared if choice not in orders]
        either = [any_of(logic.node_of(sentence, clause) for clause in clauses)] if clauses else []
        meant = any_of([all_of([logic.node_of(sentence, shared), *either]), *_as_a_whole(sentence, wishes)])
        return all_of([meant, logic.node_of(sentence, orders)]) if orders and may_sort else meant


def sentence_of(scope: Scope, words: Words) -> Sentence:
    """Its slips are mended."""
    typed = Sentence(scope, tokens_of(words.typed, lambda text: is_written(scope, [text])), today())
    return Sentence(scope, slips.mended(typed), typed.today)


def wishes_in(sentence: Sentence, *, is_alone: bool) -> list[Wish]:
    if not sentence.tokens:
        return []
    sentence.is_about_music = music.is_about_music(sentence)
    elements = elements_of(sentence)
    if _is_description(sentence, elements):
        sentence.is_description = True
        sentence.is_about_music = music.is_about_music(sentence)
        elements = elements_of(sentence)
    wishes = logic.wishes_of(sentence, elements)
    if all(wish.topic == "kind" for wish in wishes) and (tags := _tags_among_filler(sentence)):
        sentence.filler.difference_update(tags)
        wishes = logic.wishes_of(sentence, elements_of(sentence))
    indexes = tuple(index for index, token in enumerate(sentence.tokens) if not token.is_mark)
    if indexes and _is_to_be_taken_literally(sentence, wishes, is_alone):
        return [Wish(Run(indexes, indexes), "", False, 0)]
    return wishes


def _tags_among_filler(sentence: Sentence) -> list[int]:
    """Where "cute" is a tag, "photos tagged cute" are not all photos."""
    named = (index for index in sentence.filler if sentence.tagged.called("tag", sentence.key(index, index + 1)))
    return [
        index
        for index in named
        if sentence.word(index) not in english.ARTICLES | english.PREPOSITIONS | english.REQUESTS
        and sentence.word(index - 1) not in english.REQUESTS
    ]


def _asks_for_everything(sentence: Sentence) -> bool:
    return any(token.word in ("everything", "anything") for token in sentence.tokens)


def _is_description(sentence: Sentence, elements: list[Element]) -> bool:
    """Many words are left over, and they are more than a list of things."""
    runs = [one for one in elements if isinstance(one, Run) and one.content]
    count = sum(len(run.content) for run in runs)
    return count >= _WORDS_OF_A_DESCRIPTION and count > len(runs) + 1 and not sentence.is_about_music


def _is_to_be_taken_literally(sentence: Sentence, wishes: list[Wish], is_alone: bool) -> bool:
    """The title "No Woman No Cry" would otherwise be nearly the whole library."""
    if any(token.excluded for token in sentence.tokens) or len(sentence.tokens) > _LONGEST_TEXT_MATCH:
        return False
    text = sentence.text(0, len(sentence.tokens))
    if wishes and all(wish.excluded for wish in wishes):
        return is_written(sentence.scope, [text])
    if not wishes and is_alone and not _asks_for_everything(sentence):
        return True
    has_filler = bool(sentence.filler) or any(wish.excluded for wish in wishes)
    return has_filler and all(wish.topic == "words" for wish in wishes) and is_title(sentence.scope, text)


def _as_a_whole(sentence: Sentence, wishes: list[Wish]) -> Iterator[Node]:
    """However it was read, a sentence finds the text that has all its words, and the album of that name."""
    tokens = sentence.tokens
    if any(token.excluded for token in tokens) or len(tokens) > _LONGEST_TEXT_MATCH:
        return
    is_plain = len(wishes) == 1 and wishes[0].topic == "words" and not wishes[0].excluded
    terms = [token.text for token in tokens if not token.is_mark and token.word != "and"]
    if not is_plain and terms and is_written(sentence.scope, terms):
        yield all_of(Filter(ANY_TEXT, term) for term in terms)
    said = [wish for wish in wishes if not (isinstance(wish.what, Part) and wish.what.label == "photos")]
    if said and not any(wish.excluded for wish in wishes) and not any(token.quoted for token in tokens):
        keys = {sentence.key(0, len(tokens)), sentence.key(said[0].indexes[0], said[-1].indexes[-1] + 1)}
        yield from (found for key in sorted(keys) for found in kinds.collections_called(sentence, key))
