"""A service that awards badges from the event feed, and goes on where it stopped.

Run it as: python achievements.py "$(cat DIR/feed-url)" badges.sqlite
"""

import asyncio
import sqlite3
import sys
from typing import Any

from faststream import FastStream
from faststream.nats import JStream, NatsBroker, PullSub

url, file = sys.argv[1:]
broker = NatsBroker(url, logger=None)
feed = JStream("MIDGARD_EVENTS_main", declare=False)
badges = sqlite3.connect(file)
badges.execute("CREATE TABLE IF NOT EXISTS badges (player, badge, position, UNIQUE(player, badge))")


def badge_for(event: dict[str, Any]) -> tuple[int, str] | None:
    match event:
        case {"type": "village_founded", "player": player}:
            return player, "Settler"
        case {"type": "building_changed", "player": player, "building": "farm"}:
            return player, "Farmer"
        case {"type": "battle_fought", "winner": "attacker", "attacker": {"player": player}}:
            return player, "Victor"
    return None


@broker.subscriber("midgard.main.events.*", stream=feed, durable="badges", pull_sub=PullSub(100))
async def award(position: int, event: dict[str, Any]) -> None:
    with badges:
        if event["type"] == "epoch_begun":  # A restore undid all from this position on.
            badges.execute("DELETE FROM badges WHERE position >= ?", [position])
        elif earned := badge_for(event):
            # A message comes again if its acknowledgement is lost, so a repeat changes nothing.
            add = "INSERT OR IGNORE INTO badges VALUES (?, ?, ?)"
            if badges.execute(add, [*earned, position]).rowcount:
                print(f"Player {earned[0]} is a {earned[1]}", flush=True)


asyncio.run(FastStream(broker, logger=None).run())
