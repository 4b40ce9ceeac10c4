"""What is known of English: which words exist, and which say nothing about a picture."""

import gzip
from bisect import bisect_left
from functools import cache
from pathlib import Path

WORD_LIST = Path(__file__).with_name("english.txt.gz")
"""Three sorted lines from SCOWL: common words, rarer words, and proper names."""


def listed(text: str) -> frozenset[str]:
    """Words or phrases, written with commas between them."""
    return frozenset(" ".join(entry.split()) for entry in text.split(","))


ARTICLES = listed("a, an, the, some, this, that, these, those, another")
POSSESSIVES = listed("my, our, your, his, her, their, its")
PREPOSITIONS = listed(
    """of, in, on, at, to, from, with, w, for, by, about, around, near, into, onto, during, as, under, over, above,
    behind, beside, between, among, through, throughout, across, along, alongside, within"""
)
FOREIGN_LINKS = listed("de, du, del, di, em, en, im, au, aux, nel, aus, uit, von, vom, mit, met, avec, con")
"""They say nothing before a date or a name, as in "Pferde im Juni"."""

PRAISE = listed("nice, beautiful, lovely, pretty, cute, amazing, awesome, gorgeous, stunning, wonderful, adorable")

FILLER = (
    ARTICLES
    | POSSESSIVES
    | PREPOSITIONS
    | PRAISE
    | listed(
        """and, or, but, nor, all, any, every, each, both, either, also, just, only, too, very, really, together, ever,
        is, are, was, were, be, been, being, am, has, have, had, having, do, does, did, could, would, should,
        i, im, ive, we, weve, me, us, you, he, she, they, it, them, him, myself, ours, one, ones,
        there, here, where, wheres, when, which, who, whom, whose, what, whats, while, if, than, then,
        please, pls, plz, thanks, thank, thx, hey, hi, hello, ok, okay, maybe, etc,
        taken, took, shot, made, photographed, captured, recorded, filmed, snapped, dated, located,
        showing, shows, shown, featuring, containing, contain, contains, depicting, including, include, includes,
        tagged, called, named, titled, entitled, captioned, appear, appears, appearing, pictured, seen, visible,
        went, gone, visited, visiting, stayed, sung, performed,
        everything, anything, something, stuff, somewhere, anywhere, sometime, memories, moments"""
    )
)
FILLER_PHRASES = listed(
    """in front of, next to, close to, on top of, back in, back from, the time, that time, the times, the day we,
    the day i, looking for, look for, look at, look up, looks like, search for, pull up, bring up, listen to,
    can you, can i, can we, can be, will you, would like, id like, id love, how many, how about, lots of,
    a lot of, a few,
    as well, at all, any kind of, all kinds of, related to, to do with, in my library, in the library, my collection,
    in the background, in the picture, in the photo, in the frame, of any kind, all files, my files, the files,
    files from, files of, files with, the year, the month of, in folder, in the folder, from folder, from the folder,
    the city of, the town of, same photo, same picture, with the tag, with tag, with the name,
    with the title, of mine"""
)
REQUESTS = listed(
    """show, find, search, get, give, list, display, see, saw, want, wanna, need, like, let, lets, fetch, view, play,
    remember, got, take, make, go, visit, help"""
)
"""They are filler before what is sought and after a pronoun. Elsewhere they are things, as in "air show"."""

OCCASIONS = listed(
    """trip, trips, holiday, holidays, vacation, vacations, visit, visits, stay, weekend, travel, travels, travelling,
    traveling, journey, getaway, day, days, time, area, region"""
)
"""Beside a place or a date they add nothing that a picture could show."""

FIXED_EXPRESSIONS = listed(
    """black and white, fish and chips, rock and roll, rhythm and blues, drum and bass, salt and pepper, bride and
    groom, bed and breakfast, mac and cheese, forget me not, forget me nots, no parking, no entry, no smoking,
    do not enter, do not disturb, under water, on fire, show jumping, display case, play ground, search light,
    video game, video games, video camera, video call, picture frame, picture frames, picture book, photo booth,
    photo frame, photo shoot, film camera, film set, movie theater, movie theatre, movie poster, film poster,
    music festival, music box, music stand, sheet music, live music, song bird, song birds, sound system,
    hot spring, hot springs, spring onion, spring onions, spring roll, spring rolls, water fall, winter coat,
    winter jacket, winter sport, winter sports, summer dress, summer house,
    guinea pig, guinea pigs, guinea fowl, brussels sprouts, panama hat, boston terrier, yorkshire terrier,
    yorkshire pudding, labrador retriever, canada goose, canada geese, bengal tiger, bengal cat, shetland pony,
    china cabinet, roast turkey, wild turkey, bermuda shorts, brazil nut, brazil nuts, great wall of china,
    shot glass, shot put, mug shot, hello kitty, thank you card, formula one, day care, music room, video player"""
)
"""Their words do not mean what they would mean alone."""

NUMBERS = {
    "a": 1,
    "an": 1,
    "one": 1,
    "two": 2,
    "couple": 2,
    "three": 3,
    "few": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
    "eleven": 11,
    "twelve": 12,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
}


@cache
def _lists() -> list[list[str]]:
    return [line.split() for line in gzip.decompress(WORD_LIST.read_bytes()).decode().splitlines()]


def _has(words: list[str], word: str) -> bool:
    at = bisect_left(words, word)
    return words[at : at + 1] == [word]


def is_ordinary(word: str) -> bool:
    """Whether a folded word is common in lower case, as "rose" and "nice" are."""
    return _has(_lists()[0], word)


def is_word(word: str) -> bool:
    return is_ordinary(word) or _has(_lists()[1], word)


def is_name(word: str) -> bool:
    """Whether it is a well-known proper name, such as "Sarah"."""
    return _has(_lists()[2], word)


def is_plural(word: str) -> bool:
    if word in ("people", "children", "men", "women"):
        return True
    singulars = word[:-1], word[:-2], f"{word[:-3]}y"
    return word.endswith("s") and not word.endswith(("ss", "us")) and any(map(is_word, singulars))


def number_of(word: str) -> int | None:
    """A small number, in digits or in letters."""
    return int(word) if word.isascii() and word.isdigit() and len(word) <= 3 else NUMBERS.get(word)
