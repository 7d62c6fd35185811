"""Due things that failed, and wait for an operator."""

from midgard_contracts.commands.admin import RetryDue
from midgard_contracts.events.world import DueUnparked, TimerSet
from midgard_contracts.state.world import World
from midgard_services.game.kernel.rule import Events, RefusedError, Sender


def retry_due(world: World, sender: Sender, command: RetryDue) -> Events:
    """It runs in a record of its own, so if it fails again it is parked again."""
    wanted = (command.kind, command.subject)
    due = next((each for each in world.parked if (each.kind, each.subject) == wanted), None)
    if due is None:
        detail = f"No {command.kind} of {command.subject} is parked. Name one that is."
        raise RefusedError("not_found", detail)
    yield DueUnparked(due.kind, due.subject)
    # A timer that was set since is for something newer, which must not come early.
    if not command.discard and world.agenda.due_ms(due.kind, due.subject) is None:
        yield TimerSet(due.kind, due.subject, world.now_ms)
