"""Commands of the map service."""

from midgard_contracts.commands.base import Command


class JoinWorld(Command, frozen=True, tag="join_world"):
    """Enter the world, with a first village on a cell that the world picks."""


MapCommand = JoinWorld
