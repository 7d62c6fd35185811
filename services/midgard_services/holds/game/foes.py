"""What strongholds and enemies do."""

from midgard_contracts.holds.rules import EnemyKind
from midgard_services.holds.game.entities import (
    TENTHS,
    Adventurer,
    Building,
    Enemy,
    Stronghold,
    nearest,
    within,
)
from midgard_services.holds.game.fighting import damage_building, wound_adventurer
from midgard_services.holds.game.state import Hold
from midgard_services.holds.game.walking import next_tile, spot_near, step_to, wait


def spawn_enemy(hold: Hold, name: str, tile: int, hp: int) -> Enemy:
    y, x = divmod(tile, hold.size)
    enemy = Enemy(hold.new_id(), x, y, name, hp, hp)
    hold.enemies[enemy.id] = enemy
    return enemy


def run_foes(hold: Hold) -> None:
    for stronghold in hold.strongholds.values():
        _run_stronghold(hold, stronghold)
    now, kinds = hold.tick * TENTHS, hold.rules.enemies
    for enemy in hold.enemies.values():
        if enemy.ready <= now:
            _run_enemy(hold, enemy, kinds[enemy.kind])


def next_wave_tick(hold: Hold, stronghold: Stronghold) -> int:
    first = hold.rules.strongholds[stronghold.id - 1].first_wave_tick
    return first + stronghold.waves * hold.rules.foes.wave_ticks


def _outdoors(hold: Hold) -> list[Adventurer]:
    return [adventurer for adventurer in hold.adventurers.values() if not adventurer.inside]


def _run_stronghold(hold: Hold, stronghold: Stronghold) -> None:
    foes, figures = hold.rules.foes, hold.rules.strongholds[stronghold.id - 1]
    if hold.tick == next_wave_tick(hold, stronghold):
        _send_wave(hold, stronghold)
    if hold.tick % hold.rules.town.regrowth_ticks == 0:
        stronghold.hp = min(stronghold.max_hp, stronghold.hp + foes.stronghold_regrowth_hp)
    if hold.tick % foes.stronghold_strike_ticks == 0 and (
        victim := nearest(stronghold, _outdoors(hold), foes.stronghold_range)
    ):
        wound_adventurer(hold, victim, figures.damage)


def _send_wave(hold: Hold, stronghold: Stronghold) -> None:
    foes, kinds, earlier = hold.rules.foes, hold.rules.enemies, stronghold.waves
    stronghold.waves += 1
    names = sorted(
        name for name, kind in kinds.items() if kind.from_wave and kind.from_wave <= earlier + 1
    )
    size = foes.first_wave_size + earlier * foes.wave_growth_percent // 100
    for _ in range(min(size, foes.max_enemies - len(hold.enemies))):
        name = names[hold.roll(0, len(names) - 1)]
        hp = kinds[name].hp * (100 + earlier * foes.wave_hp_percent) // 100
        spawn_enemy(hold, name, spot_near(hold, hold.tile_of(stronghold), kinds[name].range), hp)


def _run_enemy(hold: Hold, enemy: Enemy, kind: EnemyKind) -> None:
    if hold.tick >= enemy.thinks_at:
        enemy.thinks_at = hold.tick + hold.rules.foes.look_ticks
        victim = _victim(hold, enemy, kind)
        enemy.target = victim.id if victim else 0
    adventurer = hold.adventurers.get(enemy.target)
    if adventurer and not adventurer.inside:
        if _closes_in(hold, enemy, kind, adventurer, kind.range):
            wound_adventurer(hold, adventurer, kind.damage)
    elif building := hold.buildings.get(enemy.target):
        if _closes_in(hold, enemy, kind, building, kind.range + building.radius):
            damage_building(hold, building, kind.damage)
    elif enemy.lair:
        _roam(hold, enemy, kind)
    else:
        enemy.path.clear()
        _tread(hold, enemy, kind, hold.way_to_castle[hold.tile_of(enemy)])


def _victim(hold: Hold, enemy: Enemy, kind: EnemyKind) -> Adventurer | Building | None:
    """An adventurer in sight, or the one it is after, or else a building in sight."""
    if adventurer := nearest(enemy, _outdoors(hold), kind.sight):
        return adventurer
    quarry = hold.adventurers.get(enemy.target)
    if quarry and not quarry.inside and within(enemy, quarry, hold.rules.foes.pursuit):
        return quarry
    castle = hold.castle
    if building := nearest(enemy, hold.buildings.values(), kind.sight):
        return building
    return castle if within(enemy, castle, kind.sight + castle.radius) else None


def _closes_in(
    hold: Hold, enemy: Enemy, kind: EnemyKind, victim: Adventurer | Building, reach: int
) -> bool:
    """Takes a step towards the victim or, if it is in reach, the time for a blow."""
    if within(enemy, victim, reach):
        wait(hold, enemy, kind.strike_ticks)
        return True
    _tread(hold, enemy, kind, next_tile(hold, enemy, hold.tile_of(victim)))
    return False


def _roam(hold: Hold, enemy: Enemy, kind: EnemyKind) -> None:
    foes = hold.rules.foes
    if enemy.path:
        _tread(hold, enemy, kind, enemy.path.pop())
    elif hold.roll(1, foes.pause_ticks) <= foes.look_ticks:
        _tread(hold, enemy, kind, next_tile(hold, enemy, spot_near(hold, enemy.lair, foes.roam)))
    else:
        wait(hold, enemy, foes.look_ticks)


def _tread(hold: Hold, enemy: Enemy, kind: EnemyKind, tile: int) -> None:
    step_to(hold, enemy, tile, kind.slowness_percent)
    if road := hold.roads.get(tile):
        damage_building(hold, road, kind.damage)
