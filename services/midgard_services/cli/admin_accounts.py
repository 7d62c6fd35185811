"""`midgard admin`'s commands for accounts and tokens, which belong to no one world."""

import secrets
from enum import StrEnum
from typing import Annotated, Final

import msgspec
import typer

from midgard_contracts.commands.admin import ErasePlayer
from midgard_contracts.decoding import quoted
from midgard_contracts.errors import ProblemError
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, NatsOption
from midgard_services.game.genesis import SYSTEM
from midgard_services.infra.accounts import Identity, open_accounts, open_tokens
from midgard_services.infra.accounts.tokens import new_token, revoke_all_of
from midgard_services.infra.chat.erasure import erase_messages, erase_notices
from midgard_services.infra.text import clean_text, fold_name
from midgard_services.operations.admin_session import AdminSession, in_admin_session
from midgard_services.operations.disputes.wording import quote, table
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.target import Target
from midgard_services.server.settings import FIRST_OPERATOR, OPERATOR_TOKEN_VARIABLE

MAX_NAME_LENGTH: Final = 40
_PASSWORD_BYTES: Final = 12

PlayerArgument = Annotated[str, typer.Argument(help="An account's name or id.")]
ReasonOption = Annotated[str, typer.Option(metavar="TEXT", help="It goes into the log.")]
HolderArgument = Annotated[str, typer.Argument(help="The holder's, as orders will show it.")]

tokens_app = typer.Typer(help="Named tokens for operators and analysts.", no_args_is_help=True)


class StaffRole(StrEnum):
    OPERATOR = "operator"
    ANALYST = "analyst"


class Erasure(msgspec.Struct):
    """`worlds` gives the position of the order in each world that the player had joined."""

    player: int
    worlds: dict[str, int] = {}
    tokens: int = 0
    messages: int = 0
    notices: int = 0


def reset_password(
    player: PlayerArgument,
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give an account a new random password, and revoke its tokens."""
    password = secrets.token_urlsafe(_PASSWORD_BYTES)

    async def reset(session: AdminSession) -> tuple[str, int]:
        accounts = await open_accounts(session.bus)
        if (account := await accounts.with_id(await session.player_id(player))) is None:
            raise ToolError(f"There is no account {quoted(player)}.")
        await accounts.set_password(account, password)
        async with open_tokens(session.bus) as tokens:
            return account.name, await revoke_all_of(session.bus, tokens, account.id)

    name, revoked = in_admin_session(Target.choose(data, nats), reset)
    lines = [f"The password of {quote(name)} is now: {password}", f"Tokens revoked: {revoked}"]
    print_answer({"name": name, "password": password, "tokens": revoked}, lines, as_json)


def erase(
    player: PlayerArgument,
    yes: Annotated[bool, typer.Option("--yes", help="It cannot be undone.")] = False,
    reason: ReasonOption = "",
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Delete an account, its tokens and its chat, and anonymise it in every world."""
    if not yes:
        raise ToolError("An erasure cannot be undone. Add --yes if you mean it.")
    done = in_admin_session(
        Target.choose(data, nats), lambda session: _erase(session, player, reason)
    )
    lines = [f"Erased account {done.player}."]
    lines += [f"  anonymised in {world} at #{at}" for world, at in done.worlds.items()]
    lines += [f"  tokens {done.tokens}, chat messages {done.messages}, notices {done.notices}"]
    print_answer(done, lines, as_json)


async def _erase(session: AdminSession, player: str, reason: str) -> Erasure:
    """The name goes last, so that an erasure that was cut short can be run again as it was."""
    bus, done = session.bus, Erasure(await session.player_id(player))
    await session.operator()
    accounts = await open_accounts(bus)
    if account := await accounts.with_id(done.player):
        await accounts.set_password(account, None)
    async with open_tokens(bus) as tokens:
        done.tokens = await revoke_all_of(bus, tokens, done.player)
    for world in await session.worlds():
        try:
            receipt = await session.send(world, ErasePlayer(done.player, reason=reason))
            done.worlds[world] = receipt.position
        except ProblemError as error:
            if error.problem.code != "not_found":
                raise
    if not (account or done.worlds):
        raise ToolError(f"There is no account {quoted(player)}, and no world has such a player.")
    for world in done.worlds:
        done.messages += await erase_messages(bus, world, done.player)
    done.notices = await erase_notices(bus, done.player)
    await accounts.erase(done.player)
    return done


@tokens_app.command()
def issue(
    name: HolderArgument,
    role: Annotated[StaffRole, typer.Option(help="An analyst may only query.")],
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a token, which is shown only now. It lasts until it is revoked."""
    token = new_token()

    async def install(session: AdminSession) -> str:
        holder = _checked_holder(name)
        async with open_tokens(session.bus) as tokens:
            if tokens.staff_named(holder):
                raise ToolError(f"{quote(holder)} has a token. Revoke it first.")
            await tokens.install_staff(role.value, holder, token)
        return holder

    holder = in_admin_session(Target.choose(data, nats), install)
    print_answer({"name": holder, "role": role, "token": token}, [token], as_json)


@tokens_app.command("list")
def list_tokens(
    data: DataOption = None, nats: NatsOption = None, as_json: JsonOption = False
) -> None:
    """Show who holds one."""

    async def look(session: AdminSession) -> list[Identity]:
        async with open_tokens(session.bus) as tokens:
            return tokens.staff()

    staff = in_admin_session(Target.choose(data, nats), look)
    answer = {"tokens": [{"name": each.name, "role": each.role} for each in staff]}
    print_answer(answer, table([(each.role, quote(each.name)) for each in staff], left=2), as_json)


@tokens_app.command()
def revoke(
    name: HolderArgument,
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """End a token at once, and the streams that it has opened."""

    async def end(session: AdminSession) -> Identity:
        async with open_tokens(session.bus) as tokens:
            if (holder := tokens.staff_named(name)) is None:
                raise ToolError(f"{quoted(name)} has no token. See `midgard admin token list`.")
            await tokens.revoke(holder)
        return holder

    holder = in_admin_session(Target.choose(data, nats), end)
    lines = [f"Revoked the token of {quote(holder.name)}."]
    if holder.name == FIRST_OPERATOR:
        lines += [
            f"A server's start installs it again. Change {OPERATOR_TOKEN_VARIABLE} or its file."
        ]
    print_answer({"name": holder.name, "role": holder.role}, lines, as_json)


def _checked_holder(name: str) -> str:
    holder = clean_text(name, "name")
    if not 1 <= len(holder) <= MAX_NAME_LENGTH:
        raise ToolError(f"A holder's name has 1 to {MAX_NAME_LENGTH} characters.")
    # An idempotency key's scope is an account's id or a holder's name, and they must not meet.
    if fold_name(holder) in (SYSTEM, FIRST_OPERATOR) or holder.isdecimal():
        raise ToolError(f"The name {quote(holder)} is reserved. Choose another.")
    return holder
