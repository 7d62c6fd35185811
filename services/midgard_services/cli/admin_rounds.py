"""`midgard admin`'s commands for a round's life: its start, its entrants, its rules and its end."""

import sys
from pathlib import Path
from typing import Annotated, Final

import typer

from midgard_contracts.commands import admin
from midgard_services.cli import options
from midgard_services.cli.admin_accounts import ReasonOption
from midgard_services.cli.order_commands import WorldOption, receipt_lines
from midgard_services.cli.printing import JsonOption, print_answer, print_lines
from midgard_services.cli.source_options import DataOption, NatsOption
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.operations import rounds
from midgard_services.operations.admin_session import in_admin_session
from midgard_services.operations.disputes.moments import date_of
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.source import Source, checked_world
from midgard_services.operations.worlds import set_default_world

WorldArgument = Annotated[str, typer.Argument(help="A world's name.")]


def start(
    date: Annotated[str, typer.Argument(help='Such as "2027-03-01 18:00" in UTC, or "now".')],
) -> admin.SetStart:
    """Move the start of a round that has not yet started."""
    if date == "now":
        return admin.SetStart(system_wall_us())
    if (starts_us := options.checked_date(date)) < system_wall_us():
        raise ToolError(f"{date_of(starts_us)} has passed. To start at once, give `now`.")
    return admin.SetStart(starts_us)


def registration(mode: options.Registration) -> admin.SetRegistration:
    """Let anyone join, only those who have an invitation code, or nobody."""
    return admin.SetRegistration(mode.value)


def end(
    player: Annotated[
        str | None, typer.Option("--winner", metavar="PLAYER", help="Left out, nobody wins.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="It cannot be undone.")] = False,
) -> admin.EndRound:
    """End a round now, with or without a winner."""
    if not yes:
        raise ToolError("A round that has ended cannot go on. Add --yes if you mean it.")
    return admin.EndRound(None if player is None else int(player))


def invite(
    count: Annotated[int, typer.Option(min=1, max=500, help="How many codes.")] = 1,
    uses: Annotated[int, typer.Option(min=1, help="How many accounts each lets join.")] = 1,
    reason: ReasonOption = "",
    world: WorldOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make invitation codes, which are shown only now."""
    codes = in_admin_session(
        Source.choose_broker(data, nats),
        lambda session: rounds.invite(session, world, count, uses, reason),
    )
    print_answer({"codes": codes}, codes, as_json)


def uninvite(
    code: Annotated[str, typer.Argument(help="As it was shown.")],
    reason: ReasonOption = "",
    world: WorldOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Withdraw an invitation code."""
    receipt = in_admin_session(
        Source.choose_broker(data, nats),
        lambda session: rounds.uninvite(session, world, code, reason),
    )
    print_answer(receipt, ["The code no longer works."], as_json)


def ruleset(
    source: Annotated[str, typer.Argument(help=options.RULESET_HELP)],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")] = False,
    reason: ReasonOption = "",
    world: WorldOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show how a ruleset differs from a world's rules, and play on under it.

    A file that says `extends = "current"` keeps all earlier changes. In a terminal, it asks first.
    """
    broker = Source.choose_broker(data, nats)
    name, preview = in_admin_session(broker, lambda s: rounds.preview_ruleset(s, world, source))
    lines = [f"Changes to the rules of {name}: {len(preview.changes)}"]
    lines += [f"  {change}" for change in preview.changes]
    if dry_run:
        return print_answer({"world": name, "changes": preview.changes}, lines, as_json)
    if not as_json:
        print_lines(lines)
        if sys.stdin.isatty() and sys.stdout.isatty() and not typer.confirm("Activate it?"):
            raise ToolError("Nothing was changed.")
    order = admin.ActivateRuleset(preview.ruleset, reason=reason)
    receipt = in_admin_session(broker, lambda s: rounds.activate_ruleset(s, name, order))
    return print_answer(receipt, list(receipt_lines(name, order, receipt))[:1], as_json)


def default(
    name: WorldArgument,
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Choose the world that visitors are shown first, and that /map.sql dumps."""
    checked_world(name)
    in_admin_session(Source.choose_broker(data, nats), lambda s: set_default_world(s, name))
    print_answer({"default": name}, [f"The default world is now {name}."], as_json)


def retire(
    name: WorldArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The archive. Keep it safe.")],
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Archive a finished round, audit the archive, and only then remove the world.

    Its results stay in the hall of fame. Its mail and chat are deleted.
    """
    from midgard_services.operations.retiring import retire_world  # It loads the whole audit.

    done = retire_world(Source.choose_broker(data, nats), checked_world(name), out)
    lines = [
        f"Wrote {done.head.position:,} records of {name} to {out}, and they audit sound.",
        f"Removed {name}. Its results stay in the hall of fame.",
    ]
    print_answer(done, lines, as_json)


ORDERS: Final = (start, registration, end)
COMMANDS: Final = (invite, uninvite, ruleset, default, retire)
