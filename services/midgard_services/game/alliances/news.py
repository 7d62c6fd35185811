"""What members are told of each other, and of their enemies."""

from collections.abc import Iterable

from midgard_contracts.diplomacy import alliance_with, members_in
from midgard_contracts.events import alliances as events
from midgard_contracts.events.marches import MarchStarted
from midgard_contracts.events.oases import OasisClaimed
from midgard_contracts.events.villages import VillageLost
from midgard_contracts.events.world import TimerSet
from midgard_contracts.state.entities import March
from midgard_contracts.state.world import World
from midgard_contracts.values import Mission
from midgard_contracts.visibility import is_open_attack, sighted_ms
from midgard_services.game.kernel.rule import Events


def tell_of_march(world: World, event: MarchStarted) -> Events:
    march = world.marches.get(event.march)
    if march is None or not is_open_attack(march):
        return
    if march.watcher != march.player and (fellows := _fellows(world, march.watcher)):
        yield events.MemberAttacked(*_facts(march), player=march.watcher, recipients=fellows)
    if _enemies(world, march.player):
        if (due_ms := sighted_ms(world, march)) > world.now_ms:
            yield TimerSet("sighting", march.id, due_ms)
        else:
            yield from sight_enemy(world, march.id)


def sight_enemy(world: World, march_id: int) -> Events:
    """By now the march may have been recalled, or the war ended."""
    march = world.marches.get(march_id)
    if march and is_open_attack(march) and (enemies := _enemies(world, march.player)):
        yield events.EnemySighted(*_facts(march), recipients=enemies)


def watch_new_enemies(world: World, event: events.DiplomacyChanged) -> Events:
    if event.state == "enemy":
        for side in (event.alliance, event.other):
            yield from _await_sightings(world, world.alliances[side].members)


def watch_new_member(world: World, event: events.MemberJoined) -> Events:
    if _enemies(world, event.player):
        yield from _await_sightings(world, (event.player,))


def tell_of_lost_village(world: World, event: VillageLost) -> Events:
    if fellows := _fellows(world, event.player):
        yield events.MemberLostVillage(event.player, event.x, event.y, recipients=fellows)


def tell_of_oasis(world: World, event: OasisClaimed) -> Events:
    if fellows := _fellows(world, event.player):
        yield events.MemberTookOasis(event.player, event.x, event.y, recipients=fellows)


def _await_sightings(world: World, players: Iterable[int]) -> Events:
    for player in players:
        for village in map(world.villages.__getitem__, world.players[player].villages):
            for march in map(world.marches.__getitem__, village.marches):
                if is_open_attack(march) and (due_ms := sighted_ms(world, march)) > world.now_ms:
                    yield TimerSet("sighting", march.id, due_ms)


def _fellows(world: World, player_id: int) -> tuple[int, ...]:
    alliance = alliance_with(world, player_id)
    return tuple([each for each in alliance.members if each != player_id]) if alliance else ()


def _enemies(world: World, player_id: int) -> tuple[int, ...]:
    alliance = alliance_with(world, player_id)
    return tuple(members_in(world, alliance, "enemy")) if alliance else ()


def _facts(march: March) -> tuple[int, Mission, int, int, int, int, int]:
    return march.id, march.mission, march.player, march.village, march.x, march.y, march.arrives_ms
