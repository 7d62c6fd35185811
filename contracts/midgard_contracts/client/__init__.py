"""A typed async client for a Midgard server.

    async with Client("http://127.0.0.1:8000") as game:
        await game.sign_up("Astrid", "a long password")
        await game.join_world()
        home = (await game.me()).villages[0]
        await game.upgrade_building(village=home.id, building="farm")

The names here are public. The modules that they come from are not.
"""

from midgard_contracts.client.bookmark import Entry
from midgard_contracts.client.client import Client
from midgard_contracts.client.errors import (
    ClientError,
    DeclinedError,
    NoAnswerError,
    RefusedError,
    ResyncError,
)

__all__ = [
    "Client",
    "ClientError",
    "DeclinedError",
    "Entry",
    "NoAnswerError",
    "RefusedError",
    "ResyncError",
]
