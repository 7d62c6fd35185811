"""`midgard admin rotate-key`: a new key for a world's checkpoints."""

from typing import Annotated

import typer

from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, NatsOption
from midgard_services.operations.admin_session import in_admin_session
from midgard_services.operations.proofs import rotation
from midgard_services.operations.sources.source import DEFAULT_WORLD, Source, checked_world


def rotate_key(
    reason: Annotated[str, typer.Option(metavar="TEXT", help="It goes into the log.")] = "",
    world: Annotated[str, typer.Option(envvar="MIDGARD_WORLD", metavar="NAME")] = DEFAULT_WORLD,
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Replace the key that signs a world's checkpoints. Witnesses follow by themselves."""
    checked_world(world)
    key = in_admin_session(
        Source.choose_broker(data, nats),
        lambda session: rotation.rotate_key(session, world, reason),
    )
    lines = [f"The key of {world} is now {key}", "Back it up now, unless a backup is following."]
    print_answer({"world": world, "key": str(key)}, lines, as_json)
