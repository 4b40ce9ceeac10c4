"""What can be told from the text of a SPARQL query."""

import difflib
import re
import secrets
from functools import cache, partial

import pyoxigraph as ox

from humlens.errors import UsageError
from humlens.ontology.terms import HL, PREFIXES, RDF, TYPE, short
from humlens.ontology.vocabulary import shipped

_TOKEN = re.compile(
    r"""(?P<text>\"\"\".*?\"\"\"|'''.*?'''|"[^"\n]*"|'[^'\n]*')|(?P<iri><[^<>"{}|^`\s]*>)|(?P<comment>#[^\n\r]*)"""
    r"|(?P<variable>[?$]\w+)|(?P<name>(?:\w[\w.-]*)?:(?:[\w%:.-]*[\w%:-])?)|(?P<word>\.\d+|\w+)|(?P<sign>\S)",
    re.DOTALL,
)
_UPDATES = {"insert", "delete", "load", "clear", "drop", "create", "copy", "move", "add", "with"}


def check(query: str) -> None:
    """Refuse updates, wrong syntax, and the keywords that name other data.

    Only the parser can tell a keyword from text. So a copy with the word respelled is parsed, on an empty store:
    that fails just where the word is a keyword, and the query itself is never run unless it passes.
    """
    plain = re.sub(
        r"\\\\|\\(?:u|U0000)00([46][1-9a-fA-F]|[57][0-9aA])", lambda m: chr(int(m[1], 16)) if m[1] else m[0], query
    )
    disguise = "".join(secrets.choice("jkqwxyz") for _ in range(20))
    respelled = re.sub("service|from", lambda found: found[0][0] + disguise + found[0][1:], plain, flags=re.I)
    try:
        ox.Store().query(respelled, prefixes=PREFIXES)
    except SyntaxError:
        words = {found[0].lower() for found in _TOKEN.finditer(plain) if found.lastgroup == "word"}
        if words & _UPDATES:
            raise UsageError("SPARQL is read-only here: only SELECT, ASK, CONSTRUCT and DESCRIBE are taken.") from None
        if any(word.endswith(("service", "from")) for word in words):
            raise UsageError(
                "A query cannot use SERVICE or FROM: it sees the library, and nothing is fetched."
            ) from None
        from humlens.knowledge.query_errors import explained

        raise UsageError(explained(plain, _tokens(plain), partial(_error_in, disguise))) from None


def _tokens(query: str) -> list[re.Match[str]]:
    return [found for found in _TOKEN.finditer(query) if found.lastgroup != "comment"]


def _error_in(disguise: str, query: str) -> str | None:
    """What the parser says of a query without SERVICE or FROM. The disguise keeps every column where it is."""
    respelled = re.sub("service|from", lambda found: disguise[: len(found[0])], query, flags=re.I)
    try:
        ox.Store().query(respelled, prefixes=PREFIXES)
    except SyntaxError as error:
        return str(error)
    return None


def unknown_terms(query: str) -> list[str]:
    """A remark on each term of Humlens's ontology that does not exist, with the nearest that does."""
    names = _shipped_terms()
    typed = {found[0] for found in _tokens(query) if found.lastgroup == "name" and re.fullmatch(r"hl:\w+", found[0])}
    nearest = {name: difflib.get_close_matches(name, names, n=1) for name in sorted(typed - names)[:10]}
    hints = {name: f" Did you mean {near[0]}?" if near else "" for name, near in nearest.items()}
    return [f"There is no term {name}.{hint}" for name, hint in hints.items()]


@cache
def _shipped_terms() -> set[str]:
    return {short(term) for triple in shipped() for term in triple if term in HL}


def mentioned(query: str) -> set[str] | None:
    """The classes and properties that a query can match, with `rdf:type` for any class. None if that may be all."""
    tokens = [(found.lastgroup, found[0]) for found in _TOKEN.finditer(query) if found.lastgroup != "comment"]
    if "\\" in query or any(kind == "word" and text.lower() in ("base", "describe") for kind, text in tokens):
        return None
    prefixes, terms = dict(PREFIXES), []
    for i, (kind, text) in enumerate(tokens):
        prefix, _, local = text.partition(":")
        if kind == "name" and tokens[i - 1][1].lower() == "prefix" and i + 1 < len(tokens):
            prefixes[prefix] = tokens[i + 1][1][1:-1]
        if kind == "name" and prefix not in (*prefixes, "_"):
            return None
        terms.append(f"<{prefixes.get(prefix)}{local}>" if kind == "name" else TYPE if text == "a" else text)
    keys, listing = {RDF.first, RDF.rest}, False  # a list in parentheses uses these without naming them
    for before, term, after, later in zip(
        ["{", *terms], terms, [*terms[1:], "}"], [*terms[2:], "}", "}"], strict=False
    ):
        if term.lower() in ("select", "by", "values") or term in "{}":
            listing = term not in "{}"  # variables stand side by side there, without being a pattern
        is_iri = term[0] == "<" and len(term) > 1
        if _is_variable(term) and not listing and _between_terms(before, after):
            return None
        if (term == "!" and (after[0] == "<" or after in "^(")) or (
            term in "*?" and (before[0] == "<" or before == ")")
        ):
            return None  # a path of any property, or of no steps
        if is_iri and not (term == TYPE and after[0] == "<" and later in "}.;]" and before not in "^/|"):
            keys.add(term)
    return keys


def _is_variable(term: str) -> bool:
    return term[0] in "?$" and len(term) > 1


def _between_terms(before: str, after: str) -> bool:
    """Whether a variable could be a property, with a subject before it and an object after."""
    keywords = ("filter", "optional", "bind", "minus", "values", "as", "in", "not", "graph")
    return before not in [*"{}.(,=<>&|!"] and after.lower() not in [*"{};,)]=!<>&|*/", ".", *keywords]
