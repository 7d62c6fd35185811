"""`midgard ruleset`: print a ruleset, or check one."""

from enum import StrEnum
from typing import Annotated, Any, Final

import msgspec
import tomlkit
import typer

from midgard_contracts.ruleset.files import BUILT_IN, load_ruleset

# Tables this deep, such as a building's levels, read best as one line each.
_INLINE_DEPTH: Final = 3

Source = Annotated[
    str,
    typer.Argument(
        metavar="RULESET", envvar="MIDGARD_RULESET", help=f"{', '.join(BUILT_IN)}, or a file."
    ),
]

app: Final = typer.Typer(no_args_is_help=True, help="Print a ruleset, or check one.")


class Format(StrEnum):
    TOML = "toml"
    JSON = "json"


@app.command()
def show(
    source: Source = BUILT_IN[0],
    form: Annotated[Format, typer.Option("--format", help="How to write it.")] = Format.TOML,
) -> None:
    """Print every figure of a ruleset, as a file to edit."""
    rules = load_ruleset(source)
    if form is Format.JSON:
        typer.echo(msgspec.json.format(msgspec.json.encode(rules)))
    else:
        table = msgspec.to_builtins(rules, str_keys=True)
        typer.echo(tomlkit.dumps(_laid_out(table, depth=0)).encode(), nl=False)


@app.command()
def check(source: Source = BUILT_IN[0]) -> None:
    """Check a ruleset. A fault is named by its key and cause, with exit code 2."""
    rules = load_ruleset(source)
    typer.echo(
        f"Ruleset {rules.name} is sound: {len(rules.buildings)} buildings,"
        f" {len(rules.units)} units, {len(rules.oases.types)} types of oasis."
    )


def _laid_out(value: Any, depth: int) -> Any:
    if not isinstance(value, dict):
        return value
    if depth < _INLINE_DEPTH or any(isinstance(each, dict) for each in value.values()):
        return {key: _laid_out(each, depth + 1) for key, each in value.items()}
    line = tomlkit.inline_table()
    line.update(value)
    return line
