"""A battle worked out again from its report, which may hide a part of it.

Every result is taken from the functions that the resolver calls. Only the words are made here.
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction

from midgard_contracts.events.combat import BattleFought, Odds
from midgard_contracts.ruleset.schema import WALL, Ruleset
from midgard_contracts.values import NOTHING, RESOURCES, Resources, Units
from midgard_contracts.views import WorkingStep
from midgard_services.game.combat.battle import Outcome, Strengths, engine_damage, fight
from midgard_services.game.combat.loot import carry_of, load_of, most_loot
from midgard_services.game.kernel.roles import count_role


def explain(rules: Ruleset, battle: BattleFought) -> tuple[list[WorkingStep], bool]:
    """The steps, and whether they arrive at the outcome on record."""
    if battle.odds is None:
        why = "No unit came back to tell what it met"
        return [WorkingStep("attacker keeps", why, counts({}))], True
    odds, outcome = battle.odds, outcome_of(rules, battle)
    strengths, survivors = outcome.strengths, outcome.attacker_survivors
    if battle.mission == "scout":
        steps = [*_scouting(rules, battle, strengths)]
    else:
        steps = [
            *_attack(rules, battle, odds, strengths),
            *_defence(rules, battle, odds, strengths),
        ]
    steps.append(WorkingStep("winner", "the greater of A and D", outcome.winner))
    if rules.losses and battle.mission != "scout":
        steps += _proportional_losses(rules.losses.exponent_halves, battle, outcome)
    else:
        steps += _losses(rules, battle, odds, outcome)
    loot = battle.loot or NOTHING
    if battle.exposed is None:
        loot_fits = loot.total() <= most_loot(rules, battle.mission, survivors, strengths.morale)
    else:
        loot = load_of(rules, battle.mission, survivors, battle.exposed, strengths.morale)
        loot_fits = loot == (battle.loot or NOTHING)
    steps += (*_spoils(rules, battle, outcome, loot), *_engines(rules, battle, strengths))
    kept = tuple(force.survivors for force in battle.defenders or ())
    recorded = battle.winner, battle.attacker.survivors, kept
    fits = recorded == (outcome.winner, survivors, outcome.defender_survivors)
    return steps, fits and loot_fits and _damage_fits(rules, battle, odds, strengths)


def outcome_of(rules: Ruleset, battle: BattleFought) -> Outcome:
    stacks = [force.units for force in battle.defenders or ()]
    return fight(rules, battle.mission, battle.attacker.units, stacks, battle.odds or Odds())


def counts(amounts: Mapping[str, int]) -> str:
    return " + ".join(f"{n:,} {kind}" for kind, n in amounts.items() if n) or "none"


def _power(base: Fraction, halves: int) -> Decimal:
    return (Decimal(base.numerator) / base.denominator).sqrt() ** halves


def _proportional_losses(
    halves: int, battle: BattleFought, outcome: Outcome
) -> Iterator[WorkingStep]:
    attack, defence = outcome.strengths.attack, outcome.strengths.defence
    x = f"{_power(Fraction(attack, defence), halves):.6f}" if defence else "endless"
    yield WorkingStep("x", f"(A / D)^{Decimal(halves) / 2}", x)
    lost, slain = (
        ("1 / (1 + x)", "x / (1 + x)")
        if battle.mission == "raid"
        else ("min(1, 1 / x)", "min(1, x)")
    )
    working = f"each of {counts(battle.attacker.units)} loses {lost}, and the rest is rounded"
    yield WorkingStep("attacker keeps", working, counts(outcome.attacker_survivors))
    pairs = zip(battle.defenders or (), outcome.defender_survivors, strict=True)
    for number, (force, left) in enumerate(pairs, start=1):
        working = f"each of {counts(force.units)} loses {slain}, and the rest is rounded"
        yield WorkingStep(f"defender {number} keeps", working, counts(left))


def _engines(rules: Ruleset, battle: BattleFought, found: Strengths) -> Iterator[WorkingStep]:
    for damage in battle.damage if rules.sieges else ():
        assert rules.sieges
        share = "1 - 1 / (2 x)" if found.attack > found.defence else "x / 2"
        wasted = Decimal(rules.sieges.wasted_hundredths) / 100
        dealt = Decimal(damage.hundredths) / 100
        yield WorkingStep("damage", f"{damage.engines} engines x ({share}) - {wasted}", str(dealt))
        working = f"from level {damage.level_before}, where going from L to L - 1 takes L"
        yield WorkingStep(damage.building, working, str(damage.level_after))


def _damage_fits(rules: Ruleset, battle: BattleFought, odds: Odds, found: Strengths) -> bool:
    if not battle.damage:
        return True
    last = battle.damage[-1]
    aim, units = (last.building, last.level_before), battle.attacker.units
    return battle.damage == engine_damage(rules, battle.mission, units, found, odds.wall, aim)


def _scouting(rules: Ruleset, battle: BattleFought, strengths: Strengths) -> Iterator[WorkingStep]:
    visitors = sum(battle.attacker.units.values())
    sentries = sum(sum(force.units.values()) for force in battle.defenders or ())
    yield WorkingStep(
        "A", f"{visitors} scouts x {rules.combat.scout_attack}", str(strengths.attack)
    )
    yield WorkingStep(
        "D", f"{sentries} scouts x {rules.combat.scout_defence}", str(strengths.defence)
    )


def _attack(
    rules: Ruleset, battle: BattleFought, odds: Odds, found: Strengths
) -> Iterator[WorkingStep]:
    terms = (
        f"{n} {kind} x {rules.units[kind].attack}" for kind, n in battle.attacker.units.items()
    )
    yield WorkingStep("attack", " + ".join(terms), str(found.attack_sum))
    morale, why = Fraction(*found.morale), "no player defends"
    if odds.defender_population is not None:
        why = (
            f"population {odds.defender_population} against {odds.attacker_population},"
            f" kept within {rules.combat.least_morale_percent}% and 1"
        )
    yield WorkingStep("morale", why, str(morale))
    war = f" x {100 + odds.attack_bonus_percent}% at war" if odds.attack_bonus_percent else ""
    attack = Fraction(found.attack, found.scale)
    yield WorkingStep("A", f"{found.attack_sum} x morale {morale}{war}", str(attack))


def _defence(
    rules: Ruleset, battle: BattleFought, odds: Odds, found: Strengths
) -> Iterator[WorkingStep]:
    share = Fraction(found.cavalry, found.heads)
    yield WorkingStep("cavalry share", f"{found.cavalry} of {found.heads}, by heads", str(share))
    stacks = zip(battle.defenders or (), found.weights, strict=True)
    for number, (force, weight) in enumerate(stacks, start=1):
        terms = []
        for kind, count in force.units.items():
            unit = rules.units.get(kind) or rules.animals[kind]
            blend = f"{unit.v_infantry} x {1 - share} + {unit.v_cavalry} x {share}"
            terms.append(f"{count} {kind} x ({blend})")
        yield WorkingStep(
            f"defender {number}", " + ".join(terms), str(Fraction(weight, found.heads))
        )
    rams = count_role(rules, battle.attacker.units, "ram")
    breach = f"level {odds.wall}, less one for every {rules.combat.rams_per_wall_level}"
    yield WorkingStep("wall", f"{breach} of {rams} rams", str(found.wall))
    yield WorkingStep(
        "D",
        f"(defenders {Fraction(sum(found.weights), found.heads)}"
        f" + wall {rules.buildings[WALL].effect_at(found.wall)})"
        f" x (1 + {rules.combat.wall_bonus_percent}% x {found.wall})",
        str(Fraction(found.defence, found.scale)),
    )


def _losses(
    rules: Ruleset, battle: BattleFought, odds: Odds, outcome: Outcome
) -> Iterator[WorkingStep]:
    attack, defence = outcome.strengths.attack, outcome.strengths.defence
    margin = Fraction(abs(attack - defence), max(attack, defence, 1))
    yield WorkingStep("m", "|A - D| / max(A, D)", str(margin))
    halves = rules.combat.survivor_exponent_halves
    power = Decimal(halves) / 2

    def fate(side: str, units: Units) -> str:
        if outcome.winner != side:
            return "who does not win loses all"
        factor = _power(margin, halves) if halves else 1
        return f"round(each of {counts(units)} x m^{power:g}), where m^{power:g} = {factor:.6f}"

    sent, kept = battle.attacker.units, outcome.attacker_survivors
    if battle.mission == "raid":
        stacks = [force.units for force in battle.defenders or ()]
        unspared = fight(rules, "attack", sent, stacks, odds).attacker_survivors
        yield WorkingStep("as an attack", fate("attacker", sent), counts(unspared))
        won, lost = rules.combat.raid_win_keeps_percent, rules.combat.raid_loss_keeps_percent
        least = won if outcome.winner == "attacker" else lost
        yield WorkingStep(
            "attacker keeps", f"in a raid, at least floor({least}%) of each", counts(kept)
        )
    else:
        yield WorkingStep("attacker keeps", fate("attacker", sent), counts(kept))
    pairs = zip(battle.defenders or (), outcome.defender_survivors, strict=True)
    for number, (force, left) in enumerate(pairs, start=1):
        why = (
            "only visitors can die" if battle.mission == "scout" else fate("defender", force.units)
        )
        if battle.mission == "intercept":
            why += "; settlers do not fight, and all go on if their escort wins"
        yield WorkingStep(f"defender {number} keeps", why, counts(left))


def _spoils(
    rules: Ruleset, battle: BattleFought, outcome: Outcome, loot: Resources
) -> Iterator[WorkingStep]:
    survivors = outcome.attacker_survivors
    if (exposed := battle.exposed) is not None:
        carry = carry_of(rules, survivors)
        terms = (f"{n} {kind} x {rules.units[kind].carry}" for kind, n in survivors.items())
        yield WorkingStep("carry", " + ".join(terms), str(carry))
        yield WorkingStep("exposed", _goods(exposed), str(exposed.total()))
        part = f" x {rules.combat.raid_carry_percent}%" if battle.mission == "raid" else ""
        morale = Fraction(*outcome.strengths.morale)
        load = f"floor(min({carry}{part}, {exposed.total()}) x morale {morale})"
        yield WorkingStep("load", load, str(loot.total()))
        yield WorkingStep(
            "loot", "in proportion to what is exposed, by largest remainder", _goods(loot)
        )
    elif battle.loot is not None:
        most = most_loot(rules, battle.mission, survivors, outcome.strengths.morale)
        yield WorkingStep("loot", f"what was exposed, and at most {most}", _goods(loot))
    if shot := battle.bombardment:
        combat, catapults = rules.combat, count_role(rules, survivors, "catapult")
        each, most = combat.catapult_chance_percent, combat.most_siege_chance_percent
        chance = f"{catapults} catapults x {each}%, and {most}% at most"
        yield WorkingStep("chance", chance, f"{shot.chance_percent}%")
        roll = f"the roll {shot.roll} must be under the chance, and the {shot.building} must stand"
        yield WorkingStep("shot", roll, "hit" if shot.hit else "miss")


def _goods(resources: Resources) -> str:
    return counts(dict(zip(RESOURCES, resources.amounts(), strict=True)))
