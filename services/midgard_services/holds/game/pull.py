"""A bounty's pull on an adventurer. Adventurers choose by the very terms that the player sees.

Traits and weights are in percent, so their products are in ten-thousandths.
"""

from math import isqrt

from midgard_contracts.holds.views import Choice, Pull
from midgard_services.holds.game.entities import Adventurer, Bounty
from midgard_services.holds.game.growth import is_hurt
from midgard_services.holds.game.state import Hold


def explain_choices(hold: Hold) -> tuple[Choice, ...]:
    return tuple(choice_of(hold, adventurer) for adventurer in hold.adventurers.values())


def choice_of(hold: Hold, adventurer: Adventurer) -> Choice:
    """Between equal pulls, the older bounty wins."""
    pulls = tuple([_pull(hold, adventurer, bounty) for bounty in hold.bounties.values()])
    threshold = hold.rules.bounties.threshold_percent * 100
    never = hold.rules.classes[adventurer.kind].repairs
    strongest = max(pulls, key=lambda pull: pull.total, default=None)
    able = not never and not adventurer.inside
    return Choice(
        adventurer=adventurer.id,
        kind=adventurer.kind,
        threshold=threshold,
        pulls=pulls,
        prefers=strongest.bounty if able and strongest and strongest.total > threshold else None,
        taken=adventurer.bounty or None,
        unable=None if able else "takes_no_bounties" if never else "resting",
    )


def _pull(hold: Hold, adventurer: Adventurer, bounty: Bounty) -> Pull:
    rules = hold.rules.bounties
    kind = rules.terms(bounty.kind)
    fearless = bounty.kind in hold.rules.classes[adventurer.kind].fearless_in
    danger = 0 if fearless else kind.danger_percent
    scale_percent = max(100, rules.level_percent * adventurer.level)
    across, down = bounty.x - adventurer.x, bounty.y - adventurer.y
    hundredths_away = isqrt((across * across + down * down) * 10_000)
    terms = (
        bounty.reward * adventurer.greed * 10_000 // (rules.reward_unit * scale_percent),
        kind.fame_percent * adventurer.glory,
        -danger * adventurer.safety,
        kind.curiosity_percent * adventurer.curiosity,
        -(rules.distance_percent * hundredths_away * 100 // scale_percent),
        -rules.hurt_danger_percent * danger if is_hurt(hold, adventurer) else 0,
    )
    return Pull(bounty.id, *terms, sum(terms))
