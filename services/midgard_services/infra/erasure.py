"""Erases an account: its logins, its words, and its name in every world."""

from collections.abc import Awaitable, Callable, Iterable

import msgspec
from msgspec.structs import replace

from midgard_contracts.commands.admin import ErasePlayer, OperatorCommand
from midgard_contracts.errors import ProblemError
from midgard_contracts.views import Receipt
from midgard_services.infra.accounts import Tokens, open_accounts
from midgard_services.infra.accounts.sightings import open_sightings
from midgard_services.infra.bus import Bus
from midgard_services.infra.chat.erasure import erase_messages, erase_notices
from midgard_services.infra.mail import open_mail
from midgard_services.infra.rounds import open_rounds

# Gives a world an operator's command. It raises `ProblemError` if that is refused.
Send = Callable[[str, OperatorCommand], Awaitable[Receipt]]


class Erasure(msgspec.Struct):
    """`worlds` gives the position of the order in each world that the player had joined."""

    player: int
    worlds: dict[str, int] = {}
    tokens: int = 0
    messages: int = 0
    notices: int = 0
    mail: int = 0


async def erase_account(
    bus: Bus, tokens: Tokens, order: ErasePlayer, worlds: Iterable[str], send: Send
) -> Erasure:
    """The account is deleted last, so that an interrupted erasure can be run again by name."""
    player, accounts = order.player, await open_accounts(bus)
    if account := await accounts.with_id(player):
        await accounts.change(
            account, lambda now: replace(now, password_hash=None, recovery_hash=None, sitters=())
        )
    done = Erasure(player, tokens=await tokens.revoke_all_of(player))
    for world in worlds:
        try:
            done.worlds[world] = (await send(world, order)).position
        except ProblemError as error:
            if error.problem.code != "not_found":
                raise
    if not (account or done.worlds):
        raise ProblemError("not_found", f"There is no account {player}, and no such player.")
    for world in done.worlds:
        done.messages += await erase_messages(bus, world, player)
    done.notices = await erase_notices(bus, player)
    mail = await open_mail(bus)
    done.mail = await mail.mailboxes.erase(player)
    await mail.complaints.erase(player)
    await (await open_sightings(bus)).forget(player)
    await (await open_rounds(bus)).rename(player, f"Erased {player}")
    await accounts.erase(player)
    return done
