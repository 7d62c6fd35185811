"""Lets several commands share a list of options, which Typer has no way to declare."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

T = TypeVar("T")


def with_options(
    name: str, group: Callable[..., object]
) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Replace a command's parameter `name` with all the parameters of the function `group`.

    When the command runs, `group` is called with those options and its result is passed as `name`.
    """
    shared = inspect.signature(group).parameters

    def decorate(command: Callable[..., T]) -> Callable[..., T]:
        @wraps(command)
        def run(**given: Any) -> T:
            value = group(**{option: given.pop(option) for option in shared})
            return command(**given, **{name: value})

        parameters = [
            each.replace(kind=each.KEYWORD_ONLY)
            for own in inspect.signature(command).parameters.values()
            for each in (shared.values() if own.name == name else [own])
        ]
        # Typer reads a command's options from these two attributes.
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
