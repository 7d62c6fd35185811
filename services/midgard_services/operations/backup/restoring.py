"""Makes a saved world playable again. All of it is verified before anything is stored."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import msgspec

from midgard_contracts.chain import ChainError, ChainReader
from midgard_contracts.evolve import fold
from midgard_contracts.holds.records import HoldRecord
from midgard_contracts.records import Order, Record
from midgard_contracts.state.digest import record_digest, state_digest
from midgard_contracts.state.world import World
from midgard_services.infra.accounts import Account, open_accounts
from midgard_services.infra.accounts.bucket import Bucket, read_bucket
from midgard_services.infra.accounts.registry import ACCOUNTS, ERASED, ID_PREFIX, accounts_in
from midgard_services.infra.accounts.tokens import STAFF_TOKENS
from midgard_services.infra.archive import HoldLogError
from midgard_services.infra.bus import Bus
from midgard_services.infra.bus.hold_log import seen_by
from midgard_services.infra.mail import MAIL, restore_mail
from midgard_services.infra.rounds import ROUNDS, restore_rounds
from midgard_services.infra.transparency.keys import LogKey, open_log_keys
from midgard_services.infra.worlds import Declaration, import_world
from midgard_services.operations.backup.generation import BackupError
from midgard_services.operations.backup.saved import SavedWorld
from midgard_services.operations.disputes.moments import Moment, date_of, game_time
from midgard_services.server.preparing import prepare_broker

# Passes a log's lines on, perhaps showing progress under a verb.
Shown = Callable[[Iterable[bytes], str], Iterable[bytes]]


class Verified(NamedTuple):
    """`world` is the state at the cut."""

    saved: SavedWorld
    creation: Order
    world: World
    holds: int
    dropped: int
    log_key: LogKey | None
    accounts: dict[str, bytes]
    staff: dict[str, bytes]
    mail: dict[str, bytes]
    rounds: dict[str, bytes]


class Restored(msgspec.Struct, frozen=True):
    """`without_login` are players with no password here. `names_taken` are others' names now."""

    world: str
    source: str
    epoch: int
    position: int
    hash: str
    now_ms: int
    wall_us: int
    state_digest: str
    holds: int
    players: int
    without_login: int
    names_taken: list[str]
    operator: str
    reason: str
    dropped: int
    has_new_key: bool


def verify(saved: SavedWorld, until: Moment | None, shown: Shown) -> Verified:
    """Fold the world up to the moment `until`, and check the chains of its holds as of then."""
    try:
        creation, world = _fold(_records_until(saved, until, shown))
        holds = _check_holds(saved, world)
    except ChainError as error:
        may_cut = error.position > 1 and not isinstance(error, HoldLogError)
        cure = f" --until {error.position - 1} may restore what comes before." if may_cut else ""
        raise BackupError(f"Cannot restore from {saved.path}: {error}.{cure}") from None
    dropped = saved.records_beyond(world.position)
    buckets = map(saved.entries, (ACCOUNTS, STAFF_TOKENS, MAIL, ROUNDS))
    return Verified(saved, creation, world, holds, dropped, saved.log_key(), *buckets)


async def restore_world(
    bus: Bus, verified: Verified, name: str, declaration: Declaration, shown: Shown
) -> Restored:
    """The accounts and the key come first: once the world is listed, it is being played."""
    saved, world = verified.saved, verified.world
    epoch = saved.claim_epoch()
    if verified.log_key:
        await (await open_log_keys(bus)).put(name, verified.log_key)
    without_login, names_taken = await _restore_accounts(bus, verified)
    await restore_mail(bus, verified.mail, saved.name, name)
    await restore_rounds(bus, verified.rounds, saved.name if world.winner else None)
    lines = shown(islice(saved.lines(), world.position), f"Restoring {name}")
    hold_lines = (line for _, line in _holds_at(saved, world))
    epoch = await import_world(bus, name, lines, epoch, hold_lines, declaration)
    await prepare_broker(bus, name, verified.creation, operator_token=None)
    return Restored(
        world=name,
        source=str(saved.path),
        epoch=epoch,
        position=world.position,
        hash=world.hash,
        now_ms=world.now_ms,
        wall_us=world.wall_us,
        state_digest=state_digest(world),
        holds=verified.holds,
        players=len(world.players),
        without_login=without_login,
        names_taken=names_taken,
        operator=declaration.operator,
        reason=declaration.reason,
        dropped=verified.dropped,
        has_new_key=verified.log_key is None,
    )


def _records_until(saved: SavedWorld, until: Moment | None, shown: Shown) -> Iterator[Record]:
    """A time after the log's end means its end, as it does to `replay`."""
    # The line after a position is not even read, since it may be the damaged one.
    last = until.value if until and until.scale == "position" else None
    chain = ChainReader(Record)
    for record in map(chain.read, shown(islice(saved.lines(), last), f"Checking {saved.name}")):
        if until and getattr(record, until.scale) > until.value:
            if record.position > 1:
                return
            made = f"{game_time(record.at_ms)}, {date_of(record.wall_us)}"
            raise BackupError(f"--until is before {saved.name} was made, at {made}.")
        yield record
    if last and chain.head.position < last:
        raise BackupError(f"--until is {last}, but {saved.name} ends at {chain.head.position}.")


def _fold(records: Iterable[Record]) -> tuple[Order, World]:
    creation, world = None, None
    for record in records:
        try:
            creation, world = creation or record.order, fold(world, record)
        except (LookupError, ValueError) as error:
            raise ChainError(record.position, f"the record does not fit ({error!r})") from None
        if record.digest and record.digest != record_digest(world, record.position):
            raise ChainError(record.position, "the state is not the one that was recorded")
    if creation is None or world is None:
        raise ChainError(1, "expected the record that creates the world")
    return creation, world


def _check_holds(saved: SavedWorld, world: World) -> int:
    chains: dict[str, ChainReader[HoldRecord]] = defaultdict(lambda: ChainReader(HoldRecord))
    log = "the holds' logs"
    try:
        for log, line in _holds_at(saved, world):
            chains[log].read(line)
    except ChainError as error:
        raise HoldLogError(log, error) from None
    return len(chains)


def _holds_at(saved: SavedWorld, world: World) -> Iterator[tuple[str, bytes]]:
    """A world that had no hold yet needs no more of its file, which may be damaged further on."""
    for log, line in saved.hold_lines() if world.holds else ():
        try:
            is_wanted = any(seen_by([line], world.position))
        except (msgspec.DecodeError, UnicodeError):
            is_wanted = True  # for the chain to say what is wrong with it
        if is_wanted:
            yield log, line


async def restore_staff(bus: Bus, staff: dict[str, bytes]) -> None:
    """A name that has been issued or revoked here stays as it is."""
    bucket = await Bucket.open(bus, STAFF_TOKENS)
    known = {key async for key, _ in read_bucket(bus, STAFF_TOKENS)}
    for key in staff.keys() - known:
        await bucket.create(key, staff[key])


async def _restore_accounts(bus: Bus, verified: Verified) -> tuple[int, list[str]]:
    """A player whose account was not saved gets one with no password, which keeps id and name."""
    accounts = await open_accounts(bus)
    saved = {account.id: account for account in accounts_in(verified.accounts)}
    erased = {
        int(key.removeprefix(ID_PREFIX))
        for key, value in verified.accounts.items()
        if value == ERASED
    }
    players = verified.world.players.values()
    erased |= {player.id for player in players if player.erased}
    wanted = {player.id: Account(player.id, player.name) for player in players} | saved
    for account_id in erased:
        await accounts.reserve(account_id)
        wanted.pop(account_id, None)
    names_taken = [each.name for each in wanted.values() if not await accounts.adopt(each)]
    here = [await accounts.with_id(player.id) for player in players if player.id not in erased]
    return sum(not (each and each.password_hash) for each in here), names_taken
