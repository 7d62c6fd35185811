"""Rules under which a hold is won in a few hundred ticks, and the moves that win it."""

STRONGHOLD = {"distance": 31, "hp": 30, "damage": 1, "gold": 10, "xp": 1, "first_wave_tick": 9_000}
EASY = {
    "strongholds": [STRONGHOLD, STRONGHOLD],
    "land": {"size": 96, "water_percent": 0, "chests": 0},
    "adventurers": {"bold_level": 20},
    # The first recruit sees the whole land.
    "classes": {"warrior": {"sight": 60}},
    "enemies": {kind: {"roaming": 0} for kind in ("wolf", "raider", "troll")},
}
MIDDLE = 48


def barracks(hold, x=MIDDLE + 13, y=MIDDLE):
    return {"type": "place_building", "hold": hold, "kind": "barracks", "x": x, "y": y}


def assault(hold, stronghold):
    return {
        "type": "post_bounty",
        "hold": hold,
        "kind": "kill",
        "target": stronghold,
        "reward": 400,
    }
