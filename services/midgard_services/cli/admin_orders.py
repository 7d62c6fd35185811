"""`midgard admin`'s orders for a world's clock and villages. Each function builds one."""

import re
from typing import Annotated, Any, Final

import typer

from midgard_contracts.commands import admin
from midgard_contracts.decoding import quoted
from midgard_services.cli.admin_accounts import PlayerArgument
from midgard_services.game.genesis import parse_speed
from midgard_services.operations.errors import ToolError

VillageArgument = Annotated[int, typer.Argument(help="A village's id.")]
AmountsArgument = Annotated[list[str], typer.Argument(metavar="KIND=COUNT...")]


def pause() -> admin.PauseWorld:
    """Stop a world's clock, and refuse its players' commands."""
    return admin.PauseWorld()


def resume() -> admin.ResumeWorld:
    """Start a world's clock again where it stopped."""
    return admin.ResumeWorld()


def speed(factor: Annotated[str, typer.Argument(help="Game time to real time.")]) -> admin.SetSpeed:
    """Change how fast a world's time runs."""
    try:
        return admin.SetSpeed(parse_speed(factor))
    except ValueError as error:
        raise ToolError(f"The speed is {quoted(factor)}, but {error}.") from None


def grant_village(
    player: PlayerArgument,
    x: Annotated[int, typer.Option(help="The cell's, which must be empty.")],
    y: Annotated[int, typer.Option(help="The cell's.")],
) -> admin.GrantVillage:
    """Give a player a new village."""
    return admin.GrantVillage(int(player), x, y)


def grant_resources(village: VillageArgument, amounts: AmountsArgument) -> admin.GrantResources:
    """Add resources to a village's stock. What its stores cannot hold is lost."""
    return admin.GrantResources(village, _counted(amounts))


def grant_units(village: VillageArgument, amounts: AmountsArgument) -> admin.GrantUnits:
    """Add to a village's own units."""
    return admin.GrantUnits(village, _counted(amounts))


def set_building(
    village: VillageArgument,
    building: str,
    level: int,
    index: Annotated[int, typer.Option(help="Which one, if the village has several.")] = 0,
) -> admin.SetBuilding:
    """Put a building at a level, whatever it costs or needs."""
    return admin.SetBuilding(village, building, level, index)


def take_resources(village: VillageArgument, amounts: AmountsArgument) -> admin.TakeResources:
    """Remove resources from a village's stock."""
    return admin.TakeResources(village, _counted(amounts))


def take_units(
    village: VillageArgument,
    amounts: AmountsArgument,
    stationed_at: Annotated[
        int | None, typer.Option(metavar="ID", help="The village or oasis, if they are abroad.")
    ] = None,
) -> admin.TakeUnits:
    """Remove a village's own units."""
    return admin.TakeUnits(village, _counted(amounts), stationed_at)


def retry(
    kind: str,
    subject: int,
    discard: Annotated[bool, typer.Option("--discard", help="Drop it instead.")] = False,
) -> admin.RetryDue:
    """Run a parked due thing again. `admin worlds` lists them."""
    return admin.RetryDue(kind, subject, discard)


ORDERS: Final = (
    *(pause, resume, speed, retry),
    *(grant_village, grant_resources, grant_units, set_building, take_resources, take_units),
)


def _counted(amounts: list[str]) -> dict[Any, int]:
    """The service checks the kinds, against the world's ruleset."""
    counted = {}
    for amount in amounts:
        found = re.fullmatch(r"([^=]+)=([0-9]{1,18})", amount)
        if found is None or found[1] in counted:
            raise ToolError(f"{quoted(amount)} must be like wood=500, and name its kind only once.")
        counted[found[1]] = int(found[2])
    return counted
