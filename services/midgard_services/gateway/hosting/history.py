"""A player's history and a battle's explanation, for an operator who settles a dispute."""

from typing import Final

import msgspec

from midgard_contracts import views
from midgard_contracts.analysis import Found, LookUp
from midgard_contracts.errors import ProblemError
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.world import RulesetActivated, WorldCreated
from midgard_contracts.history import HistoryView
from midgard_contracts.records import Record
from midgard_contracts.values import MAX_ID
from midgard_services.game.combat.explanation import explain
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with_secret
from midgard_services.infra.analysts import RemoteAnalyst
from midgard_services.infra.bus import RecordLog
from midgard_services.infra.history.mentions import concerns
from midgard_services.infra.history.steps import Names, step_of

_decode: Final = msgspec.json.Decoder(Record).decode


async def read_history(gateway: Gateway, call: Call) -> Answer:
    query = call.query
    found = await _look_up(gateway, call, (query.after or MAX_ID) - 1, query.id)
    names = Names(found.players)
    if query.id not in names:
        raise ProblemError("not_found", f"There is no player {query.id}. `search` finds names.")
    page = sorted(found.positions, reverse=True)[: query.limit]
    records = await _records(gateway, call, page)
    steps = [step_of(each, names) for each in records if concerns(each, "player", query.id)]
    more = page[-1] if len(found.positions) > len(page) else None
    return answer_with_secret(HistoryView(found.epoch, found.position, found.as_of_ms, steps, more))


async def read_battle(gateway: Gateway, call: Call) -> Answer:
    position = call.query.position
    found = await _look_up(gateway, call, position, 0)
    changes = [each for each in found.rules if each < position]
    if changes and position <= found.position:
        change, record = await _records(gateway, call, [max(changes), position])
        [rules] = (
            e.ruleset for e in change.events if isinstance(e, WorldCreated | RulesetActivated)
        )
        for battle in record.events:
            if isinstance(battle, BattleFought):
                stamp = found.epoch, found.position, found.as_of_ms
                view = views.ExplanationView(*stamp, record.at_ms, *explain(rules, battle))
                return answer_with_secret(view)
    raise ProblemError("not_found", f"There is no battle at position {position}.")


async def _look_up(gateway: Gateway, call: Call, last: int, mentioning: int) -> Found:
    least = call.query.min_position
    request = LookUp(least, ("position", 1), ("position", last), mentioning, with_context=True)
    return await RemoteAnalyst(gateway.bus, call.world).look_up(request)


async def _records(gateway: Gateway, call: Call, positions: list[int]) -> list[Record]:
    lines = await RecordLog(gateway.bus, call.world).lines_at(positions)
    return [_decode(lines[position]) for position in positions]
