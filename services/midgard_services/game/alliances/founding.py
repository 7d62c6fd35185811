"""Founding an alliance, and describing it."""

from midgard_contracts.commands.admin import SetAllianceName
from midgard_contracts.commands.alliances import DescribeAlliance, FoundAlliance
from midgard_contracts.events.alliances import AllianceDescribed, AllianceFounded, MemberJoined
from midgard_contracts.facts import Facts
from midgard_contracts.state.world import World
from midgard_services.game.alliances.guards import own_alliance, require_length, rules_of
from midgard_services.game.alliances.joining import require_free, suitor_of
from midgard_services.game.alliances.roles import watch_jarl
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.rule import Events, RefusedError, Sender


def found_alliance(world: World, sender: Sender, command: FoundAlliance) -> Events:
    require_lengths(world, command.name, command.tag)
    require_free(world, sender.player)
    if world.now_ms < (free_ms := suitor_of(world, sender.player).may_found_ms):
        detail = f"You dissolved an alliance, and may found another from {moment(free_ms)}."
        raise RefusedError("alliance_cooldown", detail, Facts(reason="dissolved", until_ms=free_ms))
    name_key, tag_key = unused_keys(world, command)
    yield AllianceFounded(sender.new_id, command.name, command.tag, name_key, tag_key)
    yield MemberJoined(sender.new_id, sender.player, "jarl", recipients=(sender.player,))
    yield watch_jarl(world, world.alliances[sender.new_id])


def describe_alliance(world: World, sender: Sender, command: DescribeAlliance) -> Events:
    alliance = own_alliance(world, sender, "change the description")
    require_length("description", command.description, 0, rules_of(world).description_length)
    yield AllianceDescribed(alliance.id, command.description, recipients=(*alliance.members,))


def require_lengths(world: World, name: str, tag: str) -> None:
    rules = rules_of(world)
    require_length("name", name, *rules.name_length)
    require_length("tag", tag, *rules.tag_length)


def unused_keys(
    world: World, command: FoundAlliance | SetAllianceName, own_id: int = 0
) -> tuple[str, str]:
    """The keys of a name and a tag, which no other alliance may have."""
    # An order that met no service, as in a simulation, has no keys.
    name_key, tag_key = command.name_key or command.name, command.tag_key or command.tag
    for other in world.alliances.values():
        if other.id != own_id and _is_same(other.name_key, name_key):
            detail = f"Alliance {other.id} has that name. Choose another."
            raise RefusedError("name_taken", detail, Facts(alliance=other.id))
        if other.id != own_id and _is_same(other.tag_key, tag_key):
            detail = f"Alliance {other.id} has that tag. Choose another."
            raise RefusedError("tag_taken", detail, Facts(alliance=other.id))
    return name_key, tag_key


def _is_same(key: str, other: str) -> bool:
    """A key has a line for each way of reading its name. Those of revision 1 have only one."""
    return not set(key.split("\n")).isdisjoint(other.split("\n"))
