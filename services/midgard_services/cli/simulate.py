"""`midgard simulate`: bots play a round offline, into an archive."""

import secrets
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median_low
from textwrap import fill
from typing import Annotated, Final

import msgspec
import typer
from rich.console import Console
from rich.progress import track

from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.values import DAY_MS
from midgard_services.cli.options import RULESET_HELP, checked_seed
from midgard_services.game.genesis import SEED_BITS
from midgard_services.infra.archive import write_archive
from midgard_services.lab.bots.offline import Round
from midgard_services.lab.bots.roster import MAX_BOTS, roster
from midgard_services.lab.bots.summary import RoundSummary
from midgard_services.operations.sources.source import DEFAULT_WORLD

MAX_DAYS: Final = 1_000
_LINE_WIDTH: Final = 100


def simulate(
    out: Annotated[
        Path,
        typer.Option(envvar="MIDGARD_OUT", metavar="FILE", help="The archive; gzipped if .gz."),
    ],
    players: Annotated[
        int, typer.Option(envvar="MIDGARD_PLAYERS", min=1, max=MAX_BOTS, help="How many bots.")
    ] = 200,
    days: Annotated[
        int,
        typer.Option(envvar="MIDGARD_DAYS", min=1, max=MAX_DAYS, help="The most game days."),
    ] = 14,
    seed: Annotated[
        int | None,
        typer.Option(
            envvar="MIDGARD_SEED", help="The same seed gives the same bytes. Random if left out."
        ),
    ] = None,
    ruleset: Annotated[
        str,
        typer.Option(envvar="MIDGARD_RULESET", help=RULESET_HELP),
    ] = "midgard",
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the summary as JSON, on stdout.")
    ] = False,
) -> None:
    """Let bots play a round offline, with no broker, and write its log."""
    if (seed := checked_seed(seed)) is None:
        seed = secrets.randbits(SEED_BITS)
    summary = RoundSummary()
    game = Round(load_ruleset(ruleset), seed, roster(seed, players))
    write_archive(out, DEFAULT_WORLD, _lines(game, days, summary))
    if as_json:
        print(msgspec.json.encode(summary).decode())
    else:
        print(_describe(summary, days, out), file=sys.stderr)


def _lines(game: Round, days: int, summary: RoundSummary) -> Iterator[bytes]:
    console = Console(stderr=True)
    quiet = not console.is_terminal
    for day in track(range(1, days + 1), "Playing", console=console, transient=True, disable=quiet):
        for record, line in game.play(day * DAY_MS):
            summary.count(record)
            yield line
        if summary.victory:
            return


def _describe(summary: RoundSummary, days: int, out: Path) -> str:
    commands, refused = sum(summary.commands.values()), sum(summary.refusals.values())
    days = summary.victory.day + 1 if summary.victory else days
    counts = [f"{name.replace('_', ' ')} {count:,}" for name, count in summary.mechanics.items()]
    lines = [
        f"Players: {summary.players:,}. Days: {days:,}."
        f" Commands: {commands:,}, of which {refused:,} refused.",
        f"Battles: {summary.npc_battles:,} at NPC villages and {summary.player_battles:,} between"
        f" players, {summary.player_battles_with_losses_on_both_sides:,} of those with losses on"
        " both sides.",
        f"Counted: {', '.join(counts)}.",
    ]
    for whom, dead in (("players", summary.raids_on_players), ("NPCs", summary.raids_on_npcs)):
        lines.append(
            f"Raids on {whom}: {dead.raids:,}, in which the attackers lost {dead.attackers:,} units"
            f" and the defenders {dead.defenders:,}."
        )
    if founded := summary.second_village_days:
        lines.append(
            f"Second villages: {len(founded):,}, from day {founded[0]} to day {founded[-1]},"
            f" with the median on day {median_low(founded)}."
        )
    if won := summary.victory:
        alliance = f" of alliance {won.alliance_id}" if won.alliance_id else ""
        lines.append(f"Player {won.player_id}{alliance} took Yggdrasil on day {won.day}.")
    wrapped = [fill(line, _LINE_WIDTH, subsequent_indent="  ") for line in lines]
    return "\n".join([*wrapped, f"Wrote {summary.records:,} records to {out}."])
