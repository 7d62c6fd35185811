"""A player's own account in a world, their public page, and the search for names."""

from typing import Annotated

from msgspec import Meta, Struct

from midgard_contracts.values import Id
from midgard_contracts.views.base import PageSize, Query, View


class VillageEntry(Struct, frozen=True):
    id: int
    name: str
    x: int
    y: int
    population: int
    capital: bool


class RestrictionView(Struct, frozen=True):
    """A ban or a mute. With no `until_ms` it lasts until staff lift it."""

    reason: str
    until_ms: int | None


class VacationView(Struct, frozen=True):
    """The player is `away` until `until_ms`, or else has given notice, and leaves then."""

    away: bool
    days: int
    until_ms: int


class PlayerView(View, frozen=True):
    id: int
    name: str
    population: int
    villages: list[VillageEntry]
    active_ms: int
    shield_until_ms: int
    bonus_until_ms: int
    alliance_id: int | None = None
    ban: RestrictionView | None = None
    mute: RestrictionView | None = None
    vacation: VacationView | None = None
    vacation_days_left: int = 0


class PlayerQuery(Query, frozen=True, tag="me"):
    pass


class ProfileView(View, frozen=True):
    """What anyone may know of a player. A `ban` or a `mute` is on the staff's public record."""

    id: int
    name: str
    joined_ms: int
    population: int
    attack: int
    defence: int
    plunder: int
    villages: list[VillageEntry]
    alliance_id: int | None
    alliance_tag: str | None
    banned: bool
    on_vacation: bool
    ban: RestrictionView | None = None
    mute: RestrictionView | None = None


class ProfileQuery(Query, frozen=True, tag="player"):
    id: Id


class PlayerMatch(Struct, frozen=True):
    id: int
    name: str
    population: int


class AllianceMatch(Struct, frozen=True):
    id: int
    name: str
    tag: str


class VillageMatch(Struct, frozen=True):
    id: int
    name: str
    x: int
    y: int
    player_id: int


class SearchView(View, frozen=True):
    """Whole names come first, then those that begin with the text, then those that contain it."""

    players: list[PlayerMatch]
    alliances: list[AllianceMatch]
    villages: list[VillageMatch]


class SearchQuery(Query, frozen=True, tag="search"):
    """Finds players, alliances and players' villages, whatever the case or the accents of `q`."""

    q: Annotated[str, Meta(min_length=1, max_length=100)]
    limit: PageSize = 20
