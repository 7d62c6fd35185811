"""What one account may send: so many commands a second, and so many bytes of log a day."""

import math
import time
from collections.abc import Callable, Hashable
from typing import Final

import structlog

from midgard_contracts.errors import ProblemError
from midgard_contracts.wire import Usage
from midgard_services.infra.accounts import Identity
from midgard_services.infra.limits import (
    LOG_BYTES_AT_ONCE,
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
_WARN_EVERY_S: Final = 3_600

_TOO_FAST: Final = (
    f"An account may send {COMMANDS_PER_SECOND} commands and quotes a second."
    f" Each {BYTES_PER_COMMAND} bytes of a body count as one."
)
_SHUT_OUT: Final = (
    "Your last command found you banned or not in this world, or the round over."
    " Until a command is accepted, you may send only a small one every few minutes."
)

# A limit, whose it is, the cost, and what to say if that is too much.
_Charge = tuple[RateLimiter, Hashable, int, str]

logger = structlog.get_logger()


class Allowances:
    """Bytes are charged in advance, by an estimate. The resolver's count then corrects it upward.

    `weight` is how many times each byte counts.
    """

    def __init__(self, weight: int = 1, clock: Callable[[], float] = time.monotonic) -> None:
        self._weight = weight
        self._commands = RateLimiter(COMMANDS_PER_SECOND, COMMANDS_AT_ONCE, clock)
        self._bytes = log_bytes_limiter(clock)
        self._shut_out_bytes = RateLimiter(SHUT_OUT_BYTES_PER_SECOND, SHUT_OUT_BYTES_AT_ONCE, clock)
        self._warnings = RateLimiter(1 / _WARN_EVERY_S, 1, clock)
        self._too_much = (
            f"An account's commands may add {LOG_BYTES_AT_ONCE / weight / 1e6:g} MB at once to this"
            f" log, and then {LOG_BYTES_PER_DAY / weight / 1e6:g} MB a day. Refused ones count too."
        )
        # World, player and sitter, the oldest first.
        self._shut_out: dict[tuple[str, int, int], None] = {}

    def charge_request(self, world: str, sender: Identity, size: int) -> None:
        """Before its body is decoded, so that an invalid one counts too."""
        if sender.role != "operator" and (
            wait_s := self._commands.wait_s(_key(world, sender), _commands_in(size))
        ):
            raise _limited(_TOO_FAST, wait_s)

    def charge_orders(self, world: str, sender: Identity, count: int, size: int) -> None:
        """Before the orders of a request that has been charged are logged.

        A refusal charges nothing more, and its wait is long enough for every limit.
        """
        if sender.role == "operator":
            return
        key, who = _key(world, sender), (world, sender.player, sender.sitter)
        paid, estimate = _commands_in(size), 2 * size + count * _ORDER_BYTES
        charges: list[_Charge] = [(self._bytes, key, estimate * self._weight, self._too_much)]
        if who in self._shut_out:
            charges.append((self._shut_out_bytes, who, estimate, _SHUT_OUT))
        if count > paid:
            charges.append((self._commands, key, count - paid, _TOO_FAST))
        wait_s, why = max((limit.peek_s(whose, cost), why) for limit, whose, cost, why in charges)
        if wait_s:
            if why == self._too_much and not self._warnings.wait_s(key):
                logger.warning(
                    "log_allowance_used_up", world=world, player=sender.player, name=sender.name
                )
            # The next try pays for its body again.
            raise _limited(why, max(wait_s, self._commands.peek_s(key, max(count, paid))))
        for limit, whose, cost, _ in charges:
            limit.charge(whose, cost)

    def note(self, world: str, usage: Usage) -> None:
        self._bytes.owe_at_least((world, usage.player), usage.owed_s)
        who = (world, usage.player, usage.sitter)
        self._shut_out.pop(who, None)
        if usage.is_shut_out:
            self._shut_out[who] = None
            if len(self._shut_out) > MAX_TRACKED:
                del self._shut_out[next(iter(self._shut_out))]


def _commands_in(size: int) -> int:
    return max(1, math.ceil(size / BYTES_PER_COMMAND))


def _key(world: str, sender: Identity) -> tuple[str, int | str]:
    return world, sender.player or sender.name


def _limited(detail: str, wait_s: float) -> ProblemError:
    return ProblemError("rate_limited", detail, math.ceil(wait_s))
