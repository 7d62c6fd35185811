"""Fortifying: a cellar against looters, and a residence and a garrison against chieftains."""

from typing import Final

from midgard_contracts.commands.movements import Reinforce
from midgard_contracts.ruleset.schema import ConquestRules
from midgard_contracts.views import VillageView
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import guards, share_of

_RESIDENCE_IN_PEACE: Final = 3
_RESIDENCE_IN_WAR: Final = 7
_RELIEF_PERCENT: Final = 80


def fortify(steward: Steward) -> None:
    if steward.village.id in steward.memory.struck_ms:
        _dig_cellar(steward)
    if conquest := steward.rules.conquest:
        if not steward.village.capital:
            _raise_residence(steward, conquest)
        _relieve_colony(steward)


def _dig_cellar(steward: Steward) -> None:
    """A village that has been struck keeps its cellar as high as its fields."""
    for kind, building in steward.rules.buildings.items():
        if building.hides and min(steward.levels[kind]) < steward.field_level():
            steward.upgrade(kind)


def _raise_residence(steward: Steward, conquest: ConquestRules) -> None:
    village, residence = steward.village, conquest.building
    is_alarmed = bool(_landings(village)) or village.loyalty != conquest.loyalty
    if is_alarmed and not max(steward.levels[residence]):
        steward.upgrade(residence)
    steward.goals.append((residence, _RESIDENCE_IN_WAR if is_alarmed else _RESIDENCE_IN_PEACE))


def _relieve_colony(steward: Steward) -> None:
    """Send the guards to a colony that is marched against, if they can be there first."""
    village = steward.village
    relief = share_of(guards(steward.rules, steward.at_home), _RELIEF_PERCENT)
    if not relief or _landings(village):
        return
    for other in steward.sight.villages:
        landings = [] if other.capital else _landings(other)
        if landings and steward.now_ms + steward.way_ms(other.x, other.y, relief) < max(landings):
            steward.commands.append(Reinforce(village.id, other.x, other.y, relief))
            steward.take(relief)
            return


def _landings(village: VillageView) -> list[int]:
    """When catapults or chieftains will arrive."""
    return [march.arrives_ms for march in village.incoming if march.mission in ("siege", "conquer")]
