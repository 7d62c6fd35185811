"""Names where a command finds a world: an archive, a data folder or a NATS server."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Final, Self

from midgard_contracts.wire import WORLD_NAME_PATTERN
from midgard_services.operations.errors import ToolError

DEFAULT_WORLD: Final = "main"
_USAGE: Final = {"log": "--log FILE", "data": "--data DIR", "nats": "--nats URL"}


def checked_world(name: str) -> str:
    if not re.fullmatch(WORLD_NAME_PATTERN, name):
        raise ToolError(
            f"{name!r} is not a world's name, which is up to 40 small letters, digits, - and _,"
            " and begins with a letter or digit."
        )
    return name


@dataclass(frozen=True)
class Source:
    """Exactly one of `log`, `data` and `nats` is set.

    If `world` is None, it means an archive's own world, or else a broker's `main` or only one.
    """

    log: Path | None = None
    data: Path | None = None
    nats: str | None = field(default=None, repr=False)  # A URL may hold a password.
    world: str | None = None

    @classmethod
    def choose(
        cls, log: Path | None, data: Path | None, nats: str | None, world: str | None
    ) -> Self:
        """The source that the options name, or else the one that the environment names."""
        source = cls._one_of({"log": log, "data": data, "nats": nats})
        if world is None and not source.log:
            world = os.environ.get("MIDGARD_WORLD") or None
        return source if world is None else replace(source, world=checked_world(world))

    @classmethod
    def choose_broker(cls, data: Path | None, nats: str | None) -> Self:
        """Like `choose`, for a command that works on a whole broker and takes no archive."""
        return cls._one_of({"data": data, "nats": nats})

    @classmethod
    def _one_of(cls, options: Mapping[str, Path | str | None]) -> Self:
        given = {kind: value for kind, value in options.items() if value}
        names = [f"--{kind}" for kind in given]
        if not given:
            variables = {kind: f"MIDGARD_{kind.upper()}" for kind in options}
            given = {kind: text for kind in options if (text := os.environ.get(variables[kind]))}
            names = [variables[kind] for kind in given]
        if len(given) != 1:
            noun = "source" if "log" in options else "broker"
            cause = f"{' and '.join(names)} each name a {noun}" if given else f"No {noun} is named"
            *others, last = (_USAGE[kind] for kind in options)
            raise ToolError(f"{cause}. Give one of {', '.join(others)} and {last}.")
        [(kind, value)] = given.items()
        if kind == "nats":
            return cls(nats=str(value))
        return cls(log=Path(value)) if kind == "log" else cls(data=Path(value))
