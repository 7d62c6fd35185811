"""Players for the browser's tests, made quickly over the API."""

from itertools import count

from midgard_contracts.values import DAY_MS
from tests.support.command_line import midgard
from tests.support.served import OPERATOR_TOKEN

BUILDINGS = ("great_hall", "barracks", "stable", "workshop", "residence", "market")
FIELDS = ("woodcutter", "clay_pit", "iron_mine", "farm")
_tags = count()
_names = (f"Viking {number}" for number in count())


def admin(server, *arguments):
    done = midgard(
        "admin", *arguments, "--data", server.data, MIDGARD_OPERATOR_TOKEN=OPERATOR_TOKEN
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def newcomer(site, name=None):
    name = name or next(_names)
    user = site.player(name)
    user.name, user.cell = name, cell_of(village_of(user))
    return user


def chieftain(site, name=None, **units):
    """A player who can fight, trade and found a hold, and who is too large to be protected."""
    user = newcomer(site, name)
    build(site, user.village, **dict.fromkeys((*BUILDINGS, *FIELDS), 10))
    site.operator.send("grant_units", village=user.village, units=units or {"bondi": 200})
    return user


def build(site, village, **levels):
    order = {"type": "set_building", "village": village}
    orders = [order | {"building": kind, "level": level} for kind, level in levels.items()]
    assert all("events" in outcome for outcome in site.operator.post(orders).json())


def outpost(site, user, near):
    """A further village of this user's, close to a cell. It has no shield."""
    x, y = site.empty_cells(near["x"], near["y"])[0]
    return user.view(f"/villages/{site.grant_village(user, x, y)}")


def village_of(user, village=None):
    return user.view(f"/villages/{village or user.village}")


def cell_of(thing):
    return {axis: thing[axis] for axis in "xy"}


def at(thing):
    """A cell, as an address has it."""
    return "x={x}&y={y}".format(**thing)


def wait(site, ms):
    site.operator.send("advance_clock", ms=ms)


def outlast_shields(site):
    wait(site, 3 * DAY_MS)


def land(user):
    """Moves the clock until this user's marches have arrived."""
    seen = user.view("/marches")
    own = [m for m in seen["marches"] if m["player_id"] == user.id and not m["returning"]]
    wait(user.site, max(march["arrives_ms"] for march in own) - seen["as_of_ms"])


def found_alliance(user, *members):
    user.send("found_alliance", name=f"Clan of {user.name}", tag=f"C{next(_tags)}")
    alliance = user.view("/membership")["alliance"]["id"]
    for member in members:
        user.send("invite_player", player=member.id)
        member.send("accept_invitation", alliance=alliance)
    return alliance
