"""What one account may send: so many commands a second, and so many bytes of log a day."""

import math
import time
from collections.abc import Callable
from typing import Final

from midgard_contracts.errors import ProblemError
from midgard_contracts.wire import Usage
from midgard_services.infra.accounts import Identity
from midgard_services.infra.limits import (
    LOG_BYTES_PER_DAY,
    MAX_TRACKED,
    RateLimiter,
    log_bytes_limiter,
)

COMMANDS_PER_SECOND: Final = 20
COMMANDS_AT_ONCE: Final = 200
# Decoding and checking take time by the byte, so a large body counts as several commands.
BYTES_PER_COMMAND: Final = 1_024
SHUT_OUT_BYTES_PER_SECOND: Final = 2
SHUT_OUT_BYTES_AT_ONCE: Final = 16_000
# Beside its command, which is in both logs, a refused order takes about this much.
_ORDER_BYTES: Final = 700


class Allowances:
    """Bytes are charged in advance, by an estimate. The resolver's count then corrects it upward.

    `weight` is how many times each byte counts.
    """

    def __init__(self, weight: int = 1, clock: Callable[[], float] = time.monotonic) -> None:
        self._weight = weight
        self._commands = RateLimiter(COMMANDS_PER_SECOND, COMMANDS_AT_ONCE, clock)
        self._bytes = log_bytes_limiter(clock)
        self._shut_out_bytes = RateLimiter(SHUT_OUT_BYTES_PER_SECOND, SHUT_OUT_BYTES_AT_ONCE, clock)
        # World, player and sitter, the oldest first.
        self._shut_out: dict[tuple[str, int, int], None] = {}

    def charge_request(self, world: str, sender: Identity, size: int) -> None:
        """Before its body is decoded, so that an invalid one counts too."""
        self._charge_commands(world, sender, _commands_in(size))

    def charge_orders(self, world: str, sender: Identity, count: int, size: int) -> None:
        """Before the orders of a request that has been charged are logged."""
        if sender.role == "operator":
            return
        if count > _commands_in(size):
            self._charge_commands(world, sender, count - _commands_in(size))
        estimate = 2 * size + count * _ORDER_BYTES
        who = (world, sender.player, sender.sitter)
        if who in self._shut_out and (wait_s := self._shut_out_bytes.wait_s(who, estimate)):
            raise _limited(
                "Your last command found you banned or not in this world, or the round over."
                " Until a command is accepted, you may send only a small one every few minutes.",
                wait_s,
            )
        if wait_s := self._bytes.wait_s(_key(world, sender), estimate * self._weight):
            megabytes = LOG_BYTES_PER_DAY / self._weight / 1e6
            detail = f"An account's commands may add {megabytes:g} MB a day to this log."
            raise _limited(f"{detail} Refused ones count too.", wait_s)

    def note(self, world: str, usage: Usage) -> None:
        self._bytes.owe_at_least((world, usage.player), usage.owed_s)
        who = (world, usage.player, usage.sitter)
        self._shut_out.pop(who, None)
        if usage.is_shut_out:
            self._shut_out[who] = None
            if len(self._shut_out) > MAX_TRACKED:
                del self._shut_out[next(iter(self._shut_out))]

    def _charge_commands(self, world: str, sender: Identity, cost: int) -> None:
        if sender.role != "operator" and (
            wait_s := self._commands.wait_s(_key(world, sender), cost)
        ):
            raise _limited(
                f"An account may send {COMMANDS_PER_SECOND} commands and quotes a second."
                f" Each {BYTES_PER_COMMAND} bytes of a body count as one.",
                wait_s,
            )


def _commands_in(size: int) -> int:
    return max(1, math.ceil(size / BYTES_PER_COMMAND))


def _key(world: str, sender: Identity) -> tuple[str, int | str]:
    return world, sender.player or sender.name


def _limited(detail: str, wait_s: float) -> ProblemError:
    return ProblemError("rate_limited", detail, math.ceil(wait_s))
