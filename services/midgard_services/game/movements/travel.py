"""How long a way takes."""

from midgard_contracts.geometry import distance_squared
from midgard_contracts.quotes import TravelAnswer, TravelQuote
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.entities import Site
from midgard_contracts.values import HOUR_MS, Units
from midgard_services.game.kernel.arithmetic import root_up, round_up
from midgard_services.game.kernel.vocabulary import require_known, require_on_map


def speed_of(rules: Ruleset, units: Units) -> int:
    return min([rules.units[kind].speed for kind in units])


def travel_ms(squared_distance: int, speed: int) -> int:
    """Distance over speed, rounded up to the millisecond, without leaving whole numbers."""
    return round_up(root_up(squared_distance * HOUR_MS**2), speed)


def way_ms(origin: Site, x: int, y: int, speed: int) -> int:
    return travel_ms(distance_squared(origin.x, origin.y, x, y), speed)


def quote_travel(rules: Ruleset, quote: TravelQuote) -> TravelAnswer:
    require_known("units", quote.units, rules.units)
    for name, (x, y) in (("from", quote.origin), ("to", quote.target)):
        require_on_map(rules, **{f"{name}[0]": x, f"{name}[1]": y})
    squared = distance_squared(*quote.origin, *quote.target)
    return TravelAnswer(travel_ms(squared, speed_of(rules, quote.units)))
