"""A hold's records: playing them again, and what an audit makes of a forged one."""

import msgspec
import pytest
from msgspec.structs import replace

from midgard_contracts.chain import EMPTY, ChainError, seal
from midgard_contracts.commands import AnyCommand
from midgard_contracts.holds.records import HoldRecord, Opening, Seen
from midgard_contracts.records import Order
from midgard_contracts.revisions import RULES_REVISION
from midgard_services.holds import game
from midgard_services.holds.game import engine, revising
from midgard_services.holds.game.engine import HoldEngine, hold_seed, thaw
from midgard_services.holds.service.replies import Replies
from midgard_services.operations.audit.hold_replay import HoldAudit, WorldTies
from tests.support.easy_hold import EASY, assault, barracks
from tests.support.game_kit import bare_game

LEAD = 25


class Play:
    """A hold that has razed one stronghold, with its world."""

    def __init__(self, revision=RULES_REVISION):
        self.game = realm = bare_game(holds=EASY, revision=revision)
        village = realm.village(0, 10, great_hall=3, resources=200)
        realm.send(village, "found_hold")
        self.id, world = realm.last("hold_founded").hold, realm.world
        seed = hold_seed(world.seed, self.id)
        self.engine = HoldEngine(Opening(self.id, 1, village.id, seed, world.rules.holds, revision))
        self.seen = Seen(1, world.position, world.hash, 0, manual=True, revision=revision)
        self.records = [self.engine.note(self.seen, 0, 0).record]
        self.send(barracks(self.id))
        self.run(2)
        self.send(assault(self.id, 1))
        while not self.engine.razed:
            self.run(1)
        self.pay(1)

    def send(self, command):
        order = Order(msgspec.convert(command, AnyCommand), 1, key=str(len(self.records)))
        self.records.append(self.engine.obey(order, self.seen, 0, LEAD).record)
        return self.records[-1]

    def run(self, stretches):
        for _ in range(stretches):
            for _ in range(LEAD):
                self.engine.step()
            self.records.append(self.engine.note(self.seen, 0, LEAD).record)

    def pay(self, stronghold):
        command = {"type": "pay_tribute", "hold": self.id, "stronghold": stronghold}
        self.game.order(command, operator="midgard")

    def audit(self):
        """Of the records, chained anew as a forger would."""
        ties = WorldTies()
        for record in self.game.records:
            ties.note(record)
        audit, head = HoldAudit(self.id, ties), EMPTY
        for record in self.records:
            head, line = seal(replace(record, hash=""), head.hash)
            audit.read(line)
        audit.finish()
        return audit

    def resumed(self):
        resumed = HoldEngine.of(self.records[0])
        for record in self.records:
            resumed.recall(record)
        return resumed


@pytest.fixture
def play():
    return Play()


def test_playing_a_log_again_gives_the_same_state_from_its_start_or_a_checkpoint(play):
    play.run(30)
    play.send(barracks(play.id, 30))

    assert sum(bool(record.checkpoint) for record in play.records) == 1
    assert len(play.records) < play.engine.hold.tick / 10
    expected = game.state_hash(play.engine.hold)
    assert game.state_hash(play.resumed().hold) == play.audit().state_hash == expected
    assert play.resumed().razed == play.engine.razed


def test_an_order_that_raises_is_recorded_as_failed_and_changes_nothing(play, monkeypatch):
    obey = game.obey

    def obey_and_raise(hold, command):
        monkeypatch.setattr(game, "obey", obey)
        obey(hold, command)
        raise KeyError("half done")

    play.engine.step()
    before = game.state_hash(play.engine.hold)
    monkeypatch.setattr(game, "obey", obey_and_raise)

    record = play.send(barracks(play.id, 30))

    assert (record.failure, record.events) == ("KeyError('half done')", ())
    assert game.state_hash(play.engine.hold) == before
    assert play.audit().failures == [record.position]


def another_seed(record):
    return replace(record, opening=replace(record.opening, seed="0" * 64))


def richer(record):
    summary = record.summary
    return replace(record, summary=replace(summary, hold=replace(summary.hold, gold=9_999)))


@pytest.mark.parametrize(
    ("index", "forge", "cause"),
    [
        (0, another_seed, "the seed or the rules"),
        (0, richer, "`summary`"),
        (0, lambda r: replace(r, state_hash="0"), "`state_hash`"),
        (1, lambda r: replace(r, events=()), "`events`"),
        (1, lambda r: replace(r, order=replace(r.order, player=2)), "`order.player`"),
        (1, lambda r: replace(r, world=replace(r.world, paused=True)), "`world.paused`"),
        (1, lambda r: replace(r, world=replace(r.world, position=999)), "a world position"),
        (2, lambda r: replace(r, milestones=()), "`milestones`"),
        (2, lambda r: replace(r, tick=LEAD + 1), "expected a tick from 0 to 25"),
    ],
)
def test_an_audit_finds_a_forged_record(play, index, forge, cause):
    play.records[index] = forge(play.records[index])

    with pytest.raises(ChainError, match=cause) as fault:
        play.audit()

    assert fault.value.position == index + 1


def test_an_audit_finds_a_forged_checkpoint(play, monkeypatch):
    monkeypatch.setattr(engine, "CHECKPOINT_EVERY_TICKS", 1)
    play.run(2)
    earlier = play.records[-2].checkpoint
    assert thaw(earlier).tick == play.records[-2].tick
    play.records[-1] = replace(play.records[-1], checkpoint=earlier)

    with pytest.raises(ChainError, match="`checkpoint`"):
        play.audit()


def test_an_audit_finds_tribute_that_no_razing_earned(play):
    play.pay(2)

    with pytest.raises(ChainError, match="stronghold 2 was razed"):
        play.audit()


def test_a_hold_cannot_claim_another_revision_than_its_worlds(play):
    play.records[2] = replace(play.records[2], revision=1)
    with pytest.raises(ChainError, match="position 3: in `revision`, expected 2, found 1"):
        play.audit()


def test_a_hold_of_a_newer_revision_stops_the_reader(play):
    newer = msgspec.to_builtins(play.records[0]) | {"revision": RULES_REVISION + 1}
    with pytest.raises(msgspec.ValidationError, match="it needs revision 3 of the rules"):
        msgspec.convert(newer, HoldRecord)


def test_a_hold_follows_its_world_to_the_next_revision(monkeypatch):
    class Windfall:
        revision = 2

    def pay(hold):
        assert hold.has(Windfall)
        hold.rolls += 1_000

    monkeypatch.setattr(revising, "changes_between", lambda old, new: [Windfall])
    monkeypatch.setitem(revising.MIGRATIONS, Windfall, pay)
    play = Play(revision=1)
    before, rolls = len(play.records), play.engine.hold.rolls
    assert not play.engine.hold.has(Windfall)

    play.game.revise()
    world = play.game.world
    play.seen = replace(play.seen, position=world.position, hash=world.hash, revision=2)
    play.send(barracks(play.id))
    assert play.engine.hold.rolls == rolls + 1_000
    play.run(3)

    assert [record.revision for record in play.records] == [1] * before + [2] * 4
    expected = game.state_hash(play.engine.hold)
    assert expected.startswith("2:")
    assert game.state_hash(play.resumed().hold) == play.audit().state_hash == expected


def test_keys_are_kept_for_an_hour_and_the_last_100_for_good(play):
    replies, record = Replies(play.id), play.records[1]
    orders = [replace(record.order, key=str(number)) for number in range(151)]

    for order in orders[:150]:
        replies.recall(replace(record, order=order))
    assert replies.to(orders[:1])
    replies.recall(replace(record, order=orders[150], wall_us=3_600_000_001))

    assert [bool(replies.to([order])) for order in orders] == [False] * 51 + [True] * 100
