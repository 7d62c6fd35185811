"""`midgard restore`: worlds that can be played on, from a backup or an archive."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from midgard_services.cli.dispute_options import moment_option
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.operations.backup.restoring import Restored
from midgard_services.operations.disputes.moments import Moment, date_of, game_time
from midgard_services.operations.disputes.wording import quote
from midgard_services.operations.restore import Grounds, Selection, restore_worlds
from midgard_services.operations.sources.source import Source, checked_world


def restore(
    source: Annotated[
        Path,
        typer.Option(
            "--from", metavar="PATH", help="A backup's folder, one of its files, or an archive."
        ),
    ],
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Into a data folder. Or set MIDGARD_DATA.")
    ] = None,
    nats: Annotated[
        str | None, typer.Option(metavar="URL", help="Into a NATS server. Or set MIDGARD_NATS.")
    ] = None,
    world: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this world. Left out, all of them.")
    ] = None,
    new_name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Give the world another name.")
    ] = None,
    until: Annotated[
        str | None, moment_option("--until", "Keep only the records up to this moment.")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Who restores, in public. Left out, the token's holder."),
    ] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why, in public.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Bring worlds back with their holds and accounts, paused. It never replaces a world."""
    target = Source.choose_broker(data, nats)
    if new_name is not None:
        checked_world(new_name)
    selection = Selection(world, new_name, None if until is None else Moment.parse(until))
    restored = restore_worlds(source, target, selection, Grounds.checked(by, reason), _shown)
    lines = [line for each in restored for line in _lines(each)]
    print_answer({"worlds": restored}, lines, as_json)


def _shown(lines: Iterable[bytes], verb: str) -> Iterable[bytes]:
    if not sys.stderr.isatty():
        return lines
    return track(lines, verb, console=Console(stderr=True), transient=True)


def _lines(done: Restored) -> Iterator[str]:
    yield f"Restored {done.world} from {done.source}, in epoch {done.epoch}."
    yield f"  head          {done.position}:{done.hash}"
    yield f"  last record   {game_time(done.now_ms)}, {date_of(done.wall_us)}"
    yield f"  state digest  {done.state_digest}"
    yield f"  players {done.players:,}, holds {done.holds:,}"
    why = f"reason {quote(done.reason)}" if done.reason else "no reason given"
    yield f"  on record     by {quote(done.operator)}, {done.dropped:,} records dropped, {why}"
    if done.dropped:
        yield "  Bans, grants and other staff orders among them are undone too. Give those again."
    if done.has_new_key:
        yield "  The source has no signing key, so the world has a new one. Tell its witnesses."
    if done.without_login:
        yield f"  Players with no password: {done.without_login:,}. See `admin reset-password`."
    for name in done.names_taken:
        yield f"  The account {quote(name)} is left out: another account here has its name."
    yield f"It is paused. Go on with `midgard admin resume --world {done.world}`."
