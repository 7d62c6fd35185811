"""Users' text, normalised at the edge. Unicode tables differ between Pythons, so no rule does."""

import re
import unicodedata
from typing import Final

from midgard_contracts.errors import ProblemError

# Controls, surrogates, and line and paragraph separators.
_FORBIDDEN_CATEGORIES: Final = frozenset({"Cc", "Cs", "Zl", "Zp"})
# These would turn round the text that follows a name on a page.
_DIRECTION_OVERRIDES: Final = frozenset(map(chr, (*range(0x202A, 0x202F), *range(0x2066, 0x206A))))


def clean_text(value: str, field: str, code: str = "invalid_command") -> str:
    """One line of text in normal form C, without spaces at its ends."""
    text = unicodedata.normalize("NFC", value).strip()
    if not text.isprintable():
        for character in text:
            category = unicodedata.category(character)
            if category in _FORBIDDEN_CATEGORIES or character in _DIRECTION_OVERRIDES:
                detail = f"`{field}` holds the control character U+{ord(character):04X}. Remove it."
                raise ProblemError(code, detail)
    if value and not fold_name(text):
        raise ProblemError(code, f"`{field}` is blank. Give it a visible character.")
    return text


def fold_name(name: str) -> str:
    """The key under which names are one if only case, normal form or invisible marks differ."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name).casefold())
    return "".join(each for each in folded if unicodedata.category(each) != "Cf").strip()


def clean_paragraphs(value: str, field: str) -> str:
    """Like `clean_text`, for text that may have tabs and several lines."""
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", value)).strip()
    clean_text(text.replace("\n", " ").replace("\t", " ") or value, field, "invalid_request")
    return text
