"""The views of a world as a whole, read from the folded state."""

from datetime import UTC, datetime, timedelta
from typing import Final

from midgard_contracts import views
from midgard_contracts.commitment import seed_commitment
from midgard_contracts.state.world import World

_UNIX_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)


def view_time(world: World, wall_us: int) -> int:
    """A view's `as_of_ms`: the clock's time, but short of whatever is still to be resolved."""
    clock_ms = world.time_at(wall_us)
    due = world.agenda.first()
    return clock_ms if due is None else max(world.now_ms, min(clock_ms, due[0] - 1))


def world_view(world: World, name: str, wall_us: int) -> views.WorldView:
    winner = None
    if (won := world.winner) and won.player:
        player = world.players[won.player]
        winner = views.WinnerView(player.id, player.name, won.alliance or None, won.at_ms)
    return views.WorldView(
        epoch=world.epoch,
        position=world.position,
        as_of_ms=view_time(world, wall_us),
        name=name,
        hash=world.hash,
        now_ms=world.time_at(wall_us),
        speed=world.clock.speed_thousandths / 1_000,
        paused=world.clock.paused,
        clock=world.clock.mode,
        server_time=rfc3339(wall_us),
        ruleset=world.rules.name,
        players=sum(world.quadrant_players),
        winner=winner,
        yggdrasil=yggdrasil_view(world),
        starts_at=rfc3339(world.starts_us) if wall_us < world.starts_us else None,
        ended_ms=world.winner.at_ms if world.winner else None,
        registration=world.registration or "open",
        seed_commitment=seed_commitment(world.seed),
    )


def yggdrasil_view(world: World) -> views.YggdrasilView | None:
    if (holder := world.holder) is None:
        return None
    return views.YggdrasilView(holder.player, holder.alliance or None, holder.wins_at_ms)


def ruleset_view(world: World, as_of_ms: int) -> views.RulesetView:
    return views.RulesetView(world.epoch, world.position, as_of_ms, world.rules)


def rfc3339(wall_us: int) -> str:
    moment = _UNIX_EPOCH + timedelta(microseconds=wall_us)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
