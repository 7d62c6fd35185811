"""Holds on the bus: their subjects, and the messages that travel on them."""

from typing import Final

from msgspec import Raw, Struct

from midgard_contracts.holds.answers import ChoicesQuery, HoldQuery, HoldsQuery, PlacementQuery
from midgard_contracts.records import Order
from midgard_contracts.visibility import Viewer

# A watcher who has not been heard of for this long has left.
WATCH_LEASE_S: Final = 6.0


def holds_subject(world: str) -> str:
    """Any copy of the holds service answers a `HoldRequest` here."""
    return f"midgard.{world}.holds.requests"


def host_subject(world: str, host: str) -> str:
    """One copy answers here, for the holds that it has."""
    return f"midgard.{world}.holds.hosts.{host}"


def bulletins_subject(world: str, hold: int) -> str:
    return f"midgard.{world}.holds.bulletins.{hold}"


def hold_log_subject(world: str, hold: int | str) -> str:
    return f"midgard.{world}.holds.log.{hold}"


class Errand(Struct, frozen=True, tag_field="type"):
    """What a service, and no client, asks about the hold `id`."""

    id: int


class Obey(Errand, frozen=True, tag="obey"):
    """One command, or one list."""

    orders: list[Order]


class Watch(Errand, frozen=True, tag="watch"):
    """Begin or go on watching. The answer is the latest `Bulletin`, with a picture if asked."""

    watcher: str
    picture: bool


class Leave(Errand, frozen=True, tag="leave"):
    watcher: str


class Attend(Errand, frozen=True, tag="attend"):
    """See that the hold has a living host, who does whatever was left undone."""


HoldAsk = HoldQuery | ChoicesQuery | PlacementQuery | Obey | Watch | Leave | Attend


class HoldRequest(Struct, frozen=True):
    """From a service that has checked who asks. The answer is a `Reply`."""

    viewer: Viewer
    ask: HoldsQuery | HoldAsk


class Bulletin(Struct, frozen=True):
    """A frame for watchers. Numbers count up in a `series`, and a new host begins a new one."""

    series: str
    number: int
    over: bool
    frame: Raw
