"""The game of a hold: a pure function of its rules, its seed, and its commands with their ticks.

    found(rules, seed) -> Hold          a new hold; `hold.tick` and `hold.status` may be read
    obey(hold, command) -> events       or `RefusedError`, with nothing changed
    step(hold) -> events                one tick and its milestones; nothing once it is over
    abandon(hold) -> events             ends a living hold undecided

    picture(hold) -> Picture            all that its owner may see
    changes(before, after) -> Changes   between two pictures
    check_placement(hold, kind, x, y)   the dry run of `place_building`
    explain_choices(hold)               a `Choice` for each adventurer
    summary(hold) -> Summary            rows for analysts

    state_hash(hold) -> str
    encode(hold) -> bytes               JSON with the rules and the seed, so not for players
    decode(data) -> Hold                plays on just as the encoded hold would
"""
