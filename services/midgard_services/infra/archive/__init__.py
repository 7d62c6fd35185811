"""Archives: a world's logs in one JSON Lines file. docs/log.md gives the format."""

from midgard_services.infra.archive.errors import ArchiveError, DamagedArchiveError, HoldLogError
from midgard_services.infra.archive.layout import log_of
from midgard_services.infra.archive.reader import Archive, open_archive
from midgard_services.infra.archive.writer import write_archive

__all__ = [
    "Archive",
    "ArchiveError",
    "DamagedArchiveError",
    "HoldLogError",
    "log_of",
    "open_archive",
    "write_archive",
]
