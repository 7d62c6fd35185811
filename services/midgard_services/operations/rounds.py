"""What an operator does to a running round that takes more than one plain order."""

from midgard_contracts.commands.admin import ActivateRuleset, SetInvitations
from midgard_contracts.decoding import quoted
from midgard_contracts.rounds import RulesetPreview
from midgard_contracts.ruleset.differences import differences
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.views import Receipt
from midgard_services.infra.chat import Rooms
from midgard_services.infra.codes import code_hash, new_code
from midgard_services.operations.admin_session import AdminSession
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.broker import world_meant
from midgard_services.operations.worlds import rules_of, state_of


async def invite(
    session: AdminSession, world: str | None, count: int, uses: int, reason: str
) -> list[str]:
    codes = [new_code() for _ in range(count)]
    order = SetInvitations(tuple(map(code_hash, codes)), uses, reason=reason)
    await session.send(await world_meant(session.bus, world), order)
    return codes


async def uninvite(session: AdminSession, world: str | None, code: str, reason: str) -> Receipt:
    name = await world_meant(session.bus, world)
    if code_hash(code) not in (await state_of(session, name)).invitations:
        raise ToolError(f"{name} has no code {quoted(code)}. It is mistyped, or has been used up.")
    return await session.send(name, SetInvitations((code_hash(code),), uses=0, reason=reason))


async def preview_ruleset(
    session: AdminSession, world: str | None, source: str
) -> tuple[str, RulesetPreview]:
    """The world's name, and what activating the ruleset would change in it."""
    name = await world_meant(session.bus, world)
    current = await rules_of(session, name)
    new = load_ruleset(source, current)
    return name, RulesetPreview(differences(current, new), new)


async def activate_ruleset(session: AdminSession, world: str, order: ActivateRuleset) -> Receipt:
    receipt = await session.send(world, order)
    # On a cluster, no service may create the chat's stream or change its limits.
    if alliances := order.ruleset.alliances:
        await Rooms(session.bus, world).open(alliances)
    return receipt
