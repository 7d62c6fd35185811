"""A battle worked out again from its recorded inputs.

Every result is taken from the functions that the resolver calls. Only the words are made here.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from msgspec import Struct

from midgard_contracts.events.combat import BattleFought, Force, Odds
from midgard_contracts.events.players import PointsScored
from midgard_contracts.records import Record
from midgard_contracts.ruleset.schema import WALL, Ruleset
from midgard_contracts.values import NOTHING, RESOURCES, Resources, Units
from midgard_services.game.combat.battle import Outcome, Strengths, fight
from midgard_services.game.combat.loot import carry_of, load_of
from midgard_services.game.combat.points import dead_of, score
from midgard_services.game.kernel.roles import count_role
from midgard_services.operations.audit.actions import as_shown
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.moments import Moment, game_time
from midgard_services.operations.disputes.steps import Names
from midgard_services.operations.disputes.timeline import Period, Timeline
from midgard_services.operations.disputes.wording import counts, table, who


class Line(Struct, frozen=True):
    """A number in `result` is exact: a whole number or a fraction."""

    step: str
    working: str
    result: str


class Working(Struct, frozen=True):
    position: int
    at_ms: int
    battle: dict[str, Any]
    steps: list[Line]
    as_recorded: bool


def battle_at(timeline: Timeline, moment: Moment) -> Working:
    if moment.scale != "position":
        raise DisputeError("Name a battle by the position of its record. `history` lists them.")
    with timeline.before(Period(moment, moment)) as cursor:
        record, rules = cursor.next, cursor.world.rules
    for event in record.events if record and record.position == moment.value else ():
        if record and isinstance(event, BattleFought):
            try:
                return work_out(rules, record, event, timeline.names)
            except (LookupError, ArithmeticError, ValueError) as error:
                raise DisputeError(
                    f"The battle at {record.position} does not fit the rules ({error!r})."
                    " Run `midgard audit`."
                ) from error
    raise DisputeError(f"There is no battle at position {moment.value}. `history` lists them.")


def work_out(rules: Ruleset, record: Record, battle: BattleFought, names: Names) -> Working:
    defenders, odds = battle.defenders or (), battle.odds or Odds()
    stacks = [force.units for force in defenders]
    outcome = fight(rules, battle.mission, battle.attacker.units, stacks, odds)
    strengths, survivors = outcome.strengths, outcome.attacker_survivors
    loot = load_of(rules, battle.mission, survivors, battle.exposed or NOTHING, strengths.morale)
    points = list(score(rules, battle, strengths.weights))
    if battle.mission == "scout":
        steps = [*_scouting(rules, battle, strengths)]
    else:
        steps = [
            *_attack(rules, battle, odds, strengths),
            *_defence(rules, battle, odds, strengths),
        ]
    steps += _losses(rules, battle, odds, outcome)
    steps += _spoils(rules, battle, outcome, loot)
    steps += (_points(rules, battle, p, names) for p in points if isinstance(p, PointsScored))
    recorded = battle.winner, battle.attacker.survivors, tuple(f.survivors for f in defenders)
    as_recorded = (
        recorded == (outcome.winner, survivors, outcome.defender_survivors)
        and loot == (battle.loot or NOTHING)
        and all(each in record.events for each in points)
    )
    return Working(record.position, record.at_ms, as_shown(battle), steps, as_recorded)


def _scouting(rules: Ruleset, battle: BattleFought, strengths: Strengths) -> Iterator[Line]:
    visitors = sum(battle.attacker.units.values())
    sentries = sum(sum(force.units.values()) for force in battle.defenders or ())
    yield Line("A", f"{visitors} scouts x {rules.combat.scout_attack}", str(strengths.attack))
    yield Line("D", f"{sentries} scouts x {rules.combat.scout_defence}", str(strengths.defence))


def _attack(rules: Ruleset, battle: BattleFought, odds: Odds, found: Strengths) -> Iterator[Line]:
    terms = (
        f"{n} {kind} x {rules.units[kind].attack}" for kind, n in battle.attacker.units.items()
    )
    yield Line("attack", " + ".join(terms), str(found.attack_sum))
    morale, why = Fraction(*found.morale), "no player defends"
    if odds.defender_population is not None:
        why = (
            f"population {odds.defender_population} against {odds.attacker_population},"
            f" kept within {rules.combat.least_morale_percent}% and 1"
        )
    yield Line("morale", why, str(morale))
    war = f" x {100 + odds.attack_bonus_percent}% at war" if odds.attack_bonus_percent else ""
    attack = Fraction(found.attack, found.scale)
    yield Line("A", f"{found.attack_sum} x morale {morale}{war}", str(attack))


def _defence(rules: Ruleset, battle: BattleFought, odds: Odds, found: Strengths) -> Iterator[Line]:
    share = Fraction(found.cavalry, found.heads)
    yield Line("cavalry share", f"{found.cavalry} of {found.heads}, by heads", str(share))
    stacks = zip(battle.defenders or (), found.weights, strict=True)
    for number, (force, weight) in enumerate(stacks, start=1):
        terms = []
        for kind, count in force.units.items():
            unit = rules.units.get(kind) or rules.animals[kind]
            blend = f"{unit.v_infantry} x {1 - share} + {unit.v_cavalry} x {share}"
            terms.append(f"{count} {kind} x ({blend})")
        yield Line(f"defender {number}", " + ".join(terms), str(Fraction(weight, found.heads)))
    rams = count_role(rules, battle.attacker.units, "ram")
    breach = f"level {odds.wall}, less one for every {rules.combat.rams_per_wall_level}"
    yield Line("wall", f"{breach} of {rams} rams", str(found.wall))
    yield Line(
        "D",
        f"(defenders {Fraction(sum(found.weights), found.heads)}"
        f" + wall {rules.buildings[WALL].effect_at(found.wall)})"
        f" x (1 + {rules.combat.wall_bonus_percent}% x {found.wall})",
        str(Fraction(found.defence, found.scale)),
    )


def _losses(rules: Ruleset, battle: BattleFought, odds: Odds, outcome: Outcome) -> Iterator[Line]:
    attack, defence = outcome.strengths.attack, outcome.strengths.defence
    yield Line("winner", "the greater of A and D", outcome.winner)
    margin = Fraction(abs(attack - defence), max(attack, defence, 1))
    yield Line("m", "|A - D| / max(A, D)", str(margin))
    power = rules.combat.survivor_exponent_halves / 2

    def fate(side: str, units: Units) -> str:
        if outcome.winner != side:
            return "who does not win loses all"
        factor = float(margin) ** power
        return f"round(each of {counts(units)} x m^{power:g}), where m^{power:g} = {factor:.6f}"

    sent, kept = battle.attacker.units, outcome.attacker_survivors
    if battle.mission == "raid":
        stacks = [force.units for force in battle.defenders or ()]
        unspared = fight(rules, "attack", sent, stacks, odds).attacker_survivors
        yield Line("as an attack", fate("attacker", sent), counts(unspared))
        won, lost = rules.combat.raid_win_keeps_percent, rules.combat.raid_loss_keeps_percent
        least = won if outcome.winner == "attacker" else lost
        yield Line("attacker keeps", f"in a raid, at least floor({least}%) of each", counts(kept))
    else:
        yield Line("attacker keeps", fate("attacker", sent), counts(kept))
    pairs = zip(battle.defenders or (), outcome.defender_survivors, strict=True)
    for number, (force, left) in enumerate(pairs, start=1):
        why = (
            "only visitors can die" if battle.mission == "scout" else fate("defender", force.units)
        )
        if battle.mission == "intercept":
            why += "; settlers do not fight, and all go on if their escort wins"
        yield Line(f"defender {number} keeps", why, counts(left))


def _spoils(
    rules: Ruleset, battle: BattleFought, outcome: Outcome, loot: Resources
) -> Iterator[Line]:
    survivors = outcome.attacker_survivors
    if (exposed := battle.exposed) is not None:
        carry = carry_of(rules, survivors)
        terms = (f"{n} {kind} x {rules.units[kind].carry}" for kind, n in survivors.items())
        yield Line("carry", " + ".join(terms), str(carry))
        yield Line("exposed", _goods(exposed), str(exposed.total()))
        part = f" x {rules.combat.raid_carry_percent}%" if battle.mission == "raid" else ""
        morale = Fraction(*outcome.strengths.morale)
        load = f"floor(min({carry}{part}, {exposed.total()}) x morale {morale})"
        yield Line("load", load, str(loot.total()))
        yield Line("loot", "in proportion to what is exposed, by largest remainder", _goods(loot))
    if shot := battle.bombardment:
        combat, catapults = rules.combat, count_role(rules, survivors, "catapult")
        each, most = combat.catapult_chance_percent, combat.most_siege_chance_percent
        chance = f"{catapults} catapults x {each}%, and {most}% at most"
        yield Line("chance", chance, f"{shot.chance_percent}%")
        roll = f"the roll {shot.roll} must be under the chance, and the {shot.building} must stand"
        yield Line("shot", roll, "hit" if shot.hit else "miss")


def _points(rules: Ruleset, battle: BattleFought, points: PointsScored, names: Names) -> Line:
    beaten: tuple[Force, ...] = (battle.attacker,) if points.defence else battle.defenders or ()
    dead = " + ".join(counts(dead_of(force)) for force in beaten) or "none"
    shared = ", shared by parts of the defence" if points.defence else ""
    scored = {"attack": points.attack, "defence": points.defence, "plunder": points.plunder}
    return Line(
        "points",
        f"{who(points.player, names)}: {rules.combat.points_percent}% of the cost of the units"
        f" killed ({dead}){shared}",
        counts(scored),
    )


def _goods(resources: Resources) -> str:
    return counts(dict(zip(RESOURCES, resources.amounts(), strict=True)))


def battle_lines(working: Working, names: Names) -> Iterator[str]:
    battle = working.battle
    yield (
        f"#{working.position}  {game_time(working.at_ms)}  {battle['mission']} at"
        f" {battle['x']},{battle['y']} by march {battle['march']},"
        f" against {who(battle['defender'], names)}"
    )
    forces = {"attacker": battle["attacker"]}
    forces |= {f"defender {n}": each for n, each in enumerate(battle.get("defenders", ()), start=1)}
    rows = (
        (side, f"{who(force['player'], names)}, village {force['village']}", counts(force["units"]))
        for side, force in forces.items()
    )
    yield from table(rows, left=3)
    yield ""
    steps = ((each.step, f"{each.working} => {_rounded(each.result)}") for each in working.steps)
    yield from table(steps, left=2)
    yield ""
    if working.as_recorded:
        yield "This is the outcome on record."
    else:
        yield "THE RECORD HAS ANOTHER OUTCOME. Run `midgard audit`."


def _rounded(result: str) -> str:
    return f"{result} ({float(Fraction(result)):.4f})" if "/" in result else result
