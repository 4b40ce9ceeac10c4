"""Joining what a sentence asks for by "and", "or" and "not"."""

from dataclasses import dataclass, replace

from humlens.search.query import ANY_TEXT, Filter, Node, Not, all_of, any_of
from humlens.search.reading import english, leftovers, relatives
from humlens.search.reading.elements import Element, Link, says_something
from humlens.search.reading.leftovers import Run
from humlens.search.reading.sentence import Part, Sentence


@dataclass(frozen=True)
class Wish:
    """One thing that is asked for, or `excluded`. `link` is what joins it to the one before: `and`, `or` or nothing.

    `lead` is the first token of the link, negation and filler that lead up to it.
    """

    what: Part | Run
    link: str
    excluded: bool
    lead: int

    @property
    def topic(self) -> str:
        return self.what.topic if isinstance(self.what, Part) else "words"

    @property
    def group(self) -> str:
        return self.what.group if isinstance(self.what, Part) else ""

    @property
    def indexes(self) -> tuple[int, ...]:
        return tuple(range(self.what.first, self.what.stop)) if isinstance(self.what, Part) else self.what.trimmed


Choice = list[Wish]
"""Wishes of which one must hold, or none if they are excluded."""

Clause = list[Choice]
"""Choices that must all hold."""


def wishes_of(sentence: Sentence, elements: list[Element]) -> list[Wish]:
    wishes: list[Wish] = []
    link, is_negated, is_resumed = "", False, False
    for element in elements:
        if isinstance(element, Link):
            is_negated |= element.how in ("no", "not")
            is_resumed |= element.how == "but"
            link = element.how if element.how in ("and", "or", ",") else link
            continue
        if isinstance(element, Run):
            opening = (
                element.indexes[: element.indexes.index(element.content[0])] if element.content else element.indexes
            )
            is_resumed |= any(sentence.word(index) == "with" for index in opening)
        if says_something(element):
            last = wishes[-1] if wishes else None
            wish = Wish(element, link, is_negated, last.indexes[-1] + 1 if last else 0)
            if last and last.excluded and link and not is_resumed and not sentence.tokens[last.indexes[0]].excluded:
                wish = replace(wish, excluded=is_negated or wish.topic == last.topic or link == "or")
            wishes += _apart_from_a_stranger(sentence, wish)
            link, is_negated, is_resumed = "", False, False
    for i in reversed(range(len(wishes))):  # "Emma, Tom or Rose"
        if wishes[i].link == ",":
            following = wishes[i + 1] if i + 1 < len(wishes) else wishes[i]
            is_choice = following.link == "or" and wishes[i - 1].topic == wishes[i].topic == following.topic
            wishes[i] = replace(wishes[i], link="or" if is_choice else "and")
    return wishes


def _apart_from_a_stranger(sentence: Sentence, wish: Wish) -> list[Wish]:
    """The model would see "Sarah at the beach" in every beach, so a name that nobody knows has to hold by itself."""
    run = wish.what
    if not isinstance(run, Run) or len(run.content) < 2 or wish.excluded:
        return [wish]
    if _is_unknown_person(sentence, run.content[0]):
        count = 1
    elif _is_unknown_place(sentence, run.content[-1]):
        count = len(run.content) - 1
    else:
        return [wish]
    last = run.content[count - 1]
    after = run.indexes.index(last) + 1
    head, rest = Run(run.indexes[:after], run.content[:count]), Run(run.indexes[after:], run.content[count:])
    return [replace(wish, what=head), Wish(rest, "", False, last + 1)]


def _is_stranger(sentence: Sentence, index: int) -> bool:
    return _is_unknown_person(sentence, index) or _is_unknown_place(sentence, index)


def _is_unknown_place(sentence: Sentence, index: int) -> bool:
    """As in "horses in Narnia", and where a place that the library lacks is misspelt."""
    word = sentence.word(index)
    is_cued = sentence.word(index - 1) in ("in", "near", "around") and not sentence.is_description
    return is_cued and word.isalpha() and not english.is_word(word)


def _is_unknown_person(sentence: Sentence, index: int) -> bool:
    word, token = sentence.word(index), sentence.tokens[index]
    is_followed = index + 1 in sentence.filler or sentence.word(index + 1).endswith("ing")
    if not (is_followed or token.possessive) or sentence.has_article(index):
        return False
    if sentence.is_description:
        return english.is_name(word) and not english.is_word(word) and not sentence.is_thing(word)
    is_named = english.is_name(word) and (token.capital or not english.is_ordinary(word))
    return relatives.is_one_person(word) or (is_named and not sentence.is_thing(word))


def clauses_of(sentence: Sentence, wishes: list[Wish]) -> tuple[Clause, list[Clause]]:
    """What holds throughout, and the clauses of which one must: "photos of | Emma in 2019 | or Tom in 2023"."""
    has_one_kind = sum(wish.topic == "kind" for wish in wishes) == 1
    shared = [
        wish
        for wish in wishes
        if wish.topic == "order" or (has_one_kind and wish is wishes[0] and wish.topic == "kind")
    ]
    if len(wishes) > 1 and wishes[1].link == "or":
        shared = [wish for wish in shared if wish.topic == "order"]
    rest = [wish for wish in wishes if wish not in shared]
    clauses: list[list[Wish]] = []
    for i, wish in enumerate(rest):
        end = next((j for j in range(i + 1, len(rest)) if rest[j].link), len(rest))
        if not clauses or (wish.link and _begins_a_clause(clauses[-1], rest[i:end])):
            clauses.append([])
        clauses[-1].append(wish)
    return [[wish] for wish in shared], [_choices(sentence, clause) for clause in clauses]


def _begins_a_clause(left: list[Wish], right: list[Wish]) -> bool:
    """Where both sides say the same kinds of things, each is a clause. Otherwise the link joins only its neighbours."""
    last, first = left[-1], right[0]
    if first.excluded or last.excluded:
        return first.link == "or" and first.excluded != last.excluded
    if first.link == "or" and last.topic != first.topic:
        return not {wish.topic for wish in left}.isdisjoint(wish.topic for wish in right)
    if first.link == "or":
        return not {wish.topic for wish in left[:-1]}.isdisjoint({wish.topic for wish in right[1:]} - {"words"})
    groups = {wish.group for wish in left} & {wish.group for wish in right} - {""}
    return bool(groups) and len(left) > 1 and len(right) > 1 and (last.group != first.group or len(groups) > 1)


def _choices(sentence: Sentence, wishes: list[Wish]) -> Clause:
    clause: Clause = []
    for wish in wishes:
        alike = (choice for choice in clause if wish.group and choice[0].group == wish.group and not choice[0].excluded)
        if wish.excluded:
            clause.append([wish])
        elif wish.link == "or" and clause and not clause[-1][0].excluded:
            clause[-1].append(wish)
        elif choice := next(alike, None):
            choice.append(wish)
        else:
            clause.append([wish])
    return _with_words_together(sentence, clause)


def _with_words_together(sentence: Sentence, clause: Clause) -> Clause:
    """The model reads "bus at night" as one, although "in London" stood between."""
    joined: Clause = []
    words: Choice = []
    for choice in clause:
        wish, run = choice[0], choice[0].what
        if len(choice) > 1 or wish.excluded or not isinstance(run, Run) or _is_stranger(sentence, run.content[-1]):
            joined.append(choice)
        elif words and isinstance(earlier := words[0].what, Run):
            words[0] = replace(words[0], what=Run(earlier.trimmed, earlier.content) + run)
        else:
            joined.append(words := [wish])
    return joined


def node_of(sentence: Sentence, clause: Clause) -> Node:
    def of_choice(choice: Choice) -> Node:
        whats = (wish.what for wish in choice)
        node = any_of(what.node if isinstance(what, Part) else leftovers.node_of(sentence, what) for what in whats)
        return Not(any_of([node, *_text_after_a_minus(sentence, choice[0])])) if choice[0].excluded else node

    return all_of(map(of_choice, clause))


def _text_after_a_minus(sentence: Sentence, wish: Wish) -> list[Node]:
    """Since "march" also finds what is tagged so, "-march" leaves that out too. A person's text is in their part."""
    first, stop = wish.indexes[0], wish.indexes[-1] + 1
    if wish.topic in ("words", "person") or not sentence.tokens[first].excluded:
        return []
    return [Filter(ANY_TEXT, sentence.text(first, stop))]
