"""Adds case-folded keys to a new alliance's name and tag.

The resolver compares these keys to keep names unique. It cannot fold text itself, because Unicode
tables differ between Python versions and a replay must always give the same result.
"""

import unicodedata

from msgspec.structs import replace

from midgard_contracts.commands.alliances import FoundAlliance
from midgard_contracts.errors import ProblemError
from midgard_services.infra.text import fold_name


def with_name_keys(command: FoundAlliance) -> FoundAlliance:
    if command.name_key or command.tag_key:
        detail = "`name_key` and `tag_key` are the server's to set. Leave them out."
        raise ProblemError("invalid_command", detail)
    # Many scripts write vowels as marks on a letter.
    marked = all(each.isalnum() or unicodedata.category(each)[0] == "M" for each in command.tag)
    if not (marked and command.tag[0].isalnum()):
        raise ProblemError("invalid_command", "`tag` may hold only letters and digits.")
    return replace(command, name_key=fold_name(command.name), tag_key=fold_name(command.tag))
