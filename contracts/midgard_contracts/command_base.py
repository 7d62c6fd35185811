"""The base class of every command.

It lies outside `commands` because that package lists the commands of `holds.commands`, which
need this class too. Importing it from there would make a cycle.
"""

from msgspec import Struct


class Command(
    Struct, frozen=True, tag_field="type", forbid_unknown_fields=True, omit_defaults=True
):
    """What a client asks. An unknown field is an error."""
