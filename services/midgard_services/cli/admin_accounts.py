"""`midgard admin`'s commands for accounts and tokens, which belong to no one world."""

from enum import StrEnum
from typing import Annotated

import typer

from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, NatsOption
from midgard_services.operations import accounts
from midgard_services.operations.admin_session import in_admin_session
from midgard_services.operations.disputes.wording import quote, table
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.source import Source
from midgard_services.server.settings import FIRST_OPERATOR, OPERATOR_TOKEN_VARIABLE

PlayerArgument = Annotated[str, typer.Argument(help="An account's name or id.")]
ReasonOption = Annotated[str, typer.Option(metavar="TEXT", help="It goes into the log.")]
HolderArgument = Annotated[str, typer.Argument(help="The holder's, as orders will show it.")]

tokens_app = typer.Typer(
    help="Named tokens for operators, moderators and analysts.", no_args_is_help=True
)


class StaffRole(StrEnum):
    OPERATOR = "operator"
    MODERATOR = "moderator"
    ANALYST = "analyst"


def reset_password(
    player: PlayerArgument,
    reason: ReasonOption = "",
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give an account a new random password, and revoke its tokens. It goes on record."""
    name, password, revoked = in_admin_session(
        Source.choose_broker(data, nats),
        lambda session: accounts.reset_password(session, player, reason),
    )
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
    """Delete an account, its tokens, chat and mail, and anonymise it in every world."""
    if not yes:
        raise ToolError("An erasure cannot be undone. Add --yes if you mean it.")
    done = in_admin_session(
        Source.choose_broker(data, nats),
        lambda session: accounts.erase_player(session, player, reason),
    )
    lines = [f"Erased account {done.player}."]
    lines += [f"  anonymised in {world} at #{at}" for world, at in done.worlds.items()]
    lines += [f"  tokens {done.tokens}, chat messages {done.messages}, notices {done.notices}"]
    lines += [f"  mail {done.mail}"]
    print_answer(done, lines, as_json)


@tokens_app.command()
def issue(
    name: HolderArgument,
    role: Annotated[
        StaffRole, typer.Option(help="A moderator polices players. An analyst only queries.")
    ],
    reason: ReasonOption = "",
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a token, which is shown only now. It lasts until it is revoked."""
    holder, token = in_admin_session(
        Source.choose_broker(data, nats),
        lambda session: accounts.issue_token(session, name, role.value, reason),
    )
    print_answer({"name": holder, "role": role, "token": token}, [token], as_json)


@tokens_app.command("list")
def list_tokens(
    data: DataOption = None, nats: NatsOption = None, as_json: JsonOption = False
) -> None:
    """Show who holds one."""
    staff = in_admin_session(Source.choose_broker(data, nats), accounts.token_holders)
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
    holder = in_admin_session(
        Source.choose_broker(data, nats), lambda session: accounts.revoke_token(session, name)
    )
    lines = [f"Revoked the token of {quote(holder.name)}."]
    if holder.name == FIRST_OPERATOR:
        lines += [
            f"A server's start installs it again. Change {OPERATOR_TOKEN_VARIABLE} or its file."
        ]
    print_answer({"name": holder.name, "role": holder.role}, lines, as_json)
