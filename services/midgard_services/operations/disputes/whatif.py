"""The same orders, played again under another ruleset or without one player."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import astuple

from midgard_contracts.commands.admin import ActivateRuleset, CreateWorld
from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.events.villages import VillageFounded
from midgard_contracts.history import Step
from midgard_contracts.records import Order, Record
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_contracts.state.world import World
from midgard_contracts.views import LeaderboardRow
from midgard_projections.views.rankings import rank_players
from midgard_services.game.engine import Engine, SpoiledError
from midgard_services.infra.history.mentions import mentioned
from midgard_services.infra.history.steps import Names, step_of
from midgard_services.operations.audit.difference import MismatchError, require_equal
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.moments import game_time
from midgard_services.operations.disputes.timeline import Period, Stamp, Timeline
from midgard_services.operations.disputes.wording import step_lines, table, who


class Divergence(Struct, frozen=True):
    """The `real` record and the `changed` world's, of which one may have no counterpart.

    `field` is where they first differ. Positions in `changed` are those of that world.
    """

    at_ms: int
    field: str | None
    real: Step | None
    changed: Step | None


class Shift(Struct, frozen=True):
    """A player whose rank or score differs. None is off the board."""

    player: int
    name: str
    real_rank: int | None
    real_score: int | None
    rank: int | None
    score: int | None


class Comparison(Struct, frozen=True):
    """`real_winner` and `winner` are players. `activations_left_out` are positions."""

    start: Stamp
    end: Stamp
    orders: int
    left_out: int
    activations_left_out: list[int]
    newly_refused: int
    newly_accepted: int
    first_divergence: Divergence | None
    real_winner: int | None
    winner: int | None
    rankings: dict[str, list[Shift]]


def play_again(
    timeline: Timeline, period: Period, rules: Ruleset | None, without: int
) -> Comparison:
    names = timeline.names
    with timeline.before(period) as cursor:
        start, real = cursor.stamp, cursor.world
        twin = _Twin(_fork(real, rules), real, without, names, keeps_rules=rules is not None)
        try:
            for record in cursor.play(period.end):
                twin.follow(record)
            twin.run_due(cursor.at_ms, real.wall_us)
        except SpoiledError as error:
            raise DisputeError(
                f"The changed world cannot go on at position {real.position}: {error.failure}."
            ) from error
    twin.compare(to_the_end=True)
    changed = twin.engine.world
    return Comparison(
        start=start,
        end=cursor.stamp,
        orders=twin.orders,
        left_out=twin.left_out,
        activations_left_out=twin.activations_left_out,
        newly_refused=twin.newly_refused,
        newly_accepted=twin.newly_accepted,
        first_divergence=twin.divergence,
        real_winner=real.winner.player if real.winner else None,
        winner=changed.winner.player if changed.winner else None,
        rankings=_rankings(real, changed, names),
    )


def _fork(real: World, rules: Ruleset | None) -> Engine:
    if rules and real.position == 1:
        clock, revision = real.clock, real.rules_revision
        command = CreateWorld(
            real.seed,
            rules,
            clock.mode,
            clock.speed_thousandths,
            revision,
            real.starts_us,
            real.registration or "open",
        )
        return Engine.create(Order(command, operator="whatif"), real.wall_us)[0]
    world = decode_snapshot(encode_snapshot(real))[0]
    if rules:
        old = real.rules
        kinds = (old.units, rules.units), (old.buildings, rules.buildings)
        if rules.map != old.map or any(before.keys() - after.keys() for before, after in kinds):
            raise DisputeError(
                "This ruleset changes the map, or drops a unit or a building, so it cannot begin"
                " in mid-round. Leave --from out."
            )
        world.rules = rules
    return Engine(world)


class _Twin:
    """The changed world, kept abreast of the real one."""

    def __init__(
        self, engine: Engine, real: World, without: int, names: Names, keeps_rules: bool
    ) -> None:
        self._real_world = real
        self.engine = engine
        self.divergence: Divergence | None = None
        self.orders = self.left_out = self.newly_refused = self.newly_accepted = 0
        self.activations_left_out: list[int] = []
        self._keeps_rules = keeps_rules
        self._without = without
        self._names = names
        self._real: deque[Record] = deque()
        self._changed: deque[Record] = deque()

    def follow(self, record: Record) -> None:
        if not (record.order or record.due):
            return
        if not (record.refusal and self._is_activation(record.order)):
            self._queue(self._real, record)
        if record.order:
            self.run_due(self.engine.time_of(record.order, record.wall_us), record.wall_us)
            self._give(record, record.order)
        else:
            self.run_due(record.at_ms, record.wall_us, record)
        self.compare(to_the_end=bool(record.order))

    def run_due(self, until_ms: int, wall_us: int, real: Record | None = None) -> None:
        """With a `real` record, only up to its counterpart, as the next may have failed."""
        engine = self.engine
        while (entry := engine.world.next_due()) and entry[0] <= until_ms:
            is_counterpart = bool(real and real.due and entry[3:] == astuple(real.due))
            self._fail_like(real if is_counterpart else None)
            if (sealed := next(engine.run_due(until_ms, wall_us), None)) is None:
                return
            self._queue(self._changed, sealed.record)
            if is_counterpart:
                return

    def compare(self, to_the_end: bool) -> None:
        """Pair the records off. At the end, one that is left over has no counterpart."""
        real, changed = self._real, self._changed
        while not self.divergence and ((real or changed) if to_the_end else real):
            ours = real.popleft() if real else None
            theirs = changed.popleft() if changed else None
            self.divergence = _divergence(ours, theirs, self._names)

    def _give(self, record: Record, order: Order) -> None:
        self.orders += 1
        if (is_activation := self._is_activation(order)) and record.events:
            self.activations_left_out.append(record.position)
        if is_left_out := is_activation or bool(self._without and order.player == self._without):
            # An order with no sender is refused, but counts, so that later ids and dice stay.
            self.left_out += 1
            order = Order(order.command)
        self._fail_like(record)
        with _same_start(self.engine.world, record):
            twin = self.engine.run_order(order, record.wall_us).record
        # A farm list takes the ids of several orders, unless it is refused or left out here.
        self.engine.world.orders = max(self.engine.world.orders, self._real_world.orders)
        if not is_left_out:
            self._queue(self._changed, twin)
            self.newly_refused += bool(twin.refusal and not record.refusal)
            self.newly_accepted += bool(record.refusal and not twin.refusal)

    def _is_activation(self, order: Order | None) -> bool:
        """Whether the order would take the place of the ruleset that is being tried."""
        return self._keeps_rules and order is not None and type(order.command) is ActivateRuleset

    def _fail_like(self, real: Record | None) -> None:
        failure = real.failure if real else None
        self.engine.failures = {self.engine.world.position + 1: failure} if failure else {}

    def _queue(self, queue: deque[Record], record: Record) -> None:
        """That a player who is left out does nothing is no news, unless it concerns another."""
        if self.divergence:
            return
        players = mentioned(record, "player")
        if not self._without or any(player not in (0, self._without) for player in players):
            queue.append(record)


@contextmanager
def _same_start(world: World, real: Record) -> Iterator[None]:
    """Offer a newcomer only the cell that they really got, which later orders name."""
    spawn_tiles = world.spawn_tiles
    for event in real.events if real.order and isinstance(real.order.command, JoinWorld) else ():
        if isinstance(event, VillageFounded) and world.grid.holds(event.x, event.y):
            tile = world.grid.tile(event.x, event.y)
            if tile not in world.sites:
                world.spawn_tiles = {zone: [[tile]] * 4 for zone in spawn_tiles}
    try:
        yield
    finally:
        world.spawn_tiles = spawn_tiles


def _divergence(real: Record | None, changed: Record | None, names: Names) -> Divergence | None:
    field = None
    if real and changed and (real.order, real.due) != (changed.order, changed.due):
        # Whichever comes first has no counterpart. What is due comes before an order.
        is_real_first = (real.at_ms, bool(real.order)) <= (changed.at_ms, bool(changed.order))
        real, changed = (real, None) if is_real_first else (None, changed)
    elif real and changed:
        try:
            require_equal("at_ms", real.at_ms, changed.at_ms)
            require_equal("refusal", *(r.refusal and r.refusal.code for r in (real, changed)))
            require_equal("events", real.events, changed.events)
        except MismatchError as error:
            field = error.field
        else:
            return None
    at_ms = min(record.at_ms for record in (real, changed) if record)
    ours, theirs = (step_of(record, names) if record else None for record in (real, changed))
    return Divergence(at_ms, field, ours, theirs)


def _rankings(real: World, changed: World, names: Names) -> dict[str, list[Shift]]:
    before, after = rank_players(real), rank_players(changed)
    return {board: list(_shifts(before[board], after[board], names)) for board in before}


def _shifts(
    real: dict[int, LeaderboardRow], changed: dict[int, LeaderboardRow], names: Names
) -> Iterator[Shift]:
    before, after = (
        {row.id: (row.rank, row.score) for row in rows.values()} for rows in (real, changed)
    )
    for player in before | after:
        old, new = before.get(player, (None, None)), after.get(player, (None, None))
        if old != new:
            yield Shift(player, names.get(player, ""), *old, *new)


def outcome_lines(outcome: Comparison, names: Names, limit: int) -> Iterator[str]:
    yield (
        f"Played {outcome.orders:,} orders again, from {game_time(outcome.start.at_ms)}"
        f" to {game_time(outcome.end.at_ms)}. Left out: {outcome.left_out:,}."
        f" Now refused: {outcome.newly_refused:,}. Now accepted: {outcome.newly_accepted:,}."
    )
    if positions := ", ".join(f"#{each}" for each in outcome.activations_left_out):
        yield f"This ruleset holds to the end: the activate_ruleset at {positions} is left out."
    if found := outcome.first_divergence:
        where = f", in {found.field}" if found.field else ""
        yield ""
        yield f"First divergence, on {game_time(found.at_ms)}{where}"
        for title, step in (("Really:", found.real), ("With the change:", found.changed)):
            yield title
            lines = step_lines(step, names, whole=True) if step else ["nothing happens"]
            yield from (f"  {line}" for line in lines)
    else:
        yield ""
        yield "Nothing comes out otherwise" + (" for anyone else." if outcome.left_out else ".")
    if outcome.winner != outcome.real_winner:
        real, changed = (who(each or 0, names) for each in (outcome.real_winner, outcome.winner))
        yield ""
        yield f"The round is won by {changed}, and really by {real}."
    for board, shifts in outcome.rankings.items():
        yield ""
        yield f"{board.capitalize()}: {len(shifts):,} players differ"
        if shifts:
            header = ("player", "real rank", "rank", "real score", "score")
            yield from table([header, *(_row(shift, names) for shift in shifts[:limit])])


def _row(shift: Shift, names: Names) -> tuple[str, ...]:
    figures = shift.real_rank, shift.rank, shift.real_score, shift.score
    return who(shift.player, names), *("-" if each is None else f"{each:,}" for each in figures)
