"""The `midgard` command."""

import sys
from pkgutil import resolve_name
from typing import Annotated, Any, Final

import typer
from typer.core import TyperGroup

from midgard_services.cli.failure import reporting_failures
from midgard_services.cli.interrupts import handle_interrupts
from midgard_services.infra.garbage import collect_garbage_seldom

# Each is a function or a `typer.Typer` in this package, imported only when it is needed.
COMMANDS: Final = {
    "demo": "demo:demo",
    "serve": "serve:serve",
    "service": "service:service",
    "prepare": "prepare:prepare",
    "simulate": "simulate:simulate",
    "export": "export:export",
    "audit": "audit:audit",
    "publish": "publish:publish",
    "witness": "witness:witness",
    "verify": "verify:verify",
    "history": "history:history",
    "replay": "replay:replay",
    "explain": "explain:explain",
    "ledger": "ledger:ledger",
    "suspects": "suspects:suspects",
    "whatif": "whatif:whatif",
    "sql": "sql:sql",
    "snapshot": "snapshot:snapshot",
    "report": "report:report",
    "rebuild": "rebuild:rebuild",
    "admin": "admin:app",
    "backup": "backup:backup",
    "restore": "restore:restore",
    "ruleset": "ruleset:app",
    "bench": "bench:bench",
    "chaos": "chaos:chaos",
}


def main() -> None:
    with reporting_failures():
        handle_interrupts()
        collect_garbage_seldom()
        command = typer.main.get_command(_app_for(sys.argv[1] if sys.argv[1:] else ""))
    command(prog_name="midgard")


def _app_for(first_argument: str) -> typer.Typer:
    """Only the help, and the hint after a typo, need every command."""
    app = typer.Typer(
        cls=_Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    app.callback()(_midgard)
    if first_argument == "--version":
        return app
    for name in [first_argument] if first_argument in COMMANDS else COMMANDS:
        command = resolve_name(f"{__name__}.{COMMANDS[name]}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


class _Group(TyperGroup):
    """Further out, typer would take Ctrl-C and a broken pipe for itself, and say nothing."""

    def make_context(self, *arguments: Any, **options: Any) -> Any:
        with reporting_failures():
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: Any) -> Any:
        with reporting_failures():
            return super().invoke(ctx)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"midgard {version('midgard-backend')}")
        raise typer.Exit


def _midgard(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """An event-sourced backend for a persistent Norse strategy game."""
    from midgard_services.infra.logging import configure_logging

    configure_logging(quiet=True)
