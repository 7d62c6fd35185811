"""What levels, gear and skills make of an adventurer."""

from midgard_contracts.holds.events import LevelGained
from midgard_contracts.holds.rules import AdventurerRules
from midgard_services.game.kernel.arithmetic import round_half_up, round_up
from midgard_services.holds.game.entities import Adventurer
from midgard_services.holds.game.state import Hold


def xp_to_leave(rules: AdventurerRules, level: int) -> int:
    steps = level - 1
    return round_up(rules.first_level_xp * rules.xp_growth_percent**steps, 100**steps)


def gain_xp(hold: Hold, adventurer: Adventurer, xp: int) -> None:
    rules = hold.rules.adventurers
    adventurer.xp += xp * (100 + sum(skill.xp_percent for skill in hold.known_skills())) // 100
    while adventurer.level < rules.max_level:
        needed = xp_to_leave(rules, adventurer.level)
        if adventurer.xp < needed:
            return
        max_hp = adventurer.rolled_hp * (100 + rules.level_hp_percent * adventurer.level) // 100
        adventurer.xp -= needed
        adventurer.level += 1
        adventurer.hp += max_hp - adventurer.max_hp
        adventurer.max_hp = max_hp
        hold.events.append(LevelGained(adventurer.id, adventurer.level, tick=hold.tick))


def blow_of(hold: Hold, adventurer: Adventurer) -> int:
    rules = hold.rules
    percent = 100 + rules.adventurers.level_damage_percent * (adventurer.level - 1)
    percent += sum(skill.damage_percent for skill in hold.known_skills())
    if adventurer.weapon:
        percent += rules.weapons[adventurer.weapon - 1].bonus_percent
    return round_half_up(rules.classes[adventurer.kind].damage * percent, 100)


def softened(hold: Hold, adventurer: Adventurer, blow: int) -> int:
    """What is left of a blow after armour. It is never softened to nothing."""
    percent = 100 - sum(skill.armour_percent for skill in hold.known_skills())
    if adventurer.armour:
        percent -= hold.rules.armour[adventurer.armour - 1].bonus_percent
    return min(blow, max(1, round_half_up(blow * percent, 100)))


def sight_of(hold: Hold, adventurer: Adventurer) -> int:
    sight = hold.rules.classes[adventurer.kind].sight
    for name in hold.skills:
        sight += hold.rules.skills[name].sight
    return sight


def is_hurt(hold: Hold, adventurer: Adventurer) -> bool:
    return adventurer.hp * 100 < adventurer.max_hp * hold.rules.adventurers.hurt_percent
