"""The game of a hold: a pure function of its rules, its seed, and its commands with their ticks.

found(rules, seed) -> Hold          a new hold; `hold.tick` and `hold.status` may be read
obey(hold, command) -> events       or `RefusedError`, with nothing changed
step(hold) -> events                one tick and its milestones; nothing once it is over
abandon(hold) -> events             ends a living hold undecided
revise(hold, revision)              moves it to a newer revision of the rules

picture(hold) -> Picture            all that its owner may see
changes(before, after) -> Changes   between two pictures
check_placement(hold, kind, x, y)   the dry run of `place_building`
explain_choices(hold)               a `Choice` for each adventurer
summary(hold) -> Summary            rows for analysts

state_hash(hold) -> str
encode(hold) -> bytes               JSON with the rules and the seed, so not for players
decode(data) -> Hold                plays on just as the encoded hold would
"""

from midgard_contracts.holds.pictures import changes
from midgard_services.holds.game.digest import state_hash
from midgard_services.holds.game.encoding import decode, encode
from midgard_services.holds.game.founding import found
from midgard_services.holds.game.outcome import abandon
from midgard_services.holds.game.painting import picture
from midgard_services.holds.game.placement import check_placement
from midgard_services.holds.game.play import obey, step
from midgard_services.holds.game.pull import explain_choices
from midgard_services.holds.game.revising import revise
from midgard_services.holds.game.rows import summary
from midgard_services.holds.game.state import Hold

__all__ = [
    "Hold",
    "abandon",
    "changes",
    "check_placement",
    "decode",
    "encode",
    "explain_choices",
    "found",
    "obey",
    "picture",
    "revise",
    "state_hash",
    "step",
    "summary",
]
