"""Restores worlds from a backup or an archive. All are verified before any is written."""

import asyncio
import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from midgard_contracts.commands.admin import OperatorCommand
from midgard_contracts.decoding import Strict
from midgard_contracts.errors import ProblemError
from midgard_services.game.genesis import SYSTEM
from midgard_services.infra.accounts import open_tokens
from midgard_services.infra.bus import Bus
from midgard_services.infra.rounds import ROUNDS, retired_in
from midgard_services.infra.text import clean_text, fold_name
from midgard_services.infra.worlds import Declaration, require_new
from midgard_services.operations.accounts import MAX_NAME_LENGTH
from midgard_services.operations.admin_session import BROKER_OWNER
from midgard_services.operations.backup.restoring import (
    Restored,
    Verified,
    restore_staff,
    restore_world,
    verify,
)
from midgard_services.operations.backup.saved import SavedWorld, find_worlds
from midgard_services.operations.disputes.moments import Moment
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.broker import connected
from midgard_services.operations.sources.source import Source
from midgard_services.server.settings import OPERATOR_TOKEN_VARIABLE

# Wraps the lines of a log, given a verb for the work, so that the caller can show progress.
Progress = Callable[[Iterable[bytes], str], Iterable[bytes]]


class Selection(NamedTuple):
    """Which world to restore, under what name, and up to which moment. None sets no limit."""

    world: str | None
    new_name: str | None
    until: Moment | None


class Grounds(NamedTuple):
    """Who restores and why, for the public record. With no `operator`, their token names them."""

    operator: str | None
    reason: str

    @classmethod
    def checked(cls, operator: str | None, reason: str) -> Self:
        """The order passes through no command service, so its text is validated here."""
        try:
            command = OperatorCommand(reason=clean_text(reason, "--reason"))
            Strict[OperatorCommand](OperatorCommand).decode(msgspec.json.encode(command))
            name = None if operator is None else clean_text(operator, "--by")
        except ProblemError as error:
            raise ToolError(error.problem.detail) from None
        if name is not None and (
            not 1 <= len(name) <= MAX_NAME_LENGTH or fold_name(name) == SYSTEM
        ):
            raise ToolError(f"--by must be a person's name, of 1 to {MAX_NAME_LENGTH} characters.")
        return cls(name, command.reason)


def restore_worlds(
    source: Path, target: Source, selection: Selection, grounds: Grounds, progress: Progress
) -> list[Restored]:
    world, new_name, until = selection
    with ExitStack() as files:
        chosen = _chosen(find_worlds(source, files), source, world, bool(new_name or until))
        verified = {new_name or each.name: verify(each, until, progress) for each in chosen}
        try:
            return asyncio.run(_restore(target, verified, grounds, progress))
        except ProblemError as error:
            raise ToolError(f"{error.problem.detail} The restore can be run again.") from None


def _chosen(
    saved: list[SavedWorld], source: Path, world: str | None, only_one: bool
) -> list[SavedWorld]:
    """A retired world is restored only if it is named."""
    retired = {name for each in saved for name in retired_in(each.entries(ROUNDS))}
    chosen = [each for each in saved if each.name == world or not (world or each.name in retired)]
    if not chosen or (only_one and len(chosen) > 1):
        names = ", ".join(each.name for each in saved)
        raise ToolError(f"{source} holds {names}. Name one of them with --world.")
    return chosen


async def _restore(
    target: Source, verified: dict[str, Verified], grounds: Grounds, progress: Progress
) -> list[Restored]:
    async with connected(target, "restore", may_be_new=True) as bus:
        for name in verified:
            await require_new(bus, name)
        for each in verified.values():
            await restore_staff(bus, each.staff)
        operator, restored = grounds.operator or await _token_holder(bus), []
        for name, each in verified.items():
            declaration = Declaration(operator, grounds.reason, each.dropped)
            restored.append(await restore_world(bus, each, name, declaration, progress))
        return restored


async def _token_holder(bus: Bus) -> str:
    """A restore needs no token, since the broker that knew it may be lost."""
    async with open_tokens(bus) as tokens:
        holder = tokens.known(os.environ.get(OPERATOR_TOKEN_VARIABLE, ""))
    return holder.name if holder and holder.role == "operator" else BROKER_OWNER
