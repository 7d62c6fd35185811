"""A file that is no use as an archive, and an archive that has been harmed."""

from pathlib import Path

from midgard_contracts.chain import ChainError


class ArchiveError(Exception):
    """The file cannot be read or written, or is no archive that this release knows."""


class DamagedArchiveError(ChainError):
    """The file is an archive, but cannot be trusted from `position` of `log` on."""

    def __init__(self, path: Path, line: int, log: str, position: int, cause: str) -> None:
        super().__init__(position, f"{path}, line {line}: {cause}")
        self.line = line
        self.log = log


class HoldLogError(ChainError):
    """An error in the `log` of a hold, whose positions are not the world's."""

    def __init__(self, log: str, error: ChainError) -> None:
        super().__init__(error.position, error.cause)
        self.log = log

    def __str__(self) -> str:
        return f"{self.log}, {super().__str__()}"
