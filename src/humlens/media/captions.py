"""Telling what a person wrote about a picture from what a camera or a program writes into every one."""

import re

from humlens.text import fold, words

_EMPTY_WORDS = set(words("digital still camera cam dsc pic picture pictures image exif jpeg jpg"))
_BOILERPLATE = re.compile(
    r"sony dsc|(\w+ ){0,2}digital (still )?camera|samsung( camera pictures| csc)?|default|dcim[\\/]?\d{3}.*|<[^<>]+>"
    r"|my beautiful picture|screenshot|created with (the )?gimp|lead technologies.*|processed with .* preset"
    r"|file written by adobe.*|creator: gd-jpeg.*|(oplus|oppo)_\d+"
)
_HUAWEI_MODE = re.compile(r"[a-z]{3,7}(_[a-z]+)?")  # such as `cof`, `dav` and `rhdr`
_SETTING = re.compile(r"\w ?=|: ?[\w.-]{1,30};")
_LONGEST_BOILERPLATE = 200


def is_boilerplate(text: str, make: str | None, model: str | None) -> bool:
    if len(text) > _LONGEST_BOILERPLATE:
        return False
    said, camera = set(words(text)), set(words(f"{make or ''} {model or ''}"))
    if said and said <= camera | _EMPTY_WORDS and (len(said) > 1 or said & set(words(make or "")[:1])):
        return True
    return bool(_BOILERPLATE.fullmatch(fold(text)))


def is_camera_data(comment: str) -> bool:
    """Cameras keep their settings, as text or as bytes, in EXIF's comment."""
    has_controls = not "".join(comment.split()).isprintable() or "\ufffd" in comment
    return (
        has_controls or comment.startswith(("{", "JKJK")) or len(_SETTING.findall(comment)) >= 2 or not words(comment)
    )


def is_shooting_mode(text: str, make: str | None) -> bool:
    """Huawei's phones put one into EXIF's description."""
    return fold(make or "") in ("huawei", "honor") and bool(_HUAWEI_MODE.fullmatch(text))
