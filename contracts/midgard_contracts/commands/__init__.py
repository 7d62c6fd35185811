"""Every command, and the service that takes it."""

from collections.abc import Mapping
from typing import Any, Final, get_args

from midgard_contracts.commands.admin import AdminCommand, SystemCommand
from midgard_contracts.commands.alliances import AlliancesCommand
from midgard_contracts.commands.combat import CombatCommand
from midgard_contracts.commands.exports import *  # noqa: F403
from midgard_contracts.commands.holds import EndHold, HoldsCommand, PayTribute
from midgard_contracts.commands.map import MapCommand
from midgard_contracts.commands.movements import MovementsCommand
from midgard_contracts.commands.villages import VillagesCommand

MAX_LIST: Final = 100

ClientCommand = (
    AlliancesCommand
    | MapCommand
    | VillagesCommand
    | MovementsCommand
    | CombatCommand
    | HoldsCommand
    | AdminCommand
)
AnyCommand = ClientCommand | SystemCommand | PayTribute | EndHold

COMMANDS_OF: Final[Mapping[str, Any]] = {
    "map": MapCommand,
    "villages": VillagesCommand,
    "movements": MovementsCommand,
    "combat": CombatCommand,
    "alliances": AlliancesCommand,
    "holds": HoldsCommand,
    "admin": AdminCommand,
}

SERVICE_OF: Final[Mapping[str, str]] = {
    command.__struct_config__.tag: service
    for service, commands in COMMANDS_OF.items()
    for command in get_args(commands) or (commands,)
}
