"""Where and when a pursuer can first meet a march that moves in a straight line."""

from bisect import bisect_left
from typing import NamedTuple

from midgard_contracts.quotes import InterceptionAnswer, InterceptionQuote
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.entities import March, Site
from midgard_contracts.values import HOUR_MS, MAX_ID
from midgard_services.game.kernel.arithmetic import round_half_up
from midgard_services.game.kernel.vocabulary import require_known, require_within
from midgard_services.game.movements.travel import speed_of


class Meeting(NamedTuple):
    """`cell` is the one nearest to the point where they meet."""

    after_ms: int
    cell: tuple[int, int]


class _Cell(NamedTuple):
    x: int
    y: int


class _Course(NamedTuple):
    """All that a pursuer needs to know of a march."""

    x: int
    y: int
    departed_ms: int
    arrives_ms: int


def quote_interception(rules: Ruleset, quote: InterceptionQuote) -> InterceptionAnswer:
    require_known("units", quote.units, rules.units)
    require_within("at_ms", quote.at_ms, MAX_ID, least=quote.departed_ms)
    course = _Course(*quote.party_to, quote.departed_ms, quote.arrives_ms)
    speed = speed_of(rules, quote.units)
    met = meeting(_Cell(*quote.origin), speed, _Cell(*quote.party_from), course, quote.at_ms)
    return InterceptionAnswer(*met) if met else InterceptionAnswer(None, None)


def meeting(
    origin: Site | _Cell, speed: int, home: Site | _Cell, march: March | _Course, now_ms: int
) -> Meeting | None:
    """The first whole millisecond before the march from `home` arrives, if there is one."""
    whole, gone = march.arrives_ms - march.departed_ms, now_ms - march.departed_ms
    dx, dy = march.x - home.x, march.y - home.y
    # Lengths are multiplied by `whole`. After t ms the march is at (x + dx t, y + dy t), as seen
    # from `origin`, and its distance is within the pursuer's reach if a t² + 2 b t + c <= 0.
    x, y = (home.x - origin.x) * whole + dx * gone, (home.y - origin.y) * whole + dy * gone
    a = (dx * dx + dy * dy) * HOUR_MS**2 - (speed * whole) ** 2
    b = (x * dx + y * dy) * HOUR_MS**2
    c = (x * x + y * y) * HOUR_MS**2

    def in_reach(t: int) -> bool:
        return a * t * t + 2 * b * t + c <= 0

    # Those times form one interval. A slower pursuer's lies about the vertex; any other's is open.
    last = whole - gone - 1
    best = (0, last, -b // a, -b // a + 1) if a > 0 else (0, last)
    inside = next((t for t in best if 0 <= t <= last and in_reach(t)), None)
    if inside is None:
        return None
    t = bisect_left(range(inside), True, key=in_reach)
    cell = origin.x + round_half_up(x + dx * t, whole), origin.y + round_half_up(y + dy * t, whole)
    return Meeting(t, cell)
