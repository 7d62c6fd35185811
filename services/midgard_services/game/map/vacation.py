"""Vacations, in which a player's villages stand still and cannot be attacked."""

from midgard_contracts.commands.villages import EndVacation, StartVacation
from midgard_contracts.events.players import VacationChanged
from midgard_contracts.events.villages import BuildStarted, TrainingRescheduled
from midgard_contracts.facts import Facts
from midgard_contracts.state.entities import Player, Vacation, Village
from midgard_contracts.state.protection import is_hostile
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_services.game.kernel.arithmetic import round_up
from midgard_services.game.kernel.books import settle
from midgard_services.game.kernel.guards import playing
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.map.idleness import watch
from midgard_services.game.movements.garrisons import send_home
from midgard_services.game.movements.standing_down import stand_down
from midgard_services.game.villages.economy import review_economy


def start_vacation(world: World, sender: Sender, command: StartVacation) -> Events:
    player, rules = playing(world, sender.player), world.rules.vacation
    if rules is None:
        detail = "This world's ruleset has no vacations."
        raise RefusedError("requirements_not_met", detail, Facts(reason="no_vacations"))
    if player.vacation:
        raise RefusedError("already_pending", "You have given notice. Send `end_vacation` first.")
    left = max(0, rules.days_per_round - player.vacation_days)
    if not rules.least_days <= command.days <= left:
        detail = f"A vacation lasts at least {rules.least_days} days, and you have {left} left."
        facts = Facts(limit=rules.least_days, needed={"days": command.days}, present={"days": left})
        raise RefusedError("vacation_limit", detail, facts)
    begins_ms = world.now_ms + rules.notice_hours * HOUR_MS
    yield VacationChanged(player.id, "announced", player.vacation_days, command.days, begins_ms)


def end_vacation(world: World, sender: Sender, command: EndVacation) -> Events:
    player = playing(world, sender.player)
    if player.vacation is None:
        raise RefusedError("not_found", "You are not on vacation, and have given no notice.")
    yield from call_off(world, player)


def call_off(world: World, player: Player) -> Events:
    """Each day that has begun counts, and a vacation counts for at least the shortest."""
    if (vacation := player.vacation) is None:
        return
    if not vacation.away:
        yield VacationChanged(player.id, "over", player.vacation_days)
        return
    early_ms = vacation.until_ms - world.now_ms
    least = world.rules.vacation.least_days if world.rules.vacation else 0
    used = min(vacation.days, max(least, round_up(vacation.days * DAY_MS - early_ms, DAY_MS)))
    yield VacationChanged(player.id, "over", player.vacation_days - vacation.days + used)
    for village in _villages(world, player):
        yield from _follow(world, village, -early_ms)
    if player.villages:
        yield from watch(world, player)


def vacation_turns(world: World, player_id: int) -> Events:
    """The notice has run out, or the vacation has."""
    player = world.players[player_id]
    if player.vacation is None or player.vacation.away:
        yield from call_off(world, player)
    elif not player.villages or _is_fighting(world, player):
        yield VacationChanged(player.id, "blocked", player.vacation_days)
    else:
        yield from _leave(world, player, player.vacation)


def _leave(world: World, player: Player, vacation: Vacation) -> Events:
    yield from stand_down(world, player, RefusedError("on_vacation", "Your vacation has begun."))
    for village in _villages(world, player):
        for guest in [world.garrisons[each] for each in village.guests]:
            if guest.player != player.id:
                yield from send_home(world, guest)
        yield from settle(world, village)
    days, length_ms = vacation.days, vacation.days * DAY_MS
    yield VacationChanged(
        player.id, "away", player.vacation_days + days, days, world.now_ms + length_ms
    )
    for village in _villages(world, player):
        yield from _follow(world, village, length_ms)


def _follow(world: World, village: Village, delay_ms: int) -> Events:
    """Stop or start a village's economy, and move its queues."""
    yield from review_economy(world, village)
    if village.jobs and (done_ms := village.jobs[0].done_ms) is not None:
        yield BuildStarted(village.player, village.id, village.jobs[0].id, done_ms + delay_ms)
    for batch in map(world.batches.__getitem__, village.batches):
        yield TrainingRescheduled(village.player, village.id, batch.id, batch.next_ms + delay_ms)


def _is_fighting(world: World, player: Player) -> bool:
    for village in _villages(world, player):
        incoming = [each for oasis in village.oases for each in world.oases[oasis].incoming]
        marches = (*village.marches, *village.incoming, *incoming)
        if any(is_hostile(world.marches[each]) for each in marches):
            return True
    return False


def _villages(world: World, player: Player) -> list[Village]:
    return [world.villages[each] for each in player.villages]
