"""Events of a player as a whole."""

from midgard_contracts.events.base import OwnEvent, PublicEvent
from midgard_contracts.values import PlayerName, PlayerRef, ServerText


class PlayerJoined(PublicEvent, frozen=True, tag="player_joined"):
    """A player entered the world, or came back to it after retiring."""

    player: PlayerRef
    name: PlayerName
    quadrant: int
    shield_until_ms: int
    bonus_until_ms: int


class PlayerRetired(PublicEvent, frozen=True, tag="player_retired"):
    """An idle player lost all their villages. They may join again."""

    player: PlayerRef


class AggressionNoted(OwnEvent, frozen=True, tag="aggression_noted"):
    """A player marched against another player, which ends their shield, or against Yggdrasil."""

    ends_shield: bool


class PointsScored(OwnEvent, frozen=True, tag="points_scored"):
    """Points for the leaderboards."""

    attack: int = 0
    defence: int = 0
    plunder: int = 0


class BanChanged(OwnEvent, frozen=True, tag="ban_changed"):
    """An operator banned a player, or lifted the ban."""

    banned: bool


class PlayerErased(PublicEvent, frozen=True, tag="player_erased"):
    """A player's account is gone. Show them under this `name`, in the past too."""

    player: PlayerRef
    name: ServerText


PlayersEvent = (
    PlayerJoined | PlayerRetired | AggressionNoted | PointsScored | BanChanged | PlayerErased
)
