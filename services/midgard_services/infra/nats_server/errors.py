"""The one error that this package raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class BrokerError(Exception):
    """The broker or its folder cannot be used. The message names the cause and the cure."""


@contextmanager
def explain_os_errors(problem: str, cure: str) -> Iterator[None]:
    """Raise an OSError from the block as a BrokerError: "problem: the system's reason. cure"."""
    try:
        yield
    except OSError as error:
        raise BrokerError(f"{problem}: {error.strerror or error}. {cure}") from error
