"""What a client raises."""

from http import HTTPStatus

from midgard_contracts.errors import Problem
from midgard_contracts.facts import Facts


class ClientError(Exception):
    """The base of the others. By itself, it means an answer that is not Midgard's."""


class DeclinedError(ClientError):
    """The server said no. `code` is stable, and `problem.detail` says what to do."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem
        self.code = problem.code

    def __str__(self) -> str:
        return f"{self.code}: {self.problem.detail}"


class RefusedError(DeclinedError):
    """The rules said no, as with `not_enough_resources`. This is a part of play."""

    @property
    def facts(self) -> Facts:
        """What stood in the way, such as `until_ms`, or `needed` beside `present`."""
        return self.problem.facts


class ResyncError(DeclinedError):
    """A stream cannot go on from its cursor. Read the views again, and open a new one."""


class NoAnswerError(ClientError):
    """The client's patience ran out, so the outcome is unknown.

    A command that is sent again with `key` takes effect once at most.
    """

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key


def error_of(problem: Problem) -> DeclinedError:
    if problem.code in ("resync_required", "history_changed"):
        return ResyncError(problem)
    on_record = problem.position is not None and problem.code != "failed"
    if on_record or problem.status == HTTPStatus.CONFLICT:
        return RefusedError(problem)
    return DeclinedError(problem)
