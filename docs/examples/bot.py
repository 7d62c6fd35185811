"""A bot that improves its lowest field whenever its builders are idle.

Run it as: python bot.py http://127.0.0.1:8000 NAME PASSWORD
"""

import asyncio
import sys
from contextlib import suppress

from midgard_contracts.client import Client, RefusedError

FIELDS = ("woodcutter", "clay_pit", "iron_mine", "farm")


async def improve(game: Client, village_id: int) -> None:
    village = await game.village(village_id)
    if village.build_queue:
        return
    fields = [(n, kind, i) for kind in FIELDS for i, n in enumerate(village.buildings[kind])]
    level, kind, index = min(fields)
    try:
        await game.upgrade_building(village=village_id, building=kind, index=index)
        print(f"Raising {kind} {index} to level {level + 1}", flush=True)
    except RefusedError as refusal:
        print(f"Waiting: {refusal}", flush=True)


async def play(address: str, name: str, password: str) -> None:
    async with Client(address) as game:
        try:
            await game.sign_up(name, password)
        except RefusedError:  # name_taken: the bot has been here before
            await game.log_in(name, password)
        with suppress(RefusedError):  # already_joined
            await game.join_world()
        home = (await game.me()).villages[0]
        while True:
            await improve(game, home.id)
            with suppress(TimeoutError):  # stock grows without an event, so look each minute
                async with asyncio.timeout(60):
                    await anext(game.events())


if __name__ == "__main__":
    asyncio.run(play(*sys.argv[1:]))
