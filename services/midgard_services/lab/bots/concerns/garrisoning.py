"""Garrisons: guard one's oases, stand by an ally who is attacked, and go home afterwards."""

from typing import Final

from midgard_contracts.commands.movements import DismissGuests, Reinforce, WithdrawUnits
from midgard_contracts.values import DAY_MS, HOUR_MS, Units
from midgard_services.lab.bots.restraint import YGGDRASIL
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import guards, heads, share_of

_LEAST_GUARDS: Final = 24
_OASIS_PERCENT: Final = 15
_ALLY_PERCENT: Final = 35
_HELPS_PERCENT: Final = 30
_LONGEST_WAY_MS: Final = 5 * HOUR_MS
_POSTS_EVERY_MS: Final = 6 * DAY_MS
_STAY_MS: Final = 2 * DAY_MS
_WELCOME_MS: Final = 4 * DAY_MS


def garrison(steward: Steward) -> None:
    _end_stays(steward)
    spare = guards(steward.rules, steward.at_home)
    if heads(spare) < _LEAST_GUARDS:
        return
    village = steward.village
    manned = {(each.x, each.y) for each in village.garrisons}
    manned |= {(march.x, march.y) for march in village.marches if march.mission == "reinforce"}
    for member in steward.sight.fellowship.members if steward.sight.fellowship else ():
        for other in member.villages:
            if (
                other.attacks
                and other.id != village.id
                and (other.x, other.y) not in manned
                and steward.way_ms(other.x, other.y, spare) <= _LONGEST_WAY_MS
                and steward.chance.happens(_HELPS_PERCENT)
            ):
                _station(steward, other.x, other.y, share_of(spare, _ALLY_PERCENT))
                return
    bare = [oasis for oasis in village.oases if (oasis.x, oasis.y) not in manned]
    if bare and steward.about_every(_POSTS_EVERY_MS):
        _station(steward, bare[0].x, bare[0].y, share_of(spare, _OASIS_PERCENT))


def _station(steward: Steward, x: int, y: int, units: Units) -> None:
    steward.commands.append(Reinforce(steward.village.id, x, y, units))
    steward.take(units)


def _end_stays(steward: Steward) -> None:
    village = steward.village
    own = {YGGDRASIL, *((oasis.x, oasis.y) for oasis in village.oases)}
    for stack in village.garrisons:
        if (stack.x, stack.y) not in own and steward.about_every(_STAY_MS):
            steward.commands.append(WithdrawUnits(stack.id))
    for stack in village.guests:
        if stack.player_id != steward.me.id and (
            steward.spare_wheat < 0 or (not village.incoming and steward.about_every(_WELCOME_MS))
        ):
            steward.commands.append(DismissGuests(stack.id))
