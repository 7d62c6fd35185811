"""Adds to an alliance's name and tag the keys by which the resolver keeps them unique.

It cannot fold text itself, because Unicode tables differ between Python versions and a replay must
always give the same result.
"""

import unicodedata
from typing import TypeVar

from msgspec.structs import replace

from midgard_contracts.commands.admin import SetAllianceName
from midgard_contracts.commands.alliances import FoundAlliance
from midgard_contracts.errors import ProblemError
from midgard_services.infra.names import clean_name, readings
from midgard_services.infra.text import fold_name

C = TypeVar("C", FoundAlliance, SetAllianceName)


def with_name_keys(command: C) -> C:
    if command.name_key or command.tag_key:
        detail = "`name_key` and `tag_key` are the server's to set. Leave them out."
        raise ProblemError("invalid_command", detail)
    name, tag = clean_name(command.name, "name"), clean_name(command.tag, "tag")
    # Many scripts write vowels as marks on a letter.
    marked = all(each.isalnum() or unicodedata.category(each)[0] == "M" for each in tag)
    if not (marked and tag[0].isalnum()):
        raise ProblemError("invalid_command", "`tag` may hold only letters and digits.")
    return replace(command, name_key=_key(name), tag_key=_key(tag))


def _key(name: str) -> str:
    """A line for each reading. The first is all that alliances of the first release have."""
    return "\n".join(dict.fromkeys((fold_name(name), *readings(name))))
