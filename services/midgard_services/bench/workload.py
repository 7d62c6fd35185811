"""The play that every benchmark measures: bots' history, and the commands that they send next."""

from dataclasses import dataclass
from pathlib import Path
from typing import Final, NamedTuple, Self

import msgspec

from midgard_contracts.commands import SERVICE_OF
from midgard_contracts.records import Order
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.values import DAY_MS
from midgard_services.bots.offline import Round
from midgard_services.bots.roster import roster

SEED: Final = 1
HISTORY_DAYS: Final = 3
# Played live, the dice fall otherwise, so a longer script would fit its world less and less.
MAX_SCRIPT_DAYS: Final = 3
# A script is long enough for a server of this speed.
MAX_COMMANDS_PER_S: Final = 10_000


class Move(NamedTuple):
    """A bot's command, and the game time at which it chose to send it."""

    at_ms: int
    player: int
    service: str
    key: str
    body: bytes


@dataclass(frozen=True)
class Workload:
    """`history` is a record log, and `script` follows it. A benchmark measures for `seconds`."""

    names: dict[int, str]
    history: list[bytes]
    script: list[Move]
    seconds: float
    archive: Path | None = None

    @classmethod
    def play(cls, players: int, seconds: float) -> Self:
        bots = roster(SEED, players)
        game = Round(load_ruleset("midgard"), SEED, bots)
        history = [line for _, line in game.play(HISTORY_DAYS * DAY_MS)]
        script: list[Move] = []
        for record, _ in game.play((HISTORY_DAYS + MAX_SCRIPT_DAYS) * DAY_MS):
            if record.order:
                script.append(_move(record.at_ms, record.order))
            if len(script) >= seconds * MAX_COMMANDS_PER_S:
                break
        return cls({bot.id: bot.name for bot in bots}, history, script, seconds)


def _move(at_ms: int, order: Order) -> Move:
    service = SERVICE_OF[str(order.command.__struct_config__.tag)]
    return Move(at_ms, order.player, service, order.key, msgspec.json.encode(order.command))
