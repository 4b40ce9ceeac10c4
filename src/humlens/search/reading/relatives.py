"""Who is whose mother, brother or friend, by what one user has stated and what follows from it."""

from typing import TYPE_CHECKING

from humlens.ontology.terms import HL, NAMED, local_name, named, text_of

if TYPE_CHECKING:
    from humlens.knowledge.user_knowledge import Knowledge

_FEMALE = ("Mother", "Daughter", "Sister", "Wife", "Grandmother", "Aunt")
_MALE = ("Father", "Son", "Brother", "Husband", "Grandfather", "Uncle")

_RELATIONS: dict[str, tuple[str, tuple[str, ...]]] = {
    "mother mum mom mummy mommy mama mam": ("Parent", _FEMALE),
    "father dad daddy papa": ("Parent", _MALE),
    "parent": ("Parent", ()),
    "daughter": ("Child", _FEMALE),
    "son": ("Child", _MALE),
    "child children kid": ("Child", ()),
    "sister": ("Sibling", _FEMALE),
    "brother": ("Sibling", _MALE),
    "sibling": ("Sibling", ()),
    "wife": ("Spouse", _FEMALE),
    "husband": ("Spouse", _MALE),
    "spouse": ("Spouse", ()),
    "girlfriend": ("Partner", _FEMALE),
    "boyfriend": ("Partner", _MALE),
    "partner": ("Partner", ()),
    "grandmother grandma granny gran nan nana": ("Grandparent", _FEMALE),
    "grandfather grandpa granddad grandad": ("Grandparent", _MALE),
    "grandparent": ("Grandparent", ()),
    "granddaughter": ("Grandchild", _FEMALE),
    "grandson": ("Grandchild", _MALE),
    "grandchild grandchildren grandkid": ("Grandchild", ()),
    "aunt auntie": ("AuntOrUncle", _FEMALE),
    "uncle": ("AuntOrUncle", _MALE),
    "niece": ("^AuntOrUncle", _FEMALE),
    "nephew": ("^AuntOrUncle", _MALE),
    "cousin": ("Cousin", ()),
    "ancestor": ("Ancestor", ()),
    "descendant": ("Descendant", ()),
    "family relative": ("Family", ()),
    "friend": ("Friend", ()),
    "colleague coworker": ("Colleague", ()),
}
"""For each word: the property without its `is`, with `^` if it is read backwards, and the roles that show the sex."""

WORDS = {word + ending: way for words, way in _RELATIONS.items() for word in words.split() for ending in ("", "s")}


def is_one_person(word: str) -> bool:
    """Such as "grandma", who is somebody in particular. "Kids" and "friends" may be anybody."""
    return word in WORDS and bool(WORDS[word][1]) and not word.endswith("s")


def of(known: "Knowledge", names: list[str], word: str) -> list[str]:
    """The names of those people's relatives. A son is a child who is known to be male, or else not known not to be."""
    relation, roles = WORDS[word]
    predicate, people = HL[f"is{relation.lstrip('^')}"], [named(name) for name in names]
    if not known.facts:
        return []
    with known.lock:
        match = known.reasoner.match

        def has_any(person: str, roles: tuple[str, ...]) -> bool:
            return any(match(person, HL[f"is{role}"], None) for role in roles)

        if relation.startswith("^"):
            found = {fact[2] for person in people for fact in match(person, predicate, None)}
        else:
            found = {fact[0] for person in people for fact in match(None, predicate, person)}
        found = {person for person in found if person in NAMED and person not in people}
        if roles:
            certain = {person for person in found if has_any(person, roles)}
            possible = {person for person in found if not has_any(person, _FEMALE + _MALE)}
            found = certain | possible if word.endswith("s") else certain or possible
        spelled = (
            [text_of(fact[2]) for fact in match(person, HL.name, None)] or [local_name(person)] for person in found
        )
        return sorted(map(min, spelled))
