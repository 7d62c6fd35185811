"""Moving a hold to a newer revision of the rules."""

from collections.abc import Callable, Mapping
from typing import Final

from msgspec.structs import asdict

from midgard_contracts.added_fields import as_of
from midgard_contracts.revisions import Change, changes_between
from midgard_services.holds.game.state import Hold

# What a change must do, once, to a hold that was founded before it.
MIGRATIONS: Final[Mapping[Change, Callable[[Hold], None]]] = {}


def revise(hold: Hold, revision: int) -> None:
    # Newer fields start from their defaults. An older release's checkpoint lacks whatever has been
    # counted in them so far, and a hold that is recovered from one must match one that is replayed.
    for name, value in asdict(as_of(hold.revision, hold)).items():
        setattr(hold, name, value)
    vars(hold).clear()  # the cached properties
    changes = changes_between(hold.revision, revision)
    hold.revision = revision
    for change in changes:
        if migrate := MIGRATIONS.get(change):
            migrate(hold)
