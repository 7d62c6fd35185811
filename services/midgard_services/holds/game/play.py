"""The two things that move a hold on: a command, and a tick."""

from collections.abc import Callable, Mapping
from typing import Any, Final

from midgard_contracts.holds import commands
from midgard_contracts.holds.events import HoldEvent
from midgard_services.holds.game.acting import run_adventurers
from midgard_services.holds.game.bounties import settle_bounties
from midgard_services.holds.game.foes import run_foes
from midgard_services.holds.game.outcome import judge, require_living
from midgard_services.holds.game.posting import post_bounty, raise_bounty, withdraw_bounty
from midgard_services.holds.game.purchases import improve_building, place_building, research_skill
from midgard_services.holds.game.state import Hold
from midgard_services.holds.game.town import run_town


def _change_nothing(hold: Hold, command: commands.HoldCommand) -> None:
    """A pause decides only when ticks are played, which is the service's part."""


_RULES: Final[Mapping[type, Callable[[Hold, Any], None]]] = {
    commands.PauseHold: _change_nothing,
    commands.ResumeHold: _change_nothing,
    commands.PlaceBuilding: place_building,
    commands.ImproveBuilding: improve_building,
    commands.ResearchSkill: research_skill,
    commands.PostBounty: post_bounty,
    commands.RaiseBounty: raise_bounty,
    commands.WithdrawBounty: withdraw_bounty,
}
_PHASES: Final = (run_town, run_adventurers, run_foes, settle_bounties, judge)


def obey(hold: Hold, command: commands.HoldCommand) -> list[HoldEvent]:
    """Each rule's guards come first, so a `RefusedError` leaves the hold as it was."""
    require_living(hold)
    _RULES[type(command)](hold, command)
    return hold.take_events()


def step(hold: Hold) -> list[HoldEvent]:
    if hold.status == "living":
        hold.tick += 1
        for phase in _PHASES:
            phase(hold)
    return hold.take_events()
