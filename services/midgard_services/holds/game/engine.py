"""Turns a hold's ticks and orders into sealed records. It is pure: the service and the audit run
this same code, and bring their own time and their own sight of the world."""

import zlib
from collections.abc import Sequence
from hashlib import blake2b
from typing import Final, NamedTuple, Self

from midgard_contracts.added_fields import as_of
from midgard_contracts.chain import EMPTY, ChainError, Head, seal
from midgard_contracts.commands.holds import StepHold
from midgard_contracts.holds.commands import HoldCommand
from midgard_contracts.holds.events import HoldEvent, StrongholdRazed
from midgard_contracts.holds.records import HoldRecord, Opening, Seen, hold_log
from midgard_contracts.records import Order, Refusal
from midgard_services.game.kernel.dice import salt
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.holds import game

# They bound what a new host must play again.
CHECKPOINT_EVERY_TICKS: Final = 600
CHECKPOINT_EVERY_RECORDS: Final = 500
# It bounds how stale the analysts' rows of a running hold are.
SUMMARY_EVERY_TICKS: Final = 150

_MAX_FAILURE_LENGTH: Final = 500
_MAX_STATE_BYTES: Final = 64 * 1024 * 1024


class Sealed(NamedTuple):
    record: HoldRecord
    line: bytes


class Decision(NamedTuple):
    events: tuple[HoldEvent, ...] = ()
    refusal: Refusal | None = None
    failure: str | None = None


def hold_seed(world_seed: str, hold: int) -> str:
    """It tells nothing of the world's seed, or of another hold's."""
    return blake2b(f"hold:{hold}".encode(), key=world_seed.encode(), digest_size=32).hexdigest()


def thaw(checkpoint: bytes) -> game.Hold:
    return game.decode(zlib.decompressobj().decompress(checkpoint, _MAX_STATE_BYTES))


def refusal_of(hold: game.Hold, order: Order, world: Seen) -> Refusal | None:
    """Why an order does not even reach the game."""
    if hold.status != "living" or world.ended:
        return Refusal("hold_over", "This hold has ended. Found another with `found_hold`.")
    if type(order.command) is StepHold and not world.manual:
        detail = "This hold runs by the wall clock. Only one under `--clock manual` is stepped."
        return Refusal("clock_not_manual", detail)
    if world.paused:
        return Refusal("world_paused", "The world is paused. Send this again once it runs.")
    if world.away:
        return Refusal("on_vacation", "This hold's owner is on vacation. They must end it first.")
    return None


def play_to(hold: game.Hold, tick: int) -> list[HoldEvent]:
    """The milestones on the way. It stops short if the hold ends."""
    milestones: list[HoldEvent] = []
    while hold.tick < tick and hold.status == "living":
        milestones += as_of(hold.revision, game.step(hold))
    return milestones


def heed(hold: game.Hold, world: Seen) -> Sequence[HoldEvent]:
    """Follow the world: move to its revision of the rules, and give up if it has ended the hold."""
    if hold.revision < world.revision:
        game.revise(hold, world.revision)
    if world.ended and hold.status == "living":
        return as_of(hold.revision, game.abandon(hold))
    return ()


def decide(hold: game.Hold, order: Order, world: Seen) -> Decision:
    """For a player's order. The ticks of an operator's step come before its record."""
    if refusal := refusal_of(hold, order, world):
        return Decision(refusal=refusal)
    assert isinstance(order.command, HoldCommand)
    try:
        return Decision(tuple(as_of(hold.revision, game.obey(hold, order.command))))
    except RefusedError as refused:
        return Decision(refusal=refused.refusal(hold.revision))


class HoldEngine:
    """A hold and the end of its log. `razed` are the strongholds whose fall is on record."""

    def __init__(self, opening: Opening) -> None:
        self.opening = opening
        self.head = EMPTY
        self.horizon = 0
        self.razed: list[int] = []
        self._hold: game.Hold | None = None
        self._since_checkpoint: list[HoldRecord] = []
        self._unrecorded: list[HoldEvent] = []
        self._summary_tick = 0
        self._summary_is_stale = True

    @classmethod
    def of(cls, first: HoldRecord) -> Self:
        """Then `recall` every stored record, this one too."""
        if first.opening is None:
            raise ChainError(first.position, "expected the record that opens a hold")
        return cls(first.opening)

    @property
    def hold(self) -> game.Hold:
        if self._hold is None:
            self._hold = self._replayed()
        return self._hold

    def recall(self, record: HoldRecord) -> None:
        self.head, self.horizon = Head(record.position, record.hash), record.horizon
        self.razed += [e.stronghold for e in record.milestones if type(e) is StrongholdRazed]
        if record.checkpoint:
            self._since_checkpoint.clear()
        self._since_checkpoint.append(record)
        if record.summary:
            self._summary_tick, self._summary_is_stale = record.tick, False
        elif record.events or record.milestones:
            self._summary_is_stale = True

    def step(self) -> list[HoldEvent]:
        """One tick. Its milestones go into the next record."""
        milestones = play_to(self.hold, self.hold.tick + 1)
        self._unrecorded += milestones
        return milestones

    def note(self, world: Seen, wall_us: int, lead: int) -> Sealed:
        """Put the ticks so far on record, and allow `lead` more."""
        self._unrecorded += heed(self.hold, world)
        return self._seal(world, wall_us, lead, None, Decision())

    def note_step(self, order: Order, world: Seen, wall_us: int, refusal: Refusal | None) -> Sealed:
        """An operator's step, whose ticks have been played unless it is refused."""
        self._unrecorded += heed(self.hold, world)
        return self._seal(world, wall_us, 0, order, Decision(refusal=refusal))

    def obey(self, order: Order, world: Seen, wall_us: int, lead: int) -> Sealed:
        self._unrecorded += heed(self.hold, world)
        tick = self.hold.tick
        try:
            outcome = decide(self.hold, order, world)
        except Exception as error:
            # It may be half applied, so the hold is made again without it.
            self._hold = self._replayed()
            play_to(self._hold, tick)
            heed(self._hold, world)
            outcome = Decision(failure=repr(error)[:_MAX_FAILURE_LENGTH])
        return self._seal(world, wall_us, lead, order, outcome)

    def _seal(
        self, world: Seen, wall_us: int, lead: int, order: Order | None, outcome: Decision
    ) -> Sealed:
        hold, position = self.hold, self.head.position + 1
        milestones, self._unrecorded = tuple(self._unrecorded), []
        lead = lead if hold.status == "living" else 0
        is_stale = self._summary_is_stale or hold.tick > self._summary_tick
        is_stale |= bool(milestones or outcome.events)
        # Only a list's last record is large, so that a list always fits one message.
        is_last = order is None or order.index + 1 >= order.of
        has_checkpoint = is_last and self._is_checkpoint_due()
        has_summary = has_checkpoint or (
            is_last
            and is_stale
            and (not lead or hold.tick >= self._summary_tick + SUMMARY_EVERY_TICKS)
        )
        record = HoldRecord(
            log=hold_log(self.opening.hold),
            position=position,
            revision=hold.revision,
            world=world,
            wall_us=wall_us,
            salt=salt(self.opening.seed, world.epoch, position),
            tick=hold.tick,
            horizon=hold.tick + lead,
            opening=self.opening if position == 1 else None,
            milestones=milestones,
            order=order,
            events=outcome.events,
            refusal=outcome.refusal,
            failure=outcome.failure,
            state_hash=game.state_hash(hold) if has_summary else None,
            summary=as_of(hold.revision, game.summary(hold)) if has_summary else None,
            checkpoint=zlib.compress(game.encode(hold)) if has_checkpoint else None,
        )
        sealed = Sealed(*seal(record, self.head.hash))
        self.recall(sealed.record)
        return sealed

    def _is_checkpoint_due(self) -> bool:
        tail = self._since_checkpoint
        if not tail:
            return False
        ticks = self.hold.tick - tail[0].tick
        return ticks >= CHECKPOINT_EVERY_TICKS or len(tail) >= CHECKPOINT_EVERY_RECORDS

    def _replayed(self) -> game.Hold:
        records = self._since_checkpoint
        if records and records[0].checkpoint:
            hold, records = thaw(records[0].checkpoint), records[1:]
        else:
            hold = game.found(self.opening.rules, self.opening.seed, self.opening.revision)
        for record in records:
            play_to(hold, record.tick)
            heed(hold, record.world)
            if record.order and record.events:
                decide(hold, record.order, record.world)
            if record.state_hash and game.state_hash(hold) != record.state_hash:
                raise ChainError(record.position, "playing the log again gives another state")
        return hold
