"""Reading with what a picture was taken: "shot on my iPhone", "Canon 80D", "with my phone"."""

from humlens.search.query import And, Filter, Node, any_of
from humlens.search.reading import english, numeric_dates
from humlens.search.reading.english import listed
from humlens.search.reading.sentence import Part, Sentence
from humlens.text import fold, words

_PHONES = listed("iphone, pixel, galaxy, sm, huawei, xiaomi, redmi, oneplus, oppo, motorola, moto, nokia, xperia")
_BRANDS = _PHONES - {"pixel", "galaxy", "sm", "moto"} | listed(
    "canon, nikon, sony, fuji, fujifilm, olympus, panasonic, lumix, leica, pentax, ricoh, gopro, dji, samsung, ipad"
)
_TAKING = listed(
    "taken, took, take, shot, made, filmed, recorded, captured, photographed, photos, pictures, pics, videos"
)
_DEVICES = listed("camera, cameras, phone, phones, smartphone, mobile, mobile phone, cell phone, cellphone, dslr")
_LONGEST = 6


def read(sentence: Sentence, first: int) -> Part | None:
    word = sentence.word(first)
    if not word[:1].isalnum() or word.isdigit() or first in sentence.filler or sentence.is_about_music:
        return None
    is_cued = _is_cued(sentence, first)
    if not is_cued and (sentence.is_description or sentence.word(first - 1) in ("a", "an")):
        return None
    if stop := sentence.match(first, _DEVICES):
        return _any_device(sentence, first, stop) if is_cued or _precedes_pictures(sentence, stop) else None
    is_plain_word = english.is_word(word) and word not in _BRANDS
    if is_plain_word and not (is_cued or _is_model(sentence, first + 1) or sentence.word(first + 1) in _DEVICES):
        return None
    if len(word) < 3 and word.isalpha() and not is_cued:
        return None
    return _named(sentence, first)


def _is_cued(sentence: Sentence, first: int) -> bool:
    at = first - 1
    has_owner = sentence.word(at) in english.POSSESSIVES
    while sentence.word(at) in english.ARTICLES | english.POSSESSIVES | {"old", "new"}:
        at -= 1
    if sentence.word(at) not in ("with", "on", "from", "by", "using"):
        return False
    is_taken = any(token.word in _TAKING - {"photos", "pictures", "pics", "videos"} for token in sentence.tokens[:at])
    is_source = sentence.word(at) == "from" and (has_owner or not sentence.is_description)
    return is_taken or is_source or (has_owner and sentence.word(at - 1) in _TAKING)


def _precedes_pictures(sentence: Sentence, index: int) -> bool:
    return sentence.word(index) in ("photos", "pictures", "pics", "shots", "videos")


def _is_model(sentence: Sentence, index: int) -> bool:
    """Such as "13" or "80D", but no year or day."""
    word = sentence.word(index)
    is_date = numeric_dates.year_of(word[:4], sentence.today) or not word.replace("-", "").isalnum()
    return any(map(str.isdigit, word)) and not is_date and sentence.word(index + 1) not in ("stars", "years", "star")


def _any_device(sentence: Sentence, first: int, stop: int) -> Part:
    wants_phone = sentence.word(first) not in ("camera", "cameras", "dslr")
    cameras = [name for name in sentence.described.of("camera") if wants_phone != _PHONES.isdisjoint(words(name))]
    node = any_of(Filter("camera", name) for name in cameras)
    return Part("camera", "any phone" if wants_phone else "any camera", node, first, stop, "camera")


def _named(sentence: Sentence, first: int) -> Part | None:
    """As many words as one of the library's cameras has, or else a well-known brand."""
    cameras, stop = sentence.described.of("camera"), first
    for end in reversed(sentence.stops(first, _LONGEST)):
        typed = set(words(sentence.text(end - 1, end)))
        fitting = [name for name in cameras if typed and typed <= set(words(name))]
        if not fitting:
            break
        cameras, stop = fitting, end
    if stop == first and sentence.word(first) not in _BRANDS:
        return None
    text = sentence.text(first, max(stop, first + 1))
    is_one_filter = stop == first or all(fold(text) in fold(name) for name in cameras)
    node: Node = any_of(Filter("camera", name) for name in ([text] if is_one_filter else cameras))
    stop = max(stop, first + 1)
    if _is_model(sentence, stop):
        node, stop = And((node, Filter("camera", sentence.word(stop)))), stop + 1
    return Part("camera", sentence.text(first, stop), node, first, sentence.skip(stop, _DEVICES), "camera")
