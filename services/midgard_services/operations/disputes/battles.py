"""`explain --battle`: a recorded battle, worked out again step by step."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from msgspec import Struct

from midgard_contracts.events.combat import BattleFought, Force, LoyaltySwayed
from midgard_contracts.events.players import PointsScored
from midgard_contracts.records import Record
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.views import WorkingStep
from midgard_contracts.visibility import Viewer, visible_events
from midgard_services.game.combat.explanation import counts, explain, outcome_of
from midgard_services.game.combat.points import score
from midgard_services.infra.history.steps import OPERATOR, Names, as_shown
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.index import IndexedLog
from midgard_services.operations.disputes.moments import Moment, game_time
from midgard_services.operations.disputes.wording import table, who


class Working(Struct, frozen=True):
    position: int
    at_ms: int
    battle: dict[str, Any]
    steps: list[WorkingStep]
    as_recorded: bool


def battle_at(log: IndexedLog, moment: Moment, viewer: Viewer = OPERATOR) -> Working:
    if moment.scale != "position":
        raise DisputeError("Name a battle by the position of its record. `history` lists them.")
    log.require_within(moment)
    [record] = log.read([moment.value])
    for event in visible_events(record.events, viewer):
        if isinstance(event, BattleFought):
            try:
                return _work_out(log.rules_at(record.position), record, event, log.names, viewer)
            except (LookupError, ArithmeticError, ValueError) as error:
                raise DisputeError(
                    f"The battle at {record.position} does not fit the rules ({error!r})."
                    " Run `midgard audit`."
                ) from error
    whose = "" if viewer.operator else f" that {who(viewer.player, log.names)} saw"
    raise DisputeError(
        f"There is no battle{whose} at position {moment.value}. `history` lists them."
    )


def _work_out(
    rules: Ruleset, record: Record, battle: BattleFought, names: Names, viewer: Viewer
) -> Working:
    steps, as_recorded = explain(rules, battle)
    scored = (
        score(rules, battle, outcome_of(rules, battle).strengths.weights) if battle.odds else ()
    )
    for points in visible_events(scored, viewer):
        if isinstance(points, PointsScored):
            steps.append(_points(rules, battle, points, names))
            as_recorded &= points in record.events
    for event in visible_events(record.events, viewer):
        # Each side gets the same report, so one of them will do.
        if isinstance(event, LoyaltySwayed) and event.player == (viewer.player or event.attacker):
            steps.append(_loyalty(event))
    return Working(record.position, record.at_ms, as_shown(battle), steps, as_recorded)


def _loyalty(swayed: LoyaltySwayed) -> WorkingStep:
    if swayed.barred_by:
        working = f"no chieftain is heard while the {swayed.barred_by} stands"
    else:
        rolls = "".join(f" - {roll}" for roll in swayed.rolls)
        working = f"{swayed.before}{rolls}, a roll for each chieftain, and at least 0"
    if swayed.taken:
        working += ", so the village changes hands"
    return WorkingStep("loyalty", working, str(swayed.after))


def _points(
    rules: Ruleset, battle: BattleFought, points: PointsScored, names: Names
) -> WorkingStep:
    beaten: tuple[Force, ...] = (battle.attacker,) if points.defence else battle.defenders or ()
    dead = " + ".join(counts(force.dead) for force in beaten) or "none"
    shared = ", shared by parts of the defence" if points.defence else ""
    scored = {"attack": points.attack, "defence": points.defence, "plunder": points.plunder}
    return WorkingStep(
        "points",
        f"{who(points.player, names)}: {rules.combat.points_percent}% of the cost of the units"
        f" killed ({dead}){shared}",
        counts(scored),
    )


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
