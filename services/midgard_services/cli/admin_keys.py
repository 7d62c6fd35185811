"""`midgard admin rotate-key`: a new key for a world's checkpoints."""

from typing import Annotated

import typer

from midgard_services.cli.order_commands import WorldOption
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, NatsOption
from midgard_services.operations.admin_session import in_admin_session
from midgard_services.operations.proofs import rotation
from midgard_services.operations.sources.broker import world_meant
from midgard_services.operations.sources.source import Source


def rotate_key(
    reason: Annotated[str, typer.Option(metavar="TEXT", help="It goes into the log.")] = "",
    world: WorldOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Replace the key that signs a world's checkpoints. Witnesses follow by themselves."""
    broker = Source.choose_broker(data, nats)
    name = in_admin_session(broker, lambda session: world_meant(session.bus, world))
    key = in_admin_session(broker, lambda session: rotation.rotate_key(session, name, reason))
    lines = [f"The key of {name} is now {key}", "Back it up now, unless a backup is following."]
    print_answer({"world": name, "key": str(key)}, lines, as_json)
