"""Checks a request's form and its sender's role. The resolver decides what the rules allow."""

from hashlib import sha256
from typing import Any, Final

import msgspec

from midgard_contracts.commands import MAX_LIST, ClientCommand
from midgard_contracts.commands.admin import ModeratorCommand, OperatorCommand, SetAllianceName
from midgard_contracts.commands.alliances import FoundAlliance
from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.decoding import Strict
from midgard_contracts.errors import ProblemError
from midgard_contracts.fields import Meaning, rewrite
from midgard_contracts.quotes import AnyQuote
from midgard_contracts.records import Order
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.wire import MAX_BODY_BYTES
from midgard_services.commands.alliance_names import with_name_keys
from midgard_services.commands.service import CommandService
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.game.kernel.vocabulary import require_vocabulary
from midgard_services.infra.accounts import Identity, Role
from midgard_services.infra.codes import code_hash
from midgard_services.infra.names import clean_name
from midgard_services.infra.text import clean_text

_ID_DIGITS: Final = 32

_COMMAND: Final = Strict[ClientCommand](ClientCommand)
_LIST: Final = Strict[list[msgspec.Raw]](list[msgspec.Raw])
_QUOTE: Final = Strict[AnyQuote](AnyQuote)


def command_id(world: str, sender: Identity, key: str) -> str:
    """The hash that is logged in place of an idempotency key, scoped to an account and a world."""
    scope = f"{world}\n{sender.player or sender.name}\n{key}"
    return sha256(scope.encode()).hexdigest()[:_ID_DIGITS]


class Admission:
    def __init__(self, service: CommandService) -> None:
        self.service = service
        self._commands = frozenset(service.commands)
        self._roles = {_role_for(command) for command in self._commands}

    def orders(self, rules: Ruleset, sender: Identity, key: str, body: bytes) -> list[Order]:
        """Turn a command or a list into orders, or raise `ProblemError`. `key` is their id."""
        if not any(map(sender.acts_as, self._roles)):
            sender.require("operator" if self.service.for_operators else "player", "This command")
        _require_small(body)
        if not body.startswith(b"["):
            return [_order(self._command(rules, body, ""), sender, key, 0, 0)]
        items = _LIST.decode(body)
        if not 1 <= len(items) <= MAX_LIST:
            detail = f"A list has 1 to {MAX_LIST} commands, and this one has {len(items)}."
            raise ProblemError("invalid_command", detail)
        return [
            _order(self._command(rules, item, f"[{index}]"), sender, key, index, len(items))
            for index, item in enumerate(items)
        ]

    def quote(self, rules: Ruleset, body: bytes) -> object:
        _require_small(body)
        quote = _QUOTE.decode(body)
        if (answer := self.service.quotes.get(type(quote))) is None:
            raise self._not_ours(quote, "")
        try:
            require_vocabulary(rules, quote)
            return answer(rules, quote)
        except RefusedError as refused:
            raise ProblemError(refused.code, refused.detail) from None

    def _command(self, rules: Ruleset, body: bytes | msgspec.Raw, path: str) -> ClientCommand:
        command = _COMMAND.decode(body, path)
        if type(command) not in self._commands:
            raise self._not_ours(command, path)
        try:
            require_vocabulary(rules, command)
        except RefusedError as refused:
            where = f"In {path}: " if path else ""
            raise ProblemError(refused.code, where + refused.detail) from None
        command = _with_clean_text(command, path)
        if type(command) is JoinWorld and command.invitation:
            return JoinWorld(code_hash(command.invitation))
        if isinstance(command, FoundAlliance):
            return with_name_keys(command)
        return with_name_keys(command) if isinstance(command, SetAllianceName) else command

    def _not_ours(self, message: Any, path: str) -> ProblemError:
        return ProblemError(
            "invalid_command",
            f"`{path}{path and '.'}type` is `{message.__struct_config__.tag}`, which is not for the"
            f" {self.service.name} service. A list is for one service; send the rest apart.",
        )


def _role_for(command: type) -> Role:
    if issubclass(command, ModeratorCommand):
        return "moderator"
    return "operator" if issubclass(command, OperatorCommand) else "player"


def _require_small(body: bytes) -> None:
    if len(body) > MAX_BODY_BYTES:
        raise ProblemError("too_large", f"A body may have {MAX_BODY_BYTES} bytes at most.")


def _with_clean_text(command: ClientCommand, path: str) -> ClientCommand:
    clean = rewrite(command, Meaning.TEXT, clean_text)
    for meaning in (Meaning.PLAYER_NAME, Meaning.VILLAGE_NAME):
        clean = rewrite(clean, meaning, clean_name)
    if clean is command:
        return command
    # Normalising can lengthen text, and the resolver must be able to read what is logged.
    return _COMMAND.decode(msgspec.json.encode(clean), path)


def _order(command: ClientCommand, sender: Identity, key: str, index: int, of: int) -> Order:
    sender.require(_role_for(type(command)), "This command")
    operator = "" if sender.player else sender.name
    name = sender.name if type(command) is JoinWorld else ""
    is_moderator = sender.role == "moderator"
    return Order(
        command,
        sender.player,
        operator,
        key,
        name,
        index,
        of,
        is_moderator,
        sender.sitter,
        sender.under_reset,
    )
