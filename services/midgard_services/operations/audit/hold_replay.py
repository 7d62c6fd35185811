"""Audits holds: plays each log again, and checks it against what the world says of its hold.

    ties = WorldTies()
    for record in world_records:
        ties.note(record)
    audits = {hold: HoldAudit(hold, ties) for ...}
    audits[hold].read(line)     for each line in turn; raises `ChainError` at a fault
    audits[hold].finish()       raises it if the world heard what the log does not tell

`ties.reported()` are the holds that must have a log. Audit a missing one with no lines.
"""

from dataclasses import dataclass, field

from midgard_contracts.added_fields import as_of
from midgard_contracts.chain import ChainError, ChainReader, Head
from midgard_contracts.commands.holds import MAX_STEP_TICKS, StepHold
from midgard_contracts.events.holds import HoldEnded, HoldFounded, TributePaid
from midgard_contracts.events.players import VacationChanged
from midgard_contracts.events.world import ClockSet, RulesetActivated, RulesRevised, WorldCreated
from midgard_contracts.holds.events import HoldLost, HoldWon, StrongholdRazed
from midgard_contracts.holds.records import HoldRecord, hold_log
from midgard_contracts.holds.rules import HoldRules
from midgard_contracts.records import Record
from midgard_contracts.revisions import FIRST_REVISION
from midgard_services.game.kernel.dice import salt
from midgard_services.holds import game
from midgard_services.holds.game.engine import (
    Decision,
    decide,
    heed,
    hold_seed,
    play_to,
    refusal_of,
    thaw,
)


@dataclass
class _Tie:
    """`heard` has what the world was told of a hold, each with the position where it was."""

    founded: HoldFounded
    founded_at: int
    ended_at: int | None = None
    heard: dict[str, int] = field(default_factory=dict)


_TYING = frozenset(
    {WorldCreated, RulesetActivated, RulesRevised, ClockSet, HoldFounded, TributePaid, HoldEnded}
    | {VacationChanged}
)


def ties_holds(record: Record) -> bool:
    """Whether `WorldTies` learns more from a record than its position."""
    return not _TYING.isdisjoint(map(type, record.events))


class WorldTies:
    """All that a world's log says of holds."""

    def __init__(self) -> None:
        self.seed = ""
        self.manual = False
        self.position = 0
        self.holds: dict[int, _Tie] = {}
        self._pauses: list[tuple[int, bool]] = [(0, False)]
        self._vacations: dict[int, list[tuple[int, bool]]] = {}
        self._rules: list[tuple[int, HoldRules | None]] = []
        self._revisions: list[tuple[int, int]] = [(0, FIRST_REVISION)]

    def note(self, record: Record) -> None:
        self.position = at = record.position
        for event in record.events:
            if type(event) not in _TYING:
                continue
            if ruleset := getattr(event, "ruleset", None):
                self._rules.append((at, ruleset.holds))
            match event:
                case WorldCreated():
                    self.seed, self.manual = event.seed, event.clock == "manual"
                    self._revisions.append((at, event.rules_revision))
                case RulesRevised():
                    self._revisions.append((at, event.revision))
                case ClockSet() if event.paused != self._pauses[-1][1]:
                    self._pauses.append((at, event.paused))
                case VacationChanged():
                    self._vacations.setdefault(event.player, []).append((at, event.state == "away"))
                case HoldFounded():
                    self.holds[event.hold] = _Tie(event, at)
                case TributePaid() if tie := self.holds.get(event.hold):
                    tie.heard[_razing(event.stronghold)] = at
                case HoldEnded() if tie := self.holds.get(event.hold):
                    tie.ended_at = at
                    if event.ending in ("won", "lost"):
                        tie.heard[_outcome(event.ending)] = at

    def reported(self) -> list[int]:
        return [hold for hold, tie in self.holds.items() if tie.heard]

    def paused_at(self, position: int) -> bool:
        return next(paused for at, paused in reversed(self._pauses) if at <= position)

    def away_at(self, player: int, position: int) -> bool:
        changes = reversed(self._vacations.get(player, ()))
        return next((away for at, away in changes if at <= position), False)

    def revision_at(self, position: int) -> int:
        return next(revision for at, revision in reversed(self._revisions) if at <= position)

    def rules_at(self, position: int) -> HoldRules | None:
        return next((rules for at, rules in reversed(self._rules) if at <= position), None)


class HoldAudit:
    """`failures` are the positions of failed orders."""

    def __init__(self, hold: int, ties: WorldTies) -> None:
        self.id = hold
        self.failures: list[int] = []
        self._ties = ties
        self._chain = ChainReader(HoldRecord)
        self._hold: game.Hold | None = None
        self._last: HoldRecord | None = None
        self._seed = hold_seed(ties.seed, hold)
        self._told: dict[str, int] = {}

    @property
    def head(self) -> Head:
        return self._chain.head

    @property
    def state_hash(self) -> str | None:
        """Of the hold as it was played again."""
        return game.state_hash(self._hold) if self._hold else None

    def read(self, line: bytes) -> HoldRecord:
        record = self._chain.read(line)
        self._check_ties(record)
        self._check_ticks(record)
        if record.failure:
            self.failures.append(record.position)
        try:
            self._play(record)
        except ChainError:
            raise
        except Exception as error:
            raise ChainError(record.position, f"it cannot be played again: {error!r}") from None
        for event in record.milestones:
            if isinstance(event, StrongholdRazed):
                self._told[_razing(event.stronghold)] = record.world.position
            elif isinstance(event, HoldWon | HoldLost):
                ending = "won" if isinstance(event, HoldWon) else "lost"
                self._told[_outcome(ending)] = record.world.position
        self._last = record
        return record

    def finish(self) -> None:
        """What the log tells and the world has not heard is no fault: it is on its way."""
        tie = self._ties.holds.get(self.id)
        for news, at in tie.heard.items() if tie else ():
            if self._told.get(news, at) >= at:
                cause = f"the world heard at its position {at} that {news}, but this log had not"
                raise ChainError(self.head.position + 1, f"{cause} told it")

    def _check_ties(self, record: HoldRecord) -> None:
        ties, seen, opening = self._ties, record.world, record.opening
        tie = ties.holds.get(self.id)
        if tie is None:
            raise ChainError(record.position, f"the world never founded hold {self.id}")
        earliest = self._last.world.position if self._last else tie.founded_at
        if not earliest <= seen.position <= ties.position:
            cause = f"expected a world position from {earliest} to {ties.position}"
            raise ChainError(record.position, f"{cause}, found {seen.position}")
        ended = tie.ended_at is not None and tie.ended_at <= seen.position
        _expect(record, "log", hold_log(self.id), record.log)
        _expect(record, "world.ended", ended, seen.ended)
        _expect(record, "world.paused", ties.paused_at(seen.position), seen.paused)
        _expect(record, "world.away", ties.away_at(tie.founded.player, seen.position), seen.away)
        _expect(record, "world.manual", ties.manual, seen.manual)
        _expect(record, "world.revision", ties.revision_at(seen.position), seen.revision)
        _expect(record, "revision", seen.revision, record.revision)
        _expect(record, "salt", salt(self._seed, seen.epoch, record.position), record.salt)
        _expect(record, "opening", record.position == 1, opening is not None)
        if opening:
            founded = (self.id, tie.founded.player, tie.founded.village)
            _expect(record, "opening", founded, (opening.hold, opening.player, opening.village))
            if not ties.revision_at(tie.founded_at) <= opening.revision <= seen.revision:
                raise ChainError(record.position, "the revision of the rules is not the world's")
            if opening.seed != self._seed or opening.rules != ties.rules_at(seen.position):
                raise ChainError(record.position, "the seed or the rules are not the world's")
        if order := record.order:
            sender = 0 if type(order.command) is StepHold else tie.founded.player
            _expect(record, "order.player", sender, order.player)

    def _check_ticks(self, record: HoldRecord) -> None:
        first, last = (self._last.tick, self._last.horizon) if self._last else (0, 0)
        if record.order and type(record.order.command) is StepHold and not record.refusal:
            last = first + record.order.command.ticks
        if not first <= record.tick <= last:
            cause = f"expected a tick from {first} to {last}, found {record.tick}"
            raise ChainError(record.position, cause)
        if not 0 <= record.horizon - record.tick <= MAX_STEP_TICKS:
            raise ChainError(record.position, f"{record.horizon} is no horizon at {record.tick}")

    def _play(self, record: HoldRecord) -> None:
        if opening := record.opening:
            self._hold = game.found(opening.rules, opening.seed, opening.revision)
        hold, order, outcome = self._hold, record.order, Decision()
        assert hold
        is_step = order and type(order.command) is StepHold
        if order and is_step:
            outcome = Decision(refusal=refusal_of(hold, order, record.world))
        milestones = (*play_to(hold, record.tick), *heed(hold, record.world))
        if order and not is_step and not record.failure:
            outcome = decide(hold, order, record.world)
        _expect(record, "tick", hold.tick, record.tick)
        _expect(record, "milestones", milestones, record.milestones)
        _expect(record, "events", outcome.events, record.events)
        refusals = [each and each.code for each in (outcome.refusal, record.refusal)]
        _expect(record, "refusal", *refusals)
        if record.state_hash:
            _expect(record, "state_hash", game.state_hash(hold), record.state_hash)
        if record.summary:
            _expect(record, "summary", as_of(hold.revision, game.summary(hold)), record.summary)
        if record.checkpoint:
            stored = game.state_hash(thaw(record.checkpoint))
            _expect(record, "checkpoint", game.state_hash(hold), stored)


def _expect(record: HoldRecord, part: str, expected: object, found: object) -> None:
    if expected != found:
        cause = f"in `{part}`, expected {expected!r:.200}, found {found!r:.200}"
        raise ChainError(record.position, cause)


def _razing(stronghold: int) -> str:
    return f"stronghold {stronghold} was razed"


def _outcome(ending: str) -> str:
    return f"the hold was {ending}"
