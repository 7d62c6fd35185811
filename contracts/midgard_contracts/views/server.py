"""The server as a whole: the worlds that it hosts, and its health."""

from typing import Literal

from msgspec import Struct


class WorldEntry(Struct, frozen=True):
    name: str
    ruleset: str


class WorldList(Struct, frozen=True):
    """`default` is the world that a visitor is shown first."""

    worlds: list[WorldEntry]
    default: str | None = None


class ReadyQuery(Struct, frozen=True):
    """With no `world`, a gateway is ready as long as any one world works."""

    world: str | None = None


class Health(Struct, frozen=True, omit_defaults=True):
    """`waiting_for` names what other worlds lack."""

    status: Literal["alive", "ready"]
    waiting_for: tuple[str, ...] = ()
