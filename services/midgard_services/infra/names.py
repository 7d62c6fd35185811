"""Names that people must be able to see, and to tell apart.

PRECIS (RFC 8264) says which characters are invisible, and Unicode's UTS 39 which look alike.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Final

import precis_i18n
import regex

from midgard_contracts.decoding import quoted
from midgard_contracts.errors import ProblemError
from midgard_services.infra.text import clean_text, fold_name

RESERVED: Final = (
    *("Admin", "Administrator", "Midgard", "Moderator", "Operator"),
    *("Staff", "Support", "System", "Jotuns"),
)

_FREEFORM: Final = precis_i18n.get_profile("FreeFormClass")
# PRECIS refuses the joiners and selectors that an emoji is made of.
_EMOJI: Final = regex.compile(r"(?=\p{Extended_Pictographic}|[0-9#*]\uFE0F\u20E3)\X")
_INVISIBLE: Final = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_VISIBLE: Final = regex.compile(r"[^\p{Mark}\s]")


def clean_name(value: str, field: str, code: str = "invalid_command") -> str:
    """Like `clean_text`, but no character may be invisible."""
    name = clean_text(value, field, code)
    try:
        _FREEFORM.enforce(_EMOJI.sub("x", name) or "x")
    except UnicodeEncodeError as error:
        number = ord(error.object[error.start])
        detail = f"`{field}` holds U+{number:04X}, which is invisible or not allowed in a name."
        raise ProblemError(code, f"{detail} Remove it.") from None
    if not _VISIBLE.search(name):
        raise ProblemError(code, f"`{field}` is blank. Give it a visible character.")
    return name


def readings(name: str) -> list[str]:
    """Two names look alike if they share a reading.

    Some letters look alike only as capitals and others only in lower case, so there are two.
    """
    visible = _INVISIBLE.sub("", name)
    lower, as_typed = (_skeleton(fold_name(each)) for each in (visible, _skeleton(visible)))
    return list(dict.fromkeys((lower, as_typed)))


def require_unreserved(name: str, also_reserved: Iterable[str] = ()) -> None:
    own = set(readings(name))
    word = regex.fullmatch(r"(.+?)\s*\d+", name)
    is_erased = word is not None and not set(readings(word[1])).isdisjoint(readings("Erased"))
    if is_erased or any(own.intersection(readings(each)) for each in (*RESERVED, *also_reserved)):
        raise ProblemError("name_taken", f"The name {quoted(name)} is reserved. Choose another.")


def _skeleton(text: str) -> str:
    prototypes = unicodedata.normalize("NFD", text).translate(_prototypes())
    return " ".join(unicodedata.normalize("NFD", prototypes).split())


@cache
def _prototypes() -> dict[int, str]:
    """The library lists each pair both ways. The prototype is the side with more partners."""
    from confusable_homoglyphs.confusables import confusables_data  # It takes 0.1 s to load.

    def weight(text: str) -> tuple[int, int, int]:
        return len(confusables_data.get(text, ())), len(text), -ord(text[0])

    found = {}
    for text, partners in confusables_data.items():
        prototype = max((text, *(each["c"] for each in partners)), key=weight)
        # It wraps right-to-left characters in direction marks.
        if len(character := text.strip("\u200e")) == 1 and prototype != text:
            found[ord(character)] = prototype.strip("\u200e")
    return found
