"""What can go wrong on the bus."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from nats.js.errors import APIError

import nats

NO_LEADER: Final = 10008


class BusError(Exception):
    """The broker cannot do what was asked. The message names the cause."""

    # True if the error may be temporary, so that it is worth trying again.
    passes = True


class NoResponderError(BusError):
    """Nobody listens on the subject, so the request had no effect."""


class AwayError(NoResponderError):
    """The connection is down for now, so nothing was sent."""

    def __init__(self) -> None:
        super().__init__("The broker is away.")


class NoAnswerError(BusError):
    """The answer did not come in time. The request may have had its effect."""


class SlotTakenError(BusError):
    """A stream's last message is not the one that the writer expected."""


class FencedError(BusError):
    """Another writer has taken the log over."""


class DamagedLogError(BusError):
    """A stream does not hold the log that its headers describe."""

    passes = False


@contextmanager
def bus_errors(doing: str, advice: str = "") -> Iterator[None]:
    """Translate nats-py's errors into `BusError` and its subclasses.

    `doing` completes the sentence "Cannot ...". `advice` is added when nothing answered.
    """
    task = asyncio.current_task()
    cancellations = task.cancelling() if task else 0
    try:
        yield
    except nats.errors.NoRespondersError:
        detail = f"Cannot {doing}: JetStream does not answer for it. {advice}"
        raise NoResponderError(detail.strip()) from None
    except TimeoutError:
        detail = f"Cannot {doing}: the broker did not answer in time. {advice}"
        raise NoAnswerError(detail.strip()) from None
    except APIError as error:
        unheard = f"JetStream is unavailable, or is not enabled. {advice}".strip()
        cause = f"{error.description}." if error.description else unheard
        kind = NoAnswerError if error.err_code == NO_LEADER else BusError
        raise kind(f"Cannot {doing}: {cause}") from None
    except nats.errors.Error as error:
        raise BusError(f"Cannot {doing}: {error}.") from None
    finally:
        # nats-py waits with `wait_for`, which in Python 3.11 loses a cancellation that comes
        # together with the answer. The task would then run on for ever.
        if task and task.cancelling() > cancellations:
            raise asyncio.CancelledError
