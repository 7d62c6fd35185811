"""Whether an order's sender may give it at all, before its own rule is asked."""

from typing import Final, get_args

from midgard_contracts.commands import alliances, combat, movements, villages
from midgard_contracts.commands import map as land
from midgard_contracts.commands.admin import OperatorCommand
from midgard_contracts.commands.holds import EndHold, PayTribute
from midgard_contracts.facts import Facts
from midgard_contracts.records import Order
from midgard_contracts.state.entities import Player, Restriction
from midgard_contracts.state.world import World
from midgard_services.game.admin.domain import HOUSEKEEPING
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.game.kernel.vocabulary import require_vocabulary

# A sitter keeps an account going. They cannot give anything away, destroy it, or bind the owner.
SITTERS_COMMANDS: Final = frozenset(
    {
        villages.UpgradeBuilding,
        villages.TrainUnits,
        villages.NoteActivity,
        movements.Reinforce,
        movements.RecallMarch,
        movements.WithdrawUnits,
        movements.SendResources,
        combat.Raid,
        combat.Scout,
        combat.SendFarmList,
    }
)
_BEFORE_THE_START: Final = frozenset(
    {land.JoinWorld, villages.RenameVillage, villages.NoteActivity}
    | set(get_args(alliances.AlliancesCommand))
)
_ON_VACATION: Final = frozenset({villages.EndVacation, villages.NoteActivity})
_PUBLIC_WORDS: Final = frozenset(
    {villages.RenameVillage, alliances.FoundAlliance, alliances.DescribeAlliance}
)


def admit(world: World, order: Order) -> None:
    kind = type(order.command)
    if isinstance(order.command, OperatorCommand):
        if not order.operator:
            raise RefusedError("forbidden", "This command needs an operator's token.")
    elif not order.player:
        raise RefusedError("forbidden", "This command needs a player's token.")
    if world.winner and kind not in HOUSEKEEPING:
        raise RefusedError("round_over", "The round is over. Play on in another world.")
    if world.clock.paused and order.player:
        raise RefusedError("world_paused", "The world is paused. Send this again once it runs.")
    if order.player and world.wall_us < world.starts_us and kind not in _BEFORE_THE_START:
        raise RefusedError(
            "not_started", "The round has not started. Read the world's `starts_at`."
        )
    # A hold's news is not its player's order, and the two logs must go on agreeing.
    if (player := world.players.get(order.player)) and kind not in (PayTribute, EndHold):
        _require_standing(world, player, kind)
    if order.sitter:
        _require_sitters_right(world, order)
    require_vocabulary(world.rules, order.command)


def _require_standing(world: World, player: Player, kind: type) -> None:
    if player.is_shut_out:
        raise _restricted("banned", "You are banned from this world", player.ban)
    if kind in _PUBLIC_WORDS and (mute := player.mute_at(world.now_ms)):
        raise _restricted("muted", "You are muted", mute)
    if player.is_away and kind not in _ON_VACATION:
        raise RefusedError("on_vacation", "You are on vacation. Send `end_vacation` first.")


def _require_sitters_right(world: World, order: Order) -> None:
    command, sitter = order.command, world.players.get(order.sitter)
    if sitter and sitter.is_shut_out:
        raise _restricted("banned", "You are banned from this world", sitter.ban)
    if type(command) not in SITTERS_COMMANDS:
        detail = "A sitter may build, train, raid, scout and move units, but not this."
        raise RefusedError("forbidden", detail, Facts(reason="sitter"))
    if isinstance(command, movements.SendResources):
        target = world.site_at(command.x, command.y)
        if target and target.player != order.player:
            detail = "A sitter may send resources only to the account's own villages."
            raise RefusedError("forbidden", detail, Facts(reason="sitter"))


def _restricted(code: str, state: str, terms: Restriction | None) -> RefusedError:
    terms = terms or Restriction()
    until = "" if terms.until_ms is None else f" until {moment(terms.until_ms)}"
    why = f"The reason is: {terms.reason.rstrip('.')}." if terms.reason else "Ask its operator why."
    return RefusedError(code, f"{state}{until}. {why}", Facts(until_ms=terms.until_ms))
