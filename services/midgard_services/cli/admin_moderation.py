"""`midgard admin`'s orders that police players. Each function builds one."""

from typing import Annotated, Final

import typer

from midgard_contracts.commands import admin
from midgard_services.cli.admin_accounts import PlayerArgument
from midgard_services.cli.admin_orders import VillageArgument

HoursOption = Annotated[int | None, typer.Option(help="Game hours. Left out, it has no end.")]
AllianceArgument = Annotated[int, typer.Argument(help="An alliance's id.")]
NameArgument = Annotated[str, typer.Argument(help="The new name.")]


def ban(player: PlayerArgument, hours: HoursOption = None) -> admin.BanPlayer:
    """Refuse a player's orders, chat and mail in one world. They are shown the reason."""
    return admin.BanPlayer(int(player), hours)


def unban(player: PlayerArgument) -> admin.UnbanPlayer:
    """Lift a ban."""
    return admin.UnbanPlayer(int(player))


def mute(player: PlayerArgument, hours: HoursOption = None) -> admin.MutePlayer:
    """Keep a player from writing mail, chat and names. They are shown the reason."""
    return admin.MutePlayer(int(player), hours)


def unmute(player: PlayerArgument) -> admin.UnmutePlayer:
    """Let a muted player write again."""
    return admin.UnmutePlayer(int(player))


def rename_player(player: PlayerArgument, name: NameArgument) -> admin.RenamePlayer:
    """Give a player another name in one world. They go on logging in under their account's."""
    return admin.RenamePlayer(int(player), name)


def rename_village(village: VillageArgument, name: NameArgument) -> admin.SetVillageName:
    """Give a village another name."""
    return admin.SetVillageName(village, name)


def rename_alliance(
    alliance: AllianceArgument,
    name: NameArgument,
    tag: Annotated[str, typer.Argument(help="The new tag.")],
) -> admin.SetAllianceName:
    """Give an alliance another name and tag, and clear its description."""
    return admin.SetAllianceName(alliance, name, tag)


def dissolve(alliance: AllianceArgument) -> admin.BreakUpAlliance:
    """Dissolve an alliance."""
    return admin.BreakUpAlliance(alliance)


ORDERS: Final = (ban, unban, mute, unmute, rename_player, rename_village, rename_alliance, dissolve)
