"""Alliances, what binds players to them, and the marches that wait for their time."""

# msgspec copies an empty default, but ruff cannot see that an `Entity` is a `Struct`.
# ruff: noqa: RUF012

from typing import Annotated

from msgspec import Struct

from midgard_contracts.commands.alliances import Role, Stance, Terms
from midgard_contracts.events.alliances import PlannedMarch
from midgard_contracts.events.timetable import MarchCommand
from midgard_contracts.revisions import Since
from midgard_contracts.state.entities import Entity


class Member(Struct, omit_defaults=True, gc=False):
    role: Role
    joined_ms: int


class Notice(Struct, frozen=True, omit_defaults=True, gc=False):
    given_ms: int
    ends_ms: int
    becomes: Stance


class Treaty(Struct, frozen=True, omit_defaults=True, gc=False):
    """Any state but `neutral`, war included. Both sides hold the same."""

    state: Stance
    since_ms: int
    notice: Notice | None = None


class Plan(Entity):
    player: int
    x: int
    y: int
    arrives_ms: int
    marches: tuple[PlannedMarch, ...]


class Alliance(Entity):
    """`members` are by player, the longest-serving first. `invited` and `applicants` are players.

    `treaties`, the proposals that it has `made` and those `received` are by the other alliance.
    `first_name_key` is set once staff have renamed it.
    """

    name: str
    tag: str
    name_key: str
    tag_key: str
    founded_ms: int
    description: str = ""
    members: dict[int, Member] = {}
    invited: list[int] = []
    applicants: list[int] = []
    treaties: dict[int, Treaty] = {}
    made: dict[int, Terms] = {}
    received: dict[int, Terms] = {}
    plans: dict[int, Plan] = {}
    first_name_key: Annotated[str, Since(2)] = ""


class Suitor(Entity):
    """The way of the player with this id into an alliance: who asks, and what they wait out."""

    invitations: list[int] = []
    applications: list[int] = []
    may_join_ms: int = 0
    may_found_ms: int = 0
    spare: tuple[int, ...] = ()


class TimedMarch(Entity):
    """A command that waits for its time. The march that it starts takes over its id."""

    player: int
    village: int
    command: MarchCommand
    leaves_ms: int
    arrives_ms: int
