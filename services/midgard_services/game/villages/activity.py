"""Being active."""

from midgard_contracts.commands.villages import NoteActivity
from midgard_contracts.state.world import World
from midgard_services.game.kernel.guards import playing
from midgard_services.game.kernel.rule import Events, Sender


def note_activity(world: World, sender: Sender, command: NoteActivity) -> Events:
    """Any order makes its sender active, so this one needs no event."""
    playing(world, sender.player)
    yield from ()
