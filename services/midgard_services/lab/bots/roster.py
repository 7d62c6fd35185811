"""The bots that a seed gives."""

from collections.abc import Sequence
from typing import Final

from midgard_services.lab.bots.chance import Chance
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.names import person_name
from midgard_services.lab.bots.temperaments import TEMPERAMENTS, Temperament

MAX_BOTS: Final = 50_000

_ACCOUNT_IDS: Final = (100_000_000, 999_999_999)


def roster(
    seed: int,
    count: int,
    temperaments: Sequence[Temperament] = TEMPERAMENTS,
    extra: Sequence[Bot] = (),
) -> list[Bot]:
    """`count` bots, then the `extra` ones. A longer roster begins as a shorter one does."""
    if not 0 <= count <= MAX_BOTS:
        raise ValueError(f"a roster has at most {MAX_BOTS} bots")
    chance = Chance(f"{seed:064x}", "roster")
    turns = [temperament for temperament in temperaments for _ in range(temperament.share)]
    bots: dict[int, Bot] = {}
    names: set[str] = {bot.name for bot in extra}
    while len(bots) < count:
        account_id, name = chance.between(*_ACCOUNT_IDS), person_name(chance)
        if name in names:
            name = person_name(chance)
        if name in names:
            name = f"{name} {len(bots)}"
        if account_id not in bots and all(account_id != bot.id for bot in extra):
            names.add(name)
            temperament = turns[len(bots) % len(turns)]
            bots[account_id] = Bot(account_id, name, temperament, chance.digits())
    return [*bots.values(), *extra]
